// RILL_FUNCTION: a device function written by hand in OpenCL C.
#pragma once

#include <rill/ir/opencl_function.hpp>
#include <rill/trace/arrays.hpp>

namespace rill::detail {

/// Its address tells translation units apart.
[[maybe_unused]] static char this_translation_unit; // NOLINT(misc-definitions-in-headers)

/// The named namespaces around `Tag`, from the compiler's spelling of it.
template <class Tag>
std::string scope_of() {
#ifdef _MSC_VER
    std::string scope = __FUNCSIG__;
    scope.erase(0, scope.rfind("<struct ") + 8);
#else
    std::string scope = __PRETTY_FUNCTION__;
    scope.erase(0, scope.find("Tag = ") + 6);
#endif
    scope.erase(scope.rfind("rill_function_"));
    for (const std::string_view unnamed : {"{anonymous}::", "(anonymous namespace)::", "`anonymous-namespace'::"})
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
        function_ = register_function(std::move(function));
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
