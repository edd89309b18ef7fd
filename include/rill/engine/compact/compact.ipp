#pragma once

#include <rill/engine/compact/compact.hpp>
#include <rill/engine/compact/kernels.hpp>
#include <rill/engine/sweep/sweep.hpp>

namespace rill::detail {

/// A sweep that counts outputs in `Count`.
template <class Count>
sweep counting_sweep(tracer& traced, const traced_input& in, const traced_value& padding) {
    return {in, traced.function<Count, Count, Count>(std::plus<>{}), traced.zero<Count>(), true, padding};
}

inline void use_room(plan_builder& kernel, std::size_t room) {
    kernel.argument("room", std::uint64_t{room});
    kernel.scratch("count", type_of<std::uint64_t>(), 1, scratch_kind::mailbox);
}

RILL_BODY plan plan_split(tracer& traced, const split_job& job, const device_profile& device) {
    const sweep counts = with_counter(
        traced.size(), [&]<class Count>(Count) { return counting_sweep<Count>(traced, job.in, job.padding); });
    const device_type* value = job.kept.type;
    plan_builder kernel(traced, device);
    kernel.fill("out", job.kept).fill("rejected", job.rejected).type("value", value).constant("splits", job.splits);
    kernel.argument("rejected_room", job.rejected_room);
    use_room(kernel, job.room);
    return finish_sweep(kernel, counts,
                        {tuning_row::compact, compact_tile_text, compact_chunk_text, value->size, value->size});
}

RILL_BODY plan plan_expand(tracer& traced, const expand_job& job, const device_profile& device) {
    using count = std::uint64_t;
    const sweep counts = counting_sweep<count>(traced, job.counts, traced.zero<count>());
    plan_builder kernel(traced, device);
    kernel.fill("write", job.write);
    use_room(kernel, job.room);
    return finish_sweep(kernel, counts, {tuning_row::expand, expand_tile_text, expand_chunk_text, sizeof(count)});
}

} // namespace rill::detail
