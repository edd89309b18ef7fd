// The flat map engine's kernels.
//
// The work is a path with one step for each output and one that closes each source. Every tile or chunk takes an equal
// stretch of it, so neither sources with many outputs nor many sources without any hold one up.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

inline constexpr library_text flat_path_text = R"(
#define OUTPUTS ($size - $sources)
#define END(source) min($end(source), OUTPUTS)
#define START(source) ((source) ? $end((source) - 1) : 0)

// The number of sources that the first `steps` close.
RILL_INLINE ulong closed_by($parameters, const ulong steps) {
    ulong closed = sub_sat(steps, OUTPUTS);
    for (ulong most = min(steps, $sources); closed < most;) {
        const ulong probe = (closed + most) / 2;
        if (END(probe) + probe < steps) closed = probe + 1;
        else most = probe;
    }
    return closed;
}
)";

/// Where a source's outputs end, the next source is marked. A running maximum then gives each output its source, and
/// neighbouring work-items make neighbouring outputs. ROWS is odd, which keeps that scan clear of bank conflicts.
inline constexpr library_text flat_map_tile_text = R"(
KERNEL find_sources($parameters) {
    const ulong tile = get_global_id(0);
    if (tile * TILE < $size + TILE) $closed[tile] = closed_by($arguments, min(tile * TILE, $size));
}

KERNEL flat_map($parameters) {
    __local uint owners[TILE + 1];
    __local group_memory memory;
    const ulong tile = get_group_id(0), first_source = $closed[tile], first = tile * TILE - first_source;
    const uint closes = $closed[tile + 1] - first_source, count = min((ulong)TILE, $size - tile * TILE) - closes;
    EACH(r, ROWS) owners[r * GROUP + ID] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = ID; k < closes; k += GROUP) {
        const ulong end = END(first_source + k);
        if (k + 1 == closes || END(first_source + k + 1) > end) owners[end - first] = k + 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint own[ROWS], last = 0;
    EACH(r, ROWS) own[r] = last = max(last, owners[ID * ROWS + r]);
    const uint before = group_scan($arguments, last, &memory, &last);
    EACH(r, ROWS) owners[ID * ROWS + r] = max(own[r], ID ? before : 0);
    barrier(CLK_LOCAL_MEM_FENCE);

    _Pragma("unroll 4") for (uint k = ID; k < count; k += GROUP) {
        const ulong source = first_source + owners[k];
        $write(source, first + k - START(source), first + k);
    }
}
)";

inline constexpr library_text flat_map_chunk_text = R"(
KERNEL flat_map($parameters) {
    ulong source = closed_by($arguments, CHUNK_BEGIN), place = CHUNK_BEGIN - source;
    for (const ulong last = CHUNK_END - closed_by($arguments, CHUNK_END); place < last; ++source)
        RILL_VECTORISED for (const ulong start = START(source), end = min($end(source), last); place < end; ++place)
            $write(source, place - start, place);
}
)";

} // namespace rill::detail
