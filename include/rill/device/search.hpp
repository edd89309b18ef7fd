// A search that several work-items make together, since each step of a binary one would wait for memory.
#pragma once

#include <rill/emit/kernel_description.hpp>

namespace rill::detail {

/// In each step, the `lanes` work-items of a search probe places that are evenly spread, and count those that lie
/// before the one sought. That stays in bounds whatever the probes say. A whole group takes each step, so all of its
/// searches must start with the same `span`.
///
///     search_t search = begin_search(low, high, span, counters, count);
///     while (search.span) {
///         const ulong probe = next_probe(&search, lane, lanes);
///         narrow(&search, probe < search.high && IS_BEFORE(probe), &counters[own]);
///     }
inline constexpr library_text search_text = R"(
// The place is from `low` to `high`, which are at most `span` apart.
typedef struct { ulong low, high, span; uint counted; } search_t;

// The group makes `count` searches, each with one of the `counters`.
RILL_INLINE search_t begin_search(const ulong low, const ulong high, const ulong span, __local uint* counters,
                                  const uint count) {
    if (ID < count) counters[ID] = 0;
    const search_t search = {low, high, span, 0};
    return search;
}

RILL_INLINE ulong next_probe(search_t* search, const uint lane, const uint lanes) {
    search->span /= lanes + 1;
    return search->low + lane * (search->span + 1) + search->span;
}

RILL_INLINE void narrow(search_t* search, const bool is_before, __local uint* counter) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_before) atomic_inc(counter);
    barrier(CLK_LOCAL_MEM_FENCE);
    search->low += (*counter - search->counted) * (search->span + 1);
    search->high = min(search->high, search->low + search->span);
    search->counted = *counter;
}
)";

inline void use_search(kernel_description& kernel) { kernel.append_once(search_text); }

} // namespace rill::detail
