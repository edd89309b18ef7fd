// The kernels of a sweep. They follow an engine's own text.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

inline constexpr library_text tile_ahead_text = R"(
#define HAS_TILE_AHEAD(tile) ($tiles_ahead && ((ulong)(tile) + $tiles_ahead + 1) * TILE <= $size)
)";

/// Follows an engine's `tile_memory` and `process_tile`.
inline constexpr library_text tile_kernels_text = R"(
KERNEL sweep($parameters) {
    __local tile_memory memory;
    const uint tile = claim_tile($arguments, &memory.sweep.runs);
#if $prefetches_input
    if (ID == 0 && HAS_TILE_AHEAD(tile)) $in_prefetch(((ulong)tile + $tiles_ahead) * TILE, TILE);
#endif
    process_tile($arguments, tile, &memory, false);
}
)";

/// The same where no group is promised that another goes on. If an earlier tile is late, a group drops its own, passes
/// on that one's sums as its owner would, and starts again.
inline constexpr library_text helping_kernels_text = R"(
KERNEL sweep($parameters) {
    __local tile_memory memory;
    const uint own = claim_tile($arguments, &memory.sweep.runs);
    for (uint tile = own; tile != NO_TILE;) {
        if (ID == 0) memory.sweep.late_tile = NO_TILE, memory.sweep.is_helping = tile != own;
        process_tile($arguments, tile, &memory, false);
        barrier(CLK_LOCAL_MEM_FENCE);
        tile = IS_LATE(&memory.sweep) ? memory.sweep.late_tile : tile != own ? own : NO_TILE;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
)";

inline constexpr library_text tile_totals_text = R"(
KERNEL find_totals($parameters) {
    __local tile_memory memory;
    process_tile($arguments, get_group_id(0), &memory, true);
}
)";

/// Follows an engine's `chunk_total` and `write_chunk`.
inline constexpr library_text chunk_kernels_text = R"(
KERNEL find_totals($parameters) { $totals[CHUNK] = chunk_total($arguments, CHUNK_BEGIN, CHUNK_END); }

KERNEL sweep($parameters) {
    $sum prefix = $seed;
    for (uint k = 0; k < CHUNK; ++k) prefix = k || $seeded ? $combine(prefix, $totals[k]) : $totals[k];
    write_chunk($arguments, CHUNK_BEGIN, CHUNK_END, prefix);
}
)";

/// The same for sums that round. A chunk is cut into short stretches, each of which starts from a prefix that was found
/// pair by pair. `upto[k]` folds all that is before the chunk with the parts before part k.
inline constexpr library_text rounding_chunk_kernels_text = R"(
#define STRETCH 32

KERNEL find_totals($parameters) {
    PAIRWISE(fold);
    for (ulong i = CHUNK_BEGIN, end = CHUNK_END; i < end; i += STRETCH)
        add_term($arguments, &fold, chunk_total($arguments, i, min(i + STRETCH, end)));
    $totals[CHUNK] = total_of($arguments, &fold);
}

KERNEL sweep($parameters) {
    PAIRWISE(fold);
    if ($seeded) add_term($arguments, &fold, $seed);
    for (uint k = 0; k < CHUNK; ++k) add_term($arguments, &fold, $totals[k]);
    const bool has_prefix = fold.size;
    $sum upto[49];
    upto[0] = has_prefix ? total_of($arguments, &fold) : $seed;
    fold.count = fold.size = 0;
    for (ulong i = CHUNK_BEGIN, end = CHUNK_END; i < end; i += STRETCH) {
        const ulong stop = min(i + STRETCH, end);
        const $sum total = chunk_total($arguments, i, stop); // before the output replaces the input
        write_chunk($arguments, i, stop, upto[fold.size]);
        add_term($arguments, &fold, total);
        const uint last = fold.size - 1;
        upto[last + 1] = last || has_prefix ? $combine(upto[last], fold.parts[last]) : fold.parts[last];
    }
}
)";

} // namespace rill::detail
