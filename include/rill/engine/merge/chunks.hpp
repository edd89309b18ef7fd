// The merge engine on the `cpu` schedule.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

// The loops below name an element by a `place_t`, which counts like an index. `move_either` writes the element at `b`
// if `takes_b`, and else the one at `a`, without a branch. It is given both elements too.

/// Elements of any views pass through registers.
inline constexpr library_text indexed_places_text = R"(
typedef ulong place_t;
#define PLACE(spare, i) (i)
#define READ(spare, in_second_run, from) source($arguments, spare, in_second_run, from)
#define WRITE(spare, to, x) target($arguments, spare, to, x)

RILL_INLINE void move_either($parameters, const bool to_spare, const place_t to, const bool takes_b, const place_t a,
                             const place_t b, const item_t item_a, const item_t item_b) {
    WRITE(to_spare, to, takes_b ? item_b : item_a);
}
)";

/// Elements that lie side by side at `$items` and `$spare_items` move whole, and only the members that are compared
/// reach a register. `$zero` hides the choice from the compiler, which would make it a branch.
inline constexpr library_text pointed_places_text = R"(
typedef __global $item* place_t;
#define PLACE(spare, i) (((spare) ? $spare_items : $items) + (i))
#define READ(spare, in_second_run, from) (*(from))
#define WRITE(spare, to, x) (*(to) = (x))

RILL_INLINE void move_either($parameters, const bool to_spare, const place_t to, const bool takes_b, const place_t a,
                             const place_t b, const item_t item_a, const item_t item_b) {
    const long distance = (__global char*)b - (__global char*)a;
    *to = *(place_t)((__global char*)a + (distance & ($zero - takes_b)));
}
)";

inline constexpr library_text merge_chunk_text = R"(
// What is left to do: [a, a_end) and [b, b_end) on one side are to be merged into `to` on the other.
typedef struct { place_t a, a_end, b, b_end, to; bool from_spare; } merge_t;

RILL_INLINE merge_t merge_of($parameters, const bool from_spare, const ulong a, const ulong a_end, const ulong b,
                             const ulong b_end, const ulong to) {
    const merge_t merge = {PLACE(from_spare, a), PLACE(from_spare, a_end), PLACE(from_spare, b),
                           PLACE(from_spare, b_end), PLACE(!from_spare, to), from_spare};
    return merge;
}

// Moves the earlier of two elements, or the later one, and says whether that was b.
RILL_INLINE bool take($parameters, const bool from_spare, const place_t a, const place_t b, const place_t to,
                      const bool later) {
    const item_t item_a = READ(from_spare, false, a), item_b = READ(from_spare, true, b);
    const bool takes_b = $compare(item_b, item_a) != later;
    move_either($arguments, !from_spare, to, takes_b, a, b, item_a, item_b);
    return takes_b;
}

RILL_INLINE void take_first($parameters, merge_t* m) {
    const bool takes_b = take($arguments, m->from_spare, m->a, m->b, m->to++, false);
    m->a += !takes_b, m->b += takes_b;
}

// Takes `steps` elements from each end, which gives the core two chains of loads that do not wait for each other.
RILL_INLINE void merge_ends($parameters, merge_t* m, const ulong steps) {
    for (place_t back = m->to + (m->a_end - m->a) + (m->b_end - m->b), stop = m->to + steps; m->to < stop;) {
        take_first($arguments, m);
        const bool takes_b = take($arguments, m->from_spare, m->a_end - 1, m->b_end - 1, --back, true);
        m->a_end -= !takes_b, m->b_end -= takes_b;
    }
}

// For when all of the first run goes before the second.
RILL_INLINE void join($parameters, merge_t m) {
    for (; m.a < m.a_end; ++m.a, ++m.to) WRITE(!m.from_spare, m.to, READ(m.from_spare, false, m.a));
    for (; m.b < m.b_end; ++m.b, ++m.to) WRITE(!m.from_spare, m.to, READ(m.from_spare, true, m.b));
}

// Each end stays within its half of what is left of either run.
RILL_INLINE void merge($parameters, merge_t m) {
    for (ulong steps; (steps = min(m.a_end - m.a, m.b_end - m.b) / 2) > 0;) merge_ends($arguments, &m, steps);
    while (m.a < m.a_end && m.b < m.b_end) take_first($arguments, &m);
    join($arguments, m);
}

// One work-item finds them all, so it can keep them ascending whatever the comparator says.
KERNEL find_splits($parameters) {
    for (ulong k = 0, at = 0, split; at < $size; ++k, at += $piece_size) {
        const runs_t runs = runs_of_piece($arguments, k);
        FIND_SPLIT(ulong, split, runs, at, FIRST, SECOND)
        $splits[k] = at == runs.begin ? split : clamp(split, $splits[k - 1], $splits[k - 1] + $piece_size);
    }
}

KERNEL merge_runs($parameters) {
    const runs_t runs = runs_of_piece($arguments, CHUNK);
    const ulong at = CHUNK * $piece_size, end = min(at + $piece_size, runs.end);
    const ulong a = at > runs.begin ? $splits[CHUNK] : at, a_end = end < runs.end ? $splits[CHUNK + 1] : runs.middle;
    const ulong b = runs.middle + (at - a), b_end = runs.middle + (end - a_end);
    const ulong low = $segmented ? clamp(runs.low, a, a_end) : a;
    const ulong high = $segmented ? clamp(runs.high, b, b_end) : b_end;
    join($arguments, merge_of($arguments, $from_spare, a, low, b, b, at));
    merge($arguments, merge_of($arguments, $from_spare, low, a_end, b, high, at + (low - a)));
    join($arguments, merge_of($arguments, $from_spare, a, a, high, b_end, end - (b_end - high)));
}
)";

inline constexpr library_text sort_chunk_text = R"(
// Pairs are put in order on whichever side makes the last pass end on that of `$to_spare`.
RILL_INLINE void sort_stretch($parameters, const ulong begin, const ulong end) {
    bool in_spare = $to_spare;
    for (ulong width = 2; width < end - begin; width *= 2) in_spare = !in_spare;
    for (ulong i = begin; i < end; i += 2) {
        const bool is_pair = i + 1 < end;
        const place_t left = PLACE(false, i), right = left + is_pair, to = PLACE(in_spare, i);
        const bool exchanges = is_pair & $compare(READ(false, false, right), READ(false, false, left));
        const item_t earlier = READ(false, false, left + exchanges), later = READ(false, false, right - exchanges);
        WRITE(in_spare, to, earlier);
        WRITE(in_spare, to + is_pair, later);
    }

    for (ulong width = 2; width < end - begin; width *= 2, in_spare = !in_spare) {
        for (ulong first = begin; first < end; first += 2 * width) {
            // Runs of one length need no checks of bounds. If the two ends do not meet, the comparator is at fault.
            if (first + 2 * width <= end) {
                const ulong second = first + width;
                merge_t even = merge_of($arguments, in_spare, first, second, second, second + width, first);
                merge_ends($arguments, &even, width);
                if (even.a == even.a_end) continue;
            }
            const ulong middle = min(first + width, end);
            merge($arguments, merge_of($arguments, in_spare, first, middle, middle, min(middle + width, end), first));
        }
    }
}

KERNEL sort_pieces($parameters) {
    ulong segment, last_segment;
    const ulong end = piece_start($arguments, CHUNK + 1, &last_segment);
    for (ulong begin = piece_start($arguments, CHUNK, &segment); begin < end; ++segment) {
        const ulong next = min($offset(segment + 1), end);
        sort_stretch($arguments, begin, next);
        begin = next;
    }
}
)";

} // namespace rill::detail
