// The cases that count or add by bin.
#pragma once

#include "inputs.hpp"

#include <algorithm>

namespace perf {

// An output has as many elements as there are rows, so a case has no more bins than that.
constexpr std::size_t bins_for(std::size_t wanted, std::size_t rows) { return std::min(wanted, rows); }

inline constexpr std::int32_t sample_limit = 100'000'000;
using samples = uniform<30, 0, sample_limit - 1>;
using equal_samples = uniform<30, sample_limit / 3, sample_limit / 3>;

struct byte_samples : input<std::uint8_t> {
    std::uint8_t operator()(std::size_t i) const { return static_cast<std::uint8_t>(random_word(31, i)); }
};

// In [0, 1).
struct float_samples : input<float> {
    float operator()(std::size_t i) const { return static_cast<float>(random_word(32, i) >> 8) * 0x1p-24F; }
};

// Bins that grow from narrow to wide.
struct square_edges : input<std::int32_t> {
    static constexpr std::size_t length(std::size_t rows) { return bins_for(256, rows) + 1; }

    std::int32_t operator()(std::size_t i, std::size_t rows) const {
        const std::size_t bins = length(rows) - 1;
        return static_cast<std::int32_t>(i * i * sample_limit / (bins * bins));
    }
};

template <std::size_t Bins>
struct bin_keys : input<word> {
    word operator()(std::size_t i, std::size_t rows) const {
        return static_cast<word>(random_word(33, i) % bins_for(Bins, rows));
    }
};

struct equal_keys : input<word> {
    word operator()(std::size_t, std::size_t) const { return 1; }
};

namespace model {

// For each bin, the sum of the terms of the rows in it. The first few bins are too busy for all cores to share.
template <class T>
outcome sums_by_bin(std::size_t n, std::size_t bins, auto bin_of, auto term) {
    std::vector<T> sums(bins);
    for_each_chunk(n, [&](std::size_t first, std::size_t last) {
        std::vector<T> own(std::min<std::size_t>(bins, 4096));
        for (std::size_t i = first; i < last; ++i) {
            const auto bin = static_cast<std::size_t>(bin_of(i));
            if (bin < own.size()) own[bin] += term(i);
            else std::atomic_ref(sums[bin]) += term(i);
        }
        for (std::size_t bin = 0; bin < own.size(); ++bin) std::atomic_ref(sums[bin]) += own[bin];
    });
    return tabulated(bins, [&](std::size_t bin) { return sums[bin]; });
}

outcome counts_by_bin(std::size_t n, std::size_t bins, auto bin_of) {
    return sums_by_bin<word>(n, bins, bin_of, [](std::size_t) { return word{1}; });
}

// The bin is computed in double precision. The product is exact, and a quotient that is not whole lies too far from a
// whole number to round to one.
template <class Samples, std::size_t Bins, std::int32_t High>
outcome histogram(std::size_t n) {
    const std::size_t bins = bins_for(Bins, n);
    return counts_by_bin(n, bins, [=](std::size_t i) { return static_cast<double>(bins) * Samples{}(i) / High; });
}

inline outcome histogram_of_edges(std::size_t n) {
    std::vector<std::int32_t> edges(square_edges::length(n));
    for (std::size_t i = 0; i < edges.size(); ++i) edges[i] = square_edges{}(i, n);
    return counts_by_bin(n, edges.size() - 1, [&](std::size_t i) {
        return std::upper_bound(edges.begin(), edges.end(), samples{}(i)) - edges.begin() - 1;
    });
}

template <class Keys, class Values, std::size_t Bins>
outcome reduce_by_index(std::size_t n) {
    const auto key = [n](std::size_t i) { return Keys{}(i, n); };
    return sums_by_bin<typename Values::value_type>(n, bins_for(Bins, n), key, Values{});
}

} // namespace model

namespace cases {

// Even bins from zero up to High.
template <class Samples, std::size_t Bins, std::int32_t High>
struct histogram_case : case_of<Samples, output<word>> {
    constexpr explicit histogram_case(std::string_view name)
        : case_of<Samples, output<word>>({name, model::histogram<Samples, Bins, High>}) {}

    static constexpr std::size_t bins(std::size_t rows) { return bins_for(Bins, rows); }
    static constexpr std::common_type_t<typename Samples::value_type, int> low = 0, high = High;
};

template <class Values, std::size_t Bins, class Keys = bin_keys<Bins>>
struct reduce_by_index_case : case_of<Keys, Values, output<typename Values::value_type>> {
    constexpr explicit reduce_by_index_case(std::string_view name)
        : case_of<Keys, Values, output<typename Values::value_type>>(
              {name, model::reduce_by_index<Keys, Values, Bins>}) {}

    static constexpr std::size_t bins(std::size_t rows) { return bins_for(Bins, rows); }
    static constexpr typename Values::value_type zero = 0;
};

constexpr case_of<samples, square_edges, output<word>> histogram_edges({"histogram_edges", model::histogram_of_edges});

void for_each_even_histogram(const auto& enter) {
    enter(histogram_case<samples, 256, sample_limit>("histogram"));
    enter(histogram_case<samples, 4096, sample_limit>("histogram_4096_bins"));
    enter(histogram_case<samples, 1 << 20, sample_limit>("histogram_million_bins"));
    enter(histogram_case<equal_samples, 256, sample_limit>("histogram_one_bin"));
    enter(histogram_case<byte_samples, 256, 256>("histogram_bytes"));
    enter(histogram_case<float_samples, 256, 1>("histogram_floats"));
}

void for_each_reduce_by_index(const auto& enter) {
    enter(reduce_by_index_case<words, 256>("reduce_by_index"));
    enter(reduce_by_index_case<floats, 16>("reduce_by_index_16_floats"));
    enter(reduce_by_index_case<floats, 256>("reduce_by_index_256_floats"));
    enter(reduce_by_index_case<floats, 4096>("reduce_by_index_4096_floats"));
    enter(reduce_by_index_case<floats, 4096, equal_keys>("reduce_by_index_one_bin"));
    enter(reduce_by_index_case<floats, 1 << 20>("reduce_by_index_million_floats"));
}

} // namespace cases
} // namespace perf
