// What scan, compact, expand and group fold share: each tile or chunk needs the fold of all earlier ones before it can
// write. The first one starts from `$seed` if `$seeded`.
#pragma once

#include <rill/engine/pairwise.hpp>
#include <rill/engine/tile_status.hpp>

namespace rill::detail {

// Each GPU schedule defines `announce`, which passes on a tile's total, and `tile_prefix`, which gives the fold of
// all that is before a tile and is a barrier.

/// One pass. Every tile publishes its total at once and its prefix later. To find that prefix, each work-item waits
/// for one of the GROUP tiles before: the farthest for its prefix, which is long done, and the rest for their totals.
/// That takes one trip to memory, and since it does not depend on timing, neither does the rounding.
inline constexpr engine_text look_back_text = R"(
#define TOTAL_OF(tile) (2 * (tile))
#define PREFIX_UP_TO(tile) (2 * (tile) + 1)

RILL_INLINE void announce($parameters, const uint tile, const sum_t total, const bool totals_only) {
    if (tile == 0) publish($arguments, PREFIX_UP_TO(0), $seeded ? $combine($seed, total) : total);
    else publish($arguments, TOTAL_OF(tile), total);
}

RILL_INLINE sum_t tile_prefix($parameters, const uint tile, const sum_t total, __local sweep_memory* memory) {
    const uint window = min(tile, (uint)GROUP), watched = tile - window + ID;
    sum_t seen = total, all;
    if (ID < window) seen = await($arguments, ID == 0 ? PREFIX_UP_TO(watched) : TOTAL_OF(watched));
    const sum_t before = group_scan($arguments, seen, &memory->window, &all);
    if (ID == window % GROUP) {
        const sum_t prefix = tile == 0 ? $seed : window == GROUP ? all : before;
        memory->prefix = prefix;
        if (tile > 0) publish($arguments, PREFIX_UP_TO(tile), $combine(prefix, total));
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return memory->prefix;
}
)";

inline constexpr engine_text sweep_memory_text = R"(
typedef struct { group_memory runs, window; sum_t prefix; } sweep_memory;
)";

/// Three launches: the totals of the tiles, their prefixes, and the tiles again.
inline constexpr engine_text earlier_launch_text = R"(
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

inline constexpr engine_text tile_prefix_text = R"(
typedef $item item_t;

// The index of the caller's run in `row`, and where a run's sum lies in local memory, clear of bank conflicts.
#define RUN_AT(row) ((row) * GROUP + ID)
#define SLOT(run) ((run) + (run) / 32)
#define SLOTS SLOT(GROUP * ROWS)
#define IS_LAST_TILE (tile == get_num_groups(0) - 1)

// Past the end of the input, `x` is filled with `$padding()`.
RILL_INLINE void load_tile($parameters, const uint tile, item_t x[ROWS][RUN]) {
    const ulong first = (ulong)tile * TILE + ID * RUN;
    if (((ulong)tile + 1) * TILE <= $size) {
        $in_runs(first, GROUP * RUN, x);
    } else {
        const item_t padding = $padding();
        EACH(r, ROWS) EACH(j, RUN) {
            const ulong i = first + r * GROUP * RUN + j;
            x[r][j] = i < $size ? $in(i) : padding;
        }
    }
}

// Replaces the sum of each run by the fold of the tile's earlier runs (anything for the first), announces the tile's
// total and gives it. The results are there after the next barrier.
RILL_INLINE sum_t scan_runs($parameters, const uint tile, __local sum_t* runs, __local sweep_memory* memory,
                            const bool totals_only) {
    barrier(CLK_LOCAL_MEM_FENCE);
    sum_t sum = runs[SLOT(ID * ROWS)], total;
    EACH(r, ROWS - 1) sum = $combine(sum, runs[SLOT(ID * ROWS + r + 1)]);
    sum = group_scan($arguments, sum, &memory->runs, &total);
    if (ID == 0) announce($arguments, tile, total, totals_only);
    EACH(r, ROWS) {
        const sum_t own = runs[SLOT(ID * ROWS + r)];
        runs[SLOT(ID * ROWS + r)] = sum;
        sum = r == 0 && ID == 0 ? own : $combine(sum, own);
    }
    return total;
}
)";

/// Follows an engine's `tile_memory` and `process_tile`.
inline constexpr engine_text tile_kernels_text = R"(
KERNEL sweep($parameters) {
    __local tile_memory memory;
    const uint tile = claim_tile($arguments, &memory.sweep.runs);
    const ulong ahead = ((ulong)tile + $tiles_ahead) * TILE;
    if ($tiles_ahead && ID == 0 && ahead + TILE <= $size) $in_prefetch(ahead, TILE);
    process_tile($arguments, tile, &memory, false);
}
)";

