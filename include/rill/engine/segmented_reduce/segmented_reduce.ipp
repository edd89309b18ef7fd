#pragma once

#include <rill/device/pairwise.hpp>
#include <rill/device/search.hpp>
#include <rill/engine/plan_builder.hpp>
#include <rill/engine/segmented_reduce/chunks.hpp>
#include <rill/engine/segmented_reduce/segmented_reduce.hpp>
#include <rill/engine/segmented_reduce/shares.hpp>
#include <rill/engine/segmented_reduce/tiles.hpp>

namespace rill::detail {

inline void fold_segment_chunks(plan_builder& kernel, const segments_job& job) {
    const device_type* item = job.in.type;
    const std::size_t shares = kernel.use_chunks(tuning_row::segmented_reduce, item->size);
    use_pairwise(kernel, job.op);
    kernel.append(segment_shares_text).append(segment_chunk_text);
    kernel.constant("is_integer", item->is_integer()).constant("rounds", rounds(item));
    kernel.scratch("totals", item, 2 * shares);
    kernel.launch("fold_shares", kernel.parts());
    if (shares > 1) kernel.launch("join_shares", kernel.parts());
}

inline void fold_segment_tiles(plan_builder& kernel, const segments_job& job) {
    constexpr tuning_row row = tuning_row::segmented_reduce;
    const std::size_t item_size = job.in.type->size;
    const tile_needs needs{
        .held_per_element = item_size,
        .local_per_element = item_size,
        .local_per_item =
            item_size + sizeof(std::uint32_t) + group_memory_per_item(kernel.traits(), job.combine.type->size),
    };
    const std::size_t shares = kernel.groups_for(row, kernel.use_tiles(row, needs));
    use_tile_load(kernel, job.in, job.filler);
    use_search(kernel);
    kernel.use_hand_offs(job.combine, 2 * shares);
    kernel.append(segment_shares_text).append(segment_tile_text).fill("sum_of", job.sum_of);
    kernel.constant("in_one_launch", kernel.is_on(schedule::gpu));
    const extent groups = kernel.parts().at_most(shares);
    kernel.launch("fold_shares", groups);
    if (!kernel.is_on(schedule::gpu)) kernel.launch("join_shares", groups);
}

RILL_BODY plan plan_segments(tracer& traced, const segments_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    use_items(kernel, job.in);
    kernel.fill("out", job.out).fill("offset", job.offset).fill("op", job.op);
    kernel.fill("finish", job.finish).fill("filler", job.filler).fill("check", job.check);
    kernel.count("elements", job.elements);
    kernel.count("segments", job.segments);
    if (kernel.is_on(schedule::cpu)) fold_segment_chunks(kernel, job);
    else fold_segment_tiles(kernel, job);
    return kernel.finish();
}

} // namespace rill::detail
