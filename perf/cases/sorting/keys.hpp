// Inputs that rearrange a sorted sequence whose elements can each be computed alone, so that no model has to sort them.
// Row counts are powers of two.
#pragma once

#include "inputs.hpp"

#include <algorithm>
#include <bit>

namespace perf {

// Element `rank` of n ascending keys that are spread over all the values of T.
template <class T>
constexpr T ascending_key(std::size_t rank, std::size_t n) {
    const int rank_bits = std::countr_zero(n);
    const std::uint64_t even = std::rotr(std::uint64_t{rank}, rank_bits) | scramble(~rank) >> rank_bits;

    // Even spacing would give each radix bucket the same size, a power of two, and so make all of them collide in
    // the caches. Each of 1024 spans is therefore stretched or squeezed at random.
    constexpr int span_bits = 54;
    const auto start_of = [](std::uint64_t span) { return (span << span_bits) + (scramble(span % 1024) >> 11); };
    const std::uint64_t span = even >> span_bits, start = start_of(span);
    const __uint128_t width = start_of(span + 1) - start;
    const auto key = start + static_cast<std::uint64_t>(width * (even - (span << span_bits)) >> span_bits);
    return static_cast<T>(key >> (64 - 8 * sizeof(T)));
}

// A random-looking bijection of [0, n).
constexpr std::size_t shuffled_rank(std::size_t i, std::size_t n) {
    const int half = std::countr_zero(n) / 2 + 1;
    for (std::uint64_t round = 1; round <= 4; ++round) {
        i = (i * (scramble(round) | 1) + round) & (n - 1);
        i ^= i >> half;
    }
    return i;
}

// What the sorts must give. Elements that tie are identical, so a sort need not be stable to match.
namespace sorted {

constexpr word words(std::size_t rank, std::size_t n) { return ascending_key<word>(rank, n); }
constexpr word short_words(std::size_t rank, std::size_t n) { return ascending_key<std::uint16_t>(rank, n); }

constexpr std::uint64_t longs(std::size_t rank, std::size_t n) { return ascending_key<std::uint64_t>(rank, n); }
constexpr double doubles(std::size_t rank, std::size_t n) {
    return static_cast<double>(longs(rank, n) >> 11) * 0x1p-53;
}

// The eighth power of a fraction, so half of the keys are in the lowest 256th of the range.
template <class T>
constexpr T skewed(std::size_t rank, std::size_t n) {
    __uint128_t key = longs(rank, n);
    for (int k = 0; k < 3; ++k) key = key * key >> 64;
    return static_cast<T>(key >> (64 - 8 * sizeof(T)));
}

// Sixteen keys, which differ in every byte.
template <class T>
constexpr T few(std::size_t rank, std::size_t n) {
    return ascending_key<T>(16 * rank / n, 16);
}

// The top half is one of 64 prefixes.
template <class T>
constexpr T prefixed(std::size_t rank, std::size_t n) {
    constexpr int half = 4 * sizeof(T);
    const std::size_t each = std::max<std::size_t>(n / 64, 1);
    return ascending_key<T>(rank / each, 64) >> half << half | ascending_key<T>(rank % each, each) >> half;
}

// The value that `sort_by_key` pairs with each key of `words`.
constexpr word payloads(std::size_t rank, std::size_t n) { return random_word(12, words(rank, n)); }

// Sorted by the member `a`, and then by `b`.
constexpr record records(std::size_t rank, std::size_t n) {
    const std::uint64_t key = ascending_key<std::uint64_t>(rank, n);
    return {static_cast<word>(key >> 32), static_cast<word>(key), random_word(13, key), random_word(14, key)};
}

// Sorted by the member `a` alone.
constexpr record keyed_records(std::size_t rank, std::size_t n) {
    const word key = words(rank, n);
    return {key, random_word(12, key), random_word(13, key), random_word(14, key)};
}

} // namespace sorted

template <auto Sorted, bool IsReversed>
struct in_order : input<decltype(Sorted(0, 1))> {
    static constexpr bool needs_power_of_two = true;

