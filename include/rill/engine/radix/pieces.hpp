// Finishes a radix sort whose passes have left the low bits alone.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// A run is a stretch of keys that agree in the bits that the passes have sorted. The data is cut at every CUT-th
/// element. The run that has a cut makes a piece, and so do the runs between it and the next such run. If the two fit
/// local memory together, they are one piece.
inline constexpr library_text radix_cuts_text = R"(
#define CUT $cut
#define CUTS (($size + CUT - 1) / CUT)
#define PASSES_END_IN_SPARE is_in_spare_before($arguments, PASSES)

// Finds where the run of each cut begins and ends.
KERNEL cut_pieces($parameters) {
    const ulong k = get_global_id(0), at = k / 2 * CUT;
    if (ENDING != IN_PIECES || at >= $size) return;
    const ulong beside = run_beside($arguments, side_at($arguments, PASSES_END_IN_SPARE, 0), at, k % 2, LOW_BITS);
    $bounds[k] = k % 2 ? at + 1 + beside : at - beside;
}

typedef struct { ulong first, size; } piece_t;

// A run that has several cuts belongs to the first.
RILL_INLINE piece_t piece_at($parameters, const uint index) {
    const ulong cut = index / 2, run_first = $bounds[2 * cut], run_end = $bounds[2 * cut + 1];
    const ulong first = run_first + CUT > cut * CUT ? run_first : run_end;
    const ulong end = max(run_end, cut + 1 < CUTS ? $bounds[2 * cut + 2] : $size);
    const ulong middle = end - first <= PIECE ? end : run_end;
    const piece_t early = {first, middle - first}, late = {middle, end - middle};
    return index % 2 ? late : early;
}
)";

/// A piece is sorted as 32-bit marks. A mark tells where its key lies between the least and the greatest that there may
/// be, and in its low bits where the element came from. If the keys are all that there is and `$marks_are_keys`, it
/// needs no origin. The marks are dealt into bins, in any order, which leaves each near its rank. Sorts of overlapping
/// blocks do the rest.
inline constexpr library_text radix_marks_text = R"(
#define HELD $piece_rows // twice an odd number, which keeps the blocks of a warp in most banks
#define HALF (HELD / 2)
#define FIRST_OWN (WARP * 32 * HELD + LANE)
#define OWN(r) (FIRST_OWN + (ulong)32 * (r))
#define HAS(r) ((int)(32 * (r)) < (int)(size - FIRST_OWN))
#define BINS (GROUP * $bins_each)
#define CROWD 64 // the most marks in a bin
#define MOVED ($marks_are_keys ? 1 : PIECE)
#define ORIGIN_BITS 13
#define ORIGIN_OF(mark) ((mark) % (1 << ORIGIN_BITS))
#define CODE_OF(mark) ((mark) >> ORIGIN_BITS)

typedef struct {
    group_memory group;
    uint scale, fullest;
    union {
        struct { uint marks[PIECE]; union { uint bins[BINS + 1]; ushort untied[MOVED]; } beside; } dealt;
        element_t elements[MOVED];
        $value_word words[$has_values ? PIECE : 1];
    } staged;
} piece_memory;
#define MARKS memory->staged.dealt.marks
#define BIN(k) memory->staged.dealt.beside.bins[k]
#define UNTIED memory->staged.dealt.beside.untied

// The last warp that has any marks pads them with the highest, in a bin of their own.
RILL_INLINE uint bin_of(const uint mark, const bool is_padding, const uint scale) {
    return is_padding ? BINS : CODE_OF(mark) * scale >> (32 - ORIGIN_BITS);
}

// Turns the count of each bin into its first place.
RILL_INLINE void place_bins($parameters, __local piece_memory* memory) {
    uint own = 0, fullest = 0;
    EACH(k, $bins_each) own += BIN(ID * $bins_each + k), fullest = max(fullest, BIN(ID * $bins_each + k));
    atomic_max(&memory->fullest, fullest);
    sum_t all;
    const sum_t earlier = group_scan($arguments, own, &memory->group, &all);
    uint first = ID ? earlier : 0;
    EACH(k, $bins_each) {
        const uint count = BIN(ID * $bins_each + k);
        BIN(ID * $bins_each + k) = first;
        first += count;
    }
    if (ID == 0) BIN(BINS) = all;
}

// The halves of a block lie on either side of the middle wire.
#define FIRST_WIRE ((1 << $piece_depth) / 2 - HALF)
RILL_INLINE void order_marks(uint* marks, const uint low, const uint high) {
    if (low < FIRST_WIRE || high >= FIRST_WIRE + HELD) return;
    const uint a = marks[low - FIRST_WIRE], b = marks[high - FIRST_WIRE];
    marks[low - FIRST_WIRE] = min(a, b), marks[high - FIRST_WIRE] = max(a, b);
}
#define ORDER_MARKS(low, high) order_marks(marks, low, high)

