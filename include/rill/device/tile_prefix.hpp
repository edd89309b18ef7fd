// Finds the fold of all that lies before a tile. The first tile starts from `$seed` if `$seeded`.
//
// Each form defines `announce`, which passes on a tile's total, and `tile_prefix`, which gives the fold of all earlier
// tiles and is a barrier. After that, a group for which `LEAVES_TILE` holds writes nothing.
#pragma once

#include <rill/device/hand_off.hpp>

namespace rill::detail {

inline constexpr library_text sweep_memory_text = R"(
typedef struct { group_memory runs, window; sum_t prefix; uint late_tile, is_helping; } sweep_memory;
#define NO_TILE UINT_MAX
#define IS_LATE(memory) ($most_polls && (memory)->late_tile != NO_TILE)
#define LEAVES_TILE(memory) (IS_LATE(memory) || ($most_polls && (memory)->is_helping))
#define STALLS(tile, memory) ($stall_period && (tile) % max($stall_period, 1) == 1 && !(memory)->is_helping)
)";

/// One pass. Every tile publishes its total at once and its prefix later. To find that prefix, each work-item waits
/// for one of the GROUP tiles before: the farthest for its prefix, which is long done, and the rest for their totals.
/// That takes one trip to memory, and since it does not depend on timing, neither does the rounding.
///
/// With `$most_polls`, a work-item gives up after that many, and notes the `late_tile`.
inline constexpr library_text look_back_text = R"(
#define TOTAL_OF(tile) (2 * (tile))
#define PREFIX_UP_TO(tile) (2 * (tile) + 1)

RILL_INLINE void announce($parameters, const uint tile, const sum_t total, const bool totals_only) {
    if (tile == 0) publish($arguments, PREFIX_UP_TO(0), $seeded ? $combine($seed, total) : total);
    else publish($arguments, TOTAL_OF(tile), total);
}

RILL_INLINE sum_t tile_prefix($parameters, const uint tile, const sum_t total, __local sweep_memory* memory) {
    const uint window = min(tile, (uint)GROUP), watched = tile - window + ID;
    sum_t seen = total, all;
    const uint slot = ID == 0 ? PREFIX_UP_TO(watched) : TOTAL_OF(watched);
    bool has_come = ID >= window;
    for (uint polls = 0; !has_come && (!$most_polls || polls < $most_polls); ++polls)
        has_come = poll($arguments, slot, $most_polls - polls, &seen);
    if (!has_come) atomic_min(&memory->late_tile, watched);
    const sum_t before = group_scan($arguments, seen, &memory->window, &all);
    if (ID == window % GROUP && !IS_LATE(memory)) {
        const sum_t prefix = tile == 0 ? $seed : window == GROUP ? all : before;
        memory->prefix = prefix;
        if (tile > 0 && !STALLS(tile, memory)) publish($arguments, PREFIX_UP_TO(tile), $combine(prefix, total));
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return memory->prefix;
}
)";

/// Three launches: the totals of the tiles, their prefixes, and the tiles again.
inline constexpr library_text earlier_launch_text = R"(
RILL_INLINE void announce($parameters, const uint tile, const sum_t total, const bool totals_only) {
    if (totals_only) $totals[tile] = tile == 0 && $seeded ? $combine($seed, total) : total;
}

RILL_INLINE sum_t tile_prefix($parameters, const uint tile, const sum_t total, __local sweep_memory* memory) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return tile ? $totals[tile - 1] : $seed;
}

KERNEL scan_totals($parameters) {
    __local group_memory memory;
    const uint count = ($size - 1) / TILE, share = (count + GROUP - 1) / GROUP;
    const uint begin = min(ID * share, count - 1), end = min(ID * share + share, count);
    sum_t sum = $totals[begin], all;
    for (uint k = begin + 1; k < end; ++k) sum = $combine(sum, $totals[k]);
    sum = group_scan($arguments, sum, &memory, &all);
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (uint k = ID * share; k < end; ++k) $totals[k] = sum = k ? $combine(sum, $totals[k]) : $totals[k];
}
)";

inline constexpr library_text scan_runs_text = R"(
// Where a run's sum lies in local memory, clear of bank conflicts.
#define SLOT(run) ((run) + (run) / 32)
#define SLOTS SLOT(GROUP * ROWS)

// Shares out `count` places from `start` on, as far as there is `room`, so that each warp stores to one cache line.
#define EACH_PLACE(k, start, count, room)                                                                          \
    for (int k = (int)ID - (int)((start) % 32), end = min((ulong)count, sub_sat(room, start)); k < end; k += GROUP) \
        if (k >= 0)

// Replaces the sum of each run by the fold of the tile's earlier runs (anything for the first), and gives the tile's
// total. It `announces` that as soon as it can. The results are there after the next barrier.
RILL_INLINE sum_t scan_runs($parameters, const uint tile, __local sum_t* runs, __local sweep_memory* memory,
                            const bool totals_only, const bool announces) {
    barrier(CLK_LOCAL_MEM_FENCE);
    sum_t sum = runs[SLOT(ID * ROWS)], total;
    EACH(r, ROWS - 1) sum = $combine(sum, runs[SLOT(ID * ROWS + r + 1)]);
    sum = group_scan($arguments, sum, &memory->runs, &total);
    if (announces && ID == 0 && !STALLS(tile, memory)) announce($arguments, tile, total, totals_only);
    EACH(r, ROWS) {
        const sum_t own = runs[SLOT(ID * ROWS + r)];
        runs[SLOT(ID * ROWS + r)] = sum;
        sum = r == 0 && ID == 0 ? own : $combine(sum, own);
    }
    return total;
}
)";

/// Follows `use_published_sums` or `use_stored_sums`, with two slots for each tile. It needs `$most_polls` and
/// `$stall_period`.
inline void use_tile_prefix(kernel_description& kernel, bool in_one_pass) {
    kernel.append(sweep_memory_text).append(in_one_pass ? look_back_text : earlier_launch_text);
    kernel.append(scan_runs_text);
}

} // namespace rill::detail
