// The merge engine on the GPU schedules. No work-group waits for another.
//
// A comparator that is no strict weak order can give splits that do not ascend, which would lose some elements and
// repeat others. That is detected, and the stretch then keeps the order that it had.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// Each work-item merges ROWS consecutive outputs. ROWS is odd, which keeps them in different banks.
inline constexpr library_text merge_tile_text = R"(
#define STAGED(i) memory->items[i]
typedef RUNS(uint) tile_runs;

typedef struct { item_t items[TILE + ROWS + 1]; ushort splits[GROUP + 1]; uint is_disordered; } tile_memory;

// Merges the runs that hold the caller's outputs, in place. The items must be there, and are after it.
RILL_INLINE void merge_in_tile($parameters, const tile_runs runs, __local tile_memory* memory) {
    const uint at = ID * ROWS;
    const bool has_both_runs = runs.begin < runs.middle && runs.middle < runs.end;
    const bool moves = has_both_runs && at < runs.end && (!$segmented || (at + ROWS > runs.low && at < runs.high));
    uint a = min(at, runs.middle);
    if (moves) { FIND_SPLIT(uint, a, runs, at, STAGED, STAGED) }
    memory->splits[ID] = a;
    barrier(CLK_LOCAL_MEM_FENCE);

    item_t x[ROWS];
    if (moves) {
        uint b = runs.middle + (at - a);
        item_t next_a = STAGED(a), next_b = STAGED(b);
        EACH(r, ROWS) {
            const bool takes_b = b < runs.end && (a >= runs.middle || PASSES(runs, b, a, next_b, next_a));
            x[r] = takes_b ? next_b : next_a;
            const item_t next = STAGED(takes_b ? ++b : ++a);
            if (takes_b) next_b = next;
            else next_a = next;
        }
    } else {
        a = min(at + ROWS, runs.middle);
    }
    if (at + ROWS < runs.end && a != memory->splits[ID + 1]) atomic_xchg(&memory->is_disordered, true);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (moves && !memory->is_disordered) EACH(r, ROWS) STAGED(at + r) = x[r];
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Stages `size` elements: `first_size` from `first`, and the rest from `second`.
RILL_INLINE void stage($parameters, const uint size, const uint first_size, const ulong first, const ulong second,
                       __local tile_memory* memory) {
    item_t x[ROWS];
#define ELEMENT(k) ((k) < first_size ? FIRST(first + (k)) : SECOND(second - first_size + (k)))
    if (size == TILE) EACH(r, ROWS) x[r] = ELEMENT((ulong)ID + r * GROUP);
    else EACH(r, ROWS) x[r] = ELEMENT(min(r * GROUP + ID, size - 1));
    EACH(r, ROWS) STAGED(r * GROUP + ID) = x[r];
    if (ID == 0) memory->is_disordered = false;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

RILL_INLINE void unstage($parameters, const uint size, const ulong first, __local tile_memory* memory) {
    if (size == TILE) EACH(r, ROWS) target($arguments, $to_spare, first + ID + r * GROUP, STAGED(r * GROUP + ID));
    else for (uint k = ID; k < size; k += GROUP) target($arguments, $to_spare, first + k, STAGED(k));
}

// The elements of the first run that go to one tile of the output are those from `low` to `high`.
typedef struct { ulong low, high; bool are_sound; } splits_t;

// Stages the elements of the group's tile. Without sound splits, those are the ones that lie where it does.
RILL_INLINE tile_runs stage_tile($parameters, const splits_t splits, __local tile_memory* memory) {
    const ulong at = (ulong)get_group_id(0) * TILE;
    const runs_t runs = runs_of_piece($arguments, get_group_id(0));
    const uint size = min((ulong)TILE, runs.end - at);
    const ulong a = splits.are_sound ? splits.low : min(at, runs.middle), b = runs.middle + (at - a);
    const ulong a_end = at + size == runs.end ? runs.middle
                        : splits.are_sound    ? splits.high
                                              : min(at + size, runs.middle);
    const uint middle = a_end - a;
    stage($arguments, size, middle, a, b, memory);
    const tile_runs staged = {0, middle, size, min(sub_sat(runs.low, a), (ulong)TILE),
                              middle + min(sub_sat(runs.high, b), (ulong)TILE)};
    return staged;
}

RILL_INLINE void write_merged($parameters, const tile_runs staged, __local tile_memory* memory) {
    merge_in_tile($arguments, staged, memory);
    unstage($arguments, staged.end, (ulong)get_group_id(0) * TILE, memory);
}

#define SEARCHES (GROUP / $probes)
typedef struct { ulong splits[GROUP]; uint counters[GROUP], is_disordered; } split_memory;

// The split at `at` lies from `low` to `high`. Narrows that to one `unit`, by probes at multiples of it.
RILL_INLINE void narrow_split($parameters, const runs_t runs, const ulong at, const uint unit, const ulong span,
                              search_t* split, __local uint* counter) {
    const ulong low = split->low, high = split->high;
    split->low = (low + unit - 1) / unit, split->high = (high + unit - 1) / unit;
    split->span = (span + unit - 1) / unit;
    while (split->span) {
        const ulong probe = next_probe(split, ID % $probes, $probes);
        narrow(split, probe < split->high && !IS_PAST_SPLIT(runs, at, probe * unit, FIRST, SECOND), counter);
    }
    split->high = min(split->low * unit, high);
    split->low = max(sub_sat(split->low * unit, (ulong)unit - 1), low);
}

// Finds the splits of `count` tiles from `first` on, each with $probes work-items, and checks each against the next.
// Searches that first probe only at multiples of TILE meet in the same few places, which stay in the cache.
RILL_INLINE void search_splits($parameters, const ulong first, const uint count, const bool by_tiles,
                               __local split_memory* memory) {
    const uint own = ID / $probes, lane = ID % $probes;
    const ulong at = min((first + own) * TILE, $size - 1);
    runs_t runs = {0};
    if (own < count) runs = runs_of_piece($arguments, at / TILE);
    if (ID == 0) memory->is_disordered = false;
    const ulong span = count ? $width : 0;
    search_t search = begin_search(LEAST_SPLIT(runs, at), min(at, runs.middle), span, memory->counters, GROUP);
    if (by_tiles) narrow_split($arguments, runs, at, TILE, span, &search, &memory->counters[own]);
    narrow_split($arguments, runs, at, 1, by_tiles ? TILE - 1 : span, &search, &memory->counters[own]);
    if (lane == 0) memory->splits[own] = search.low;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own + 1 < count && at + TILE < runs.end && memory->splits[own + 1] - search.low > TILE)
        atomic_xchg(&memory->is_disordered, true);
    barrier(CLK_LOCAL_MEM_FENCE);
}
)";

