// What the planners of reduce, extremum and find share.
#pragma once

#include <rill/engine/plan_builder.hpp>
#include <rill/engine/reduce/job.hpp>
#include <rill/engine/reduce/kernels.hpp>

namespace rill::detail {

/// One engine's part of a reduction.
struct reduction_text {
    tuning_row row;
    kernel_text tiles;  ///< defines `fold_tiles`
    kernel_text chunks; ///< defines `fold_chunk`
    std::size_t held_per_element = 1;
};

/// Adds the text and fills its holes, but for `$in`, and gives the number of groups.
inline extent use_reduction(plan_builder& kernel, const reduction& fold, const reduction_text& own) {
    const device_type* sum = fold.combine.type;
    std::size_t groups = 0;
    use_sums(kernel, fold.combine);
    kernel.when_empty(empty_reduction_text);
    if (kernel.is_on(schedule::cpu)) {
        groups = kernel.use_chunks(own.row, sum->size);
        kernel.append(own.chunks).append(reduce_chunk_kernels_text);
        kernel.scratch("totals", sum, groups);
    } else {
        const tile_needs needs{.held_per_element = own.held_per_element,
                               .local_per_item = group_memory_per_item(kernel.traits(), sum->size),
                               .writes_runs = false};
        groups = kernel.groups_for(own.row, kernel.use_tiles(own.row, needs));
        // Wide sums take registers, and groups that must wait for others to end would leave the device half idle.
        if (own.row == tuning_row::reduce && sum->size > 8)
            groups = std::min(groups, divide_up(kernel.groups_for(own.row, unbounded), 2));
        kernel.use_hand_offs(fold.combine, groups);
        kernel.append(own.tiles);
        kernel.append(kernel.is_on(schedule::gpu) ? reduce_in_one_launch_text : reduce_in_two_launches_text);
    }
    kernel.fill("identity", fold.identity).fill("finish", fold.finish).fill("out", fold.out);
    const extent launched = kernel.length().is_on_device() ? kernel.parts().at_most(groups) : groups;
    kernel.count<std::uint32_t>("groups", launched);
    return launched;
}

inline plan finish_reduction(plan_builder& kernel, const extent& groups) {
    kernel.launch("reduce", groups);
    if (!kernel.is_on(schedule::gpu)) kernel.launch("reduce_totals", one_if_below(1, groups));
    return kernel.finish();
}

} // namespace rill::detail
