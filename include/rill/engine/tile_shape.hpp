// Fits a row of the tuning table to one kernel and one device.
#pragma once

#include <rill/core/message.hpp>
#include <rill/engine/tuning.hpp>
#include <rill/ir/trace.hpp>

#include <bit>
#include <limits>

namespace rill::detail {

enum class tile_layout : std::uint8_t {
    runs,        ///< a run holds up to 16 bytes of the widest element
    singles,     ///< runs of one element
    odd_singles, ///< runs of one element, in an odd number of rows
};

/// `singles` if an access of this `use` cannot move in 16-byte words, as in a gather or at an address that is not
/// aligned. Memory is then served best when neighbouring work-items take neighbouring elements.
inline tile_layout layout_for(const trace& traced, access::uses use) {
    const auto is_ragged = [&](const access& each) { return each.use == use && !each.wide(); };
    return has_any(traced.accesses, is_ragged) ? tile_layout::singles : tile_layout::runs;
}

/// The bytes of registers and of local memory that a tile takes.
struct tile_needs {
    std::size_t held_per_element;
    std::size_t local_per_element = 0;
    std::size_t local_per_run = 0; ///< shares its memory with `local_per_element`
    std::size_t local_per_item = 0;
    std::size_t local_per_group = 0;
    std::size_t local_per_item_before = 0; ///< is free again by the time that `local_per_element` is needed
    std::size_t windows = 1;               ///< the rows pass through local memory in this many parts
    tile_layout layout = tile_layout::runs;
    bool writes_runs = true;                                          ///< otherwise its outputs are single results
    bool has_one_run = false;                                         ///< with runs, each work-item takes one
    std::size_t most_bytes = std::numeric_limits<std::size_t>::max(); ///< that a work-item holds
    std::size_t largest_group = std::numeric_limits<std::size_t>::max();
};

struct tile_shape {
    std::size_t group = 1, rows = 1, run = 1;

    std::size_t tile() const { return group * rows * run; }
    std::size_t window_rows(const tile_needs& needs) const { return (rows + needs.windows - 1) / needs.windows; }

    /// An eighth more for each run covers the padding against bank conflicts.
    std::size_t local_bytes(const tile_needs& needs) const {
        const std::size_t per_row = std::max(run * needs.local_per_element, needs.local_per_run * 9 / 8 + 1);
        const std::size_t staged = std::max(window_rows(needs) * per_row, needs.local_per_item_before);
        return group * (staged + needs.local_per_item) + 4 * needs.local_per_item + needs.local_per_group + 64;
    }
};

inline tile_shape fit_tile(const tile_tuning& tuning, const tile_needs& needs, const trace& traced,
                           const device_traits& traits) {
    std::size_t widest = 0, loaded = 0;
    for (const access& each : traced.accesses) {
        if (!each.is_consecutive() || each.lags || needs.layout != tile_layout::runs) continue;
        if (each.use == access::uses::write && !needs.writes_runs) continue;
        widest = std::max(widest, each.type->size);
        loaded += each.use == access::uses::read ? each.type->size : 0;
    }
    const std::size_t items = std::max<std::size_t>(
        1, std::min({tuning.items, std::min(tuning.bytes, needs.most_bytes) / std::max(loaded, needs.held_per_element),
                     most_unrolled_instructions / std::max<std::size_t>(traced.instructions.size(), 1)}));
    tile_shape shape;
    if (needs.layout == tile_layout::runs)
        shape.run = std::bit_floor(std::clamp<std::size_t>(16 / (widest ? widest : 4), 1, items));
    shape.rows = needs.has_one_run && needs.layout == tile_layout::runs ? 1 : items / shape.run;
    shape.group = std::min({tuning.group, needs.largest_group, std::bit_floor(traits.max_group_size)});
    if (shape.group < 2) refuse(traits.name, " allows too few work-items in a group for a GPU schedule");

    while (shape.local_bytes(needs) > traits.local_memory) {
        if (shape.rows > 1) --shape.rows;
        else if (shape.run > 1) shape.run /= 2;
        else if (shape.group > 32) shape.group = std::bit_floor(shape.group - 1);
        else refuse("elements of ", needs.held_per_element, " bytes do not fit the local memory of ", traits.name);
    }
    if (needs.layout == tile_layout::odd_singles) shape.rows -= 1 - shape.rows % 2;
    return shape;
}

} // namespace rill::detail
