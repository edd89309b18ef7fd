// Huge rows among staged ones, with PTX. Their pieces take no launch of their own: the groups after the `$row_groups`
// each have a slot, as in `pieces.hpp`, and the one with a row's last piece ends that row.
//
// A group waits only for groups with lower numbers, and only through status words. A fence would hold up all loads of
// its compute unit.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// Follows `staged_rows_text`. The row that has the element `k << $piece_bits` tells slot k whether it is huge.
inline constexpr library_text staged_pieces_text = R"(
#define TERM_WORDS ((sizeof($term) + 3) / 4)
#define OWNER(slot) ($status + 1 + (slot) * (1 + TERM_WORDS)) // one more than a huge row's number, and then its fold
#define SLOT (get_group_id(0) - $row_groups)
#define SLOT_FROM(i) (((i) + (($index)1 << $piece_bits) - 1) >> $piece_bits)

typedef union { uint words[TERM_WORDS]; $term value; } term_words;

RILL_INLINE ulong await_word($parameters, __global ulong* at) {
    ulong word;
    do word = load_word(at);
    while (epoch_of(word) != $epoch);
    return word - stamped($epoch, 0);
}

// Gives whether the row is huge. One with bad offsets is empty, but still tells the slots up to the next one.
RILL_INLINE bool tell_slots($parameters, const $index own, const row_t row) {
    const bool is_huge = row.end - row.next > ($index)1 << $piece_bits;
    const $index end = row.next == row.end && own + 1 < $size ? FIRST_OF(own + 1) : row.end;
    _Pragma("unroll 1") for ($index slot = SLOT_FROM(row.next); slot < SLOT_FROM(end); ++slot)
        store_word(OWNER(slot), stamped($epoch, is_huge ? own + 1 : 0));
    return is_huge;
}

// The elements of the group's piece of a row, and how many pieces come before it.
RILL_INLINE row_t piece_of($parameters, const $index own, uint* earlier, bool* is_last) {
    const $index first = FIRST_OF(own), length = $in_row_length(own);
    const uint count = SLOT_FROM(first + length) - SLOT_FROM(first);
    const $index each = length / count;
    *earlier = SLOT - SLOT_FROM(first), *is_last = *earlier + 1 == count;
    const row_t piece = {first + *earlier * each, *is_last ? first + length : first + (*earlier + 1) * each};
    return piece;
}

RILL_INLINE void publish_fold($parameters, const row_t piece) {
    term_words parts = {{0}};
    parts.value = piece.fold;
    EACH(w, TERM_WORDS) store_word(OWNER(SLOT) + 1 + w, stamped($epoch, parts.words[w]));
}

// False if the slot has no piece. It still publishes, since bad offsets could make a row wait for it.
RILL_INLINE bool take_piece($parameters, $index* own, row_t* row, __local staged_memory* memory) {
    if (ID == 0) {
        const $index at = ($index)SLOT << $piece_bits, last = $size - 1;
        const bool is_told = (FIRST_OF(0) <= at) & (at < FIRST_OF(last) + $in_row_length(last));
        memory->owner = is_told ? await_word($arguments, OWNER(SLOT)) : 0;
        uint earlier;
        bool is_last;
        if (memory->owner) *row = piece_of($arguments, memory->owner - 1, &earlier, &is_last);
        else publish_fold($arguments, *row);
        open_tiles(row->next, memory), memory->end = row->end;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    *own = memory->owner - 1;
    return memory->owner;
}

RILL_INLINE void end_piece($parameters, const $index own, row_t row, const bool are_sound,
                           __local staged_memory* memory) {
    uint earlier;
    bool is_last;
    const row_t piece = piece_of($arguments, own, &earlier, &is_last);
    _Pragma("unroll 1") for ($index i = piece.next + ID; !are_sound && i < piece.end; i += GROUP)
        $in_check_term(own, i);
    if (ID == 0) publish_fold($arguments, row);
    if (!is_last) return;

    barrier(CLK_LOCAL_MEM_FENCE);
    _Pragma("unroll 1") for (uint k = ID; k < earlier; k += GROUP) {
        term_words parts;
        EACH(w, TERM_WORDS) parts.words[w] = await_word($arguments, OWNER(SLOT - 1 - k) + 1 + w);
        TERM(ID) = k == ID ? parts.value : $in_join(TERM(ID), parts.value);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ID > 0) return;
    _Pragma("unroll 4") for (uint k = 0; k < min(earlier, (uint)GROUP); ++k) row.fold = $in_join(TERM(k), row.fold);
    $out(own, $in_with_fold(row.fold, own));
}
)";

} // namespace rill::detail
