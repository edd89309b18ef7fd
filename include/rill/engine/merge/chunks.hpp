// The merge engine on the `cpu` schedule.
#pragma once

#include <rill/engine/merge/paths.hpp>

namespace rill::detail {

inline constexpr kernel_text merge_chunk_text = R"(
// Takes `steps` elements from each end of the merge of [a, a_end) and [b, b_end), which goes to `at`. It has no
// branch on the data, and gives the core two chains of loads that do not wait for each other.
#define MERGE_ENDS(READ, WRITE, steps)                                                              \
    for (ulong back = at + (a_end - a) + (b_end - b), stop = at + steps; at < stop;) {              \
        const item_t first_a = READ(false, a), last_a = READ(false, a_end - 1);                     \
        const item_t first_b = READ(true, b), last_b = READ(true, b_end - 1);                       \
        const bool takes_b = PASSES(runs, b, a, first_b, first_a);                                  \
        const bool takes_a = PASSES(runs, b_end - 1, a_end - 1, last_b, last_a);                    \
        WRITE(at++, takes_b ? first_b : first_a);                                                   \
        WRITE(--back, takes_a ? last_a : last_b);                                                   \
        a += !takes_b, b += takes_b, a_end -= takes_a, b_end -= !takes_a;                           \
    }

// All of that merge. Each end stays within its half of what is left of either run.
#define MERGE(READ, WRITE)                                                                          \
    for (ulong steps; (steps = min(a_end - a, b_end - b) / 2) > 0;) MERGE_ENDS(READ, WRITE, steps)  \
    while (a < a_end && b < b_end) {                                                                \
        const item_t first_a = READ(false, a), first_b = READ(true, b);                             \
        const bool takes_b = PASSES(runs, b, a, first_b, first_a);                                  \
        WRITE(at++, takes_b ? first_b : first_a);                                                   \
        a += !takes_b, b += takes_b;                                                                \
    }                                                                                               \
    while (a < a_end) WRITE(at++, READ(false, a++));                                                \
    while (b < b_end) WRITE(at++, READ(true, b++));

#define SOURCE(in_second_run, i) source($arguments, in_second_run, i)
#define TARGET(i, x) target($arguments, i, x)

// One work-item finds them all, so it can keep them ascending whatever the comparator says.
KERNEL find_splits($parameters) {
    for (ulong k = 0, at = 0, split; at < $size; ++k, at += $piece_size) {
        const runs_t runs = runs_of_piece($arguments, k);
        FIND_SPLIT(ulong, split, runs, at, FIRST, SECOND)
        $splits[k] = at == runs.begin ? split : clamp(split, $splits[k - 1], $splits[k - 1] + $piece_size);
    }
}

KERNEL merge_runs($parameters) {
    ulong at = CHUNK * $piece_size;
    const runs_t runs = runs_of_piece($arguments, CHUNK);
    const ulong end = min(at + $piece_size, runs.end);
    ulong a = at > runs.begin ? $splits[CHUNK] : at, a_end = end < runs.end ? $splits[CHUNK + 1] : runs.middle;
    ulong b = runs.middle + (at - a), b_end = runs.middle + (end - a_end);
    MERGE(SOURCE, TARGET)
}
)";

/// `side` and `set_side` reach both copies of the data, and `$to_spare` is the target's.
inline constexpr kernel_text sort_chunk_text = R"(
#define FIRST_RUN 4
#define THIS_SIDE(in_second_run, i) side($arguments, in_spare, i)
#define OTHER_SIDE(i, x) set_side($arguments, !in_spare, i, x)

// The first runs go to whichever side makes the last pass end on the target's.
RILL_INLINE void sort_stretch($parameters, const ulong begin, const ulong end) {
    bool in_spare = $to_spare;
    for (ulong width = FIRST_RUN; width < end - begin; width *= 2) in_spare = !in_spare;
    for (ulong first = begin; first < end; first += FIRST_RUN) {
        const uint size = min((ulong)FIRST_RUN, end - first);
        item_t x[FIRST_RUN];
        RILL_UNROLL for (uint r = 0; r < FIRST_RUN; ++r) x[r] = FIRST(first + min(r, size - 1));
        RILL_UNROLL for (uint round = 0; round < FIRST_RUN; ++round)
            RILL_UNROLL for (uint r = 1 + round % 2; r < FIRST_RUN; r += 2) {
                const item_t left = x[r - 1], right = x[r];
                const bool exchanges = (r < size) & $compare(right, left);
                x[r - 1] = exchanges ? right : left;
                x[r] = exchanges ? left : right;
            }
        RILL_UNROLL for (uint r = 0; r < FIRST_RUN; ++r) if (r < size) set_side($arguments, in_spare, first + r, x[r]);
    }

    const runs_t runs = {begin, begin, end, begin, end};
    for (ulong width = FIRST_RUN; width < end - begin; width *= 2, in_spare = !in_spare) {
        for (ulong first = begin; first < end; first += 2 * width) {
            // Runs of one length need no checks of bounds. If the two ends do not meet, the comparator is at fault.
            if (first + 2 * width <= end) {
                ulong at = first, a = first, a_end = first + width, b = a_end, b_end = b + width;
                MERGE_ENDS(THIS_SIDE, OTHER_SIDE, width)
                if (a == a_end) continue;
            }
            ulong at = first, a = first, a_end = min(first + width, end), b = a_end, b_end = min(first + 2 * width, end);
            MERGE(THIS_SIDE, OTHER_SIDE)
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
