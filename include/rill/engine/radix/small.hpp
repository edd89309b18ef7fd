// What stands in for the radix sort of a small input on the GPU schedules, where the time is that of the launches. Each
// key finds its own place in a merge of many runs by searching them all. That is far more work, but it spreads over
// the whole device and takes two or three launches, however wide the keys are.
#pragma once

#include <rill/device/warp.hpp>
#include <rill/engine/radix/tiles.hpp>

namespace rill::detail {

/// A merge reads runs of `$width` keys from the side that `$from_spare` names, and writes runs of `$span` to the other.
inline constexpr library_text small_sort_text = R"(
#define SEARCHES $searches

// Each group makes one run for the first merge. It may do so in place.
KERNEL make_runs($parameters) {
    __local key_bits run[GROUP];
    const uint first = get_group_id(0) * GROUP, size = min((uint)GROUP, (uint)$size - first), own = min(ID, size - 1);
    const side_t from = side_at($arguments, false, first), to = side_at($arguments, $from_spare, first);
    const element_t x = GET(from, own);
    const key_bits key = run[ID] = KEY_OF(x);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    uint rank = 0;
    _Pragma("unroll 8") for (uint k = 0; k < own; ++k) rank += run[k] <= key;
    _Pragma("unroll 8") for (uint k = own + 1; k < size; ++k) rank += run[k] < key;
    if (ID < size) PUT(to, rank, x);
    if ($has_values) for (uint w = 0; w < $value_words; ++w) {
        const $value_word word = from.values[own].words[w];
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (ID < size) to.values[rank].words[w] = word;
    }
}

// How many keys of the SEARCHES runs from `first` go before `key`, which is at `own`. Nothing from `end` on counts.
RILL_INLINE uint rank_in_runs($parameters, const side_t from, const uint first, const uint end, const key_bits key,
                              const uint own) {
    uint passed[SEARCHES] = {0}, rank = 0;
    for (uint left = $width; left > 0; left /= 2) {
        const uint step = (left + 1) / 2;
        EACH(r, SEARCHES) {
            const uint probe = first + r * $width + passed[r] + step - 1;
            const key_bits other = KEY_AT(from, min(probe, end - 1));
            passed[r] += (probe < end) & ((other < key) | ((other == key) & (probe < own))) ? step : 0;
        }
    }
    EACH(r, SEARCHES) rank += passed[r];
    return rank;
}

// Each group places 32 keys, and its warps share out the runs to search.
KERNEL merge_runs($parameters) {
    __local uint ranks[WARPS][32];
    const uint at = get_group_id(0) * 32 + LANE, own = min(at, (uint)$size - 1);
    const uint begin = own - own % $span, end = min(begin + $span, (uint)$size);
    const side_t from = side_at($arguments, $from_spare, 0), to = side_at($arguments, !$from_spare, 0);
    const element_t x = GET(from, own);
    const key_bits key = KEY_OF(x);

    uint rank = 0;
    for (uint first = begin + WARP * SEARCHES * $width; first < end; first += WARPS * SEARCHES * $width)
        rank += rank_in_runs($arguments, from, first, end, key, own);
    ranks[WARP][LANE] = rank;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (WARP > 0 || at != own) return;
    uint place = begin;
    EACH(warp, WARPS) place += ranks[warp][ID];
    PUT(to, place, x);
    if ($has_values) to.values[place] = from.values[own];
}
)";

/// The most keys for which `sort_small` is quicker than the passes of a radix sort. Wider keys need more passes,
/// but beyond three bytes the searches slow down faster.
inline std::size_t most_small_keys(const device_profile& device, std::size_t key_size) {
    const std::size_t waves = device.pick(device.tuned.small_sort_waves);
    return waves * device.traits.compute_units * device.tile(tuning_row::lone_radix).group *
           std::min<std::size_t>(key_size, 3);
}

inline bool is_small_sort(const plan_builder& kernel, const radix_data& data) {
    return kernel.size() <= most_small_keys(kernel.device(), data.key_size()) || most_histograms(data) == 0;
}

class small_sort {
public:
    /// The kernel has its group and its sides.
    small_sort(plan_builder& kernel, radix_data& data)
        : kernel_(kernel), data_(data), from_spare_(kernel.argument("from_spare", false)),
          width_(kernel.argument("width", std::uint32_t{0})), span_(kernel.argument("span", std::uint32_t{0})) {
        use_warps(kernel, kernel.traits());
        // A joined sort usually has one merge of many runs. Any other has too few runs in a merge to keep its warps
        // busy.
        kernel.append(small_sort_text).constant("searches", kernel.may_join_launches() ? 8 : 4);
    }

    /// Adds the launches that sort up to `size` elements.
    void sort(std::size_t size) {
        const auto span_from = [&](std::size_t width) { return size <= most_ways * width ? size : ways * width; };
        bool starts_in_spare = false;
        for (std::size_t each = kernel_.group(); each < size; each = span_from(each))
            starts_in_spare = !starts_in_spare;
        const extent runs = divide_up(kernel_.length(), kernel_.group()), places = divide_up(kernel_.length(), 32);
        data_.for_each_word([&] {
            bool in_spare = starts_in_spare;
            kernel_.set(from_spare_, in_spare);
            kernel_.launch("make_runs", runs);
            for (std::size_t each = kernel_.group(); each < size; each = span_from(each), in_spare = !in_spare) {
                kernel_.set(from_spare_, in_spare);
                kernel_.set(width_, static_cast<std::uint32_t>(each));
                kernel_.set(span_, static_cast<std::uint32_t>(span_from(each)));
                kernel_.launch("merge_runs", places);
            }
        });
    }

    std::size_t most_in_one_merge() const { return most_ways * kernel_.group(); }

    /// Where launches are joined: serves a size that turns out to need only one merge, and leaves any other to the
    /// launches that follow.
    void sort_if_in_one_merge() {
        kernel_.keep_to_sizes(0, most_in_one_merge());
        sort(most_in_one_merge());
        kernel_.keep_to_sizes(most_in_one_merge() + 1, unbounded);
    }

private:
    /// A last merge of more runs than usual takes less time than one more launch.
    static constexpr std::size_t ways = 16, most_ways = 64;

    plan_builder& kernel_;
    radix_data& data_;
    number_argument from_spare_, width_, span_;
};

inline void sort_small(plan_builder& kernel, radix_data& data) {
    const std::size_t key_size = data.key_size();
    kernel.use_tiles(tuning_row::lone_radix, {.held_per_element = key_size, .local_per_item = key_size + 4});
    data.use_sides();
    small_sort sorter(kernel, data);
    if (kernel.size() > sorter.most_in_one_merge() && kernel.may_join_launches()) sorter.sort_if_in_one_merge();
    sorter.sort(kernel.size());
}

} // namespace rill::detail
