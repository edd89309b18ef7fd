// The map engine's kernels.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// The tiles start after the first `$lead` elements. A store is slow while a load of the same place is under way, so
/// a map that `$exchanges` elements makes the address of each store wait for all loads.
inline constexpr library_text map_tile_text = R"(
KERNEL map($parameters) {
    const ulong tile = $lead + (ulong)get_group_id(0) * TILE;
    if (tile + TILE <= $size) {
        ulong first = tile + ID * RUN;
        $item x[ROWS][RUN];
        $in_runs(first, GROUP * RUN, x);
#if $exchanges
        union { $item item; uint words[(sizeof($item) + 3) / 4]; } seen = {x[0][0]};
        EACH(w, sizeof($item) / 4) first += seen.words[w] & $zero;
#endif
        EACH(r, ROWS) $out_run(first + r * GROUP * RUN, x[r]);
    } else {
        for (ulong i = tile + ID; i < $size; i += GROUP) $out(i, $in(i));
    }
    if (get_group_id(0) == 0) for (ulong i = ID; i < min((ulong)$lead, $size); i += GROUP) $out(i, $in(i));
}
)";

inline constexpr library_text map_chunk_text = R"(
KERNEL map($parameters) {
    WIDE for (ulong i = CHUNK_BEGIN, end = CHUNK_END; i < end; ++i) $out(i, $in(i));
}
)";

/// An output that no cache can hold is written past them, which saves reading each of its lines first.
inline constexpr library_text map_uncached_text = R"(
KERNEL map($parameters) {
    const ulong end = CHUNK_END;
    ulong i = CHUNK_BEGIN;
    for (; i + $run <= end; i += $run) {
        $item x[$run];
        for (ulong j = 0; j < $run; ++j) x[j] = $in(i + j);
        $out_run(i, x);
    }
    for (; i < end; ++i) $out(i, $in(i));
#ifdef __x86_64__
    __builtin_ia32_sfence();
#endif
}
)";

} // namespace rill::detail
