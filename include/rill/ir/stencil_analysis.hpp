// Finds the clamped coordinates that lie at a fixed distance from a function's own, as those of a stencil do. Away from
// the border they need no clamp, and a compiler can see which of them neighbouring elements share.
#pragma once

#include <rill/ir/interval_analysis.hpp>

#include <optional>

namespace rill::detail {

/// The function's parameters are a position, its three coordinates, and whether those are in the interior.
class stencil_analysis {
public:
    stencil_analysis(trace& traced, node function) : trace_(traced), function_(function) {}

    /// Makes the function skip those clamps in the interior. Gives the interior: for each axis, the coordinates at
    /// which no clamp has an effect.
    std::array<interval, 3> skip_clamps(const std::array<std::size_t, 3>& extents) {
        std::array<interval, 3> interior{};
        for (std::size_t axis = 0; axis < 3; ++axis) interior[axis] = {0, int128{extents[axis]} - 1};
        node is_inside = no_node;
        for (node at = function_; at < trace_[function_].detail; ++at) {
            instruction& in = trace_.instructions[at];
            if (in.code == op::parameter) is_inside = at;
            std::optional<shift> found = in.code == op::clamp ? shift_of(in.a) : std::nullopt;
            if (!found) continue;
            found->keep_within({0, trace_.numbers[trace_[in.b].number_index()].bits});
            interior[found->axis] = interior[found->axis].met(found->exact);
            in.c = is_inside;
        }
        return interior;
    }

private:
    /// A value that is `distance` more than a coordinate, wherever that is in `exact`.
    struct shift {
        std::size_t axis;
        int128 distance;
        interval exact;

        void keep_within(const interval& values) { exact = exact.met({values.low - distance, values.high - distance}); }
    };

    /// `at` as a coordinate plus a host number, if it is one. Those numbers are marked as literals.
    std::optional<shift> shift_of(node at, int depth = 16) {
        const instruction& in = trace_[at];
        if (depth == 0 || !in.type->is_integer()) return {};
        if (in.code == op::parameter && in.detail > 0) return shift{in.detail - 1, 0, {0, INT64_MAX}};
        std::optional<shift> found;
        if (in.code == op::cast) {
            found = shift_of(in.a, depth - 1);
        } else if (in.code == op::add || in.code == op::subtract) {
            const bool is_swapped = in.code == op::add && trace_[in.a].code == op::number;
            const instruction& added = trace_[is_swapped ? in.a : in.b];
            if (added.code == op::number) found = shift_of(is_swapped ? in.b : in.a, depth - 1);
            if (found) found->distance += in.code == op::add ? as_literal(added) : -as_literal(added);
        }
        // What wraps around in 64 bits comes back, but a narrower value may be widened first.
        if (found && in.type->size < 8) found->keep_within(interval::of(in.type));
        return found;
    }

    /// Marks a host number as a literal, and gives its value as a signed one: adding a huge unsigned number subtracts.
    int128 as_literal(const instruction& added) {
        number& value = trace_.numbers[added.number_index()];
        value.may_be_literal = true;
        const int128 count = int128{1} << 8 * added.type->size;
        return value.bits < count / 2 ? value.bits : value.bits - count;
    }

    trace& trace_;
    node function_;
};

} // namespace rill::detail
