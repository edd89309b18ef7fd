// Refuses a trace that a driver would take minutes to compile.
#pragma once

#include <rill/core/message.hpp>
#include <rill/ir/trace.hpp>

#include <string_view>

namespace rill::detail {

/// On PoCL, compiling takes time in proportion to the operations on all paths, and to the square of those on one. At
/// these limits it takes about ten seconds for a long path, and half a minute for many.
inline constexpr std::size_t most_operations_in_a_row = 1 << 14, most_operations = 1 << 16;

/// In plain operations. A function such as `sin` is inlined as dozens of them.
inline std::size_t build_cost(const instruction& in) {
    constexpr std::string_view inlined_at_length[] = {"sin",   "cos",  "tan",  "exp",   "log",  "pow",      "erf",
                                                      "gamma", "cbrt", "root", "hypot", "fmod", "remainder"};
    const auto is_in_name = [&](std::string_view part) {
        return std::string_view(in.detail_as<char>()).find(part) != std::string_view::npos;
    };
    switch (in.code) {
    case op::parameter:
    case op::number:
    case op::scalar:
    case op::member:
    case op::operand:
    case op::carried:
    case op::cell:
    case op::block:
    case op::otherwise:
    case op::yield: return 0;
    case op::check:
    case op::call: return 4;
    case op::builtin: return has_any(inlined_at_length, is_in_name) ? 32 : 1;
    default: return 1;
    }
}

/// The cost of the longest path from `at` to the end of its block.
inline std::size_t longest_path(const trace& traced, node at) {
    std::size_t cost = 0;
    for (; !ends_path(traced[at].code) && traced[at].code != op::fork; at = traced.after(at))
        cost += traced[at].code == op::block ? longest_path(traced, at + 1) : build_cost(traced[at]);
    if (ends_path(traced[at].code)) return cost;
    return cost + std::max(longest_path(traced, at + 1), longest_path(traced, traced.end_of(at) + 1));
}

/// `function` is one of the trace's outermost blocks.
[[gnu::cold]] inline void require_quick_build(const trace& traced, node function) {
    std::size_t all = 0;
    for (node at = function; at < traced[function].detail; ++at) all += build_cost(traced[at]);
    if (all <= most_operations_in_a_row) return;
    if (const std::size_t in_a_row = longest_path(traced, function + 1); in_a_row > most_operations_in_a_row)
        refuse("a device function has ", in_a_row, " operations in a row, and the most that a driver compiles quickly ",
               "is ", most_operations_in_a_row,
               ". A loop on host numbers is unrolled, and `for (auto i : rill::loop(rill::lift(n)))` is not");
    if (all > most_operations)
        refuse("a device function has ", all, " operations on all its paths, and the most that a driver compiles ",
               "quickly is ", most_operations, ". To choose between values without adding a path, use rill::where");
}

} // namespace rill::detail
