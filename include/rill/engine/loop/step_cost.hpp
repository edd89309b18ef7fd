// How long a recorded call may take at worst, so that a launch of many stays within a display's watchdog.
#pragma once

#include <rill/ir/interval_analysis.hpp>
#include <rill/runtime/plan.hpp>

#include <optional>

namespace rill::detail {

/// How often the functions of a plan may run. None if only the data bounds that, or if they call OpenCL C.
inline std::optional<std::size_t> most_turns(const plan& planned) {
    constexpr std::size_t longest_known = std::size_t{1} << 32;
    const trace& traced = planned.traced;
    std::size_t turns = std::max(planned.positions * std::max<std::size_t>(traced.row_length, 1), traced.row_extent);
    node busy_until = 0;
    for (node at = 0; at < traced.instructions.size(); ++at) {
        const instruction& in = traced[at];
        if (in.is_endless_counter() || in.code == op::call) return {};
        const node nest = traced.nest_of(at);
        if (nest == no_node && in.code != op::counter) continue;
        if (at < busy_until) return {};
        busy_until = nest != no_node ? nest : static_cast<node>(traced[at + 1].detail);
        const interval_analysis bounds(traced, no_node, 0);
        const int128 count = nest != no_node ? bounds(traced[nest].a).high : bounds(in.b).high - bounds(in.a).low;
        const bool is_known = count < longest_known / 2 - 1; // a traced `int` is not
        if (is_known) turns = std::max(turns, planned.positions * static_cast<std::size_t>(std::max<int128>(count, 1)));
        else if (traced.row_length == 0 || traced[nest != no_node ? traced[nest].a : in.b].type->size < 8) return {};
    }
    return turns;
}

/// In nanoseconds on a slow GPU, for one launch of a plan whose functions run `turns` times.
inline std::size_t worst_time(const plan& planned, std::size_t turns) {
    constexpr std::size_t per_launch = 5000, accesses_in_one = 4, instructions_in_one = 256;
    const trace& traced = planned.traced;
    return per_launch +
           turns * (traced.accesses.size() * instructions_in_one / accesses_in_one + traced.instructions.size()) /
               instructions_in_one;
}

} // namespace rill::detail
