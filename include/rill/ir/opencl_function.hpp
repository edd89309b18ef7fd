// Functions that are written in OpenCL C, which a trace calls by their address.
#pragma once

#include <rill/core/body.hpp>
#include <rill/ir/device_type.hpp>

#include <string_view>

namespace rill::detail {

struct opencl_function {
    std::string_view name;
    std::string_view parameters; ///< as written, in parentheses
    std::string_view body;       ///< as written, in braces
    std::string scope;           ///< the enclosing named namespaces, each followed by "::"
    const void* translation_unit;
    const device_type* result = nullptr;
    std::vector<const device_type*> parameter_types = {};

    /// If this is not empty, the function has no generated signature. Each of these texts is copied into the source
    /// once, and then `body`. The body must define `$`, as a function or a macro, and may use `$_result`, `$_0`, `$_1`
    /// and so on for the types of the result and the parameters.
    std::vector<std::string> verbatim = {};
};

/// A function that Rill itself writes in OpenCL C. `text` is a `body` as `verbatim` describes it.
inline opencl_function whole_function(std::string_view name, std::string_view text) {
    return {name, {}, text, {}, nullptr, nullptr, {}, {""}};
}

/// Keeps a function for good, so that traces can point to it and later bodies can call it by name.
const opencl_function* register_function(opencl_function function);

/// What `name`, after a `qualifier` such as "a::b::", means in the body of `caller`. As in C++, it is a function
/// registered earlier in the same translation unit, and the innermost namespace wins. Null if there is none.
const opencl_function* find_function_named(std::string_view qualifier, std::string_view name,
                                           const opencl_function& caller);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/ir/opencl_function.ipp>
#endif
