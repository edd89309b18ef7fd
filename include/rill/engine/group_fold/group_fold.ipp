#pragma once

#include <rill/engine/group_fold/group_fold.hpp>
#include <rill/engine/group_fold/kernels.hpp>
#include <rill/engine/sweep/sweep.hpp>

namespace rill::detail {

RILL_BODY plan plan_group_fold(tracer& traced, const group_fold_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    kernel.append(write_group_text).fill("keys", job.keys).fill("folds", job.folds);
    kernel.type("head", job.head).type("value", job.folds.type);
    use_count(kernel, job.count, job.room);
    return finish_sweep(
        kernel, job.sums,
        {tuning_row::group_fold, group_fold_tile_text, group_fold_chunk_text, job.head->size, job.head->size});
}

} // namespace rill::detail
