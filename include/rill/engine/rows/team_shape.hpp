// How many work-items share a row on a GPU schedule, and how much of it each holds.
#pragma once

#include <rill/device/team.hpp>
#include <rill/engine/tracer.hpp>
#include <rill/ir/row_analysis.hpp>

#include <bit>

namespace rill::detail {

/// A team of more lanes than `largest_part_team` is the whole group.
struct team_shape {
    std::size_t lanes = 1, group = 1;
    run_shape batch{};
};

/// What the nests of a function hold of each index.
struct batch_needs {
    std::size_t bytes = 1; ///< the most that one nest reads
    std::size_t run = 1;   ///< the most elements that can move as one word
};

inline batch_needs needs_of(const trace& traced, const std::vector<node>& nests) {
    batch_needs needs;
    std::size_t widest = 0, grain = traced.row_grain | 16;
    for (const node start : nests) {
        std::size_t bytes = 0;
        for (const walked_row& row : row_analysis(traced).rows_of(start)) {
            const access& used = traced.accesses[row.access];
            if (row.is_read) bytes += used.type->size;
            widest = std::max(widest, used.type->size);
            if (row.even == no_node && !row.is_written) continue;
            const bool has_words =
                row.even != no_node && used.memory && used.memory->wide_aligned && std::has_single_bit(used.type->size);
            grain |= has_words ? static_cast<std::size_t>(used.offset) : 1;
        }
        needs.bytes = std::max({needs.bytes, bytes, widest});
    }
    if (traced.row_grain != 0 && widest != 0)
        needs.run = std::bit_floor(std::clamp<std::size_t>(16 / widest, 1, std::size_t{1} << std::countr_zero(grain)));
    return needs;
}

inline bool all_rows_have(std::size_t length, const trace& traced) {
    return has_only(traced.instructions, [&](const instruction& in) {
        return in.code != op::even_row ||
               (traced[in.a].code == op::number && traced.numbers[traced[in.a].number_index()].bits == length);
    });
}

inline team_shape team_shape_for(const trace& traced, const std::vector<node>& nests, bool are_uneven,
                                 const device_profile& device) {
    const tile_tuning& tuned = device.tile(tuning_row::rows);
    const std::size_t length = traced.row_length, most_part = largest_part_team(device.traits);
    const std::size_t largest = std::bit_floor(std::min(tuned.group, device.traits.max_group_size));
    const batch_needs needs = are_uneven ? batch_needs{} : needs_of(traced, nests);
    const std::size_t most_items = std::max<std::size_t>(
        1, std::min({tuned.items, tuned.bytes / needs.bytes, most_unrolled_instructions / traced.instructions.size()}));
    const std::size_t run = std::min(needs.run, std::bit_floor(most_items));

    // A group's barriers pay only where the largest smaller team would have much to do.
    team_shape shape{.group = std::min(largest, small_team_group)};
    shape.lanes = std::bit_floor(std::max<std::size_t>(1, length / std::max(run, least_items_per_lane)));
    if (length <= std::max<std::size_t>(32, most_part * most_items)) {
        shape.lanes = std::min({shape.lanes, most_part, shape.group});
        // A group waits for its longest row, which matters less in a larger one.
        if (are_uneven && shape.lanes > 1) shape.group = std::min(largest, 2 * small_team_group);
    } else {
        shape.lanes = shape.group =
            std::min(largest, std::max<std::size_t>(32, std::bit_ceil(divide_up(length, most_items))));
    }

    const std::size_t runs = divide_up(length, shape.lanes * run);
    const std::size_t batch = shape.lanes == 1 ? runs_in_lone_batch : runs_in_batch;
    shape.batch.length = run;
    shape.batch.hold_rows = !are_uneven && runs * run <= most_items;
    shape.batch.match_rows = shape.batch.hold_rows && all_rows_have(shape.lanes * runs * run, traced);
    shape.batch.count = shape.batch.hold_rows ? runs : std::min(batch, most_items / run);
    return shape;
}

} // namespace rill::detail
