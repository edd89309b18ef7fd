// Sorts the segments of a short range on the GPU schedules, in one launch that also checks their offsets. One group
// takes all elements. If all segments are short, each element counts those that go before it. Otherwise, or if a bad
// comparator gives two elements one place, they pass through a bitonic network that orders them by segment first.
#pragma once

#include <rill/engine/plan_builder.hpp>

namespace rill::detail {

/// An element's tag has its segment in the high half, and where it came from in the low one. What lies before the first
/// offset or from the last one on has segments of its own, in which nothing moves.
inline constexpr library_text few_segments_text = R"(
#define LONGEST_COUNTED 64

typedef struct {
    $item items[TILE];
    uint tags[TILE], is_unsound, has_long_one, has_clash;
    ushort offsets[TILE], takers[TILE];
} few_memory;

RILL_INLINE uint counted_place($parameters, const uint i, const __local few_memory* memory) {
    const uint segment = (memory->tags[i] >> 16) - 1;
    if (segment >= $segments) return i;
    const $item x = memory->items[i];
    uint place = memory->offsets[segment];
    for (uint k = place; k < i; ++k) place += !$compare(x, memory->items[k]);
    for (uint k = i + 1; k < memory->offsets[segment + 1]; ++k) place += $compare(memory->items[k], x);
    return place;
}

// Gives whether that has sorted all `count` elements.
RILL_INLINE bool sort_by_counting($parameters, const uint count, __local few_memory* memory) {
    const uint counted = memory->has_long_one ? 0 : count;
    uint places[ROWS];
#define EACH_COUNTED(r) EACH(r, ROWS) if (r * GROUP + ID < counted)
    EACH_COUNTED(r) memory->takers[places[r] = counted_place($arguments, r * GROUP + ID, memory)] = r * GROUP + ID;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_COUNTED(r) if (memory->takers[places[r]] != r * GROUP + ID) atomic_xchg(&memory->has_clash, true);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!memory->has_clash) EACH_COUNTED(r) $data_out(places[r], memory->items[r * GROUP + ID]);
    return counted == count && !memory->has_clash;
}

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
    if (ID == 0) memory.is_unsound = memory.has_long_one = memory.has_clash = false;
    barrier(CLK_LOCAL_MEM_FENCE);
    $item x[ROWS];
    EACH(r, ROWS) x[r] = $data(min(r * GROUP + ID, size - 1));
    for (uint k = ID; k <= segments; k += GROUP) {
        const ulong offset = $offset(k), next = k < segments ? $offset(k + 1) : size;
        memory.offsets[k] = offset;
        if (offset > next) atomic_xchg(&memory.is_unsound, true);
        if (k < segments && next - offset > LONGEST_COUNTED) atomic_xchg(&memory.has_long_one, true);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint count = memory.is_unsound ? 0 : size;
    if (ID == 0) $is_sound(0, count > 0);
    EACH(r, ROWS) if (r * GROUP + ID < count) {
        const uint i = r * GROUP + ID;
        uint passed = 0;
        for (uint step = 1u << (31 - clz(segments + 1)); step > 0; step /= 2)
            if (passed + step <= segments + 1 && memory.offsets[passed + step - 1] <= i) passed += step;
        memory.items[i] = x[r], memory.tags[i] = passed << 16 | i;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (sort_by_counting($arguments, count, &memory)) count = 0;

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
    return {.held_per_element = item_size, .local_per_element = item_size + 8, .layout = tile_layout::singles};
}

/// The shape does not depend on the trace, so a caller can ask whether a range fits before it traces anything.
inline tile_shape few_segments_shape(std::size_t item_size, const device_profile& device) {
    return fit_tile(device.tile(tuning_row::few_segments), few_segments_needs(item_size), {}, device.traits);
}

} // namespace rill::detail
