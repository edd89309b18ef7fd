#pragma once

#include <rill/engine/flat_map/flat_map.hpp>
#include <rill/engine/flat_map/kernels.hpp>
#include <rill/engine/plan_builder.hpp>

namespace rill::detail {

inline void make_flat_tiles(plan_builder& kernel, const traced_function& later) {
    constexpr std::size_t owner_size = sizeof(std::uint32_t);
    const std::size_t tiles =
        kernel.use_tiles(tuning_row::flat_map, {.held_per_element = owner_size,
                                                .local_per_element = owner_size,
                                                .local_per_item = group_memory_per_item(kernel.traits(), owner_size),
                                                .layout = tile_layout::odd_singles});
    use_group_scan(kernel, kernel.traits(), later);
    kernel.append(flat_map_tile_text);
    kernel.scratch("closed", type_of<std::uint64_t>(), tiles + 1);
    kernel.launch("find_sources", divide_up(kernel.parts() + 1, kernel.group()));
    kernel.launch("flat_map", kernel.parts());
}

RILL_BODY plan plan_flat_map(tracer& traced, const flat_map_job& job, const device_profile& device) {
    using owner = std::uint32_t;
    const auto later =
        traced.function<owner, owner, owner>([](const auto& a, const auto& b) { return rill::max(a, b); });
    plan_builder kernel(traced, device);
    kernel.append(flat_path_text).fill("end", job.end).fill("write", job.write);
    kernel.count("sources", job.sources);
    if (kernel.is_on(schedule::cpu)) {
        kernel.use_chunks(tuning_row::flat_map, sizeof(owner));
        kernel.has_no_aliases = true; // so a source is loaded once, and its loop vectorises
        kernel.append(flat_map_chunk_text);
        kernel.launch("flat_map", kernel.parts());
    } else {
        make_flat_tiles(kernel, later);
    }
    return kernel.finish();
}

} // namespace rill::detail
