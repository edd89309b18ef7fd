// The segmented reduce engine on the `cpu` schedule.
#pragma once

#include <rill/engine/segmented/shares.hpp>

namespace rill::detail {

inline constexpr kernel_text segment_chunk_text = R"(
#define FRONTS 4

RILL_INLINE place_t start_of($parameters, const path_t path, const ulong share) {
    const ulong steps = share * path.steps_in_share;
    ulong closed = 0;
    for (ulong most = $segments; closed < most;) {
        const ulong probe = (closed + most + 1) / 2;
        if (first_step($arguments, path, probe) <= steps) closed = probe;
        else most = probe - 1;
    }
    return place_after(path, steps, closed);
}

// A long stretch is walked on several fronts, so that no step waits for the one before.
RILL_INLINE item_t fold_of($parameters, ulong i, const ulong end) {
    if (i >= end) return $filler();
    item_t fold = $in(i);
    if (end - i >= FRONTS * BLOCK) {
        const ulong apart = (end - i) / FRONTS;
        item_t folds[FRONTS];
        RILL_UNROLL for (uint k = 0; k < FRONTS; ++k) folds[k] = $in(i + k * apart);
        for (ulong j = i + 1; j < i + apart; ++j)
            RILL_UNROLL for (uint k = 0; k < FRONTS; ++k) folds[k] = $op(folds[k], $in(j + k * apart));
        fold = folds[0];
        RILL_UNROLL for (uint k = 1; k < FRONTS; ++k) fold = $op(fold, folds[k]);
        i += FRONTS * apart - 1;
    }
    while (++i < end) fold = $op(fold, $in(i));
    return fold;
}

KERNEL fold_shares($parameters) {
    const path_t path = whole_path($arguments);
    const place_t from = start_of($arguments, path, CHUNK), to = start_of($arguments, path, CHUNK + 1);
    bool is_faulty = false;
    ulong i = from.element;
    for (ulong k = from.segment; k < to.segment; ++k) {
        const ulong end = max(i, min($offset(k + 1), to.element));
        const item_t fold = fold_of($arguments, i, end);
        if (k == from.segment && CHUNK > 0) $totals[HEAD_OF(CHUNK)] = fold;
        else is_faulty |= write_segment($arguments, k, fold);
        i = end;
    }
    $totals[TAIL_OF(CHUNK)] = fold_of($arguments, i, to.element);
    if (is_faulty) *$fault = $stamp;
}

KERNEL join_shares($parameters) {
    const path_t path = whole_path($arguments);
    const place_t from = start_of($arguments, path, CHUNK), to = start_of($arguments, path, CHUNK + 1);
    if (CHUNK == 0 || from.segment == to.segment) return;
    const uint tails = earlier_tails($arguments, path, CHUNK, from);
    item_t fold = $totals[tails ? TAIL_OF(CHUNK - tails) : HEAD_OF(CHUNK)];
    for (uint k = 1; k < tails; ++k) fold = $op(fold, $totals[TAIL_OF(CHUNK - tails + k)]);
    if (tails && has_head($arguments, from)) fold = $op(fold, $totals[HEAD_OF(CHUNK)]);
    if (write_segment($arguments, from.segment, fold)) *$fault = $stamp;
}
)";

} // namespace rill::detail