// There are three ways to find the splits, and each has a `merge_runs` of its own.

/// For many tiles, an earlier launch finds all splits. It raises the flag if they are not sound.
inline constexpr library_text splits_beforehand_text = R"(
// Groups overlap by one tile, so that every split is checked.
KERNEL find_splits($parameters) {
    __local split_memory memory;
    const ulong first = get_group_id(0) * (SEARCHES - 1);
    search_splits($arguments, first, SEARCHES, true, &memory);
    if (ID < SEARCHES - 1 && (first + ID) * TILE < $size) $splits[first + ID] = memory.splits[ID];
    if (ID == 0 && memory.is_disordered) raise_flag($arguments, $epoch + $pass);
}

RILL_INLINE void prefetch_tile($parameters, const ulong tile) {
    const runs_t runs = runs_of_piece($arguments, tile);
    const ulong a = $splits[tile], count = ((tile + 1) * TILE < runs.end ? $splits[tile + 1] : runs.middle) - a;
    if (count >= 32) prefetch_source($arguments, false, a, count);
    if (TILE - count >= 32) prefetch_source($arguments, true, runs.middle + tile * TILE - a, TILE - count);
}

KERNEL merge_runs($parameters) {
    __local tile_memory memory;
    const ulong tile = get_group_id(0), ahead = tile + $tiles_ahead;
    const splits_t splits = {$splits[tile], $splits[tile + 1], !is_flag_raised($arguments, $epoch + $pass)};
    const tile_runs staged = stage_tile($arguments, splits, &memory);
    if ($tiles_ahead && ID == 0 && splits.are_sound && ahead + 1 < get_num_groups(0)) prefetch_tile($arguments, ahead);
    write_merged($arguments, staged, &memory);
}
)";

