// The compact engine's part of a sweep.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

// With at most one output for each position, `$in` gives a pair of whether there is one, and its value. If the
// kernel `$splits`, the values of the other positions go to `$rejected`.

/// The values that are kept are packed in local memory while the prefix is on its way, so they leave in whole cache
/// lines.
///
/// With `$in_place`, a tile announces its total only once its loads have ended. For numbers it waits by storing their
/// sum, and for other types it announces late, after they are in local memory. So when a tile has its prefix, all that
/// it will overwrite has been read. The element before a tile, which `unique` reads, can be written early only by the
/// tile that holds it, and only if that tile stays as it is. Such a tile writes nothing.
inline constexpr library_text compact_tile_text = R"(
typedef struct {
    sweep_memory sweep;
    $value arrived;
    union { sum_t runs[SLOTS]; $value kept[TILE]; } shared;
} tile_memory;

RILL_INLINE void process_tile($parameters, const uint tile, __local tile_memory* memory, const bool totals_only) {
    item_t x[ROWS][RUN];
    load_tile($arguments, (ulong)tile * TILE, $size, x);
    EACH(r, ROWS) {
        uint count = 0;
        EACH(j, RUN) count += x[r][j].first;
        memory->shared.runs[SLOT(RUN_AT(r))] = count;
    }
#if $in_place && !$announces_late
    $value arrived = 0;
    EACH(r, ROWS) EACH(j, RUN) arrived += x[r][j].second;
    *(volatile __local $value*)&memory->arrived = arrived;
#endif
    const sum_t total = scan_runs($arguments, tile, memory->shared.runs, &memory->sweep, totals_only, !$announces_late);
    if (totals_only) return;

    uint rank[ROWS];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, ROWS) rank[r] = RUN_AT(r) ? memory->shared.runs[SLOT(RUN_AT(r))] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, ROWS) EACH(j, RUN) {
        if (x[r][j].first) memory->shared.kept[rank[r]++] = x[r][j].second;
        else if ($splits) memory->shared.kept[total + RUN_AT(r) * RUN + j - rank[r]] = x[r][j].second;
    }
#if $announces_late
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (ID == 0) announce($arguments, tile, total, false);
#endif
    const ulong start = tile_prefix($arguments, tile, total, &memory->sweep), first = (ulong)tile * TILE;
    if (LEAVES_TILE(&memory->sweep)) return;

    const bool stays = $in_place && start == first && total == TILE;
    EACH_PLACE(k, start, (stays ? 0 : total), $room) $out(start + k, memory->shared.kept[k]);
    if ($splits) {
        const ulong rest = min((ulong)TILE, $size - first) - total;
        EACH_PLACE(k, first - start, rest, $rejected_room)
            $rejected(first - start + k, memory->shared.kept[total + k]);
    }
    if (tile == get_num_groups(0) - 1 && ID == 0) $count(start + total);
}
)";

/// A block is evaluated in vector registers, packed without a branch on the data, and copied out.
inline constexpr library_text compact_chunk_text = R"(
RILL_INLINE $sum chunk_total($parameters, ulong i, const ulong end) {
    $sum count = 0;
    WIDE for (; i < end; ++i) count += $in(i).first;
    return count;
}

RILL_INLINE void write_chunk($parameters, ulong i, const ulong end, ulong at) {
    for (; i < end; i += BLOCK) {
        const ulong size = min((ulong)BLOCK, end - i);
        uchar keeps[BLOCK];
        $value values[BLOCK], kept[BLOCK], others[BLOCK];
        RILL_VECTORISED for (ulong j = 0; j < size; ++j) {
            const $item x = $in(i + j);
            keeps[j] = x.first;
            values[j] = x.second;
        }
        ulong count = 0;
        _Pragma("unroll 8") for (ulong j = 0; j < size; ++j) {
            kept[count] = values[j];
            if ($splits) others[j - count] = values[j];
            count += keeps[j];
        }
        const ulong fitting = min(count, sub_sat($room, at));
        RILL_VECTORISED for (ulong k = 0; k < fitting; ++k) $out(at + k, kept[k]);
        const ulong rest = $splits ? min(size - count, sub_sat($rejected_room, i - at)) : 0;
        RILL_VECTORISED for (ulong k = 0; k < rest; ++k) $rejected(i - at + k, others[k]);
        at += count;
    }
    if (end == $size) $count(at);
}
)";

// With any number, `$in` counts a position's outputs, and `$write` writes them and gives the place after them.

inline constexpr library_text expand_tile_text = R"(
typedef struct { sweep_memory sweep; sum_t runs[SLOTS]; } tile_memory;

RILL_INLINE void process_tile($parameters, const uint tile, __local tile_memory* memory, const bool totals_only) {
    item_t x[ROWS][RUN];
    load_tile($arguments, (ulong)tile * TILE, $size, x);
    EACH(r, ROWS) {
        sum_t count = 0;
        EACH(j, RUN) count += x[r][j];
        memory->runs[SLOT(RUN_AT(r))] = count;
    }
    const sum_t total = scan_runs($arguments, tile, memory->runs, &memory->sweep, totals_only, true);
    if (totals_only) return;
    const ulong start = tile_prefix($arguments, tile, total, &memory->sweep);
    if (LEAVES_TILE(&memory->sweep)) return;

    for (uint r = 0; r < ROWS; ++r) {
        ulong at = start + (RUN_AT(r) ? memory->runs[SLOT(RUN_AT(r))] : 0);
        const ulong first = (ulong)tile * TILE + RUN_AT(r) * RUN;
        for (ulong i = first; i < min(first + RUN, $size); ++i) at = $write(i, at, $room, false);
    }
    if (tile == get_num_groups(0) - 1 && ID == 0) $count(start + total);
}
)";

inline constexpr library_text expand_chunk_text = R"(
RILL_INLINE ulong chunk_total($parameters, ulong i, const ulong end) {
    ulong count = 0;
    RILL_VECTORISED for (; i < end; ++i) count += $in(i);
    return count;
}

// A test for room before each store would be vectorised as masked stores, which are slow on many CPUs.
RILL_INLINE void write_chunk($parameters, ulong i, const ulong end, ulong at) {
    if (end < $size && at + $totals[CHUNK] <= $room)
        for (; i < end; ++i) at = $write(i, at, $room, true);
    for (; i < end; ++i) at = $write(i, at, $room, false);
    if (end == $size) $count(at);
}
)";

} // namespace rill::detail
