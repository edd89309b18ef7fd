// Sums of reals from left to right, which must have the bits of a sequential loop. CUDA's libraries have no such sum.
#pragma once

#include "inputs.hpp"

#include <tuple>

namespace perf {

// Uniform on [0, 1), with all their digits.
template <class T>
struct fractions : input<T> {
    T operator()(std::size_t i) const { return static_cast<T>(static_cast<double>(scramble(i) >> 11) * 0x1p-53); }
};

// Uniform on [-1/2, 1/2), so their sum keeps crossing powers of two.
template <class T>
struct noise : input<T> {
    T operator()(std::size_t i) const { return static_cast<T>(fractions<double>{}(i)-0.5); }
};

namespace model {

template <class Terms>
outcome left_fold(std::size_t n) {
    typename Terms::value_type sum = 0;
    for (std::size_t i = 0; i < n; ++i) sum += Terms{}(i);
    return number(sum);
}

inline outcome partial_sum(std::size_t n) {
    std::vector<float> sums(n);
    for (std::size_t i = 0; i < n; ++i) sums[i] = (i ? sums[i - 1] : 0) + fractions<float>{}(i);
    return tabulated(n, [&](std::size_t i) { return sums[i]; });
}

} // namespace model

namespace cases {

template <class Terms>
constexpr auto left_fold(std::string_view name) {
    return case_of<Terms>({name, model::left_fold<Terms>});
}

constexpr std::tuple left_folds{
    left_fold<fractions<float>>("left_fold_floats"),
    left_fold<fractions<double>>("left_fold_doubles"),
    left_fold<noise<float>>("left_fold_float_noise"),
    left_fold<noise<double>>("left_fold_double_noise"),
};
constexpr case_of<fractions<float>, output<float>> partial_sum({"left_fold_partial_sum", model::partial_sum});

} // namespace cases
} // namespace perf