/// For a few tiles, each group finds the splits of all, and so they agree on whether those are sound.
inline constexpr library_text all_splits_text = R"(
KERNEL merge_runs($parameters) {
    __local union { tile_memory tile; split_memory own; } memory;
    const uint tile = get_group_id(0), tiles = get_num_groups(0);
    search_splits($arguments, 0, tiles > 1 ? tiles : 0, false, &memory.own);
    const splits_t splits = {memory.own.splits[tile], memory.own.splits[min(tile + 1, SEARCHES - 1)],
                             tiles > 1 && !memory.own.is_disordered};
    barrier(CLK_LOCAL_MEM_FENCE);
    write_merged($arguments, stage_tile($arguments, splits, &memory.tile), &memory.tile);
}
)";

/// In between, each group finds the two splits at the ends of its tile. It cannot know whether the others are sound,
/// so the last group to end restores the order from before if any was not.
inline constexpr library_text own_splits_text = R"(
KERNEL merge_runs($parameters) {
    __local union { tile_memory tile; split_memory own; } memory;
    search_splits($arguments, get_group_id(0), 2, false, &memory.own);
    const splits_t splits = {memory.own.splits[0], memory.own.splits[1], !memory.own.is_disordered};
    barrier(CLK_LOCAL_MEM_FENCE);
    write_merged($arguments, stage_tile($arguments, splits, &memory.tile), &memory.tile);

    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (ID == 0) memory.tile.is_disordered = sign_off($arguments, !splits.are_sound);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (ulong i = ID; i < (memory.tile.is_disordered ? $size : 0); i += GROUP)
        target($arguments, $to_spare, i, i < $width ? FIRST(i) : SECOND(i));
    LAST_BARRIER;
}
)";

inline constexpr library_text sort_tile_text = R"(
KERNEL sort_pieces($parameters) {
    __local tile_memory storage;
    __local tile_memory* const memory = &storage;
    __local ushort lows[$segmented ? GROUP : 1], highs[$segmented ? GROUP : 1];
    ulong segment, last_segment;
    const ulong first = piece_start($arguments, get_group_id(0), &segment);
    const uint size = piece_start($arguments, get_group_id(0) + 1, &last_segment) - first, own = ID * ROWS;
    if (size == 0) return;

    // Bit r: element r of the caller's may not pass the one before it.
    ulong fences = own + ROWS <= size ? 0 : ~0ul << sub_sat(size, own);
    if ($segmented && own < size) {
        segment = segment_of($arguments, first + own, segment, last_segment + 1);
        lows[ID] = sub_sat($offset(segment), first);
        highs[ID] = min($offset(segment + 1) - first, (ulong)size);
        for (ulong end; (end = $offset(segment + 1) - first) < min(own + ROWS, size);) {
            fences |= 1ul << (end - own);
            if ($offset(++segment + 1) == first + end)
                segment = segment_of($arguments, first + end, segment, last_segment + 1);
        }
    }
    stage($arguments, size, size, first, first + size, memory);

    // Exchanging neighbours only is stable.
    item_t x[ROWS];
    EACH(r, ROWS) x[r] = STAGED(own + r);
    EACH(round, ROWS) RILL_UNROLL for (uint r = 1 + round % 2; r < ROWS; r += 2) {
        const item_t left = x[r - 1], right = x[r];
        const bool exchanges = !(fences >> r & 1) && $compare(right, left);
        x[r - 1] = exchanges ? right : left;
        x[r] = exchanges ? left : right;
    }
    EACH(r, ROWS) STAGED(own + r) = x[r];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint width = 1; width * ROWS < size; width *= 2) {
        const uint leader = ID & ~(2 * width - 1);
        tile_runs runs = {min(leader * ROWS, size), min((leader + width) * ROWS, size),
                          min((leader + 2 * width) * ROWS, size), 0, 0};
        if ($segmented && runs.middle < size) {
            runs.low = lows[leader + width];
            runs.high = highs[leader + width];
        }
        merge_in_tile($arguments, runs, memory);
    }
    unstage($arguments, size, first, memory);
    LAST_BARRIER;
}
)";

} // namespace rill::detail
