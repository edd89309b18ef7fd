// What all schedules of the segmented reduce engine have in common.
//
// Segment k of `$segments` runs from `$offset(k)` to `$offset(k + 1)`. The work is a path with one step for each
// element and one that closes each segment, and every group takes an equal share of it, so the lengths do not matter.
// A share writes the segments that lie wholly in it. That leaves two pieces: the head, which ends the first segment
// that it closes, and the tail, which belongs to the one that it leaves open.
//
// Offsets are clamped wherever they steer, so any values are safe. A share checks those of the segments that it closes.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

inline constexpr library_text segment_shares_text = R"(
typedef struct { ulong origin, limit, steps_in_share; } path_t;
typedef struct { ulong segment, element; } place_t;

// The segment that it closes first is made of `pieces`: the `tails` of the shares just before, and perhaps its head.
typedef struct { uint index, tails, pieces; place_t from, to; } share_t;

#define SHARES ((uint)get_num_groups(0))
#define TAIL_OF(index) (index)
#define HEAD_OF(index) (SHARES + (index))
#define PIECE(share, k) ((k) < share.tails ? TAIL_OF(share.index - share.tails + (k)) : HEAD_OF(share.index))
#define CLOSES_ANY(share) (share.from.segment < share.to.segment)

RILL_INLINE path_t whole_path($parameters) {
    path_t path;
    path.origin = min($offset(0), $elements);
    path.limit = clamp($offset($segments), path.origin, $elements);
    path.steps_in_share = (path.limit - path.origin + $segments) / SHARES + 1;
    return path;
}

// The first step of segment k. The one before it closes segment k - 1.
RILL_INLINE ulong first_step($parameters, const path_t path, const ulong k) {
    return clamp($offset(k), path.origin, path.limit) - path.origin + k;
}

// The share at whose start and end these many segments are `closed`.
RILL_INLINE share_t share_of($parameters, const path_t path, const uint index, const ulong closed[2]) {
    const ulong start = path.origin + index * path.steps_in_share;
    share_t share = {index, 0, 0, {closed[0], min(start - closed[0], path.limit)}, {closed[1], 0}};
    share.to.element = clamp(start + path.steps_in_share - closed[1], share.from.element, path.limit);
    if (CLOSES_ANY(share)) {
        share.tails = sub_sat((ulong)index, first_step($arguments, path, closed[0]) / path.steps_in_share);
        share.pieces = share.tails + ($offset(closed[0] + 1) > share.from.element);
    }
    return share;
}

RILL_INLINE bool is_faulty($parameters, const ulong k) {
    return ($offset(k) > $offset(k + 1)) | ($offset(k + 1) > $elements);
}

// Finds out what is wrong with every `step`-th of a share's segments, from the `first` on.
RILL_INLINE void report_faults($parameters, const share_t share, const uint first, const uint step) {
    for (ulong k = share.from.segment + first; k < share.to.segment; k += step) $check(k);
}

RILL_INLINE void write_segment($parameters, const ulong k, const bool has_elements, const item_t fold) {
    $out(k, has_elements ? $finish(fold) : $filler);
}
)";

} // namespace rill::detail
