// Runs one function on the host and on the device, and compares the results.
#pragma once

#include "support.hpp"

#include <cmath>

namespace support {

/// Enough elements for dozens of the largest tiles, and a ragged end.
inline constexpr std::size_t many_tiles = 40 * 16384 + 1237;

/// One number in a result. All NaNs have the same bits here.
struct leaf {
    std::uint64_t bits;
    double value;
};

template <class T>
void add_leaves(const T& value, std::vector<leaf>& leaves) {
    if constexpr (rill::detail::plain_number<T>) {
        const auto number = static_cast<double>(static_cast<rill::detail::representation_t<T>>(value));
        leaves.push_back({std::isnan(number) ? ~std::uint64_t{0} : rill::detail::bits_of(value), number});
    } else {
        rill::detail::for_each_part<T>(value, [&](const auto& part) { add_leaves(part, leaves); });
    }
}

/// The numbers in `values`, without the padding between them.
template <class T>
std::vector<leaf> leaves_of(const std::vector<T>& values) {
    std::vector<leaf> leaves;
    for (const T& value : values) add_leaves(value, leaves);
    return leaves;
}

inline boost::test_tools::assertion_result same_leaves(const std::vector<leaf>& got, const std::vector<leaf>& want,
                                                       std::size_t elements, double tolerance) {
    const auto close = [&](const leaf& a, const leaf& b) {
        return a.bits == b.bits || std::abs(a.value - b.value) < tolerance * (1 + std::abs(b.value));
    };
    const auto [at, other] = std::mismatch(got.begin(), got.end(), want.begin(), want.end(), close);
    boost::test_tools::assertion_result result(at == got.end() && other == want.end());
    if (got.size() != want.size()) {
        result.message() << "got " << got.size() << " numbers for " << want.size();
    } else if (!result) {
        const auto index = static_cast<std::size_t>(at - got.begin()), width = want.size() / elements;
        result.message() << "number " << index % width << " of element " << index / width << " is " << at->value
                         << " (bits " << at->bits << "), not " << other->value << " (bits " << other->bits << ')';
    }
    return result;
}

/// Whether all members have the same bits, or lie within `tolerance`.
template <class T>
boost::test_tools::assertion_result identical(const std::vector<T>& got, const std::vector<T>& want,
                                              double tolerance = 0) {
    return same_leaves(leaves_of(got), leaves_of(want), want.size(), tolerance);
}

template <class T, class F>
auto host_results(const std::vector<T>& inputs, const F& function) {
    std::vector<std::remove_cvref_t<std::invoke_result_t<const F&, const T&>>> results;
    results.reserve(inputs.size());
    for (const T& input : inputs) results.push_back(function(input));
    return results;
}

template <class T, class F>
auto device_results(const std::vector<T>& inputs, const F& function) {
    rill::vector<rill::detail::result_t<F, T>> results(inputs.size());
    rill::transform(rill::vector<T>(inputs), results.begin(), function);
    return rill::to_host(results);
}

/// Whether `function` gives the same results on the device as on the host. It compiles only if both give the same type.
template <class T, class F>
boost::test_tools::assertion_result agrees(const std::vector<T>& inputs, const F& function, double tolerance = 0) {
    return identical(device_results(inputs, function), host_results(inputs, function), tolerance);
}

/// The integers from `first` up to `last`.
inline std::vector<int> integers(int first, int last) {
    std::vector<int> values(static_cast<std::size_t>(last - first));
    std::iota(values.begin(), values.end(), first);
    return values;
}

inline rill::detail::device_traits default_traits() { return rill::detail::target({}, nullptr).traits(); }

} // namespace support
