// How the work-items of one group fold their values in order.
//
// A group is scanned in warps of `LANES` work-items: NVIDIA's own, sub-groups, or neighbours that share local memory.
// `warp_scan` gives the fold of the earlier values in the caller's warp (anything for its first lane), leaves each
// warp's total in memory, and ends with a barrier.
#pragma once

#include <rill/device/operands.hpp>
#include <rill/emit/device_traits.hpp>

namespace rill::detail {

inline constexpr library_text ptx_shuffle_text = R"(
#define LANES 32u
#define MOST_WARPS (GROUP / 32)

RILL_INLINE uint word_from_below(uint word, const uint distance) {
    asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(word) : "r"(distance));
    return word;
}
)";

inline constexpr library_text khr_shuffle_text = R"(
#define RILL_SHUFFLE(word, lane) sub_group_shuffle(word, lane)
)";

inline constexpr library_text intel_shuffle_text = R"(
#define RILL_SHUFFLE(word, lane) intel_sub_group_shuffle(word, lane)
)";

/// From gfx10 on, the instruction reaches only 32 lanes, which is what OpenCL's sub-groups have there.
inline constexpr library_text amd_permute_text = R"(
#define RILL_SHUFFLE(word, lane) (uint)__builtin_amdgcn_ds_bpermute(4 * (lane), word)
)";

inline constexpr library_text sub_group_shuffle_text = R"(
#define LANES min((uint)GROUP, get_max_sub_group_size())
#define MOST_WARPS GROUP

RILL_INLINE uint word_from_below(const uint word, const uint distance) {
    return RILL_SHUFFLE(word, sub_sat(get_sub_group_local_id(), distance));
}
)";

inline constexpr library_text shuffled_scan_text = R"(
typedef struct { sum_t warp_totals[MOST_WARPS]; uint tile; } group_memory;

RILL_INLINE sum_t from_below(const sum_t own, const uint distance) {
    sum_words moved = {{0}};
    moved.value = own;
    EACH(w, SUM_WORDS) moved.words[w] = word_from_below(moved.words[w], distance);
    return moved.value;
}

RILL_INLINE sum_t warp_scan($parameters, sum_t sum, __local group_memory* memory) {
    RILL_UNROLL for (uint distance = 1; distance < LANES; distance *= 2) {
        const sum_t earlier = from_below(sum, distance);
        if (ID % LANES >= distance) sum = COMBINE(earlier, sum);
    }
    if (ID % LANES == LANES - 1) memory->warp_totals[ID / LANES] = sum;
    sum = from_below(sum, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    return sum;
}
)";

inline constexpr library_text local_scan_text = R"(
#define LANES (GROUP % 16 ? GROUP & -GROUP : 16)
typedef struct { sum_t lanes[LANES][GROUP / LANES], warp_totals[GROUP / LANES]; uint tile; } group_memory;

RILL_INLINE sum_t warp_scan($parameters, const sum_t own, __local group_memory* memory) {
    memory->lanes[ID % LANES][ID / LANES] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ID < GROUP / LANES) {
        sum_t sum = memory->lanes[0][ID];
        for (uint k = 1; k < LANES; ++k) {
            const sum_t next = memory->lanes[k][ID];
            memory->lanes[k][ID] = sum;
            sum = COMBINE(sum, next);
        }
        memory->warp_totals[ID] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return memory->lanes[ID % LANES][ID / LANES];
}
)";

inline constexpr library_text group_scan_text = R"(
// The fold of the values of all earlier work-items (anything for the first), and in `total` that of all.
// A barrier must pass before `memory` is scanned in again.
RILL_INLINE sum_t group_scan($parameters, const sum_t own, __local group_memory* memory, sum_t* total) {
    sum_t before = warp_scan($arguments, own, memory);
    sum_t sum = memory->warp_totals[0];
    for (uint warp = 1; warp < GROUP / LANES; ++warp) {
        if (warp == ID / LANES) before = ID % LANES ? COMBINE(sum, before) : sum;
        sum = COMBINE(sum, memory->warp_totals[warp]);
    }
    *total = sum;
    return before;
}

// The fold of the values of all work-items.
RILL_INLINE sum_t group_total($parameters, const sum_t own, __local group_memory* memory) {
    sum_t total;
    group_scan($arguments, own, memory, &total);
    return total;
}
)";

/// Appends the group scan in the form that `form` names. The text before it defines `sum_t`, `sum_words` and `COMBINE`.
inline void append_group_scan(kernel_description& kernel, exchange form) {
    if (form == exchange::khr_shuffle) kernel.append(khr_shuffle_text);
    if (form == exchange::intel_shuffle) kernel.append(intel_shuffle_text);
    if (form == exchange::amd_permute) kernel.append(amd_permute_text);
    if (form == exchange::local_memory) kernel.append(local_scan_text);
    else kernel.append(form == exchange::ptx ? ptx_shuffle_text : sub_group_shuffle_text).append(shuffled_scan_text);
    kernel.append(group_scan_text);
}

/// Gives `group_scan`, `group_total` and their `group_memory`.
inline void use_group_scan(kernel_description& kernel, const device_traits& traits, const traced_function& combine) {
    use_sums(kernel, combine);
    if (kernel.append_once(sum_words_text)) append_group_scan(kernel, traits.chosen_exchange);
}

/// The local memory that `group_memory` takes for each work-item, rounded up.
inline std::size_t group_memory_per_item(const device_traits& traits, std::size_t sum_size) {
    return traits.runs_ptx() ? (sum_size + 31) / 32 : sum_size + (sum_size + 15) / 16;
}

} // namespace rill::detail
