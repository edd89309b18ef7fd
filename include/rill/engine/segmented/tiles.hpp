// The segmented reduce engine on the GPU schedules. A `sum_t` pairs whether a segment starts in some stretch with the
// fold from the last such start on, so `$combine` drops what lies before a start.
#pragma once

#include <rill/engine/segmented/shares.hpp>

namespace rill::detail {

/// On `gpu-portable`, pieces are read by a later launch.
inline constexpr kernel_text stored_pieces_text = R"(
RILL_INLINE void publish($parameters, const uint slot, const sum_t sum) { $totals[slot] = sum; }
RILL_INLINE sum_t await($parameters, const uint slot) { return $totals[slot]; }
)";

/// A tile is loaded across the group and folded along it: each work-item takes ITEMS consecutive elements, and has a
/// bit for each that starts a segment. Such an element is replaced by the fold of the segment that ends there.
inline constexpr kernel_text segment_tile_text = R"(
#define ITEMS (ROWS * RUN)
#if ITEMS > 32
#error "a work-item's elements must fit the bits of a uint"
#endif
#define STAGED(i) memory->items[(uint)(i) / ITEMS][(uint)(i) % ITEMS]

// An odd pitch keeps the work-items in different banks.
typedef struct { item_t items[GROUP][ITEMS | 1]; uint starts[GROUP], passed; group_memory group; } tile_memory;

// Each round of the search has a probe for every work-item.
RILL_INLINE place_t start_of($parameters, const path_t path, const ulong share, __local tile_memory* memory) {
    const ulong steps = share * path.steps_in_share;
    ulong closed = 0, most = $segments;
    do {
        const ulong apart = (most - closed) / GROUP + 1, probe = closed + (ID + 1) * apart;
        const bool passes = probe <= most && first_step($arguments, path, probe) <= steps;
        if (ID == 0) memory->passed = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (passes) atomic_inc(&memory->passed);
        barrier(CLK_LOCAL_MEM_FENCE);
        closed += memory->passed * apart;
        most = min(most, closed + apart - 1);
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (closed < most);
    return place_after(path, steps, closed);
}

RILL_INLINE void load_tile($parameters, const ulong first, const ulong end, item_t x[ROWS][RUN]) {
    if (first + TILE <= end) {
        $in_runs(first + ID * RUN, GROUP * RUN, x);
    } else {
        const uint count = end - first;
        const item_t filler = $filler();
        EACH(r, ROWS) EACH(j, RUN) {
            const uint i = (r * GROUP + ID) * RUN + j;
            x[r][j] = i < count ? $in(first + i) : filler;
        }
    }
}

RILL_INLINE void mark_start(const uint i, __local tile_memory* memory) {
    atomic_or(&memory->starts[i / ITEMS], 1u << i % ITEMS);
}

// Folds the staged tile, which follows the sum `carry`, and gives the sum after it. Clears the marks.
RILL_INLINE sum_t fold_tile($parameters, const sum_t carry, __local tile_memory* memory) {
    __local item_t* const items = memory->items[ID];
    const uint starts = memory->starts[ID];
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

// Where segment k ends, or nowhere if it is not closed between the two places.
RILL_INLINE ulong end_of($parameters, const ulong k, const place_t from, const place_t to) {
    return k < to.segment ? clamp($offset(k + 1), from.element, to.element) : ULONG_MAX;
}

// Every GROUP-th segment is the caller's to mark and to write. Tiles start on cache lines.
RILL_INLINE void fold_share($parameters, const uint share, const place_t from, const place_t to,
                            __local tile_memory* memory) {
    ulong first = from.element / 32 * 32, own = from.segment + ID, own_end = end_of($arguments, own, from, to);
    sum_t carry = $sum_of(true, $filler());
    bool is_faulty = false;
    do {
        item_t x[ROWS][RUN];
        load_tile($arguments, first, to.element, x);
        const ulong next = first + TILE;
        if ($tiles_ahead && ID == 0 && next + 32 <= to.element) $in_prefetch(next, min((ulong)TILE, to.element - next));

        for (ulong k = own, end = own_end; end < next; end = end_of($arguments, k += GROUP, from, to))
            mark_start(sub_sat(end, first), memory);
        if (ID == 0 && from.element >= first) mark_start(from.element - first, memory);
        if (ID == 0 && to.element < next) mark_start(to.element - first, memory);
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH(r, ROWS) EACH(j, RUN) (&STAGED((r * GROUP + ID) * RUN))[j] = x[r][j];
        barrier(CLK_LOCAL_MEM_FENCE);
        carry = fold_tile($arguments, carry, memory);

        for (; own_end < next; own_end = end_of($arguments, own += GROUP, from, to)) {
            const item_t fold = STAGED(sub_sat(own_end, first));
            if (own == from.segment) publish($arguments, HEAD_OF(share), $sum_of(false, fold));
            else is_faulty |= write_segment($arguments, own, fold);
        }
        if (ID == 0 && to.element < next) publish($arguments, TAIL_OF(share), $sum_of(false, STAGED(to.element - first)));
        first = next;
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (first <= to.element);
    if (is_faulty) *$fault = $stamp;
}

// Writes the first segment that a share closes. Its pieces go to the last work-items, and the first piece drops what
// the others hold.
RILL_INLINE void join_pieces($parameters, const path_t path, const uint share, const place_t from, const place_t to,
                             __local tile_memory* memory) {
    const bool closes = from.segment < to.segment;
    const int tails = closes ? earlier_tails($arguments, path, share, from) : 0;
    const int pieces = closes ? tails + has_head($arguments, from) : 0;
    sum_t sum = $sum_of(true, $filler());
    int first = pieces % GROUP - GROUP;
    do {
        const int k = first + (int)ID;
        sum_t piece = sum, total;
        if (k >= 0) piece = await($arguments, k < tails ? TAIL_OF(share - tails + k) : HEAD_OF(share));
        piece.first = k <= 0;
        group_scan($arguments, piece, &memory->group, &total);
        sum = $combine(sum, total);
        barrier(CLK_LOCAL_MEM_FENCE);
    } while ((first += GROUP) < pieces);
    if (closes && ID == 0 && write_segment($arguments, from.segment, sum.second)) *$fault = $stamp;
}

KERNEL fold_shares($parameters) {
    __local tile_memory memory;
    memory.starts[ID] = 0;
    const uint share = claim_tile($arguments, &memory.group);
    const path_t path = whole_path($arguments);
    const place_t from = start_of($arguments, path, share, &memory);
    if ($tiles_ahead && ID == 0 && from.element + TILE <= path.limit) $in_prefetch(from.element, TILE);
    place_t to = start_of($arguments, path, share + 1, &memory);
    to.element = max(to.element, from.element);
    fold_share($arguments, share, from, to, &memory);
#if $in_one_launch
    join_pieces($arguments, path, share, from, to, &memory);
#endif
}

#if !$in_one_launch
KERNEL join_shares($parameters) {
    __local tile_memory memory;
    const uint share = get_group_id(0);
    const path_t path = whole_path($arguments);
    const place_t from = start_of($arguments, path, share, &memory), to = start_of($arguments, path, share + 1, &memory);
    join_pieces($arguments, path, share, from, to, &memory);
}
#endif
)";

} // namespace rill::detail
