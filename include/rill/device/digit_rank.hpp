// Ranks the keys of a tile by an 8-bit digit. Each warp takes consecutive keys, and has bins of its own.
//
// `next_rank` is called by a whole group with one digit each. It gives the bin's value plus the number of earlier lanes
// with the same digit, and adds all of them to the bin.
#pragma once

#include <rill/device/warp.hpp>

namespace rill::detail {

inline constexpr library_text digits_text = R"(
#define DIGITS 256
)";

inline constexpr library_text rank_by_votes_text = R"(
typedef struct { uint bins[WARPS][DIGITS]; } rank_memory;

RILL_INLINE void clear_bins(__local rank_memory* memory) {
    EACH(k, DIGITS / 32) memory->bins[WARP][32 * k + LANE] = 0;
    WARP_BARRIER;
}

RILL_INLINE uint next_rank(const uint digit, __local rank_memory* memory) {
    uint peers = ~0u, earlier, rank = 0;
    EACH(bit, 8) {
        uint agreeing;
        asm volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
                     "vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
                     : "=r"(agreeing) : "r"(digit), "r"(1u << bit));
        peers &= agreeing;
    }
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(earlier));
    uint last;
    asm("bfind.u32 %0, %1;" : "=r"(last) : "r"(peers));
    const uint before = popcount(peers & earlier);
    if (LANE == last) rank = atomic_add(&memory->bins[WARP][digit], before + 1);
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(rank) : "r"(last) : "memory");
    return rank + before;
}
)";

inline constexpr library_text rank_by_masks_text = R"(
typedef struct { uint bins[WARPS][DIGITS], peers[WARPS][DIGITS]; } rank_memory;

RILL_INLINE void clear_bins(__local rank_memory* memory) {
    EACH(k, DIGITS / 32) memory->bins[WARP][32 * k + LANE] = memory->peers[WARP][32 * k + LANE] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Toggling a bit off commutes with the next call's toggling on, so no third barrier is needed.
RILL_INLINE uint next_rank(const uint digit, __local rank_memory* memory) {
    const uint own = 1u << LANE;
    atomic_xor(&memory->peers[WARP][digit], own);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint peers = memory->peers[WARP][digit], rank = memory->bins[WARP][digit] + popcount(peers & (own - 1));
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_xor(&memory->peers[WARP][digit], own);
    if (peers / own == 1) memory->bins[WARP][digit] = rank + 1;
    return rank;
}
)";

/// Gives `rank_memory`, `clear_bins` and `next_rank`.
inline void use_digit_ranks(kernel_description& kernel, const device_traits& traits) {
    use_warps(kernel, traits);
    kernel.append(digits_text).append(traits.runs_ptx() ? rank_by_votes_text : rank_by_masks_text);
}

/// The local memory that `rank_memory` takes for each work-item.
inline std::size_t rank_memory_per_item(const device_traits& traits) { return traits.runs_ptx() ? 32 : 64; }

} // namespace rill::detail
