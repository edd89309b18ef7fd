#pragma once

#include <rill/ir/opencl_function.hpp>

#include <list>
#include <mutex>

namespace rill::detail {

struct function_registry {
    static function_registry& instance() {
        static auto& registry = *new function_registry; // never destroyed, since traces point into it
        return registry;
    }

    std::mutex mutex;
    std::list<opencl_function> functions;
};

RILL_BODY const opencl_function* register_function(opencl_function function) {
    function_registry& registry = function_registry::instance();
    const std::lock_guard lock(registry.mutex);
    return &registry.functions.emplace_back(std::move(function));
}

RILL_BODY const opencl_function* find_function_named(std::string_view qualifier, std::string_view name,
                                                     const opencl_function& caller) {
    function_registry& registry = function_registry::instance();
    const std::lock_guard lock(registry.mutex);
    const opencl_function* best = nullptr;
    for (const opencl_function& known : registry.functions) {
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
