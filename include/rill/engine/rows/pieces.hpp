// Huge rows, cut into pieces that each get a group. `emit/sharing_writer.hpp` says how a function runs on those.
//
// Each piece has a slot, and each slot a group. `find_piece` tells it which piece that is, if any.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

inline constexpr library_text no_pieces_text = R"(
RILL_INLINE bool leaves_to_pieces($parameters, const ulong row, const uint lane) { return false; }
)";

inline constexpr library_text even_pieces_text = R"(
RILL_INLINE bool find_piece($parameters, const ulong slot, ulong* row, rill_piece* piece) {
    piece->count = get_num_groups(0) / $size;
    *row = slot / piece->count;
    piece->first = *row * piece->count;
    return true;
}
)";

/// Slot k belongs to the huge row that has the element `k * $piece_length`, and that row writes its number there. The
/// other slots hold anything, so a group asks the row that it finds. That saves clearing them.
inline constexpr library_text uneven_pieces_text = R"(
// The slots of a row, from `x` up to `y`. One that is not huge has none.
RILL_INLINE ulong2 slots_of($parameters, const ulong row) {
    const ulong length = $in_row_length(row);
    if (length <= 2 * $piece_length) return 0;
    const ulong first = $in_row_first(row);
    return ((ulong2)(first, first + length) + $piece_length - 1) / $piece_length;
}

RILL_INLINE bool leaves_to_pieces($parameters, const ulong row, const uint lane) {
    const ulong2 slots = slots_of($arguments, row);
    _Pragma("unroll 1") for (ulong k = slots.x; lane == 0 && k < slots.y; ++k) $owners[k] = row;
    return slots.x < slots.y;
}

RILL_INLINE bool find_piece($parameters, const ulong slot, ulong* row, rill_piece* piece) {
    *row = min($owners[slot], $size - 1);
    const ulong2 slots = slots_of($arguments, *row);
    piece->first = slots.x;
    piece->count = slots.y - slots.x;
    return slots.x <= slot && slot < slots.y;
}
)";

inline constexpr library_text has_work_text = R"(
RILL_INLINE bool has_work($parameters, ulong* row, rill_piece* piece) {
    const bool is_found = find_piece($arguments, get_group_id(0), row, piece);
    piece->index = get_group_id(0) - piece->first;
    piece->phase = $phase;
    piece->is_last_phase = $phase == $nests;
    piece->kept = $kept;
    piece->stride = $kept_stride;
    return is_found && (piece->index == 0 || !piece->is_last_phase);
}
)";

inline constexpr library_text piece_chunk_text = R"(
KERNEL map_pieces($parameters) {
    const rill_team alone = {1, 0, 0};
    ulong row;
    rill_piece piece;
    if (!has_work($arguments, &row, &piece)) return;
    const $item x = $in_in_pieces(alone, piece, row);
    if (piece.is_last_phase) $out(row, x);
}
)";

inline constexpr library_text piece_team_text = R"(
KERNEL map_pieces($parameters) {
    __local uint words[GROUP];
    const rill_team group = team_of(GROUP, words);
    ulong row;
    rill_piece piece;
    if (has_work($arguments, &row, &piece)) {
        const $item x = $in_in_pieces(group, piece, row);
        rill_team_barrier(group);
        if (piece.is_last_phase && ID == 0) $out(row, x);
    }
    LAST_BARRIER;
}
)";

} // namespace rill::detail
