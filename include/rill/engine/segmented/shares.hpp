// What all schedules of the segmented reduce engine have in common.
//
// Segment k of `$segments` runs from `$offset(k)` to `$offset(k + 1)`. The work is a path with one step for each
// element and one that closes each segment, and every group takes an equal share of it, so the lengths do not matter.
// A share writes the segments that lie wholly in it. That leaves two pieces: the head, which ends the first segment
// that it closes, and the tail, which belongs to the one that it leaves open.
//
// Offsets are clamped wherever they steer, so any values are safe. Each pair is checked as its segment is written.
#pragma once

#include <rill/engine/engine_kernel.hpp>

namespace rill::detail {

inline constexpr kernel_text segment_shares_text = R"(
typedef $item item_t;
typedef struct { ulong origin, limit, steps_in_share; } path_t;
typedef struct { ulong segment, element; } place_t;

#define SHARES ((uint)get_num_groups(0))
#define TAIL_OF(share) (share)
#define HEAD_OF(share) (SHARES + (share))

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

// Where the path stands after `steps` steps, of which `closed` have closed a segment.
RILL_INLINE place_t place_after(const path_t path, const ulong steps, const ulong closed) {
    const place_t place = {closed, min(path.origin + steps - closed, path.limit)};
    return place;
}

// The segment that `share` closes first is made of the tails of this many shares before it, and perhaps a head.
RILL_INLINE uint earlier_tails($parameters, const path_t path, const uint share, const place_t from) {
    return sub_sat((ulong)share, first_step($arguments, path, from.segment) / path.steps_in_share);
}

RILL_INLINE bool has_head($parameters, const place_t from) { return $offset(from.segment + 1) > from.element; }

// `fold` may be anything if the segment is empty. Gives whether its offsets are at fault.
RILL_INLINE bool write_segment($parameters, const ulong k, const item_t fold) {
    const ulong begin = $offset(k), end = $offset(k + 1);
    $out(k, begin < end ? $finish(fold) : $filler());
    return (begin > end) | (end > $elements);
}
)";

} // namespace rill::detail