    auto operator()(std::size_t i, std::size_t n) const { return Sorted(IsReversed ? n - 1 - i : i, n); }
};

template <auto Sorted>
struct shuffled : input<decltype(Sorted(0, 1))> {
    static constexpr bool needs_power_of_two = true;

    auto operator()(std::size_t i, std::size_t n) const { return Sorted(shuffled_rank(i, n), n); }
};

// A sorted sequence, dealt at random into two ascending halves.
template <auto Sorted>
struct sorted_halves : input<decltype(Sorted(0, 1))> {
    static constexpr bool needs_power_of_two = true;

    auto operator()(std::size_t i, std::size_t n) const {
        // A round deals this many keys to each half. It is odd, so that no merge finds its tiles split evenly.
        constexpr std::size_t hand = 31;
        const std::size_t half = n / 2, round = i % half / hand, dealt = std::min(hand, half - round * hand);
        const std::uint64_t all = (std::uint64_t{1} << dealt) - 1;
        const std::uint64_t early = (random_word(15, round) ^ (i < half ? 0 : all)) & all;

        std::uint64_t places = early | (early ^ all) << dealt;
        for (std::size_t earlier = i % half % hand; earlier > 0; --earlier) places &= places - 1;
        return Sorted(2 * round * hand + static_cast<std::size_t>(std::countr_zero(places)), n);
    }
};

// The offsets of one huge segment, then of segments of about 2048 rows, then of segments of about 16.
// The first two kinds take the given number of quarters of the rows.
template <std::size_t HugeQuarters, std::size_t MediumQuarters>
struct segment_offsets : input<std::int32_t> {
    static constexpr std::size_t medium = 2048, tiny = 16;

    static std::size_t huge_rows(std::size_t n) { return n * HugeQuarters / 4; }
    static std::size_t length(std::size_t n) { return huge_count + medium_count(n) + tiny_count(n) + 1; }

    std::int32_t operator()(std::size_t i, std::size_t n) const { return static_cast<std::int32_t>(start(i, n)); }

private:
    static constexpr std::size_t huge_count = HugeQuarters > 0 ? 1 : 0;

    static std::size_t medium_count(std::size_t n) { return n * MediumQuarters / 4 / medium; }
    static std::size_t tiny_start(std::size_t n) { return huge_rows(n) + medium_count(n) * medium; }
    static std::size_t tiny_count(std::size_t n) { return (n - tiny_start(n) + tiny - 1) / tiny; }

    static std::size_t start(std::size_t i, std::size_t n) {
        const auto cut = [](std::size_t j, std::size_t mean) { return j * mean - (j > 0 ? scramble(j) % mean : 0); };
        if (i == 0) return 0;
        if (i + 1 == length(n)) return n;
        i -= huge_count;
        return i < medium_count(n) ? huge_rows(n) + cut(i, medium) : tiny_start(n) + cut(i - medium_count(n), tiny);
    }
};

// Segments of 16 to 32 rows.
struct short_segments : input<std::int32_t> {
    static std::size_t huge_rows(std::size_t /*n*/) { return 0; }
    static std::size_t length(std::size_t n) { return (n + 23) / 24 + 1; }

    std::int32_t operator()(std::size_t i, std::size_t n) const {
        return static_cast<std::int32_t>(i + 1 == length(n) ? n : i == 0 ? 0 : 24 * i - scramble(i) % 9);
    }
};

using tiny_segments = segment_offsets<0, 0>;
using one_segment = segment_offsets<4, 0>;
using mixed_segments = segment_offsets<2, 1>;

template <class Offsets>
struct segment_keys : input<word> {
    static constexpr bool needs_power_of_two = true;

    word operator()(std::size_t i, std::size_t n) const {
        const std::size_t huge = Offsets::huge_rows(n);
        return i < huge ? shuffled<sorted::words>{}(i, huge) : words{}(i);
    }
};

} // namespace perf
