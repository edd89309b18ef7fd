// Sizes and positions in up to three dimensions.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>

namespace rill {

/// A size or a position in `N` dimensions, with the fastest first: width, height, depth.
template <std::size_t N>
struct extents : std::array<std::size_t, N> {
    /// All zeros.
    constexpr extents() : std::array<std::size_t, N>{} {}

    /// One number for each dimension.
    template <std::integral... Numbers>
        requires(sizeof...(Numbers) == N)
    constexpr extents(Numbers... numbers) : std::array<std::size_t, N>{static_cast<std::size_t>(numbers)...} {}

    /// The product of all dimensions.
    constexpr std::size_t linear() const {
        std::size_t product = 1;
        for (const std::size_t each : *this) product *= each;
        return product;
    }
};

/// `dim(640, 480)` is an `extents<2>`.
template <std::integral... Numbers>
constexpr extents<sizeof...(Numbers)> dim(Numbers... numbers) {
    return {numbers...};
}

namespace detail {

/// The three numbers that OpenCL wants, from `extents`, a braced list or an array of three. Missing ones are `Rest`.
template <std::size_t Rest>
class three_numbers {
public:
    three_numbers(std::size_t x, std::size_t y = Rest, std::size_t z = Rest) : numbers_{x, y, z} {}

    template <std::size_t N>
        requires(N <= 3)
    three_numbers(const extents<N>& some) {
        std::copy(some.begin(), some.end(), numbers_.begin());
    }

    /// It is a template so that a literal 0 is not taken for a null pointer.
    template <std::same_as<std::size_t> Size>
    three_numbers(const Size* three) : numbers_{three[0], three[1], three[2]} {}

    const std::size_t* data() const { return numbers_.data(); }

private:
    std::array<std::size_t, 3> numbers_{Rest, Rest, Rest};
};

using box_origin = three_numbers<0>;
using box_size = three_numbers<1>;

} // namespace detail
} // namespace rill
