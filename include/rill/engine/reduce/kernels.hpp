// The reduce engine's kernels. They follow text that defines `fold_tiles` or `fold_chunk`, as the first ones here do
// for plain sums.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

inline constexpr library_text empty_reduction_text = R"(
#define WHEN_EMPTY $out(0, $finish($identity))
)";

inline constexpr library_text absorb_sums_text = R"(
#define ABSORB(sum, x, index) $combine(sum, x)
)";

/// Each work-item meets its elements in ascending order.
inline constexpr library_text reduce_tile_text = R"(
// The fold of tiles `group`, `group + groups`, and so on.
RILL_INLINE sum_t fold_tiles($parameters, const uint group, __local group_memory* memory) {
    sum_t sum = $identity;
    ulong first = (ulong)group * TILE;
    for (; first + TILE <= $size; first += (ulong)$groups * TILE) {
        item_t x[ROWS][RUN];
        $in_runs(first + ID * RUN, GROUP * RUN, x);
        EACH(r, ROWS) EACH(j, RUN) sum = ABSORB(sum, x[r][j], first + RUN_AT(r) * RUN + j);
    }
    for (ulong i = first + ID; i < $size; i += GROUP) sum = ABSORB(sum, $in(i), i);
    return group_total($arguments, sum, memory);
}
)";

/// A compiler regroups an integer operator by itself. For others, a block of separate sums fills the vector registers.
/// A core fetches more when it reads several places at once, so a lone input is walked on several `$fronts`.
inline constexpr library_text reduce_chunk_text = R"(
RILL_INLINE $sum fold_chunk($parameters, ulong i, const ulong end) {
    $sum sum = $identity;
#if $is_integer && $fronts > 1
    const ulong apart = (end - i) / ($fronts * BLOCK) * BLOCK;
    RILL_VECTORISED for (const ulong stop = i + apart; i < stop; ++i)
        RILL_UNROLL for (uint k = 0; k < $fronts; ++k) sum = $combine(sum, $in(i + k * apart));
    i += ($fronts - 1) * apart;
#elif !$is_integer
    $sum sums[BLOCK];
    for (uint j = 0; j < BLOCK; ++j) sums[j] = sum;
    for (; i + BLOCK <= end; i += BLOCK)
        WIDE for (ulong j = 0; j < BLOCK; ++j) sums[j] = $combine(sums[j], $in(i + j));
    for (uint j = 0; j < BLOCK; ++j) sum = $combine(sum, sums[j]);
#endif
    WIDE for (; i < end; ++i) sum = $combine(sum, $in(i));
    return sum;
}
)";

/// The group that starts last collects the totals of the others, so one launch is enough.
inline constexpr library_text reduce_in_one_launch_text = R"(
KERNEL reduce($parameters) {
    __local group_memory memory;
    const uint group = claim_tile($arguments, &memory);
    const sum_t own = fold_tiles($arguments, group, &memory);
    if (group < $groups - 1 && ID == 0) publish($arguments, group, own);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (group < $groups - 1) return;

    sum_t sum = $identity;
    for (uint k = ID; k < group; k += GROUP) sum = $combine(sum, await($arguments, k));
    sum = group_total($arguments, sum, &memory);
    if (ID == 0) $out(0, $finish($combine(sum, own)));
    LAST_BARRIER;
}
)";

inline constexpr library_text reduce_in_two_launches_text = R"(
KERNEL reduce($parameters) {
    __local group_memory memory;
    const sum_t sum = fold_tiles($arguments, get_group_id(0), &memory);
    if (ID == 0 && $groups > 1) $totals[get_group_id(0)] = sum;
    if (ID == 0 && $groups == 1) $out(0, $finish(sum));
}

KERNEL reduce_totals($parameters) {
    __local group_memory memory;
    sum_t sum = $identity;
    for (uint k = ID; k < $groups; k += GROUP) sum = $combine(sum, $totals[k]);
    sum = group_total($arguments, sum, &memory);
    if (ID == 0) $out(0, $finish(sum));
}
)";

inline constexpr library_text reduce_chunk_kernels_text = R"(
KERNEL reduce($parameters) {
    const $sum sum = fold_chunk($arguments, CHUNK_BEGIN, CHUNK_END);
    if ($groups > 1) $totals[CHUNK] = sum;
    else $out(0, $finish(sum));
}

KERNEL reduce_totals($parameters) {
    $sum sum = $identity;
    for (uint k = 0; k < $groups; ++k) sum = $combine(sum, $totals[k]);
    $out(0, $finish(sum));
}
)";

} // namespace rill::detail
