// RILL_FUNCTION: a device function written by hand in OpenCL C.
#pragma once

#include <rill/codegen/aggregate.hpp>

#include <mutex>

namespace rill::detail {

struct opencl_function {
    std::string_view name;
    std::string_view parameters; ///< as written, in parentheses
    std::string_view body;       ///< as written, in braces
    std::string_view file;
    int line;
    std::string_view tag; ///< a compiler's spelling of a type declared beside the function
    const device_type* result = nullptr;
    std::vector<const device_type*> parameter_types = {};

    /// The enclosing namespaces, each followed by "::".
    std::string_view scope() const {
        const std::size_t start = tag.find("= ") + 2;
        return tag.substr(start, tag.rfind("rill_function_") - start);
    }

    bool same_definition(const opencl_function& other) const {
        return line == other.line && tag == other.tag && file == other.file && body == other.body &&
               result == other.result && parameter_types == other.parameter_types;
    }
};

/// All the functions that have been defined so far, so that a body can call the others by name.
class function_registry {
public:
    static function_registry& instance() {
        static auto& registry = *new function_registry; // never destroyed, since traces point into it
        return registry;
    }

    /// A header's function is defined again in each translation unit, but kept once.
    const opencl_function* add(const opencl_function& function) {
        const std::lock_guard lock(mutex_);
        for (const auto& known : functions_)
            if (known->same_definition(function)) return known.get();
        return functions_.emplace_back(std::make_unique<opencl_function>(function)).get();
    }

    /// What `name` means in the body of `caller`, much as in C++: the innermost namespace wins, and then the
    /// nearest definition above it in the same file. Null if there is none.
    const opencl_function* find(std::string_view name, const opencl_function& caller) {
        const auto rank = [&](const opencl_function& f) {
            return std::pair(f.scope().size(), f.file == caller.file && f.line <= caller.line ? f.line : 0);
        };
        const std::lock_guard lock(mutex_);
        const opencl_function *best = nullptr, *rival = nullptr;
        for (const auto& known : functions_) {
            if (known->name != name || known.get() == &caller || !is_visible(*known, caller)) continue;
            if (best && rank(*known) == rank(*best)) rival = known.get();
            if (!best || rank(*known) > rank(*best)) std::tie(best, rival) = std::pair(known.get(), nullptr);
        }
        if (rival)
            refuse("RILL_FUNCTION ", caller.name, " calls ", name, ", which is defined both at ", best->file, ':',
                   best->line, " and at ", rival->file, ':', rival->line);
        return best;
    }

private:
    static bool is_visible(const opencl_function& function, const opencl_function& caller) {
        const std::string_view scope = function.scope();
        const std::size_t unnamed = scope.find("anonymous");
        if (unnamed == std::string_view::npos) return caller.scope().starts_with(scope);
        return function.file == caller.file && caller.scope().starts_with(scope.substr(0, unnamed - 1));
    }

    std::mutex mutex_;
    std::vector<std::unique_ptr<opencl_function>> functions_;
};

template <class Tag>
const char* spelling_of() {
    return __PRETTY_FUNCTION__;
}

template <class Signature>
class hand_written;

template <class Result, class... Parameters>
class hand_written<Result(Parameters...)> {
public:
    explicit hand_written(opencl_function function) {
        function.result = type_of<Result>();
        function.parameter_types = {type_of<std::remove_cvref_t<Parameters>>()...};
        function_ = function_registry::instance().add(function);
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

/// Defines `name`, a device function whose body is OpenCL C. Algorithms take it, and lambdas and other
/// RILL_FUNCTIONs may call it. The result and the parameters have C++ types; the body may name the structs among them.
///
///     RILL_FUNCTION(int, low_byte, (int x), { return x & 255; });
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments form a declaration
#define RILL_FUNCTION(result, name, parameters, ...)                                                                   \
    struct rill_function_##name;                                                                                       \
    static const ::rill::detail::hand_written<result parameters> name(                                                 \
        {#name, #parameters, #__VA_ARGS__, __FILE__, __LINE__, ::rill::detail::spelling_of<rill_function_##name>()})
// NOLINTEND(bugprone-macro-parentheses)
