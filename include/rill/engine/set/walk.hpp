// What all schedules of the set engine share.
//
// A walk through both ranges steps past the lesser element, or past both if they are partners. Any piece of it can be
// walked alone, once the places at its ends are known. Those are found as in a merge, and then moved along a stretch
// of equal elements, which a merge takes from the first range before the second, and the walk from both in step.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

inline constexpr library_text set_walk_text = R"(
#define SECOND_SIZE ($size - $first_size)
#define FIRST(i) $in(i)
#define SECOND(i) $second(i)
#define IS_KEPT(is_less, is_greater) (is_less ? $keeps_lone_first : is_greater ? $keeps_lone_second : $keeps_partners)

// Raises `low` to the first `k` below `high` for which `IS_PAST` holds.
#define BISECT(index, low, high, IS_PAST)        \
    for (index beyond = high; low < beyond;) {   \
        const index k = low + (beyond - low) / 2; \
        if (IS_PAST) beyond = k;                 \
        else low = k + 1;                        \
    }

// The same for many searches in global memory, whose counts are multiples of `$spacing`. They wait for three probes at
// once. While those are at such multiples too, the searches meet in the same few places, which stay in the cache.
#define QUARTER(index, low, high, IS_PAST)                                           \
    for (index beyond = high; low < beyond;) {                                       \
        const index unit = beyond - low >= 8 * $spacing ? $spacing : 1;              \
        index probes[3];                                                             \
        bool are_past[3];                                                            \
        RILL_UNROLL for (uint j = 0; j < 3; ++j) {                                   \
            const index even = low + (beyond - low) * (j + 1) / 4;                   \
            const index k = probes[j] = unit > 1 ? even - even % $spacing : even;    \
            are_past[j] = IS_PAST;                                                   \
        }                                                                            \
        beyond = are_past[0] ? probes[0] : are_past[1] ? probes[1] : are_past[2] ? probes[2] : beyond; \
        RILL_UNROLL for (uint j = 0; j < 3; ++j) if (probes[j] < beyond) low = probes[j] + 1; \
    }

// The same from 0 up to `high`, for an answer that is likely to lie just below that.
#define GALLOP(index, low, high, IS_PAST)                          \
    low = high;                                                    \
    for (index leap = 1, k; low > 0; low = k, leap *= 2) {         \
        k = sub_sat(low, leap);                                    \
        if (IS_PAST) continue;                                     \
        const index known = low;                                   \
        low = k + 1;                                               \
        BISECT(index, low, known, IS_PAST)                         \
        break;                                                     \
    }

// Sets `a` and `b` to where the walk through `a_size` and `b_size` elements stands after `count` of them, or after one
// less if that would part two partners. They stay in bounds whatever the comparator says.
#define FIND_PLACE(SEARCH, index, a, b, count, a_size, b_size, A, B)                            \
    a = sub_sat(count, b_size);                                                                 \
    SEARCH(index, a, min(count, a_size), $second_is_less(A(k), B(count - 1 - k)))               \
    b = count - a;                                                                              \
    if (a > 0 && b < b_size && !$first_is_less(A(a - 1), B(b))) {                               \
        const item_t last_a = A(a - 1), next_b = B(b);                                          \
        index a_first, b_first, b_end = b + 1;                                                  \
        GALLOP(index, a_first, a - 1, !$first_is_less(A(k), next_b))                            \
        GALLOP(index, b_first, b, !$second_is_less(last_a, B(k)))                               \
        const index pairs = (count - a_first - b_first) / 2;                                    \
        if (a - a_first > pairs) {                                                              \
            BISECT(index, b_end, min(b_size, b_first + pairs + 1), $first_is_less(last_a, B(k))) \
            b = min(b_end, b_first + pairs);                                                    \
            a = b < b_end ? a_first + pairs : count - b;                                        \
        }                                                                                       \
    }

typedef struct { ulong a, b; } place_t;

RILL_INLINE place_t place_after($parameters, const ulong count) {
    place_t at;
    FIND_PLACE(QUARTER, ulong, at.a, at.b, count, $first_size, SECOND_SIZE, FIRST, SECOND)
    return at;
}
)";

} // namespace rill::detail
