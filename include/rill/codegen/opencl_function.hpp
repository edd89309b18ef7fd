// RILL_FUNCTION: a device function written by hand in OpenCL C.
#pragma once

#include <rill/codegen/arrays.hpp>

#include <deque>
#include <mutex>

namespace rill::detail {

/// Its address tells translation units apart.
[[maybe_unused]] static char this_translation_unit; // NOLINT(misc-definitions-in-headers)

struct opencl_function {
    std::string_view name;
    std::string_view parameters; ///< as written, in parentheses
    std::string_view body;       ///< as written, in braces
    std::string scope;           ///< the enclosing named namespaces, each followed by "::"
    const void* translation_unit;
    const device_type* result = nullptr;
    std::vector<const device_type*> parameter_types = {};

    /// If there are any, the function is whole definitions that go into the source as they are, each once, and then
    /// `body`. That defines `$`, the function or a macro, and may name the types `$_result`, `$_0`, `$_1` and so on.
    std::vector<std::string> verbatim = {};
};

/// One of Rill's own, whose `text` defines `$`.
inline opencl_function whole_function(std::string_view name, std::string_view text) {
    return {name, {}, text, {}, nullptr, nullptr, {}, {""}};
}

/// All the functions that have been defined so far, in order, so that a body can call the others by name.
class function_registry {
public:
    static function_registry& instance() {
        static auto& registry = *new function_registry; // never destroyed, since traces point into it
        return registry;
    }

    const opencl_function* add(opencl_function function) {
        const std::lock_guard lock(mutex_);
        return &functions_.emplace_back(std::move(function));
    }

    /// What `name`, after a `qualifier` such as "a::b::", means in the body of `caller`. As in C++, it is a function
    /// defined earlier in the same translation unit, and the innermost namespace wins. Null if there is none.
    const opencl_function* find(std::string_view qualifier, std::string_view name, const opencl_function& caller) {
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

private:
    std::mutex mutex_;
    std::deque<opencl_function> functions_;
};

/// The named namespaces around `Tag`, from the compiler's spelling of it.
template <class Tag>
std::string scope_of() {
    std::string scope = __PRETTY_FUNCTION__;
    scope.erase(0, scope.find("Tag = ") + 6);
    scope.erase(scope.rfind("rill_function_"));
    for (const std::string_view unnamed : {"{anonymous}::", "(anonymous namespace)::"})
        for (auto at = scope.find(unnamed); at != std::string::npos; at = scope.find(unnamed))
            scope.erase(at, unnamed.size());
    return scope;
}

template <class Signature>
class hand_written;

template <class Result, class... Parameters>
class hand_written<Result(Parameters...)> {
public:
    explicit hand_written(opencl_function function) {
        function.result = type_of<Result>();
        function.parameter_types = {type_of<std::remove_cvref_t<Parameters>>()...};
        function_ = function_registry::instance().add(std::move(function));
    }

    /// Arguments convert to the parameters' types as in C++.
    template <class... Args>
        requires(sizeof...(Args) == sizeof...(Parameters))
    traced_t<Result> operator()(const Args&... args) const {
        operand_list operands;
        (operands.add(pack<std::remove_cvref_t<Parameters>>(args)), ...);
        return unpack<Result>(operands.finish(op::call, type_of<Result>(), function_));
    }

private:
    const opencl_function* function_;
};

} // namespace rill::detail

/// Defines `name`, a device function whose body is OpenCL C. Algorithms take it, and lambdas and later
/// RILL_FUNCTIONs may call it. The result and the parameters have C++ types; the body may name the structs among them.
///
///     RILL_FUNCTION(int, low_byte, (int x), { return x & 255; });
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments form a declaration
#define RILL_FUNCTION(result, name, parameters, ...)                                                                   \
    struct rill_function_##name;                                                                                       \
    static const ::rill::detail::hand_written<result parameters> name(                                                 \
        {#name, #parameters, #__VA_ARGS__, ::rill::detail::scope_of<rill_function_##name>(),                           \
         &::rill::detail::this_translation_unit})
// NOLINTEND(bugprone-macro-parentheses)
