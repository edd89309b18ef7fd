// What the planners of scan, compact, expand, group fold and set share.
#pragma once

#include <rill/device/pairwise.hpp>
#include <rill/device/tile_prefix.hpp>
#include <rill/engine/plan_builder.hpp>
#include <rill/engine/sweep/job.hpp>
#include <rill/engine/sweep/kernels.hpp>

namespace rill::detail {

/// One engine's part of a sweep.
struct sweep_text {
    tuning_row row;
    kernel_text tiles;  ///< defines `tile_memory` and `process_tile`
    kernel_text chunks; ///< defines `chunk_total` and `write_chunk`
    std::size_t held_per_element;
    std::size_t local_per_element = 0;
    tile_layout layout = tile_layout::runs;
};

/// A sweep that counts outputs in `Count`.
template <class Count>
sweep counting_sweep(tracer& traced, const traced_input& in, const std::optional<traced_value>& padding) {
    return {in, traced.function<Count, Count, Count>(std::plus<>{}), traced.zero<Count>(), true, padding};
}

inline constexpr library_text no_outputs_text = R"(
#define WHEN_EMPTY $count(0)
)";

/// For a job that counts its outputs, of which no more than `$room` are written. Its text ends by calling `$count`.
inline void use_count(plan_builder& kernel, const std::optional<traced_function>& count, const extent& room) {
    kernel.fill("count", count.value()); // NOLINT(bugprone-unchecked-optional-access): throws
    kernel.count("room", room);
    kernel.when_empty(no_outputs_text);
}

inline void sweep_chunks(plan_builder& kernel, const sweep& job, const sweep_text& own) {
    const std::size_t chunks = kernel.use_chunks(own.row, own.held_per_element);
    const bool is_rounded = rounds(job.combine.type);
    if (is_rounded) use_pairwise(kernel, job.combine);
    kernel.append(own.chunks).append(is_rounded ? rounding_chunk_kernels_text : chunk_kernels_text);
    kernel.scratch("totals", job.combine.type, chunks);
    kernel.launch("find_totals", minus(kernel.parts(), 1));
    kernel.launch("sweep", kernel.parts());
}

/// On `gpu-portable`, one pass needs a group to read a late tile's input again, which must then not be overwritten.
inline bool sweeps_in_one_pass(const plan_builder& kernel) {
    return kernel.is_on(schedule::gpu) || !overlaps(kernel.recorded(), kernel.size(), kernel.size());
}

/// Gives `tile_prefix` to the engine's `text`, and puts the sweep's kernels after it. Gives whether one pass is enough.
inline bool use_tile_sweep(plan_builder& kernel, tuning_row row, const traced_function& combine, std::size_t tiles,
                           kernel_text text) {
    const bool in_one_pass = sweeps_in_one_pass(kernel), helps = in_one_pass && !kernel.is_on(schedule::gpu);
    if (in_one_pass)
        use_published_sums(kernel, kernel.traits(), combine,
                           kernel.status(status_words_for(2 * tiles, combine.type->size), 1));
    else kernel.use_hand_offs(combine, 2 * tiles);
    kernel.use_patience(helps);
    use_tile_prefix(kernel, in_one_pass);
    kernel.use_prefetch(row);
    kernel.append(tile_ahead_text).append(text).append(helps ? helping_kernels_text : tile_kernels_text);
    if (!in_one_pass) kernel.append(tile_totals_text);
    return in_one_pass;
}

inline void launch_tile_sweep(plan_builder& kernel, bool in_one_pass) {
    const extent tiles = kernel.parts();
    if (!in_one_pass) {
        kernel.launch("find_totals", minus(tiles, 1));
        kernel.launch("scan_totals", one_if_below(2, tiles));
    }
    kernel.launch("sweep", tiles);
}

inline void sweep_tiles(plan_builder& kernel, const sweep& job, const sweep_text& own) {
    const std::size_t sum_size = job.combine.type->size;
    const tile_needs needs{
        .held_per_element = own.held_per_element,
        .local_per_element = own.local_per_element,
        .local_per_run = sum_size,
        .local_per_item = 2 * group_memory_per_item(kernel.traits(), sum_size),
        .layout = own.layout,
        .most_bytes = kernel.is_on(schedule::gpu) ? SIZE_MAX : kernel.device().tuned.most_bytes_when_helping,
    };
    const std::size_t tiles = kernel.use_tiles(own.row, needs);
    use_tile_load(kernel, job.in, job.padding.value());
    kernel.constant("prefetches_input", true);
    launch_tile_sweep(kernel, use_tile_sweep(kernel, own.row, job.combine, tiles, own.tiles));
}

/// Completes the plan of a sweep over at least one element.
inline plan finish_sweep(plan_builder& kernel, const sweep& job, const sweep_text& own) {
    use_items(kernel, job.in);
    use_sums(kernel, job.combine);
    kernel.fill("seed", job.seed).constant("seeded", job.is_seeded);
    if (kernel.is_on(schedule::cpu)) sweep_chunks(kernel, job, own);
    else sweep_tiles(kernel, job, own);
    return kernel.finish();
}

} // namespace rill::detail
