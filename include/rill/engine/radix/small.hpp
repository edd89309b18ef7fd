// What stands in for the radix sort of a small input on the GPU schedules, where the time is that of the launches. Each
// key finds its own place in a merge of many runs by searching them all. That is far more work, but it spreads over
// the whole device and takes two or three launches, however wide the keys are.
#pragma once

#include <rill/engine/radix/tiles.hpp>

namespace rill::detail {

/// A merge reads runs of `$width` keys from the side that `$from_spare` names, and writes runs of `$span` to the other.
inline constexpr engine_text small_sort_text = R"(
#define ID ((uint)get_local_id(0))
#define SEARCHES 4

// Each group makes one run for the first merge. It may do so in place.
KERNEL make_runs($parameters) {
    __local key_bits run[GROUP];
    const uint first = get_group_id(0) * GROUP, size = min((uint)GROUP, (uint)$size - first), own = min(ID, size - 1);
    const side_t from = side_at($arguments, false, first), to = side_at($arguments, $from_spare, first);
    const key_bits key = from.keys[own];
    run[ID] = ordered(key);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    uint rank = 0;
    _Pragma("unroll 8") for (uint k = 0; k < own; ++k) rank += run[k] <= ordered(key);
    _Pragma("unroll 8") for (uint k = own + 1; k < size; ++k) rank += run[k] < ordered(key);
    if (ID < size) to.keys[rank] = key;
    if ($has_values) for (uint w = 0; w < $value_words; ++w) {
        const $value_word word = from.values[own].words[w];
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (ID < size) to.values[rank].words[w] = word;
    }
}

// How many keys of the SEARCHES runs from `first` go before `key`, which is at `own`. Nothing from `end` on counts.
RILL_INLINE uint rank_in_runs($parameters, const __global key_bits* keys, const uint first, const uint end,
                              const key_bits key, const uint own) {
    uint passed[SEARCHES] = {0}, rank = 0;
    for (uint left = $width; left > 0; left /= 2) {
        const uint step = (left + 1) / 2;
        EACH(r, SEARCHES) {
            const uint probe = first + r * $width + passed[r] + step - 1;
            const key_bits other = ordered(keys[min(probe, end - 1)]);
            passed[r] += (probe < end) & ((other < key) | ((other == key) & (probe < own))) ? step : 0;
        }
    }
    EACH(r, SEARCHES) rank += passed[r];
    return rank;
}

// Each group places 32 keys, and its teams share out the runs to search.
KERNEL merge_runs($parameters) {
    __local uint ranks[TEAMS][32];
    const uint at = get_group_id(0) * 32 + ID % 32, own = min(at, (uint)$size - 1);
    const uint begin = own - own % $span, end = min(begin + $span, (uint)$size);
    const side_t from = side_at($arguments, $from_spare, 0), to = side_at($arguments, !$from_spare, 0);
    const key_bits key = from.keys[own];

    uint rank = 0;
    for (uint first = begin + TEAM * SEARCHES * $width; first < end; first += TEAMS * SEARCHES * $width)
        rank += rank_in_runs($arguments, from.keys, first, end, ordered(key), own);
    ranks[TEAM][ID % 32] = rank;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (TEAM > 0 || at != own) return;
    uint place = begin;
    EACH(team, TEAMS) place += ranks[team][ID];
    to.keys[place] = key;
    if ($has_values) to.values[place] = from.values[own];
}
)";

/// The most keys for which `sort_small` is quicker than the passes of a radix sort, which wider keys need more of.
inline std::size_t most_small_keys(const device_traits& traits, std::size_t key_size) {
    const tile_tuning& tuning = tuning_of(engine::lone_radix, traits);
    return std::max(keys_per_histogram, tuning.waves * traits.compute_units * tuning.group * key_size);
}

/// Sorts with an aimed kernel that has `radix_keys_text`, `radix_sides_text` and their holes.
inline void sort_small(engine_kernel& kernel, std::size_t key_size) {
    const std::size_t size = kernel.size();
    kernel.use_tiles(engine::lone_radix, {.held_per_element = key_size, .local_per_item = key_size + 4});

    // A last merge of more runs than usual takes less time than one more launch.
    constexpr std::size_t ways = 16, most_ways = 64;
    const auto span_from = [&](std::size_t width) { return size <= most_ways * width ? size : ways * width; };
    std::size_t width = kernel.group();
    bool in_spare = false;
    for (std::size_t each = width; each < size; each = span_from(each)) in_spare = !in_spare;

    kernel.append(teams_text).append(small_sort_text).argument("from_spare", in_spare);
    kernel.argument("width", static_cast<std::uint32_t>(width));
    kernel.argument("span", static_cast<std::uint32_t>(span_from(width)));
    kernel.launch_groups("make_runs", divide_up(size, width));
    while (width < size) {
        kernel.launch_groups("merge_runs", divide_up(size, 32));
        width = span_from(width);
        kernel.change("from_spare", in_spare = !in_spare);
        kernel.change("width", static_cast<std::uint32_t>(width));
        kernel.change("span", static_cast<std::uint32_t>(span_from(width)));
    }
}

} // namespace rill::detail
