// Short uneven rows whose function has one `plain_fold`, on the GPU schedules.
//
// A team would read such a row in fragments, and wait for its neighbours' longer ones. Here a group takes
// `$rows_in_group` rows. It computes the terms of all their elements tile by tile, as a map would, and stages them in
// local memory. Each row's work-item folds its own from there, and then runs the function with that result.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

inline constexpr library_text staged_rows_text = R"(
#define BLOCK 16
#define FIRST_OF(row) (($index)min($in_row_first(row), $in_row_limit(row)))
#define TERM(i) memory->terms[(i) + (i) / 32] // rows of any one length start in different banks

typedef struct {
    $term terms[TILE + TILE / 32], blocks[TILE / BLOCK + 1];
    $index first, end;         // of the elements. `first` jumps over a row that is left to pieces
    $index owner;              // of the group's piece
    uint long_tile, has_fault; // the last tile of which a row has many terms
} staged_memory;

// What is left of a row, and the fold of the rest if it `has_begun`.
typedef struct { $index next, end; bool has_begun; $term fold; } row_t;

// Folds the staged terms from `i` up to `end` into a row's. With `has_blocks`, each BLOCK of them has been folded.
RILL_INLINE void fold_staged($parameters, row_t* row, uint i, const uint end, const bool has_blocks,
                             const __local staged_memory* memory) {
    $term fold = TERM(i);
    if (row->has_begun) fold = $in_join(row->fold, fold);
    ++i;
    if (has_blocks) {
        _Pragma("unroll 1") for (; i % BLOCK && i < end; ++i) fold = $in_join(fold, TERM(i));
        _Pragma("unroll 4") for (; i + BLOCK <= end; i += BLOCK) fold = $in_join(fold, memory->blocks[i / BLOCK]);
    }
    _Pragma("unroll 1") for (; i < end; ++i) fold = $in_join(fold, TERM(i));
    row->fold = fold, row->has_begun = true;
}

RILL_INLINE void fold_blocks($parameters, __local staged_memory* memory) {
    for (uint k = ID; k < TILE / BLOCK; k += GROUP) {
        const __local $term* const terms = &TERM(k * BLOCK);
        $term fold = terms[0];
        _Pragma("unroll 5") for (uint j = 1; j < BLOCK; ++j) fold = $in_join(fold, terms[j]);
        memory->blocks[k] = fold;
    }
}

RILL_INLINE void open_tiles(const $index first, __local staged_memory* memory) {
    memory->first = first, memory->long_tile = memory->has_fault = 0;
}

// Folds the group's elements into their rows, and gives whether all terms passed their checks.
RILL_INLINE bool fold_tiles($parameters, row_t* row, const bool is_left, __local staged_memory* memory) {
    const $index end = memory->end;
    uint tile = 1;
    _Pragma("unroll 1") for ($index first = memory->first; first < end; ++tile) {
        const $index count = min(end - first, ($index)TILE);
        $term terms[ROWS];
        bool is_sound;
        $in_terms(first, ID, GROUP, count, terms, &is_sound);
        const uint from = min(row->next - first, count), to = min(row->end - first, count);
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH(r, ROWS) (&TERM(ID))[r * (GROUP + GROUP / 32)] = terms[r];
        if (!is_sound) atomic_xchg(&memory->has_fault, true);
        if (is_left && from < to) memory->first = row->end;
        else if (from + 4 * BLOCK < to) atomic_xchg(&memory->long_tile, tile);
        barrier(CLK_LOCAL_MEM_FENCE);
        const bool has_blocks = memory->long_tile == tile;
        if (has_blocks) {
            fold_blocks($arguments, memory);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (from < to && !is_left) fold_staged($arguments, row, from, to, has_blocks, memory), row->next = first + to;
        first = max(first + count, memory->first);
    }
    return !memory->has_fault;
}
)";

/// After a fault, or with offsets that do not ascend, the rows are walked one by one, which finds out what is wrong.
inline constexpr library_text staged_kernel_text = R"(
KERNEL map_rows($parameters) {
    __local staged_memory memory;
    $index own;
    row_t row = {0};
    bool has_row = false, is_left = false;
#if $pieces_follow
    const bool has_piece = get_group_id(0) >= $row_groups;
    if (has_piece && !take_piece($arguments, &own, &row, &memory)) return;
    if (!has_piece)
#endif
    {
        const $index first = ($index)get_group_id(0) * $rows_in_group;
        const uint last = min(($index)$size - first, ($index)$rows_in_group) - 1;
        own = first + min(ID, last), has_row = ID <= last;
        const $index length = $in_row_length(own);
        row.next = FIRST_OF(own), row.end = has_row ? row.next + length : row.next;
        if (ID == 0) open_tiles(row.next, &memory);
        if (ID == last) memory.end = row.end;
#if $pieces_follow
        is_left = has_row && tell_slots($arguments, own, row);
#else
        is_left = has_row && leaves_to_pieces($arguments, own, 0);
#endif
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const bool are_sound = fold_tiles($arguments, &row, is_left, &memory);
#if $pieces_follow
    if (has_piece) end_piece($arguments, own, row, are_sound, &memory);
#endif
    if (has_row && !is_left) $out(own, are_sound && row.next == row.end ? $in_with_fold(row.fold, own) : $in(own));
    LAST_BARRIER;
}
)";

} // namespace rill::detail
