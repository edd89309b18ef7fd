// A tour of every engine and each variant of its kernels, on inputs small enough for a simulator.
#pragma once

#include <rill/core/command_queue.hpp>
#include <rill/engine/retuned.hpp>

#include <span>
#include <stdexcept>
#include <string_view>

namespace tour {

/// What a stop throws when a result is not `std::`'s. It is no `rill::error`.
struct wrong_result : std::logic_error {
    using std::logic_error::logic_error;
};

/// A few calls that make their own data in the queue's context, do the same on every run, and keep nothing.
struct stop {
    std::string_view name;
    void (*visit)(const rill::command_queue& queue);
};

std::span<const stop> stops();

/// Tunes the engines to divide even these inputs into several chunks, rounds, portions and parts.
inline void divide_finely(rill::detail::tuning& all) {
    using namespace rill::detail;
    for (row_tuning& each : all.rows) {
        each.least_chunk = std::min<std::size_t>(each.least_chunk, 512);
        for (tile_tuning& tile : each.tiles) tile.waves = std::min<std::size_t>(tile.waves, 1);
    }
    for (tile_tuning& tile : all[tuning_row::lone_radix].tiles) tile.group = 64, tile.items = 4;
    all[tuning_row::merge_sort].least_chunk = 64;
    all.small_sort_waves.fill(1);
    all.most_short_size = 1000;
    all.most_undivided_tiles = 6;
    all.least_long_sort = 16'500;
    all.least_twister_part = 4096;
    all.least_exact_sum = 2000, all.least_cores_for_exact_sum = 1;
}

/// Gives a device that is no GPU the tiles that a GPU would get.
inline void use_gpu_tiles(rill::detail::tuning& all) {
    using namespace rill::detail;
    for (row_tuning& each : all.rows)
        each.tiles[static_cast<std::size_t>(hardware::other)] =
            each.tiles[static_cast<std::size_t>(hardware::other_gpu)];
}

} // namespace tour
