// Sorts the segments of a short range on the GPU schedules, in one launch that also checks their offsets. One group
// takes all elements through a bitonic network, in which they are ordered by segment first.
#pragma once

#include <rill/engine/plan_builder.hpp>

namespace rill::detail {

/// An element's tag has its segment in the high half, and where it came from in the low one. What lies before the first
/// offset or from the last one on has segments of its own, in which nothing moves.
inline constexpr library_text few_segments_text = R"(
typedef struct { $item items[TILE]; uint tags[TILE], is_unsound; ushort offsets[TILE]; } few_memory;

RILL_INLINE void order_places($parameters, const uint low, const uint high, __local few_memory* memory) {
    const $item a = memory->items[low], b = memory->items[high];
    const uint tag_a = memory->tags[low], tag_b = memory->tags[high];
    const bool are_rivals = ((tag_a ^ tag_b) >> 16 == 0) & ((tag_a >> 16) - 1 < $segments);
    const bool a_wins = are_rivals && $compare(a, b), b_wins = are_rivals && $compare(b, a);
    if (a_wins | (!b_wins & (tag_a < tag_b))) return;
    memory->items[low] = b, memory->items[high] = a;
    memory->tags[low] = tag_b, memory->tags[high] = tag_a;
}

KERNEL sort_few_segments($parameters) {
    __local few_memory memory;
    const uint size = $size, segments = $segments;
    if (ID == 0) memory.is_unsound = false;
    barrier(CLK_LOCAL_MEM_FENCE);
    $item x[ROWS];
    EACH(r, ROWS) x[r] = $data(min(r * GROUP + ID, size - 1));
    for (uint k = ID; k <= segments; k += GROUP) {
        const ulong offset = $offset(k), next = k < segments ? $offset(k + 1) : size;
        memory.offsets[k] = offset;
        if (offset > next) atomic_xchg(&memory.is_unsound, true);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const uint count = memory.is_unsound ? 0 : size;
    if (ID == 0) $is_sound(0, count > 0);
    EACH(r, ROWS) if (r * GROUP + ID < count) {
        const uint i = r * GROUP + ID;
        uint passed = 0;
        for (uint step = 1u << (31 - clz(segments + 1)); step > 0; step /= 2)
            if (passed + step <= segments + 1 && memory.offsets[passed + step - 1] <= i) passed += step;
        memory.items[i] = x[r], memory.tags[i] = passed << 16 | i;
    }

    // The first step of each merge pairs its runs from the outside in, so the later element always goes up.
    for (uint run = 1, apart = 1; run < count; apart = apart > 1 ? apart / 2 : (run *= 2)) {
#if $has_warps
        if (run > 1 && (run <= 32 || apart <= 16)) WARP_BARRIER; // a warp keeps to its own 64 elements
        else
#endif
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = ID, low; (low = k + (k & -apart)) < count; k += GROUP) {
            const uint high = low ^ (apart == run ? 2 * run - 1 : apart);
            if (high < count) order_places($arguments, low, high, &memory);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = ID; i < count; i += GROUP) $data_out(i, memory.items[i]);
}
)";

inline tile_needs few_segments_needs(std::size_t item_size) {
    return {.held_per_element = item_size, .local_per_element = item_size + 6, .layout = tile_layout::singles};
}

/// It is known before anything is traced.
inline tile_shape few_segments_shape(std::size_t item_size, const device_profile& device) {
    return fit_tile(device.tile(tuning_row::few_segments), few_segments_needs(item_size), {}, device.traits);
}

} // namespace rill::detail
