// How the groups of one launch work through stages, of which each needs the results of all earlier ones.
//
// Groups draw tickets in order, and a ticket waits until those of the earlier stages are done. Those have all been
// drawn by groups that are running, so no group waits for one that has not started.
#pragma once

#include <rill/device/hand_off.hpp>

namespace rill::detail {

// `await_count` gives a counter's value once that has reached `count`, and the stores that it counts are then seen.
// `count_one` adds one after all stores of the caller's group. A barrier joins each to the rest of the group.

/// The wait polls with relaxed loads and ends with one fence, since each load that acquires would empty the cache of
/// the whole compute unit.
inline constexpr library_text ptx_counts_text = R"(
RILL_INLINE uint await_count(__global uint* at, const uint count) {
    uint seen;
    do asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(at) : "memory");
    while (seen < count);
    asm volatile("fence.acq_rel.gpu;" : : : "memory");
    return seen;
}

RILL_INLINE void count_one(__global uint* at) {
    asm volatile("red.release.gpu.global.add.u32 [%0], 1;" : : "l"(at) : "memory");
}
)";

inline constexpr library_text atomic_counts_text = R"(
RILL_INLINE uint await_count(__global uint* at, const uint count) {
    uint seen;
    do seen = atomic_add(at, 0);
    while (seen < count);
    return seen;
}

RILL_INLINE void count_one(__global uint* at) { atomic_inc(at); }
)";

/// The counters are zero between launches, and each has a cache line.
inline constexpr library_text tickets_text = R"(
#define DRAWN ($counters)
#define DONE ($counters + 32)
#define LEFT ($counters + 64)
#define CALLED_OFF 0x80000000u

RILL_INLINE uint draw_ticket($parameters) { return atomic_inc(DRAWN); }

// Waits for the first `count` tickets. False if the work has been called off.
RILL_INLINE bool await_tickets($parameters, const uint count) { return await_count(DONE, count) < CALLED_OFF; }

RILL_INLINE void finish_ticket($parameters) { count_one(DONE); }
RILL_INLINE void call_off($parameters) { atomic_or(DONE, CALLED_OFF); }

// The last act of each of the `groups` that draw tickets.
RILL_INLINE void leave($parameters, const uint groups) {
    if (ordered_add(LEFT, 1) == groups - 1) *DRAWN = *DONE = *LEFT = 0;
}
)";

inline constexpr std::size_t ticket_counter_words = 96, most_tickets = std::size_t{1} << 30;

/// For a device that `orders_stores_between_groups`.
inline void use_tickets(kernel_description& kernel, const device_traits& traits, const pointer_argument& counters) {
    use_ordered_add(kernel, traits);
    kernel.append(traits.runs_ptx() ? ptx_counts_text : atomic_counts_text).append(tickets_text);
    kernel.fill("counters", counters);
}

/// With PTX, up to this many parts of a group can each act as a smaller group, with a barrier of its own.
inline constexpr std::size_t most_group_parts = 8;

/// Wraps `source` so that each `size` neighbouring work-items run it as a group of their own.
inline std::string in_parts_of(std::size_t size, std::string_view source) {
    constexpr std::string_view macros = R"(
#define get_local_id(axis) (get_local_id(axis) % PART_SIZE)
#define barrier(fence)                                                                                      \
    asm volatile("{ .reg .u32 k; mov.u32 k, %%tid.x; div.u32 k, k, %0; add.u32 k, k, 1; barrier.sync k, %0; }" \
                 : : "n"(PART_SIZE) : "memory")
)";
    return concat("#define PART_SIZE ", size, macros, source,
                  "#undef barrier\n#undef get_local_id\n#undef PART_SIZE\n");
}

} // namespace rill::detail
