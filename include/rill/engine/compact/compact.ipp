#pragma once

#include <rill/engine/compact/compact.hpp>
#include <rill/engine/compact/kernels.hpp>
#include <rill/engine/sweep/sweep.hpp>

namespace rill::detail {

RILL_BODY plan plan_split(tracer& traced, const split_job& job, const device_profile& device) {
    const sweep counts = with_counter(
        traced.size(), [&]<class Count>(Count) { return counting_sweep<Count>(traced, job.in, job.padding); });
    const device_type* value = job.kept.type;
    plan_builder kernel(traced, device);
    kernel.fill("out", job.kept).fill("rejected", job.rejected).type("value", value).constant("splits", job.splits);
    kernel.constant("in_place", job.in_place).constant("announces_late", job.in_place && !value->is_number());
    kernel.count("rejected_room", job.rejected_room);
    use_count(kernel, job.count, job.room);
    return finish_sweep(kernel, counts,
                        {tuning_row::compact, compact_tile_text, compact_chunk_text, value->size, value->size});
}

/// Whether each position reads, of all that is written, only its own element and the one before.
inline bool reads_in_step(const trace& traced, std::size_t size) {
    for (const access& out : traced.accesses) {
        if (out.use != access::uses::write) continue;
        if (out.step == 0) return false;
        for (access in : traced.accesses) {
            in.lags = false;
            if (in.use == access::uses::read && overlap_of(in, size, out, size, true) != overlap::none) return false;
        }
    }
    return true;
}

RILL_BODY bool may_pack_in_place(const target& where) {
    const auto [traits, tuned] = profile_of(where);
    return traits.orders_stores_between_groups() && (traits.has_host_buffers || tuned.packs_in_place_anywhere);
}

RILL_BODY bool can_split_in_place(const tracer& kernel) {
    // A function that fails must leave the elements as they were.
    if (kernel.recorded().has_checks || !reads_in_step(kernel.recorded(), kernel.size())) return false;
    require_columns_apart(kernel.recorded(), kernel.size());
    return true;
}

RILL_BODY plan plan_expand(tracer& traced, const expand_job& job, const device_profile& device) {
    using count = std::uint64_t;
    const sweep counts = counting_sweep<count>(traced, job.counts, traced.zero<count>());
    plan_builder kernel(traced, device);
    kernel.fill("write", job.write);
    use_count(kernel, job.count, job.room);
    return finish_sweep(kernel, counts, {tuning_row::expand, expand_tile_text, expand_chunk_text, sizeof(count)});
}

} // namespace rill::detail
