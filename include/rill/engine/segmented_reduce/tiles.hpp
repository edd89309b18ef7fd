// The segmented reduce engine on the GPU schedules. A `sum_t` pairs whether a segment starts in some stretch with the
// fold from the last such start on, so `$combine` drops what lies before a start.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// A tile is loaded across the group and folded along it: each work-item takes ITEMS consecutive elements, and has a
/// bit for each that starts a segment. Such an element is replaced by the fold of the segment that ends there.
inline constexpr library_text segment_tile_text = R"(
#define ITEMS (ROWS * RUN)
#if ITEMS > 32
#error "a work-item's elements must fit the bits of a uint"
#endif
#define STAGED(i) memory->items[(uint)(i) / ITEMS][(uint)(i) % ITEMS]

// An odd pitch keeps the work-items in different banks.
typedef struct {
    item_t items[GROUP][ITEMS | 1];
    uint starts[GROUP], counters[2];
    ulong closed[2];
    group_memory group;
} tile_memory;

// Each half of the group searches for one end of the share.
RILL_INLINE share_t find_share($parameters, const uint index, __local tile_memory* memory) {
    const path_t path = whole_path($arguments);
    const uint side = ID / (GROUP / 2);
    search_t search = begin_search(0, $segments, $segments, memory->counters, 2);
    do {
        const ulong probe = next_probe(&search, ID % (GROUP / 2), GROUP / 2);
        const ulong step = first_step($arguments, path, min(probe + 1, $segments));
        const bool is_closed = (probe < search.high) & (step <= (index + side) * path.steps_in_share);
        narrow(&search, is_closed, &memory->counters[side]);
    } while (search.span);
    if (ID % (GROUP / 2) == 0) memory->closed[side] = search.low;
    barrier(CLK_LOCAL_MEM_FENCE);
    const ulong closed[2] = {memory->closed[0], memory->closed[1]};
    return share_of($arguments, path, index, closed);
}

// A bit for each of the caller's elements that lies outside the share, in the tile at `first`.
RILL_INLINE uint outside(const share_t share, const ulong first) {
    const ulong own = first + ID * ITEMS;
    const uint from = min(sub_sat(share.from.element, own), (ulong)ITEMS);
    const uint to = min(sub_sat(share.to.element, own), (ulong)ITEMS);
    return (1ul << from) - 1 | (1ul << ITEMS) - (1ul << to);
}

// Folds the staged tile, which follows the sum `carry`, and gives the sum after it. Clears the marks. Each element that
// is `alone` counts as a segment, so that the operator never sees it.
RILL_INLINE sum_t fold_tile($parameters, const sum_t carry, const uint alone, __local tile_memory* memory) {
    __local item_t* const items = memory->items[ID];
    const uint starts = memory->starts[ID] | alone;
    memory->starts[ID] = 0;
    item_t fold = items[0];
    EACH(j, ITEMS - 1) {
        const item_t next = items[j + 1];
        const bool restarts = starts & 2u << j;
        if (restarts) items[j + 1] = fold;
        fold = restarts ? next : $op(fold, next);
    }

    sum_t total;
    const sum_t earlier = group_scan($arguments, $sum_of(starts != 0, fold), &memory->group, &total);
    if (starts) {
        const item_t before = ID ? $combine(carry, earlier).second : carry.second;
        const uint j = popcount(~starts & (starts - 1));
        items[j] = j ? $op(before, items[j]) : before;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return $combine(carry, total);
}

// Every GROUP-th segment is a work-item's own, to mark and to write. One that the share does not close has the end
// ULONG_MAX.
typedef struct { ulong segment, end; bool has_elements, is_faulty; } own_t;

RILL_INLINE own_t own_segment($parameters, const share_t share, const ulong k) {
    own_t own = {k, ULONG_MAX, false, false};
    if (k < share.to.segment) {
        own.end = clamp($offset(k + 1), share.from.element, share.to.element);
        own.has_elements = $offset(k) < own.end;
        own.is_faulty = is_faulty($arguments, k);
    }
    return own;
}

RILL_INLINE void mark_start(const ulong i, __local tile_memory* memory) {
    if (i < TILE) atomic_or(&memory->starts[(uint)i / ITEMS], 1u << (uint)i % ITEMS);
}

// Marks the ends of the segments from `own` on, and those of the share, in the tile at `first`.
RILL_INLINE void mark_tile($parameters, const share_t share, own_t own, const ulong first,
                           __local tile_memory* memory) {
    for (; own.end < first + TILE; own = own_segment($arguments, share, own.segment + GROUP))
        mark_start(own.end - first, memory);
    if (ID < 2) mark_start((ID ? share.to.element : share.from.element) - first, memory);
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Tiles start on cache lines, and each is on its way while the one before it is folded.
RILL_INLINE void fold_share($parameters, const share_t share, __local tile_memory* memory) {
    const ulong end = share.to.element;
    ulong first = share.from.element / 32 * 32;
    item_t x[ROWS][RUN];
    load_tile($arguments, first, end, x);
    own_t own = own_segment($arguments, share, share.from.segment + ID);
    mark_tile($arguments, share, own, first, memory);
    sum_t carry = $sum_of(true, $filler);
    bool has_fault = false;
    do {
        const ulong next = first + TILE;
        EACH(r, ROWS) EACH(j, RUN) (&STAGED(RUN_AT(r) * RUN))[j] = x[r][j];
        load_tile($arguments, next, end, x);
        barrier(CLK_LOCAL_MEM_FENCE);
        carry = fold_tile($arguments, carry, outside(share, first), memory);

        for (; own.end < next; own = own_segment($arguments, share, own.segment + GROUP)) {
            const item_t fold = STAGED(sub_sat(own.end, first));
            if (own.segment == share.from.segment) publish($arguments, HEAD_OF(share.index), $sum_of(false, fold));
            else write_segment($arguments, own.segment, own.has_elements, fold);
            has_fault |= own.is_faulty;
        }
        if (ID == 0 && end < next) publish($arguments, TAIL_OF(share.index), $sum_of(false, STAGED(end - first)));
        mark_tile($arguments, share, own, first = next, memory);
    } while (first <= end);
    if (has_fault) report_faults($arguments, share, ID, GROUP);
}

// Writes the first segment that a share closes. Its pieces go to the last work-items, and the first piece drops what
// the others hold.
RILL_INLINE void join_pieces($parameters, const share_t share, __local tile_memory* memory) {
    sum_t sum = $sum_of(true, $filler);
    int first = (int)share.pieces % GROUP - GROUP;
    do {
        const int k = first + (int)ID;
        sum_t piece = sum, total;
        if (k >= 0) piece = await($arguments, PIECE(share, k));
        piece.first = k <= 0;
        group_scan($arguments, piece, &memory->group, &total);
        sum = $combine(sum, total);
        barrier(CLK_LOCAL_MEM_FENCE);
    } while ((first += GROUP) < (int)share.pieces);
    if (CLOSES_ANY(share) && ID == 0) write_segment($arguments, share.from.segment, share.pieces > 0, sum.second);
}

KERNEL fold_shares($parameters) {
    __local tile_memory memory;
    memory.starts[ID] = 0;
    const share_t share = find_share($arguments, claim_tile($arguments, &memory.group), &memory);
    fold_share($arguments, share, &memory);
#if $in_one_launch
    join_pieces($arguments, share, &memory);
#endif
}

#if !$in_one_launch
KERNEL join_shares($parameters) {
    __local tile_memory memory;
    join_pieces($arguments, find_share($arguments, get_group_id(0), &memory), &memory);
}
#endif
)";

} // namespace rill::detail
