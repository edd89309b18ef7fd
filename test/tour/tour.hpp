// A tour of every engine and each variant of its kernels, on inputs small enough for a simulator.
#pragma once

#include <rill/core/command_queue.hpp>
#include <rill/engine/tuning.hpp>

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

/// Tunes the engines to divide even these inputs into several chunks, rounds, portions and parts. Call it before the
/// stops.
inline void divide_finely() {
    using namespace rill::detail;
    for (engine_tuning& each : tuning_table) {
        each.least_chunk = std::min<std::size_t>(each.least_chunk, 512);
        for (tile_tuning& tile : each.tiles) tile.waves = std::min<std::size_t>(tile.waves, 1);
    }
    for (tile_tuning& tile : tuning_of(engine::lone_radix).tiles) tile.group = 64, tile.items = 4;
    tuning_of(engine::merge_sort).least_chunk = 64;
    most_short_size = 1000;
    most_undivided_tiles = 6;
    least_twister_part = 4096;
}

/// Gives a device that is no GPU the tiles that a GPU would get.
inline void use_gpu_tiles() {
    using namespace rill::detail;
    for (engine_tuning& each : tuning_table)
        each.tiles[static_cast<std::size_t>(hardware::other)] =
            each.tiles[static_cast<std::size_t>(hardware::other_gpu)];
}

} // namespace tour
