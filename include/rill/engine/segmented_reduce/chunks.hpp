// The segmented reduce engine on the `cpu` schedule.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

inline constexpr library_text segment_chunk_text = R"(
#define FRONTS 4
#define LONGEST_STRETCH 128
#define SHORTEST_FRONT ($is_integer ? 8 * BLOCK : 8)

RILL_INLINE share_t find_share($parameters) {
    const path_t path = whole_path($arguments);
    ulong closed[2] = {0, 0};
    for (uint side = 0; side < 2; ++side) {
        for (ulong most = $segments; closed[side] < most;) {
            const ulong probe = (closed[side] + most + 1) / 2;
            if (first_step($arguments, path, probe) <= (CHUNK + side) * path.steps_in_share) closed[side] = probe;
            else most = probe - 1;
        }
    }
    return share_of($arguments, path, CHUNK, closed);
}

// A long stretch is walked on several fronts, so that no step waits for the one before. A compiler
// vectorises an integer operator by itself, and then fronts only serve to fetch more at once.
RILL_INLINE item_t fold_stretch($parameters, ulong i, const ulong end) {
    item_t fold = $in(i);
    if (end - i >= FRONTS * SHORTEST_FRONT) {
        const ulong apart = (end - i) / FRONTS;
        item_t folds[FRONTS];
        RILL_UNROLL for (uint k = 0; k < FRONTS; ++k) folds[k] = $in(i + k * apart);
        RILL_VECTORISED for (ulong j = i + 1; j < i + apart; ++j)
            RILL_UNROLL for (uint k = 0; k < FRONTS; ++k) folds[k] = $op(folds[k], $in(j + k * apart));
        fold = folds[0];
        RILL_UNROLL for (uint k = 1; k < FRONTS; ++k) fold = $op(fold, folds[k]);
        i += FRONTS * apart - 1;
    }
    while (++i < end) fold = $op(fold, $in(i));
    return fold;
}

RILL_INLINE item_t fold_of($parameters, ulong i, const ulong end) {
    if (i >= end) return $filler;
    if (!$rounds || end - i <= LONGEST_STRETCH) return fold_stretch($arguments, i, end);
    PAIRWISE(fold);
    for (; i < end; i += LONGEST_STRETCH)
        add_term($arguments, &fold, fold_stretch($arguments, i, min(i + LONGEST_STRETCH, end)));
    return total_of($arguments, &fold);
}

KERNEL fold_shares($parameters) {
    const share_t share = find_share($arguments);
    bool has_fault = false;
    ulong i = share.from.element;
    for (ulong k = share.from.segment; k < share.to.segment; ++k) {
        has_fault |= is_faulty($arguments, k);
        const ulong end = max(i, min($offset(k + 1), share.to.element));
        const item_t fold = fold_of($arguments, i, end);
        if (k == share.from.segment && share.tails) $totals[HEAD_OF(CHUNK)] = fold;
        else write_segment($arguments, k, i < end, fold);
        i = end;
    }
    $totals[TAIL_OF(CHUNK)] = fold_of($arguments, i, share.to.element);
    if (has_fault) report_faults($arguments, share, 0, 1);
}

KERNEL join_shares($parameters) {
    const share_t share = find_share($arguments);
    if (!share.tails) return;
    PAIRWISE(fold);
    for (uint k = 0; k < share.pieces; ++k) add_term($arguments, &fold, $totals[PIECE(share, k)]);
    write_segment($arguments, share.from.segment, true, total_of($arguments, &fold));
}
)";

} // namespace rill::detail
