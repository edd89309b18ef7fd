#pragma once

#include <rill/ir/opencl_function.hpp>

namespace rill::detail {

RILL_BODY function_registry& function_registry::instance() {
    static auto& registry = *new function_registry; // never destroyed, since traces point into it
    return registry;
}

RILL_BODY const opencl_function* function_registry::add(opencl_function function) {
    const std::lock_guard lock(mutex_);
    return &functions_.emplace_back(std::move(function));
}

RILL_BODY const opencl_function* function_registry::find(std::string_view qualifier, std::string_view name,
                                                         const opencl_function& caller) {
    const std::lock_guard lock(mutex_);
    const opencl_function* best = nullptr;
    for (const opencl_function& known : functions_) {
        if (&known == &caller) break;
        const std::string_view scope = known.scope;
        if (known.name != name || known.translation_unit != caller.translation_unit) continue;
        if (!scope.ends_with(qualifier)) continue;
        const std::string_view outer = scope.substr(0, scope.size() - qualifier.size());
        const bool visible = (outer.empty() || outer.ends_with("::")) && caller.scope.starts_with(outer);
        if (visible && (!best || scope.size() >= best->scope.size())) best = &known;
    }
    return best;
}

} // namespace rill::detail
