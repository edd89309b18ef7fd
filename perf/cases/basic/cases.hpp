// The cases that map, fold and compact.
#pragma once

#include "harness/case.hpp"
#include "inputs.hpp"

namespace perf {

inline constexpr word fill_value = 42, first_index = 7, scan_start = 7;

inline constexpr auto affine = [](auto x) { return 3 * x + 1; };
inline constexpr auto is_even = [](auto x) { return (x & 1) == 0; };

inline constexpr auto branching = [](auto x) {
    if (x < 0) return false;
    return x > 500000000 && x % 3 == 0;
};

// TPC-H query 6 with its validation parameters, which match 1.8% of the rows.
namespace q6 {

inline constexpr std::int32_t first_day = 731, end_day = 1096; // The year 1994.
inline constexpr std::int32_t min_discount = 5, max_discount = 7, end_quantity = 24;

// One row's share of the answer. It has no branches, which random data would make unpredictable.
constexpr std::int64_t revenue(std::int32_t day, std::int32_t discount, std::int32_t quantity, std::int32_t price) {
    const bool matches = (day >= first_day) & (day < end_day) & (discount >= min_discount) &
                         (discount <= max_discount) & (quantity < end_quantity);
    return std::int64_t{price} * (matches * discount);
}

} // namespace q6

namespace model {

inline constexpr auto kept = [](std::size_t i) { return is_even(words{}(i)); };

inline outcome copy(std::size_t n) { return tabulated(n, words{}); }

inline outcome transform(std::size_t n) {
    return tabulated(n, [](std::size_t i) { return affine(words{}(i)); });
}

inline outcome fill(std::size_t n) {
    return tabulated(n, [](std::size_t) { return fill_value; });
}

inline outcome iota(std::size_t n) {
    return tabulated(n, [](std::size_t i) { return static_cast<word>(first_index + i); });
}

inline outcome reverse_copy(std::size_t n) {
    return tabulated(n, [n](std::size_t i) { return words{}(n - 1 - i); });
}

inline outcome accumulate(std::size_t n) { return number(total<word>(n, words{})); }

inline outcome reduce(std::size_t n) { return number(total<double>(n, floats{})); }

inline outcome count_if(std::size_t n) { return number(total<std::size_t>(n, kept)); }

inline outcome exclusive_scan(std::size_t n) {
    return scanned(n, words{}, [](std::size_t, word before) { return scan_start + before; });
}

inline outcome inclusive_scan(std::size_t n) {
    return scanned(n, words{}, [](std::size_t i, word before) { return before + words{}(i); });
}

inline outcome copy_if(std::size_t n) { return compacted(n, kept, words{}); }

inline outcome transform_if(std::size_t n) {
    return compacted(n, kept, [](std::size_t i) { return affine(words{}(i)); });
}

inline outcome query6(std::size_t n) {
    return number(total<std::int64_t>(
        n, [](std::size_t i) { return q6::revenue(ship_dates{}(i), discounts{}(i), quantities{}(i), prices{}(i)); }));
}

inline outcome branching_count(std::size_t n) {
    return number(total<std::size_t>(n, [](std::size_t i) { return branching(integers{}(i)); }));
}

inline outcome struct_transform(std::size_t n) {
    return tabulated(n, [](std::size_t i) {
        const auto [a, b, c, d] = records{}(i);
        return record{a + b, b ^ c, 3 * c + d, d - a};
    });
}

} // namespace model

namespace cases {

using words_to_words = case_of<words, output<word>>;

constexpr words_to_words copy({"copy", model::copy});
constexpr words_to_words transform({"transform", model::transform});
constexpr case_of<output<word>> fill({"fill", model::fill});
constexpr case_of<output<word>> iota({"iota", model::iota});
constexpr words_to_words reverse_copy({"reverse_copy", model::reverse_copy});
constexpr case_of<words> accumulate({"accumulate", model::accumulate});
constexpr case_of<floats> reduce({"reduce", model::reduce});
constexpr case_of<words> count_if({"count_if", model::count_if});
constexpr words_to_words exclusive_scan({"exclusive_scan", model::exclusive_scan});
constexpr words_to_words inclusive_scan({"inclusive_scan", model::inclusive_scan});
constexpr words_to_words copy_if({"copy_if", model::copy_if});
constexpr words_to_words transform_if({"transform_if", model::transform_if});

// A row has 16 bytes, so a quarter as many rows fill as much memory as the other cases' inputs.
constexpr case_of<ship_dates, discounts, quantities, prices> query6({
    .name = "query6",
    .model = model::query6,
    .size_divisor = 4,
});

// Consecutive indices make a gather fastest, so the cost of checking them shows most. `checked_gather` leaves Thrust
// out: its contenders alternate call by call, and each switch to CUDA would change the GPU's context.
constexpr case_of<positions, words, output<word>> gather({"gather", model::copy});
constexpr case_of<positions, words, output<word>>
    checked_gather({.name = "checked_gather", .model = model::copy, .close_race = true});

// A traced lambda against the same function written in OpenCL C.
constexpr case_of<integers> branching_count({
    .name = "branching_count",
    .model = model::branching_count,
    .close_race = true,
});
constexpr case_of<records, output<record>> struct_transform({
    .name = "struct_transform",
    .model = model::struct_transform,
    .size_divisor = 4,
    .close_race = true,
});

} // namespace cases
} // namespace perf