inline constexpr engine_text tile_totals_text = R"(
KERNEL find_totals($parameters) {
    __local tile_memory memory;
    process_tile($arguments, get_group_id(0), &memory, true);
}
)";

/// Follows an engine's `chunk_total` and `write_chunk`.
inline constexpr engine_text chunk_kernels_text = R"(
KERNEL find_totals($parameters) { $totals[CHUNK] = chunk_total($arguments, CHUNK_BEGIN, CHUNK_END); }

KERNEL sweep($parameters) {
    $sum prefix = $seed;
    for (uint k = 0; k < CHUNK; ++k) prefix = k || $seeded ? $combine(prefix, $totals[k]) : $totals[k];
    write_chunk($arguments, CHUNK_BEGIN, CHUNK_END, prefix);
}
)";

inline constexpr engine_text joined_sums_text = R"(
typedef $sum term_t;
#define JOIN(a, b) $combine(a, b)
)";

/// The same for sums that round. A chunk is cut into short stretches, each of which starts from a prefix that was found
/// pair by pair. `upto[k]` folds all that is before the chunk with the parts before part k.
inline constexpr engine_text rounding_chunk_kernels_text = R"(
#define STRETCH 32

KERNEL find_totals($parameters) {
    PAIRWISE(fold);
    for (ulong i = CHUNK_BEGIN, end = CHUNK_END; i < end; i += STRETCH)
        add_term($arguments, &fold, chunk_total($arguments, i, min(i + STRETCH, end)));
    $totals[CHUNK] = total_of($arguments, &fold);
}

KERNEL sweep($parameters) {
    PAIRWISE(fold);
    if ($seeded) add_term($arguments, &fold, $seed);
    for (uint k = 0; k < CHUNK; ++k) add_term($arguments, &fold, $totals[k]);
    const bool has_prefix = fold.size;
    $sum upto[49];
    upto[0] = has_prefix ? total_of($arguments, &fold) : $seed;
    fold.count = fold.size = 0;
    for (ulong i = CHUNK_BEGIN, end = CHUNK_END; i < end; i += STRETCH) {
        const ulong stop = min(i + STRETCH, end);
        const $sum total = chunk_total($arguments, i, stop); // before the output replaces the input
        write_chunk($arguments, i, stop, upto[fold.size]);
        add_term($arguments, &fold, total);
        const uint last = fold.size - 1;
        upto[last + 1] = last || has_prefix ? $combine(upto[last], fold.parts[last]) : fold.parts[last];
    }
}
)";

/// One engine's part of a sweep.
struct sweep_plan {
    engine which;
    kernel_text tile_text;
    kernel_text chunk_text;
    const device_type* sum;
    std::size_t held_per_element;
    std::size_t local_per_element = 0;
    tile_layout layout = tile_layout::runs;
};

/// Runs an aimed kernel, over at least one element, that has the holes `in`, `item`, `padding`, `sum`, `combine`,
/// `seed` and `seeded`.
inline void run_sweep(engine_kernel& kernel, const sweep_plan& plan) {
    if (kernel.is_on(schedule::cpu)) {
        const std::size_t chunks = kernel.use_chunks(plan.which, plan.held_per_element);
        kernel.append(plan.chunk_text);
        if (rounds(plan.sum)) kernel.append(joined_sums_text).append(pairwise_text).append(rounding_chunk_kernels_text);
        else kernel.append(chunk_kernels_text);
        kernel.scratch("totals", plan.sum, chunks);
        kernel.launch_groups("find_totals", chunks - 1);
        return kernel.launch_groups("sweep", chunks);
    }

    const bool portable = kernel.is_on(schedule::gpu_portable);
    const std::size_t tiles =
        kernel.use_tiles(plan.which, {plan.held_per_element, plan.local_per_element, plan.sum->size,
                                      2 * group_memory_per_item(kernel.traits(), plan.sum->size), 0, plan.layout});
    use_group_scan(kernel);
    use_tile_status(kernel, 2 * tiles, plan.sum);
    use_prefetch(kernel, plan.which);
    kernel.append(sweep_memory_text).append(portable ? earlier_launch_text : look_back_text).append(tile_prefix_text);
    kernel.append(plan.tile_text).append(tile_kernels_text);
    if (portable) {
        kernel.append(tile_totals_text);
        kernel.launch_groups("find_totals", tiles - 1);
        kernel.launch_groups("scan_totals", tiles > 2);
    }
    kernel.launch_groups("sweep", tiles);
}

} // namespace rill::detail
