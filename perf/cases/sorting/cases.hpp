// The cases that sort, merge and select.
#pragma once

#include "keys.hpp"

#include <tuple>

namespace perf {

inline constexpr auto by_a_then_b = [](auto x, auto y) { return std::tie(x.a, x.b) < std::tie(y.a, y.b); };

inline constexpr auto by_a = [](auto x, auto y) { return x.a < y.a; };

// Sorts on the host take seconds for each call beyond this many rows.
inline constexpr std::size_t host_sort_limit = std::size_t{1} << 24;

// The k of top_k.
constexpr std::size_t top_count(std::size_t n) { return std::min<std::size_t>(n, 1000); }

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

constexpr sort_of<sorted::keyed_records> sort_by_member({
    .name = "sort_structs_by_member",
    .model = model::sort<sorted::keyed_records>,
    .size_divisor = 4,
});

template <auto Sorted>
constexpr auto sort_keys(std::string_view name) {
    return sort_of<Sorted>({name, model::sort<Sorted>});
}

// Further plain sorts of numbers.
constexpr std::tuple other_keys{
    case_of<in_place<in_order<sorted::words, false>>>({"sort_sorted", model::sort<sorted::words>}),
    case_of<in_place<in_order<sorted::words, true>>>({"sort_reversed", model::sort<sorted::words>}),
    sort_keys<sorted::doubles>("sort_doubles"),
    sort_keys<sorted::skewed<word>>("sort_skewed"),
    sort_keys<sorted::skewed<std::uint64_t>>("sort_skewed_64bit"),
    sort_keys<sorted::few<word>>("sort_few"),
    sort_keys<sorted::few<std::uint64_t>>("sort_few_64bit"),
    sort_keys<sorted::prefixed<word>>("sort_prefixed"),
    sort_keys<sorted::prefixed<std::uint64_t>>("sort_prefixed_64bit"),
};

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
constexpr auto segmented_sort_short = segmented_sort<short_segments>("segmented_sort_short");
constexpr auto segmented_sort_huge = segmented_sort<one_segment>("segmented_sort_huge");
constexpr auto segmented_sort_mixed = segmented_sort<mixed_segments>("segmented_sort_mixed");

} // namespace cases
} // namespace perf
