// How the radix sort ranks the keys of one tile by a digit, on the GPU schedules.
#pragma once

#include <rill/engine/radix/keys.hpp>

namespace rill::detail {

/// The GPU schedules divide a group into teams of 32 work-items.
inline constexpr engine_text teams_text = R"(
#define TEAMS (GROUP / 32)
#define TEAM (ID / 32)
)";

// A tile is ranked in teams, each on consecutive keys and with bins of its own. `next_rank` is called by a whole group
// with one digit each. It gives the bin's value plus the number of earlier teammates with the same digit, and
// adds all of them to the bin.

inline constexpr engine_text radix_bins_text = R"(
#define DIGITS 256
#define EACH_OWN_DIGIT(k, digit) \
    RILL_UNROLL for (uint k = 0, digit = ID * SHARE; k < SHARE; ++k, ++digit) if (GROUP * SHARE == DIGITS || digit < DIGITS)
#define SHARE ((DIGITS + GROUP - 1) / GROUP)

RILL_INLINE uint digit_of(const key_bits key, const uint pass) { return (uint)(ordered(key) >> 8 * pass % KEY_WIDTH) % DIGITS; }
)";

inline constexpr engine_text rank_by_votes_text = R"(
typedef struct { uint bins[TEAMS][DIGITS]; } rank_memory;

RILL_INLINE void clear_bins(__local rank_memory* memory) {
    EACH(k, DIGITS / 32) memory->bins[TEAM][32 * k + ID % 32] = 0;
    asm volatile("bar.warp.sync -1;" ::: "memory");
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
    if (ID % 32 == last) rank = atomic_add(&memory->bins[TEAM][digit], before + 1);
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(rank) : "r"(last) : "memory");
    return rank + before;
}
)";

inline constexpr engine_text rank_by_masks_text = R"(
typedef struct { uint bins[TEAMS][DIGITS], peers[TEAMS][DIGITS]; } rank_memory;

RILL_INLINE void clear_bins(__local rank_memory* memory) {
    EACH(k, DIGITS / 32) memory->bins[TEAM][32 * k + ID % 32] = memory->peers[TEAM][32 * k + ID % 32] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Toggling a bit off commutes with the next call's toggling on, so no third barrier is needed.
RILL_INLINE uint next_rank(const uint digit, __local rank_memory* memory) {
    const uint own = 1u << ID % 32;
    atomic_xor(&memory->peers[TEAM][digit], own);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint peers = memory->peers[TEAM][digit], rank = memory->bins[TEAM][digit] + popcount(peers & (own - 1));
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_xor(&memory->peers[TEAM][digit], own);
    if (peers / own == 1) memory->bins[TEAM][digit] = rank + 1;
    return rank;
}
)";

} // namespace rill::detail
