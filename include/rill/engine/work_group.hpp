// How the work-items of one group combine values of the type `$sum` with `$combine`, in order.
#pragma once

#include <rill/engine/engine_kernel.hpp>

namespace rill::detail {

inline constexpr engine_text sum_text = R"(
typedef $sum sum_t;
#define SUM_WORDS ((sizeof(sum_t) + 3) / 4)
typedef union { uint words[SUM_WORDS]; sum_t value; } sum_words;
)";

// A group is scanned in bands of BAND work-items, and ID is a work-item's place in it. `band_scan` gives the fold of
// the earlier values in the caller's band (anything for its first work-item), leaves each band's total in memory, and
// ends with a barrier.

inline constexpr engine_text warp_text = R"(
#define ID ((uint)get_local_id(0))
#define BAND 32u
#define MOST_BANDS (GROUP / 32)

RILL_INLINE uint word_from_below(uint word, const uint distance) {
    asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(word) : "r"(distance));
    return word;
}
)";

inline constexpr engine_text sub_group_text = R"(
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#define BAND min((uint)GROUP, get_max_sub_group_size())
#define ID (get_sub_group_id() * BAND + get_sub_group_local_id())
#define MOST_BANDS GROUP

RILL_INLINE uint word_from_below(const uint word, const uint distance) {
    return sub_group_shuffle(word, sub_sat(get_sub_group_local_id(), distance));
}
)";

inline constexpr engine_text shuffled_band_text = R"(
typedef struct { sum_t band_totals[MOST_BANDS]; uint tile; } group_memory;

RILL_INLINE sum_t from_below(const sum_t own, const uint distance) {
    sum_words moved = {{0}};
    moved.value = own;
    EACH(w, SUM_WORDS) moved.words[w] = word_from_below(moved.words[w], distance);
    return moved.value;
}

RILL_INLINE sum_t band_scan($parameters, sum_t sum, __local group_memory* memory) {
    RILL_UNROLL for (uint distance = 1; distance < BAND; distance *= 2) {
        const sum_t earlier = from_below(sum, distance);
        if (ID % BAND >= distance) sum = $combine(earlier, sum);
    }
    if (ID % BAND == BAND - 1) memory->band_totals[ID / BAND] = sum;
    sum = from_below(sum, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    return sum;
}
)";

inline constexpr engine_text local_band_text = R"(
#define ID ((uint)get_local_id(0))
#define BAND (GROUP < 16 ? GROUP : 16)
typedef struct { sum_t bands[BAND][GROUP / BAND], band_totals[GROUP / BAND]; uint tile; } group_memory;

RILL_INLINE sum_t band_scan($parameters, const sum_t own, __local group_memory* memory) {
    memory->bands[ID % BAND][ID / BAND] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ID < GROUP / BAND) {
        sum_t sum = memory->bands[0][ID];
        for (uint k = 1; k < BAND; ++k) {
            const sum_t next = memory->bands[k][ID];
            memory->bands[k][ID] = sum;
            sum = $combine(sum, next);
        }
        memory->band_totals[ID] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return memory->bands[ID % BAND][ID / BAND];
}
)";

inline constexpr engine_text group_scan_text = R"(
// The fold of the values of all earlier work-items (anything for the first), and in `total` that of all.
// A barrier must pass before `memory` is scanned in again.
RILL_INLINE sum_t group_scan($parameters, const sum_t own, __local group_memory* memory, sum_t* total) {
    sum_t before = band_scan($arguments, own, memory);
    sum_t sum = memory->band_totals[0];
    for (uint band = 1; band < GROUP / BAND; ++band) {
        if (band == ID / BAND) before = ID % BAND ? $combine(sum, before) : sum;
        sum = $combine(sum, memory->band_totals[band]);
    }
    *total = sum;
    return before;
}
)";

/// The local memory that `group_memory` takes for each work-item, rounded up.
inline std::size_t group_memory_per_item(const device_traits& traits, std::size_t sum_size) {
    return traits.chosen_exchange == exchange::ptx ? divide_up(sum_size, 32) : sum_size + divide_up(sum_size, 16);
}

inline void use_group_scan(engine_kernel& kernel) {
    const exchange how = kernel.traits().chosen_exchange;
    kernel.append(sum_text);
    if (how == exchange::local_memory) kernel.append(local_band_text);
    else kernel.append(how == exchange::ptx ? warp_text : sub_group_text).append(shuffled_band_text);
    kernel.append(group_scan_text);
}

} // namespace rill::detail
