// The radix sort on the GPU schedules: one read finds the histograms of all 8-bit digits, and then each digit on which
// the keys differ takes one stable pass.
#pragma once

#include <rill/device/digit_rank.hpp>
#include <rill/engine/radix/keys.hpp>
#include <rill/engine/radix/passes.hpp>

namespace rill::detail {

inline constexpr std::size_t radix_digits = 256;

/// The memory of this many keys holds one histogram for each pass.
inline constexpr std::size_t keys_per_histogram = radix_digits * sizeof(std::uint32_t);

/// A large input is at least this many times the size of the words of one portion.
inline constexpr std::size_t least_data_to_words = 8;

inline tuning_row radix_tuning_for(std::size_t key_size, std::size_t value_size) {
    if (value_size == 0) return tuning_row::radix;
    if (key_size == 1 && value_size == 1) return tuning_row::radix_byte_pairs;
    return key_size == 8 && value_size == 8 ? tuning_row::radix_long_pairs : tuning_row::radix_pairs;
}

/// For an input that has room for at least `keys_per_histogram` keys.
inline void radix_sort_tiles(plan_builder& kernel, const radix_shape& sorted) {
    const device_traits& traits = kernel.traits();
    const device_type* count = sorted.add.type;
    const std::size_t size = kernel.size(), key_size = sorted.bits->size, value_size = sorted.value_size;
    const bool stages_values = value_size <= 8, portable = kernel.is_on(schedule::gpu_portable);
    const std::size_t staged = std::max(key_size, stages_values ? value_size : 2);
    const tile_needs needs{
        .held_per_element = std::max<std::size_t>(staged, 4),
        .local_per_element = staged,
        .local_per_item = rank_memory_per_item(traits) + group_memory_per_item(traits, count->size),
        .local_per_group = radix_digits * count->size,
        .layout = tile_layout::singles,
    };
    const tuning_row row = radix_tuning_for(key_size, value_size);
    const std::size_t tiles = kernel.use_tiles(row, needs);
    const extent histograms =
        kernel.parts().at_most(std::min(counting_waves * traits.compute_units, size / keys_per_histogram));
    const std::size_t word_bytes = radix_digits * (portable ? count->size : sizeof(std::uint64_t));
    const std::size_t most_portions =
        divide_up(least_data_to_words * word_bytes, kernel.tile() * (key_size + value_size));
    const std::size_t portion_size =
        divide_up(tiles, std::min(most_portions, divide_up(tiles, kernel.device().tuned.most_undivided_tiles)));
    const std::size_t portions = divide_up(tiles, portion_size), slots = portion_size * radix_digits;

    // The look-back keeps a count of any width in one status word.
    if (portable) kernel.use_hand_offs(sorted.add, slots);
    else use_published_sums(kernel, traits, sorted.add, kernel.status(1 + slots, portions * key_size));
    use_digit_ranks(kernel, traits);
    use_spare_side(kernel, sorted);
    kernel.use_prefetch(row);
    kernel.append(radix_digits_text).append(radix_portions_text);
    kernel.append(portable ? digit_totals_text : digit_look_back_text)
        .append(radix_tile_text)
        .append(radix_kernels_text);
    if (portable) kernel.append(radix_totals_kernels_text);
    kernel.scratch("starts", count, (portions + 1) * key_size * radix_digits);
    kernel.scratch("is_needed", type_of<std::uint32_t>(), key_size);
    kernel.constant("stages_values", stages_values).constant("has_portions", most_portions > 1);
    kernel.count<std::uint32_t>("histogram_count", histograms);
    kernel.argument("portion_size", static_cast<std::uint32_t>(portion_size));
    const auto portion = kernel.argument("portion", std::uint32_t{0}), pass = kernel.argument("pass", std::uint32_t{0});

    kernel.launch("count_all_digits", histograms);
    const extent any = kernel.length().at_most(1);
    kernel.launch("plan_passes", any * key_size);
    const extent copying_groups = kernel.parts().at_most(copying_waves * traits.compute_units);
    kernel.rescue_with("bring_home", copying_groups); // the earlier portions of a pass may have overwritten keys
    for (std::uint32_t byte = 0; byte < key_size; kernel.set(pass, ++byte)) {
        for (std::uint32_t k = 0; k < portions; ++k) {
            const extent groups = kernel.parts().less_by(k * portion_size).at_most(portion_size);
            if (portions > 1) kernel.set(portion, k);
            if (portable) {
                kernel.launch("count_digit", groups);
                kernel.launch("place_digit", groups.at_most(1) * radix_digits);
            }
            kernel.launch("sort_by_digit", groups);
        }
    }
    kernel.launch("bring_home", copying_groups);
}

} // namespace rill::detail
