// Whether the functions of a trace may take far longer than their elements take to load.
#pragma once

#include <rill/ir/opencl_function.hpp>
#include <rill/ir/trace.hpp>

namespace rill::detail {

inline bool may_loop(const opencl_function& function) {
    const auto has_loop = [](std::string_view text) {
        return text.find("for") != std::string_view::npos || text.find("while") != std::string_view::npos;
    };
    return has_loop(function.body) || has_any(function.verbatim, has_loop);
}

inline bool is_heavy(const trace& traced) {
    constexpr std::size_t most_light_instructions = 1024;
    return traced.has_loops || traced.instructions.size() > most_light_instructions ||
           has_any(traced.instructions, [](const instruction& in) {
               return in.code == op::call && may_loop(*in.detail_as<opencl_function>());
           });
}

} // namespace rill::detail
