// The set engine on the `cpu` schedule. One launch walks the pieces into scratch memory, and the next joins them.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// Each step waits for the one before, so a chunk is walked as two pieces side by side. A piece's outputs start where
/// they would if all earlier elements that can be kept were, with one place to spare for each earlier piece, since a
/// step stores before it knows.
inline constexpr library_text set_chunk_text = R"(
typedef struct { ulong a, b, a_end, b_end, to; } piece_t;

RILL_INLINE piece_t piece_between($parameters, const ulong number, const place_t from, const place_t to) {
    const bool is_sound = from.a <= to.a && from.b <= to.b;
    if (!is_sound) $report_disorder;
    const piece_t piece = {from.a, from.b, is_sound ? to.a : from.a, is_sound ? to.b : from.b,
                           $starts[number] = from.a + ($keeps_lone_second ? from.b : 0) + number};
    return piece;
}

#define SURE_STEPS(piece) min((piece).a_end - (piece).a, (piece).b_end - (piece).b)

RILL_INLINE void step_on($parameters, piece_t* piece) {
    const item_t a = FIRST(piece->a), b = SECOND(piece->b);
    const bool is_less = $first_is_less(a, b), is_greater = !is_less & $second_is_less(a, b);
    if ($writes) $staged[piece->to] = $keeps_lone_second && is_greater ? b : a;
    piece->to += ($keeps_lone_first & is_less) | ($keeps_lone_second & is_greater) |
                 ($keeps_partners & !(is_less | is_greater));
    piece->a += !is_greater, piece->b += !is_less;
}

RILL_INLINE void finish($parameters, const ulong number, piece_t piece) {
    while (SURE_STEPS(piece)) step_on($arguments, &piece);
    for (; $keeps_lone_first && piece.a < piece.a_end; ++piece.a, ++piece.to)
        if ($writes) $staged[piece.to] = FIRST(piece.a);
    for (; $keeps_lone_second && piece.b < piece.b_end; ++piece.b, ++piece.to)
        if ($writes) $staged[piece.to] = SECOND(piece.b);
    $counts[number] = piece.to - $starts[number];
}

KERNEL walk_pieces($parameters) {
    place_t places[3];
    _Pragma("unroll 1") for (uint k = 0; k < 3; ++k)
        places[k] = place_after($arguments, CHUNK_BEGIN + (CHUNK_END - CHUNK_BEGIN) * k / 2);
    piece_t low = piece_between($arguments, 2 * CHUNK, places[0], places[1]);
    piece_t high = piece_between($arguments, 2 * CHUNK + 1, places[1], places[2]);
    for (ulong steps; (steps = min(SURE_STEPS(low), SURE_STEPS(high))) > 0;)
        for (; steps > 0; --steps) step_on($arguments, &low), step_on($arguments, &high);
    finish($arguments, 2 * CHUNK, low);
    finish($arguments, 2 * CHUNK + 1, high);
}

KERNEL join_pieces($parameters) {
    ulong at = 0;
    for (ulong k = 0; k < CHUNK; ++k) at += $counts[k];
    const ulong count = $counts[CHUNK], fitting = $writes ? min(count, sub_sat($room, at)) : 0, start = $starts[CHUNK];
    for (ulong k = 0; k < fitting; ++k) $out(at + k, $staged[start + k]);
    if (CHUNK == get_num_groups(0) - 1) $count(at + count);
}
)";

} // namespace rill::detail
