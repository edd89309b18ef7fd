#pragma once

#include <rill/engine/reduce/extremum.hpp>
#include <rill/engine/reduce/reduction.hpp>

namespace rill::detail {

inline constexpr library_text absorb_contenders_text = R"(
#define ABSORB(sum, x, index) $challenge(sum, x, index)
)";

/// Few stretches hold a new leader, and asking whether one does vectorises for any comparator.
inline constexpr library_text contest_chunk_text = R"(
#define STRETCH 512

RILL_INLINE $sum fold_chunk($parameters, ulong i, const ulong end) {
    $sum leaders = $challenge($identity, $in(i), i);
    while (i < end) {
        const ulong stop = min(i + STRETCH, end);
        uint upsets = 0;
        WIDE for (ulong k = i; k < stop; ++k) upsets += $upsets(leaders, $in(k));
        for (; upsets && i < stop; ++i) leaders = $challenge(leaders, $in(i), i);
        i = stop;
    }
    return leaders;
}
)";

RILL_BODY plan plan_contest(tracer& traced, const contest_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    use_items(kernel, job.in);
    kernel.append(absorb_contenders_text).fill("upsets", job.upsets).fill("challenge", job.challenge);
    const reduction_text text{tuning_row::extremum, reduce_tile_text, contest_chunk_text, job.in.type->size};
    return finish_reduction(kernel, use_reduction(kernel, job.fold, text));
}

} // namespace rill::detail
