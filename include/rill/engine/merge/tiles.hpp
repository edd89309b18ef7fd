// The merge engine on the GPU schedules. No work-group waits for another.
//
// A comparator that is no strict weak order can give splits that do not ascend, which would lose some elements and
// repeat others. That is detected, and the stretch then keeps the order that it had.
#pragma once

#include <rill/engine/merge/paths.hpp>

namespace rill::detail {

/// Each work-item merges ROWS consecutive outputs. ROWS is odd, which keeps them in different banks.
inline constexpr engine_text merge_tile_text = R"(
#define ID ((uint)get_local_id(0))
#define DISORDER ((__global uint*)($status + 1) + 1) // the half of a status word that holds its epoch
#define TALLY ((__global uint*)$status)            // groups that have ended, and in the upper half, the disordered ones
#define STAMP as_uint2($stamp).y
#define STAGED(i) memory->items[i]
RUNS(tile_runs, uint);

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

#define TEAMS (GROUP / $probes)
typedef struct { ulong splits[GROUP]; uint counts[GROUP], is_disordered; } split_memory;

// Finds the splits of `count` tiles from `first` on, and checks each against the next. A team of $probes work-items
// takes one. In each step they count their probes that lie before it, which stays in bounds whatever the comparator says.
RILL_INLINE void search_splits($parameters, const ulong first, const uint count, __local split_memory* memory) {
    const uint team = ID / $probes, lane = ID % $probes;
    const ulong at = min((first + team) * TILE, $size - 1);
    runs_t runs = {0};
    if (team < count) runs = runs_of_piece($arguments, at / TILE);
    ulong split = LEAST_SPLIT(runs, at), beyond = min(at, runs.middle);
    uint counted = memory->counts[ID] = 0;
    if (ID == 0) memory->is_disordered = false;
    for (ulong span = count ? $width : 0; span > 0;) {
        span /= $probes + 1;
        const ulong probe = split + lane * (span + 1) + span;
        const bool is_before = probe < beyond && !IS_PAST_SPLIT(runs, at, probe, FIRST, SECOND);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (is_before) atomic_inc(&memory->counts[team]);
        barrier(CLK_LOCAL_MEM_FENCE);
        split += (memory->counts[team] - counted) * (span + 1);
        beyond = min(beyond, split + span);
        counted = memory->counts[team];
    }
    if (lane == 0) memory->splits[team] = split;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (team + 1 < count && at + TILE < runs.end && memory->splits[team + 1] - split > TILE)
        atomic_xchg(&memory->is_disordered, true);
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Groups overlap by one tile, so that every split is checked.
KERNEL find_splits($parameters) {
    __local split_memory memory;
    const ulong first = get_group_id(0) * (TEAMS - 1);
    search_splits($arguments, first, TEAMS, &memory);
    if (ID < TEAMS - 1 && (first + ID) * TILE < $size) $splits[first + ID] = memory.splits[ID];
    if (ID == 0 && memory.is_disordered) atomic_xchg(DISORDER, STAMP);
}

RILL_INLINE void prefetch_tile($parameters, const ulong tile) {
    const runs_t runs = runs_of_piece($arguments, tile);
    const ulong a = $splits[tile], count = ((tile + 1) * TILE < runs.end ? $splits[tile + 1] : runs.middle) - a;
    if (count >= 32) prefetch_source($arguments, false, a, count);
    if (TILE - count >= 32) prefetch_source($arguments, true, runs.middle + tile * TILE - a, TILE - count);
}

// Counts a group that has made its last store, and gives the new count. What is stored after that follows the stores of
// all groups counted so far.
RILL_INLINE uint sign_off(__global uint* tally, const uint weight) {
    uint before;
#if $has_ptx
    asm volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], %2;" : "=r"(before) : "l"(tally), "r"(weight) : "memory");
#else
    before = atomic_add(tally, weight);
#endif
    return before + weight;
}

// A group that finds only its own splits cannot know of disorder elsewhere, so the last one to end deals with that.
RILL_INLINE void restore_if_disordered($parameters, const bool has_splits, __local tile_memory* memory) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (ID == 0) {
        const uint tally = sign_off(TALLY, has_splits ? 1 : 1 + (1 << 16));
        const bool is_last = (ushort)tally == get_num_groups(0);
        if (is_last) atomic_xchg(TALLY, 0);
        memory->is_disordered = is_last && tally >> 16;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (ulong i = ID; i < (memory->is_disordered ? $size : 0); i += GROUP)
        target($arguments, $to_spare, i, i < $width ? FIRST(i) : SECOND(i));
}

// Each group finds `$own_splits` splits: none, after `find_splits`; the two at its tile's ends; or those of all tiles.
KERNEL merge_runs($parameters) {
    __local union { tile_memory tile; split_memory own; } memory;
    const ulong tile = get_group_id(0), at = tile * TILE;
    const runs_t runs = runs_of_piece($arguments, tile);
    const uint size = min((ulong)TILE, runs.end - at);
    const uint own_splits = $is_short ? $own_splits : 0;
    const bool sees_part = own_splits && own_splits < get_num_groups(0);
    ulong split = 0, next_split = 0;
    bool has_splits = false;
    if (!own_splits) {
        split = $splits[tile];
        next_split = $splits[tile + 1];
        has_splits = *DISORDER != STAMP;
    }
#if $is_short
    search_splits($arguments, sees_part ? tile : 0, own_splits > 1 ? own_splits : 0, &memory.own);
    if (own_splits > 1) {
        const uint team = sees_part ? 0 : tile;
        split = memory.own.splits[team];
        next_split = memory.own.splits[min(team + 1, TEAMS - 1)];
        has_splits = !memory.own.is_disordered;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif

    const ulong a = has_splits ? split : min(at, runs.middle);
    const ulong a_end = at + size == runs.end ? runs.middle : has_splits ? next_split : min(at + size, runs.middle);
    const ulong b = runs.middle + (at - a);
    const uint middle = a_end - a;
    stage($arguments, size, middle, a, b, &memory.tile);
    if ($tiles_ahead && ID == 0 && has_splits && !own_splits && tile + $tiles_ahead + 1 < get_num_groups(0)) prefetch_tile($arguments, tile + $tiles_ahead);
    const tile_runs staged = {0, middle, size, min(sub_sat(runs.low, a), (ulong)TILE), middle + min(sub_sat(runs.high, b), (ulong)TILE)};
    merge_in_tile($arguments, staged, &memory.tile);
    unstage($arguments, size, at, &memory.tile);
    if (!sees_part) return;
    restore_if_disordered($arguments, has_splits, &memory.tile);
    LAST_BARRIER;
}
)";

inline constexpr engine_text sort_tile_text = R"(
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
            if ($offset(++segment + 1) == first + end) segment = segment_of($arguments, first + end, segment, last_segment + 1);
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
        tile_runs runs = {min(leader * ROWS, size), min((leader + width) * ROWS, size), min((leader + 2 * width) * ROWS, size), 0, 0};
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
