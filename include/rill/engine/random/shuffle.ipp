#pragma once

#include <rill/engine/plan_builder.hpp>
#include <rill/engine/random/shuffle.hpp>

namespace rill::detail {

/// A core keeps many more cache misses in flight when no arithmetic stands between them.
inline constexpr library_text shuffle_chunk_text = R"(
KERNEL gather($parameters) {
    const ulong end = CHUNK_END;
    for (ulong first = CHUNK_BEGIN; first < end; first += BLOCK) {
        const ulong count = min((ulong)BLOCK, end - first);
        ulong origins[BLOCK];
        WIDE for (ulong j = 0; j < count; ++j) origins[j] = $origin(first + j);
        for (ulong j = 0; j < count; ++j) $out(first + j, $in[origins[j]]);
    }
}
)";

RILL_BODY plan plan_shuffle(tracer& traced, const shuffle_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    kernel.use_chunks(tuning_row::random, 1);
    kernel.append(shuffle_chunk_text).fill("out", job.out).fill("origin", job.origin);
    kernel.fill("in", kernel.pointer(job.out.type, job.in.memory, job.in.offset));
    kernel.launch("gather", kernel.parts());
    return kernel.finish();
}

} // namespace rill::detail
