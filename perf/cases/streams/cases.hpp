// The cases on streams of floats, which are as square as their size allows: 16384 by 16384 at 2^28.
#pragma once

#include "inputs.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace perf {

constexpr std::size_t columns_of(std::size_t n) { return std::size_t{1} << std::bit_width(n) / 2; }
constexpr std::size_t rows_of(std::size_t n) { return n / columns_of(n); }

// Their number must be a power of two, so that they fill whole rows.
struct stream_floats : floats {
    static constexpr bool needs_power_of_two = true;
};

// Half of them are infinite, which marks a hole for `streams::compact` to remove.
struct holey_floats : stream_floats {
    static bool is_value(std::size_t i) { return words{}(i) % 2 == 0; }
    float operator()(std::size_t i) const { return is_value(i) ? floats{}(i) : std::numeric_limits<float>::infinity(); }
};

inline constexpr auto scaled = [](auto x) { return 3 * x + 1; };

namespace model {

inline outcome stream_kernel(std::size_t n) {
    return tabulated(n, [](std::size_t i) { return scaled(floats{}(i)); });
}

// `count` sums, of which number k has the elements `k * apart + j * step`.
inline outcome line_sums(std::size_t n, std::size_t count, std::size_t apart, std::size_t step) {
    return tabulated(count, [=](std::size_t k) {
        float sum = 0;
        for (std::size_t j = 0; j < n / count; ++j) sum += floats{}(k * apart + j * step);
        return sum;
    });
}

inline outcome row_sums(std::size_t n) { return line_sums(n, rows_of(n), columns_of(n), 1); }
inline outcome column_sums(std::size_t n) { return line_sums(n, columns_of(n), 1, columns_of(n)); }
inline outcome stream_compact(std::size_t n) { return compacted(n, holey_floats::is_value, holey_floats{}); }

} // namespace model

namespace cases {

using floats_to_floats = case_of<stream_floats, output<float>>;

constexpr floats_to_floats stream_kernel({"stream_kernel", model::stream_kernel});
constexpr floats_to_floats stream_row_sums({"stream_row_sums", model::row_sums});
constexpr floats_to_floats stream_column_sums({"stream_column_sums", model::column_sums});

// Its output changes shape, so no other case shares it.
constexpr case_of<holey_floats, output<float, 1>> stream_compact({"stream_compact", model::stream_compact});

} // namespace cases
} // namespace perf
