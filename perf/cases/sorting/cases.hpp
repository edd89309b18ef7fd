// The cases that sort, merge and select.
#pragma once

#include "keys.hpp"

#include <tuple>

namespace perf {

inline constexpr auto by_a_then_b = [](auto x, auto y) { return std::tie(x.a, x.b) < std::tie(y.a, y.b); };

// Sorts on the host take seconds for each call beyond this many rows.
inline constexpr std::size_t host_sort_limit = std::size_t{1} << 24;

// The k of top_k.
constexpr std::size_t top_count(std::size_t n) { return std::min<std::size_t>(n, 1000); }

auto middle_of(auto& vector) { return vector.begin() + static_cast<std::ptrdiff_t>(vector.size() / 2); }

auto end_of_top(auto& vector) { return vector.begin() + static_cast<std::ptrdiff_t>(top_count(vector.size())); }

namespace model {

template <auto Sorted>
outcome sort(std::size_t n) {
    return tabulated(n, [n](std::size_t rank) { return Sorted(rank, n); });
}

inline outcome sort_by_key(std::size_t n) {
    return join(std::get<digest>(sort<sorted::words>(n)), std::get<digest>(sort<sorted::payloads>(n)));
}

inline outcome top_k(std::size_t n) {
    return tabulated(top_count(n), [n](std::size_t i) { return sorted::words(n - 1 - i, n); });
}

inline outcome median(std::size_t n) { return number(sorted::words(n / 2, n)); }

template <class Offsets>
outcome segmented_sort(std::size_t n) {
    const std::size_t huge = Offsets::huge_rows(n);
    std::atomic checksum = std::get<digest>(sort<sorted::words>(huge)).checksum;

    std::vector<std::size_t> offsets(Offsets::length(n));
    for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i] = static_cast<std::size_t>(Offsets{}(i, n));

    // The other segments are short. Each is sorted by the chunk in which it starts.
    for_each_chunk(n - huge, [&](std::size_t first, std::size_t last) {
        std::uint64_t sum = 0;
        std::vector<word> keys;
        for (auto at = std::lower_bound(offsets.begin(), offsets.end(), huge + first); *at < huge + last; ++at) {
            keys.clear();
            for (std::size_t i = at[0]; i < at[1]; ++i) keys.push_back(segment_keys<Offsets>{}(i, n));
            std::sort(keys.begin(), keys.end());
            for (std::size_t i = 0; i < keys.size(); ++i) sum += checksum_term(*at + i, keys[i]);
        }
        checksum += sum;
    });
    return digest{n, checksum};
}

} // namespace model

namespace cases {

template <auto... Sorted>
using sort_of = case_of<in_place<shuffled<Sorted>>...>;

constexpr sort_of<sorted::words> sort({"sort", model::sort<sorted::words>});
constexpr sort_of<sorted::words, sorted::payloads> sort_by_key({"sort_by_key", model::sort_by_key});
constexpr sort_of<sorted::short_words> sort_short_keys({"sort_below_65536", model::sort<sorted::short_words>});
constexpr sort_of<sorted::records> sort_structs({
    .name = "sort_structs",
    .model = model::sort<sorted::records>,
    .size_divisor = 4,
});

// The output starts as a copy of the input, so that a full sort can compete without paying for one.
constexpr case_of<shuffled<sorted::words>, prefilled<shuffled<sorted::words>>> top_k({"top_k", model::top_k});

// The order on either side of the median is unspecified, so the call returns the median.
constexpr sort_of<sorted::words> nth_element({"nth_element", model::median});

constexpr case_of<sorted_halves<sorted::words>, output<word>> merge({"merge", model::sort<sorted::words>});

// A quarter of the size, since CUB gives a segment to one work-group however long it is.
template <class Offsets>
constexpr auto segmented_sort(std::string_view name) {
    return case_of<Offsets, in_place<segment_keys<Offsets>>>(
        {.name = name, .model = model::segmented_sort<Offsets>, .size_divisor = 4});
}

constexpr auto segmented_sort_tiny = segmented_sort<tiny_segments>("segmented_sort_tiny");
constexpr auto segmented_sort_huge = segmented_sort<one_segment>("segmented_sort_huge");
constexpr auto segmented_sort_mixed = segmented_sort<mixed_segments>("segmented_sort_mixed");

} // namespace cases
} // namespace perf
