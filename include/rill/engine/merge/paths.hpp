// What all schedules of the merge engine share.
//
// A pass sees one array, `source($from_spare, in_second_run, i)`, cut into periods of `$period` elements. Each period
// is two sorted runs, the first of `$width` elements, and their merge goes to the same places of
// `target($to_spare, i, x)`. Any stretch of the output can be made alone once it is known how many elements before it
// come from the first run: its split.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// Segment k of `$segments` runs from `$offset(k)` to `$offset(k + 1)`. No element leaves its segment, so in a merge
/// only those of the segment that straddles the middle may pass each other.
inline constexpr library_text merge_paths_text = R"(
typedef $item item_t __attribute__((aligned($alignment)));

// Two runs side by side, and the part of them in which elements may pass each other.
#define RUNS(index) struct { index begin, middle, end, low, high; }
typedef RUNS(ulong) runs_t;

// Whether element b of the second run goes before element a of the first.
#define PASSES(runs, b, a, item_b, item_a) \
    ((!$segmented || ((a) >= runs.low && (b) < runs.high)) && $compare(item_b, item_a))

// The split at `at` is where the first run stands once the output has reached `at`.
#define LEAST_SPLIT(runs, at) max(runs.begin, sub_sat(at, runs.end - runs.middle))
#define ACROSS(runs, at, a) (runs.middle + at - 1 - (a))
#define IS_PAST_SPLIT(runs, at, a, READ_A, READ_B) \
    PASSES(runs, ACROSS(runs, at, a), a, READ_B(ACROSS(runs, at, a)), READ_A(a))

// Sets `split`. It stays in bounds whatever the comparator says.
#define FIND_SPLIT(index, split, runs, at, READ_A, READ_B)                  \
    split = LEAST_SPLIT(runs, at);                                          \
    for (index beyond = min(at, runs.middle); split < beyond;) {            \
        const index probe = (split + beyond) / 2;                           \
        if (IS_PAST_SPLIT(runs, at, probe, READ_A, READ_B)) beyond = probe; \
        else split = probe + 1;                                             \
    }
#define FIRST(i) source($arguments, $from_spare, false, i)
#define SECOND(i) source($arguments, $from_spare, true, i)

// The last segment from `low` up to `high` that starts at or before element i.
RILL_INLINE ulong segment_of($parameters, const ulong i, ulong low, ulong high) {
    while (high - low > 1) {
        const ulong probe = (low + high) / 2;
        if ($offset(probe) <= i) low = probe;
        else high = probe;
    }
    return low;
}

// The runs that piece k of the output comes from. A period is a power of two of pieces, or all of them.
RILL_INLINE runs_t runs_of_piece($parameters, const ulong k) {
    runs_t runs;
    runs.begin = (k & $period_mask) * $piece_size;
    runs.middle = min(runs.begin + $width, $size);
    runs.end = min(runs.begin + $period, $size);
    const ulong segment = $segmented ? segment_of($arguments, runs.middle, 0, $segments) : 0;
    runs.low = $offset(segment);
    runs.high = $offset(segment + 1);
    return runs;
}

// Piece k is sorted alone before any pass. It starts at `k * $piece_size`, or if `$whole_segments`, with the first
// segment that starts from there on. `segment` is set to that of element `k * $piece_size`.
RILL_INLINE ulong piece_start($parameters, const ulong k, ulong* segment) {
    const ulong at = min(k * $piece_size, $size);
    *segment = $segmented ? segment_of($arguments, at, 0, $segments) : 0;
    return $whole_segments && $offset(*segment) != at ? $offset(*segment + 1) : at;
}
)";

/// A merge reads its two inputs as one array.
inline constexpr library_text merge_ends_text = R"(
RILL_INLINE $item source($parameters, const bool spare, const bool in_second_run, const ulong i) {
    return in_second_run ? $second(i - $width) : $first(i);
}
RILL_INLINE void prefetch_source($parameters, const bool in_second_run, const ulong i, const uint count) {
    if (in_second_run) $second_prefetch(i - $width, count);
    else $first_prefetch(i, count);
}
RILL_INLINE void target($parameters, const bool spare, const ulong i, const $item x) { $out(i, x); }
)";

/// A sort moves the data between its place and a spare one.
inline constexpr library_text sort_ends_text = R"(
RILL_INLINE $item source($parameters, const bool spare, const bool in_second_run, const ulong i) {
    return spare ? $spare(i) : $data(i);
}
RILL_INLINE void prefetch_source($parameters, const bool in_second_run, const ulong i, const uint count) {
    if ($from_spare) $spare_prefetch(i, count);
    else $data_prefetch(i, count);
}
RILL_INLINE void target($parameters, const bool spare, const ulong i, const $item x) {
    if (spare) $spare_out(i, x);
    else $data_out(i, x);
}
)";

} // namespace rill::detail
