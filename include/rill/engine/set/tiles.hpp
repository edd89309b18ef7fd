// The set engine on the GPU schedules. One launch finds the places between the tiles, and a sweep walks those.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// A tile has one element more than TILE if it starts with partners that the tile before would have parted, and so has
/// the piece of a work-item. That takes no further step. ROWS is odd, which keeps the pieces in different banks.
inline constexpr library_text set_tile_text = R"(
#if ROWS > 32
#error "a work-item's steps must fit the bits of a uint"
#endif
#define STAGED_A(i) memory->items[i]
#define STAGED_B(i) memory->items[a_size + (i)]

typedef struct { item_t items[TILE + 2]; ushort2 places[GROUP + 1]; sweep_memory sweep; } tile_memory;

KERNEL find_places($parameters) {
    const ulong count = (get_global_id(0) + 1) * TILE;
    if (count < $size) ((__global place_t*)$places)[get_global_id(0)] = place_after($arguments, count);
}

RILL_INLINE place_t place_before($parameters, const ulong tile) {
    const place_t end = {tile ? $first_size : 0, tile ? SECOND_SIZE : 0};
    return tile && tile * TILE < $size ? ((__global place_t*)$places)[tile - 1] : end;
}

RILL_INLINE void prefetch_tile($parameters, const ulong tile) {
    const place_t from = place_before($arguments, tile), to = place_before($arguments, tile + 1);
    if (to.a >= from.a + 32 && to.b >= from.b) $in_prefetch(from.a, to.a - from.a);
    if (to.b >= from.b + 32 && to.a >= from.a) $second_prefetch(from.b, to.b - from.b);
}

RILL_INLINE void stage($parameters, const place_t from, const uint a_size, const uint size, __local item_t* items) {
#define ELEMENT(k) ((k) < a_size ? FIRST(from.a + (k)) : SECOND(from.b - a_size + (k)))
    if (size >= TILE - 1) {
        item_t x[ROWS];
        EACH(r, ROWS) x[r] = r + 1 < ROWS ? ELEMENT((ulong)ID + r * GROUP) : ELEMENT(min(ID + r * GROUP, size - 1));
        if (ID == 0 && size > TILE) items[TILE] = ELEMENT(TILE);
        EACH(r, ROWS) items[ID + r * GROUP] = x[r];
    } else {
        for (uint k = ID; k < size; k += GROUP) items[k] = ELEMENT(k);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Fills `x` with the element of each step from `a` and `b` on, and gives a bit for each that is kept.
RILL_INLINE uint walk($parameters, uint a, uint b, const uint a_end, const uint b_end, const __local item_t* items,
                      item_t x[ROWS]) {
    uint kept = 0;
    item_t next_a = items[a], next_b = items[b];
    EACH(r, ROWS) {
        const bool has_a = a < a_end, has_b = b < b_end;
        const bool is_less = has_a && (!has_b || $first_is_less(next_a, next_b));
        const bool is_greater = has_b && !is_less && (!has_a || $second_is_less(next_a, next_b));
        x[r] = $keeps_lone_second && is_greater ? next_b : next_a;
        if ((has_a || has_b) && IS_KEPT(is_less, is_greater)) kept |= 1u << r;
        if (has_a && !is_greater) next_a = items[++a];
        if (has_b && !is_less) next_b = items[++b];
    }
    return kept;
}

// The same where neither range can run out. The elements after the caller's own then keep the walk on its way.
// None of those is kept, even if the ranges are not sorted.
RILL_INLINE uint walk_inside($parameters, uint a, uint b, const uint a_end, const uint b_end,
                             const __local item_t* items, item_t x[ROWS]) {
    uint kept = 0;
    item_t next_a = items[a], next_b = items[b];
    EACH(r, ROWS) {
        const bool is_less = $first_is_less(next_a, next_b);
        const bool is_greater = !is_less && $second_is_less(next_a, next_b);
        x[r] = $keeps_lone_second && is_greater ? next_b : next_a;
        const bool is_own = $keeps_lone_second && is_greater ? b < b_end : a < a_end;
        if (is_own && IS_KEPT(is_less, is_greater)) kept |= 1u << r;
        if (!is_greater) next_a = items[++a];
        if (!is_less) next_b = items[++b];
    }
    return kept;
}

RILL_INLINE void process_tile($parameters, const uint tile, __local tile_memory* memory, const bool totals_only) {
    const place_t from = place_before($arguments, tile), to = place_before($arguments, (ulong)tile + 1);
    const bool is_sound = from.a <= to.a && from.b <= to.b;
    const uint a_size = is_sound ? to.a - from.a : 0, b_size = is_sound ? to.b - from.b : 0;
    stage($arguments, from, a_size, a_size + b_size, memory->items);

    const uint lag = (ulong)tile * TILE - from.a - from.b, count = min(ID ? ID * ROWS + lag : 0, a_size + b_size);
    uint a, b;
    FIND_PLACE(BISECT, uint, a, b, count, a_size, b_size, STAGED_A, STAGED_B)
    memory->places[ID] = (ushort2)(a, b);
    if (ID == 0) memory->places[GROUP] = (ushort2)(a_size, b_size);
    barrier(CLK_LOCAL_MEM_FENCE);
    const ushort2 end = memory->places[ID + 1];
    if (!is_sound || end.x < a || end.y < b) $report_disorder;

    item_t x[ROWS];
    const bool is_inside = ID / 32 < GROUP / 32 - 1 && a + ROWS < a_size && b + ROWS < b_size;
    const uint kept = is_inside ? walk_inside($arguments, a, a_size + b, end.x, a_size + end.y, memory->items, x)
                                : walk($arguments, a, a_size + b, end.x, a_size + end.y, memory->items, x);
    sum_t total;
    const sum_t before = group_scan($arguments, popcount(kept), &memory->sweep.runs, &total);
    total = min(total, (sum_t)(a_size + b_size));
    if (ID == 0) announce($arguments, tile, total, totals_only);
    if (totals_only) return;

    // Finding the places takes a trip to memory, which here holds up no load of the tile's own.
    if (ID == GROUP - 1 && HAS_TILE_AHEAD(tile)) prefetch_tile($arguments, (ulong)tile + $tiles_ahead);
    uint rank = ID ? before : 0;
    if (rank + popcount(kept) <= total) EACH(r, ROWS) if (kept >> r & 1) memory->items[rank++] = x[r];
    const ulong start = tile_prefix($arguments, tile, total, &memory->sweep);
    if (LEAVES_TILE(&memory->sweep)) return;
    EACH_PLACE(k, start, total, $room) $out(start + k, memory->items[k]);
    if (tile == get_num_groups(0) - 1 && ID == 0) $count(start + total);
}
)";

} // namespace rill::detail
