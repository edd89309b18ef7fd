// What all schedules of the merge engine share.
//
// A pass sees one array, `source(i)`, cut into periods of `$period` elements. Each period is two sorted runs, the
// first of `$width` elements, and their merge goes to the same places of `target(i, x)`. Any stretch of the output
// can be made alone once it is known how many elements before it come from the first run: its split.
#pragma once

#include <rill/engine/engine_kernel.hpp>

namespace rill::detail {

/// `$segment_around(i)` gives the bounds of the segment that holds element `i`. No element leaves its segment, so in a
/// merge only those of the segment that straddles the middle may pass each other.
inline constexpr kernel_text merge_paths_text = R"(
typedef $item item_t __attribute__((aligned($alignment)));

// Two runs side by side, and the part of them in which elements may pass each other.
#define RUNS(name, index) typedef struct { index begin, middle, end, low, high; } name
RUNS(runs_t, ulong);

// Whether element b of the second run goes before element a of the first.
#define PASSES(runs, b, a, item_b, item_a) ((!$segmented || ((a) >= runs.low && (b) < runs.high)) && $compare(item_b, item_a))

// Sets `split` to where the first run stands once the output has reached `at`. It stays in bounds whatever the
// comparator says.
#define FIND_SPLIT(index, split, runs, at, READ)                                          \
    split = max(runs.begin, sub_sat(at, runs.end - runs.middle));                         \
    for (index beyond = min(at, runs.middle); split < beyond;) {                          \
        const index probe = (split + beyond) / 2, across = runs.middle + at - 1 - probe;  \
        if (PASSES(runs, across, probe, READ(across), READ(probe))) beyond = probe;       \
        else split = probe + 1;                                                           \
    }
#define SOURCE(i) source($arguments, i)

RILL_INLINE runs_t runs_around($parameters, const ulong at) {
    runs_t runs;
    runs.begin = at / $period * $period;
    runs.middle = min(runs.begin + $width, $size);
    runs.end = min(runs.begin + $period, $size);
    const $bounds segment = $segment_around(min(runs.middle, $size - 1));
    runs.low = segment.first;
    runs.high = segment.second;
    return runs;
}

// Piece k is sorted alone before any pass. It starts at `k * $piece_size`, or if `$whole_segments`, with
// the first segment that starts from there on.
RILL_INLINE ulong piece_start($parameters, const ulong k) {
    const ulong at = k * $piece_size;
    if (at >= $size || !$whole_segments) return min(at, $size);
    const $bounds segment = $segment_around(at);
    return segment.first == at ? at : segment.second;
}
)";

} // namespace rill::detail
