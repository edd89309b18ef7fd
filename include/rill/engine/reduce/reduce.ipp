#pragma once

#include <rill/engine/reduce/reduce.hpp>
#include <rill/engine/reduce/reduction.hpp>

namespace rill::detail {

RILL_BODY plan plan_reduce(tracer& traced, const reduce_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    use_items(kernel, job.in);
    if (kernel.is_on(schedule::cpu)) {
        kernel.constant("is_integer", job.in.type->is_integer());
        kernel.constant("fronts", kernel.recorded().run_reads() == 1 ? 4 : 1);
    } else {
        kernel.append(absorb_sums_text).runs.skips_filtered = true;
    }
    const reduction_text text{tuning_row::reduce, reduce_tile_text, reduce_chunk_text};
    return finish_reduction(kernel, use_reduction(kernel, job.fold, text));
}

} // namespace rill::detail
