// Plans a fold that is a sum of reals, in rounds of guesses and trials.
#pragma once

#include <rill/engine/fold/job.hpp>
#include <rill/engine/fold/trial_tiles.hpp>
#include <rill/engine/fold/trials.hpp>
#include <rill/engine/plan_builder.hpp>

namespace rill::detail {

/// Whether the input is long enough, and the device wide enough, to make up for the extra work.
inline bool suits_exact_sum(const plan_builder& kernel) {
    const tuning& tuned = kernel.device().tuned;
    if (!kernel.is_on(schedule::cpu)) return kernel.size() >= tuned.least_exact_sum;
    return kernel.traits().compute_units >= tuned.least_cores_for_exact_sum &&
           kernel.size() >= 8 * tuned.least_exact_sum;
}

/// The kernel has the holes of a `fold_job`.
inline void plan_exact_sum(plan_builder& kernel, const fold_job& job) {
    const device_type *const real = job.init.type, *const bits = word_of_size(real->size);
    kernel.append(trials_text)
        .type("bits", bits)
        .constant("fraction_bits", static_cast<std::size_t>(real->fraction_bits()));
    kernel.type("offset", real->size == 8 ? type_of<std::int64_t>() : type_of<std::int32_t>());

    std::size_t tile = 1024, tiles_each = 32;
    if (kernel.is_on(schedule::cpu)) {
        kernel.use_chunks(tuning_row::fold, real->size, 1);
        kernel.append(trial_chunk_text).constant("tile", tile);
    } else {
        kernel.use_tiles(tuning_row::exact_sum,
                         {.held_per_element = std::max(real->size, job.in.type->size),
                          .local_per_element = real->size,
                          .local_per_item = real->size + group_memory_per_item(kernel.traits(), 2 * real->size),
                          .layout = tile_layout::odd_singles,
                          .largest_group = 256}); // what all pieces add must fit an offset
        append_group_scan(kernel.append(sum_words_text), kernel.traits().chosen_exchange);
        kernel.append(trial_tile_text);
        tile = kernel.tile(), tiles_each = 1;
    }
    const std::size_t tiles = divide_up(kernel.size(), tile);
    const extent groups = divide_up(kernel.length(), tile * tiles_each);
    kernel.append(exact_sum_text).constant("tiles_each", tiles_each);
    if (job.has_states) kernel.append(write_sums_text);
    kernel.scratch("totals", real, tiles);
    kernel.scratch("starts", bits, tiles);
    kernel.scratch("trials", bits, 5 * tiles);
    kernel.scratch("front", type_of<std::uint64_t>(), 2);
    const auto goes_on = kernel.argument("goes_on", false);
    const auto most_misses = kernel.argument("most_misses", std::uint32_t{0});

    // A sum drifts from its guesses as it rounds, which takes many terms.
    const std::size_t rounds = tiles <= 16 ? 0 : tiles <= 256 ? 1 : 4;
    if (rounds > 0) kernel.launch("total_tiles", groups);
    for (std::size_t round = 0; round < rounds; ++round) {
        kernel.launch("walk", 1);
        kernel.launch("try_tiles", groups);
        kernel.set(goes_on, true);
        kernel.set(most_misses, std::uint32_t{8});
    }
    kernel.set(most_misses, UINT32_MAX);
    kernel.launch("walk", 1);
    if (job.has_states) kernel.launch("write_sums", groups);
}

} // namespace rill::detail
