// How the find engine folds its tiles and chunks.
//
// Whoever has a hit leaves the number of its round of tiles, or of its chunk, as a hint, and work beyond a hint is
// skipped. Every hint is a true bound, so it does not matter which of several is seen, or when.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// The hint lies in the status word of the last group, which publishes no total.
inline constexpr library_text stamped_hint_text = R"(
#define LEAVE_HINT(bound) store_word(WORDS_OF($groups - 1), stamped($epoch, bound))
#define TAKE_HINT() hint_in(load_word(WORDS_OF($groups - 1)), $epoch)

RILL_INLINE uint hint_in(const ulong word, const uint epoch) {
    return word >> $payload_bits == epoch ? (uint)word : ~0u;
}
)";

/// `$hint` starts as zero.
inline constexpr library_text cleared_hint_text = R"(
#define LEAVE_HINT(bound) atomic_max($hint, ~(uint)(bound))
#define TAKE_HINT() ($groups > 1 ? ~atomic_max($hint, 0u) : ~0u)
)";

/// Only one work-item of a group reads the hint, since one address cannot serve a whole GPU at the speed of its memory.
inline constexpr library_text find_tile_text = R"(
// Passes a hint on to the caller's group, and gives the bound that the group then has.
RILL_INLINE uint share_hint(volatile __local uint* bound, const uint hint) {
#if $volatile_is_atomic
    if (hint < *bound) *bound = hint;
    return *bound;
#else
    return min(hint, atomic_min(bound, hint));
#endif
}

RILL_INLINE sum_t fold_tiles($parameters, const uint group, __local group_memory* memory) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ID == 0) memory->tile = ~0u;
    barrier(CLK_LOCAL_MEM_FENCE);

    ulong found = $size, first = (ulong)group * TILE;
    uint round = 0, bound = ~0u;
    // Nobody breaks out, since a warp may hold back all that follows a loop until its last work-item has left.
    for (; first + TILE <= $size && round <= bound; first += (ulong)$groups * TILE, round = add_sat(round, 1u)) {
        uint hit = TILE, hint = ID == 0 ? TAKE_HINT() : ~0u;
        item_t x[ROWS][RUN];
        $in_runs(first + ID * RUN, GROUP * RUN, x);
        EACH(k, ROWS * RUN) {
            const uint r = ROWS - 1 - k / RUN, j = RUN - 1 - k % RUN;
            if (x[r][j]) hit = r * GROUP * RUN + j;
        }
        if (hit < TILE) {
            found = min(found, first + ID * RUN + hit);
            if (round < share_hint(&memory->tile, hint)) LEAVE_HINT(hint = round);
        }
        bound = share_hint(&memory->tile, hint);
    }
    if (round <= bound)
        for (ulong i = first + ID; i < found; i += GROUP)
            if ($in(i)) found = i;
    return group_total($arguments, found, memory);
}
)";

/// A stretch is screened in vector registers, and searched only if it may have a hit. Cores take turns to read the
/// hint, so they do it rarely.
inline constexpr library_text find_chunk_text = R"(
#define STRETCH 1024
#define STRETCHES_PER_HINT 32

RILL_INLINE ulong fold_chunk($parameters, ulong i, const ulong end) {
    for (uint done = 0; i < end && (done % STRETCHES_PER_HINT || CHUNK <= TAKE_HINT()); ++done) {
        const ulong stop = min(i + STRETCH, end);
        uint suspects = 0;
        WIDE for (ulong k = i; k < stop; ++k) suspects += $screen(k);
        for (; suspects && i < stop; ++i)
            if ($in(i)) return LEAVE_HINT(CHUNK), i;
        i = stop;
    }
    return $size;
}
)";

} // namespace rill::detail
