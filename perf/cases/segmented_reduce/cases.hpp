// The cases that sum the segments of a range.
#pragma once

#include "cases/sorting/keys.hpp"

namespace perf {

// The offsets of segments whose lengths vary around Mean.
template <std::size_t Mean>
struct segments_of_about : input<std::int32_t> {
    static std::size_t length(std::size_t n) { return (n + Mean - 1) / Mean + 1; }

    std::int32_t operator()(std::size_t i, std::size_t n) const {
        return static_cast<std::int32_t>(i == 0 ? 0 : i + 1 == length(n) ? n : i * Mean - scramble(i) % Mean);
    }
};

// The offsets of segments of Length rows. If that is a power of two, each starts on a cache line.
template <std::size_t Length>
struct segments_of_exactly : segments_of_about<Length> {
    std::int32_t operator()(std::size_t i, std::size_t n) const {
        return static_cast<std::int32_t>(std::min(i * Length, n));
    }
};

namespace model {

template <class Offsets>
outcome segment_sums(std::size_t n) {
    return tabulated(Offsets::length(n) - 1, [n](std::size_t k) {
        word sum = 0;
        for (auto i = Offsets{}(k, n), end = Offsets{}(k + 1, n); i < end; ++i)
            sum += words{}(static_cast<std::size_t>(i));
        return sum;
    });
}

} // namespace model

namespace cases {

template <class Offsets>
constexpr auto segment_sums(std::string_view name) {
    return case_of<Offsets, words, output<word>>({name, model::segment_sums<Offsets>});
}

// Calls add with each case.
void each_segmented_reduce(const auto& add) {
    add(segment_sums<tiny_segments>("segmented_reduce_tiny"));
    add(segment_sums<segments_of_about<1000>>("segmented_reduce_about_1000"));
    add(segment_sums<segments_of_about<16384>>("segmented_reduce_about_16384"));
    add(segment_sums<segments_of_exactly<16384>>("segmented_reduce_16384"));
    add(segment_sums<one_segment>("segmented_reduce_huge"));
    add(segment_sums<mixed_segments>("segmented_reduce_mixed"));
}

} // namespace cases
} // namespace perf
