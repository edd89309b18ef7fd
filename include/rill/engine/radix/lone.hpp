// What stands in for the radix sort of one tile on the `gpu` schedule. A second launch would take longer than a GPU
// needs to compare every key with every other, so each key's place is found by counting those that go before it.
#pragma once

#include <rill/device/warp.hpp>
#include <rill/engine/radix/keys.hpp>

namespace rill::detail {

/// Each group reads the whole tile, and publishes the ranks of 32 of its keys. Once the last group has all ranks, no
/// other still reads, so it can move the data in place. That rests on NVIDIA's order of memory accesses: in plain
/// OpenCL only the end of a launch puts one group's reads before another's writes.
inline constexpr library_text lone_sort_text = R"(
// The caller's element of row r. Those past the end repeat the last one.
#define OWN(r) min((r) * GROUP + ID, (uint)$size - 1)
#define EACH_OWNED(r) EACH(r, ROWS) if (r * GROUP + ID < (uint)$size)

typedef struct {
    union { key_bits keys[TILE]; element_t elements[TILE]; } staged __attribute__((aligned(16)));
    uint ranks[WARPS][32];
} lone_memory;

// The caller's warp's share of the rank of key `first + LANE`.
RILL_INLINE uint count_before(const __local key_bits* keys, const uint first, const uint size) {
    const key_bits key = keys[first + LANE];
    float count = 0; // A GPU adds floats while it compares integers.
    for (uint k = 32 * WARP; k < first; k += GROUP) EACH(j, 32) if (keys[k + j] <= key) ++count;
    for (uint j = WARP; j < 32; j += WARPS) if (j < LANE ? keys[first + j] <= key : keys[first + j] < key) ++count;
    for (uint k = first + 32 + 32 * WARP; k < size; k += GROUP) EACH(j, 32) if (keys[k + j] < key) ++count;
    return count;
}

RILL_INLINE void await_ranks($parameters, uint* ranks) {
    for (bool whole = false; !whole;) {
        ulong words[ROWS];
        EACH(r, ROWS) words[r] = load_word(WORDS_OF(OWN(r)));
        whole = true;
        EACH(r, ROWS) whole &= epoch_of(words[r]) == $epoch, ranks[r] = words[r];
    }
}

// One group moves the elements that it holds, and their values, in place.
RILL_INLINE void move_to_ranks($parameters, const element_t* x, __local element_t* sorted) {
    const side_t home = side_at($arguments, false, 0);
    uint ranks[ROWS];
    await_ranks($arguments, ranks);
    EACH_OWNED(r) sorted[ranks[r]] = x[r];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    EACH_OWNED(r) PUT(home, r * GROUP + ID, sorted[r * GROUP + ID]);
    if ($has_values) for (uint w = 0; w < $value_words; ++w) {
        $value_word words[ROWS];
        EACH(r, ROWS) words[r] = home.values[OWN(r)].words[w];
        barrier(CLK_GLOBAL_MEM_FENCE);
        EACH_OWNED(r) home.values[ranks[r]].words[w] = words[r];
    }
}

KERNEL sort_alone($parameters) {
    __local lone_memory memory;
    const uint size = $size, first = 32 * get_group_id(0);
    element_t x[ROWS];
    EACH(r, ROWS) x[r] = GET(side_at($arguments, false, 0), OWN(r));
    EACH(r, ROWS) memory.staged.keys[r * GROUP + ID] = r * GROUP + ID < size ? KEY_OF(x[r]) : ALL_BITS;
    barrier(CLK_LOCAL_MEM_FENCE);
    memory.ranks[WARP][LANE] = count_before(memory.staged.keys, first, size);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (WARP == 0) {
        uint rank = 0;
        EACH(warp, WARPS) rank += memory.ranks[warp][ID];
        publish($arguments, first + ID, rank);
    }
#if $in_one_launch
    barrier(CLK_LOCAL_MEM_FENCE);
    if (first + 32 >= size) move_to_ranks($arguments, x, memory.staged.elements);
#endif
}

#if !$in_one_launch
KERNEL move_ranked($parameters) {
    __local element_t sorted[TILE];
    element_t x[ROWS];
    EACH(r, ROWS) x[r] = GET(side_at($arguments, false, 0), OWN(r));
    move_to_ranks($arguments, x, sorted);
}
#endif
)";

inline tile_needs lone_sort_needs(const radix_data& data) {
    const std::size_t staged = std::max(data.key_size(), data.element->size);
    return {
        .held_per_element = staged, .local_per_element = staged, .local_per_item = 4, .layout = tile_layout::singles};
}

inline bool fits_lone_tile(const plan_builder& kernel, const radix_data& data) {
    return kernel.is_on(schedule::gpu) && !kernel.length().is_on_device() && data.words() == 1 &&
           kernel.size() <= kernel.shape_for(tuning_row::lone_radix, lone_sort_needs(data)).tile();
}

inline void sort_alone(plan_builder& kernel, radix_data& data) {
    const std::size_t groups = divide_up(kernel.size(), 32);
    const bool in_one_launch = kernel.traits().runs_ptx();
    kernel.use_tiles(tuning_row::lone_radix, lone_sort_needs(data));
    kernel.use_hand_offs(data.add, 32 * groups);
    use_warps(kernel, kernel.traits());
    data.use_sides(false);
    kernel.append(lone_sort_text).constant("in_one_launch", in_one_launch);
    kernel.launch("sort_alone", groups);
    if (!in_one_launch) kernel.launch("move_ranked", 1);
}

} // namespace rill::detail
