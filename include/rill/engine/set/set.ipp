#pragma once

#include <rill/engine/set/chunks.hpp>
#include <rill/engine/set/set.hpp>
#include <rill/engine/set/tiles.hpp>
#include <rill/engine/set/walk.hpp>
#include <rill/engine/sweep/sweep.hpp>

namespace rill::detail {

inline void walk_set_chunks(plan_builder& kernel, const set_job& job) {
    const std::size_t chunks = kernel.use_chunks(tuning_row::set, job.out.type->size), pieces = 2 * chunks;
    const std::size_t most_kept = job.kept.lone_second ? kernel.size() : job.first_size.most();
    const bool writes = job.room.most() > 0;
    kernel.append(set_walk_text).append(set_chunk_text).constant("writes", writes).constant("spacing", 1);
    kernel.scratch("staged", job.out.type, writes ? most_kept + pieces : 1);
    kernel.scratch("starts", type_of<std::uint64_t>(), pieces);
    kernel.scratch("counts", type_of<std::uint64_t>(), pieces);
    kernel.launch("walk_pieces", kernel.parts());
    kernel.launch("join_pieces", kernel.parts() * 2);
}

inline void walk_set_tiles(plan_builder& kernel, const set_job& job, const sweep& counts) {
    const std::size_t item_size = job.out.type->size, sum_size = counts.combine.type->size;
    const tile_needs needs{
        .held_per_element = item_size,
        .local_per_element = item_size,
        .local_per_item = sizeof(std::uint32_t) + 2 * group_memory_per_item(kernel.traits(), sum_size),
        .local_per_group = 2 * item_size,
        .layout = tile_layout::odd_singles,
    };
    const std::size_t tiles = kernel.use_tiles(tuning_row::set, needs);
    kernel.append(set_walk_text)
        .constant("spacing", kernel.tile())
        .fill("seed", counts.seed)
        .constant("seeded", counts.is_seeded)
        .constant("prefetches_input", false);
    kernel.scratch("places", type_of<std::uint64_t>(), 2 * tiles);
    const bool in_one_pass = use_tile_sweep(kernel, tuning_row::set, counts.combine, tiles, set_tile_text);
    kernel.launch("find_places", divide_up(minus(kernel.parts(), 1), kernel.group()));
    launch_tile_sweep(kernel, in_one_pass);
}

RILL_BODY plan plan_set(tracer& traced, const set_job& job, const device_profile& device) {
    const sweep counts =
        with_counter(traced.size(), [&]<class Count>(Count) { return counting_sweep<Count>(traced, job.first, {}); });
    // Places that do not ascend would repeat some elements and lose others.
    const traced_value report_disorder = traced.value<void>(
        [] { check_expectation(use_as<bool>(false, true), "both ranges must be sorted by the comparator"); });
    plan_builder kernel(traced, device);
    kernel.fill("report_disorder", report_disorder);
    use_items(kernel, job.first);
    kernel.fill("second", job.second).fill("out", job.out);
    kernel.fill("first_is_less", job.first_is_less).fill("second_is_less", job.second_is_less);
    kernel.constant("keeps_lone_first", job.kept.lone_first).constant("keeps_lone_second", job.kept.lone_second);
    kernel.constant("keeps_partners", job.kept.partners);
    kernel.count("first_size", job.first_size);
    use_count(kernel, job.count, job.room);
    if (kernel.is_on(schedule::cpu)) walk_set_chunks(kernel, job);
    else walk_set_tiles(kernel, job, counts);
    return kernel.finish();
}

} // namespace rill::detail