// Blocks start at even and at odd halves in turn. A bin is in order after as many turns as it touches halves.
RILL_INLINE void sort_blocks($parameters, const uint size, __local piece_memory* memory) {
    for (uint turn = 0, turns = (memory->fullest + 2 * HALF - 2) / HALF; turn < turns; ++turn) {
        const uint first = ID * HELD + turn % 2 * HALF;
        if (first + (turn ? HALF : 0) < size) {
            uint marks[HELD];
            EACH(r, HELD) marks[r] = MARKS[first + r];
            if (turn == 0) MERGE_WIRES($piece_depth, 0, $piece_depth - 1, ORDER_MARKS)
            MERGE_WIRES($piece_depth, $piece_depth - 1, $piece_depth, ORDER_MARKS)
            EACH(r, HELD) MARKS[first + r] = marks[r];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// Where marks were too short to tell keys apart, those with one code are put in the order of their keys.
RILL_INLINE void untie($parameters, const side_t from, const uint size, const bool is_needed,
                       __local piece_memory* memory) {
    const uint own = ID * HELD;
    uint tied = 0;
    if (is_needed && own < size) {
        EACH(r, HELD - 1) if (CODE_OF(MARKS[own + r] ^ MARKS[own + r + 1]) == 0) tied |= 3u << r;
        if (own > 0 && CODE_OF(MARKS[own - 1] ^ MARKS[own]) == 0) tied |= 1;
        if (own + HELD < size && CODE_OF(MARKS[own + HELD - 1] ^ MARKS[own + HELD]) == 0) tied |= 1u << (HELD - 1);
        if (size - own < HELD) tied &= (1u << (size - own)) - 1;
    }
    for (uint left = tied; left; left &= left - 1) {
        const uint at = own + popcount(~left & (left - 1)), mark = MARKS[at];
        const key_bits key = KEY_AT(from, ORIGIN_OF(mark));
        uint rank = at;
        for (uint k = at; k > 0 && CODE_OF(MARKS[k - 1] ^ mark) == 0; --k)
            rank -= KEY_AT(from, ORIGIN_OF(MARKS[k - 1])) > key;
        for (uint k = at + 1; k < size && CODE_OF(MARKS[k] ^ mark) == 0; ++k)
            rank += KEY_AT(from, ORIGIN_OF(MARKS[k])) < key;
        UNTIED[rank] = ORIGIN_OF(mark);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (; tied; tied &= tied - 1)
        MARKS[own + popcount(~tied & (tied - 1))] = UNTIED[own + popcount(~tied & (tied - 1))];
    barrier(CLK_LOCAL_MEM_FENCE);
}
)";

inline constexpr library_text radix_piece_text = R"(
// Moves one thing of each element through local memory, from its origin.
#define MOVE_ALL(type, staged, READ, WRITE) {                                         \
    _Pragma("unroll 1") for (uint part = 0; part < HELD && HAS(part); part += HALF) { \
        type held[HALF];                                                              \
        EACH(r, HALF) if (HAS(part + r)) held[r] = READ(OWN(part + r));               \
        EACH(r, HALF) if (HAS(part + r)) staged[OWN(part + r)] = held[r];             \
    }                                                                                 \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                              \
    if (has_marks) EACH(r, HELD) {                                                    \
        const type moved = staged[(ushort)(origins[r / 2] >> r % 2 * 16)];            \
        if (HAS(r)) WRITE(OWN(r), moved);                                             \
    }                                                                                 \
    barrier(CLK_LOCAL_MEM_FENCE); }
#define READ_ELEMENT(i) GET(from, i)
#define WRITE_ELEMENT(i, x) PUT(to, i, x)
#define READ_WORD(i) from.values[i].words[w]
#define WRITE_WORD(i, x) to.values[i].words[w] = x

RILL_INLINE void leave_piece($parameters) {
    if (ID == 0) $left_pieces[atomic_inc(&LEFT_PIECES)] = get_group_id(0);
}

// A piece that is too long or crowded is left to `sort_left_pieces`.
RILL_INLINE void sort_piece($parameters, __local piece_memory* memory) {
    const piece_t piece = piece_at($arguments, get_group_id(0));
    if (piece.size > PIECE) leave_piece($arguments);
    if (piece.size == 0 || piece.size > PIECE) return;

    const uint size = piece.size;
    const bool has_marks = WARP * 32 * HELD < size;
    const side_t from = side_at($arguments, PASSES_END_IN_SPARE, piece.first);
    const side_t to = side_at($arguments, false, piece.first);
    if ($cuts_ahead && ID == 0 && size >= 32) {
        if (piece.first + $cuts_ahead * CUT + size <= $size) FETCH(from, $cuts_ahead * CUT, size);
        if ($has_values) RILL_PREFETCH(from.values, size * sizeof(value_t));
    }
    const element_t some = GET(from, 0);
    const key_bits low_mask = ((key_bits)1 << LOW_BITS) - 1, least = KEY_OF(some) & ~low_mask;
    const key_bits range = (KEY_AT(from, size - 1) | low_mask) - least;
    const uint unused_bits = clz(range);
#define STRETCHED(distance) (uint)((key_bits)(distance) << unused_bits >> (KEY_WIDTH - 32))
    const uint scale = ((uint)BINS << (32 - ORIGIN_BITS)) / (CODE_OF(STRETCHED(range)) + 1);
    uint marks[HELD];
    if (has_marks) {
        key_bits keys[HELD];
        EACH(r, HELD) keys[r] = KEY_OF(HAS(r) ? GET(from, OWN(r)) : some);
        EACH(r, HELD) {
            const uint place = STRETCHED(keys[r] - least);
            marks[r] = !HAS(r) ? ~0u : $marks_are_keys ? place : place - ORIGIN_OF(place) + (uint)OWN(r);
        }
    }
    EACH(k, $bins_each) BIN(k * GROUP + ID) = 0;
    if (ID == 0) memory->fullest = 0, memory->scale = scale;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (has_marks) EACH(r, HELD) atomic_inc(&BIN(bin_of(marks[r], !HAS(r), scale)));
    barrier(CLK_LOCAL_MEM_FENCE);
    place_bins($arguments, memory);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (memory->fullest > CROWD) leave_piece($arguments);
    if (memory->fullest > CROWD) return;

    // With the scale from memory, the compiler finds each bin anew instead of holding it in a register.
    const uint same_scale = memory->scale;
    if (has_marks) EACH(r, HELD) MARKS[atomic_inc(&BIN(bin_of(marks[r], !HAS(r), same_scale)))] = marks[r];
    barrier(CLK_LOCAL_MEM_FENCE);
    sort_blocks($arguments, size, memory);
#if $marks_are_keys
    // Here the function from an element to its key is its own inverse.
    if (has_marks) EACH(r, HELD) {
        const element_t x = KEY_OF(least + (MARKS[OWN(r)] >> unused_bits));
        if (HAS(r)) PUT(to, OWN(r), x);
    }
#else
    untie($arguments, from, size, KEY_WIDTH - unused_bits > 32 - ORIGIN_BITS, memory);
    uint origins[HALF] = {0};
    if (has_marks) EACH(r, HELD) origins[r / 2] |= (HAS(r) ? ORIGIN_OF(MARKS[OWN(r)]) : 0) << r % 2 * 16;
    barrier(CLK_LOCAL_MEM_FENCE);
    MOVE_ALL(element_t, memory->staged.elements, READ_ELEMENT, WRITE_ELEMENT)
    if ($has_values) for (uint w = 0; w < $value_words; ++w)
        MOVE_ALL($value_word, memory->staged.words, READ_WORD, WRITE_WORD)
#endif
    LAST_BARRIER;
}
)";

/// What the sample did not foresee takes passes after all, each piece by one group.
inline constexpr library_text radix_left_pieces_text = R"(
#define MOST_COUNTED 0x80000000ul // in the 32 bits of a counter

RILL_INLINE void sort_by_passes($parameters, const piece_t piece, __local tile_memory* memory) {
    bool in_spare = PASSES_END_IN_SPARE;
    side_t from = side_at($arguments, in_spare, piece.first);
    const key_bits differing = KEY_AT(from, 0) ^ KEY_AT(from, piece.size - 1);
    const uint bits = max(KEY_WIDTH - (uint)clz(differing), LOW_BITS);
    __local uint* const counts = BINS_OF(0);

    for (uint passes = VARYING & ((1 << (bits + 7) / 8) - 1); passes; passes &= passes - 1) {
        const uint pass = popcount(~passes & (passes - 1));
        sum_t places[SHARE] = {0}, share = 0, all;
        for (ulong first = 0; first < piece.size; first += MOST_COUNTED) {
            EACH_OWN_DIGIT(k, digit) counts[digit] = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            for (ulong i = first + ID, end = min(first + MOST_COUNTED, piece.size); i < end; i += 8 * GROUP) {
                key_bits keys[8];
                EACH(r, 8) keys[r] = KEY_AT(from, min(i + r * GROUP, end - 1));
                EACH(r, 8) if (i + r * GROUP < end) atomic_inc(&counts[digit_of(keys[r], pass)]);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            EACH_OWN_DIGIT(k, digit) places[k] += counts[digit], share += counts[digit];
        }
        const sum_t earlier = group_scan($arguments, share, &memory->group, &all);
        sum_t next = ID ? earlier : 0;
        EACH_OWN_DIGIT(k, digit) next += places[k], places[k] = next - places[k];

        const side_t to = side_at($arguments, !in_spare, piece.first);
        for (ulong first = 0; first < piece.size; first += TILE) {
            sort_tile($arguments, side_at($arguments, in_spare, piece.first + first), to,
                      min((ulong)TILE, piece.size - first), pass, IN_TURN, 0, places, memory);
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        }
        from = to, in_spare = !in_spare;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    const side_t home = side_at($arguments, false, piece.first);
    _Pragma("unroll 4") for (ulong i = ID; i < (in_spare ? piece.size : 0); i += GROUP) {
        PUT(home, i, GET(from, i));
        if ($has_values) home.values[i] = from.values[i];
    }
}

KERNEL sort_left_pieces($parameters) {
    __local tile_memory memory;
    for (uint k = get_group_id(0); k < LEFT_PIECES; k += get_num_groups(0))
        sort_by_passes($arguments, piece_at($arguments, $left_pieces[k]), &memory);
    LAST_BARRIER;
}
)";

} // namespace rill::detail
