// How the work-items of one group combine values of the type `$sum` with `$combine`, in order.
#pragma once

#include <rill/engine/engine_kernel.hpp>

namespace rill::detail {

// Each kind of exchange defines ID, the work-item's place in its group; LANES, how many work-items can read each
// other's registers; word_from_lane; and first_lane_where, which gives LANES if there is none.

inline constexpr kernel_text ptx_lanes_text = R"(
#define ID ((uint)get_local_id(0))
#define LANES 32u
#define MOST_BANDS (GROUP / 32)

RILL_INLINE uint word_from_lane(uint word, uint lane) {
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(lane));
    return word;
}

RILL_INLINE uint first_lane_where(uint holds) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, -1; brev.b32 %0, %0; }" : "+r"(holds));
    return clz(holds);
}
)";

inline constexpr kernel_text sub_group_lanes_text = R"(
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define LANES min((uint)GROUP, get_max_sub_group_size())
#define ID (get_sub_group_id() * LANES + get_sub_group_local_id())
#define MOST_BANDS GROUP

RILL_INLINE uint word_from_lane(uint word, uint lane) { return sub_group_shuffle(word, lane); }
RILL_INLINE uint first_lane_where(uint holds) { return sub_group_reduce_min(holds ? get_sub_group_local_id() : LANES); }
)";

inline constexpr kernel_text single_lane_text = R"(
#define ID ((uint)get_local_id(0))
#define LANES 1u

RILL_INLINE uint word_from_lane(uint word, uint lane) { return word; }
RILL_INLINE uint first_lane_where(uint holds) { return !holds; }
)";

inline constexpr kernel_text sum_text = R"(
#define LANE (ID % LANES)
#define SUM_WORDS ((sizeof(sum_t) + 3) / 4)

typedef $sum sum_t;
typedef union { uint words[SUM_WORDS]; sum_t value; } sum_words;

RILL_INLINE sum_t from_lane(const sum_t own, const uint lane) {
    sum_words moved = {{0}};
    moved.value = own;
    EACH(w, SUM_WORDS) moved.words[w] = word_from_lane(moved.words[w], lane);
    return moved.value;
}
)";

// A group is scanned in bands of BAND work-items. band_scan gives the fold of the earlier values in the caller's band
// (anything for its first work-item), leaves each band's total in memory, and ends with a barrier.

inline constexpr kernel_text lane_band_text = R"(
#define BAND LANES
typedef struct { sum_t band_totals[MOST_BANDS]; sum_t prefix; uint tile; } group_memory;

RILL_INLINE sum_t band_scan($parameters, sum_t sum, __local group_memory* memory) {
    RILL_UNROLL for (uint distance = 1; distance < LANES; distance *= 2) {
        const sum_t earlier = from_lane(sum, (LANE - distance) % LANES);
        if (LANE >= distance) sum = $combine(earlier, sum);
    }
    if (LANE == LANES - 1) memory->band_totals[ID / BAND] = sum;
    sum = from_lane(sum, (LANE - 1) % LANES);
    barrier(CLK_LOCAL_MEM_FENCE);
    return sum;
}
)";

inline constexpr kernel_text local_band_text = R"(
#define BAND (GROUP < 16 ? GROUP : 16)
typedef struct { sum_t bands[BAND][GROUP / BAND], band_totals[GROUP / BAND], prefix; uint tile; } group_memory;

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

inline constexpr kernel_text group_scan_text = R"(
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
    kernel.append(how == exchange::ptx          ? ptx_lanes_text
                  : how == exchange::sub_groups ? sub_group_lanes_text
                                                : single_lane_text);
    kernel.append(sum_text)
        .append(how == exchange::local_memory ? local_band_text : lane_band_text)
        .append(group_scan_text);
}

} // namespace rill::detail
