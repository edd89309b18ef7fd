// The data that the cases read. Each element is a hash of its index, so any part can be made on any core.
#pragma once

#include "harness/case.hpp"

#include <cstdint>

// Outside the namespace, so that hand-written OpenCL C knows it by the same name.
struct record {
    std::uint32_t a, b, c, d;
};

namespace perf {

// Unsigned, so that sums wrap around in the same way everywhere.
using word = std::uint32_t;

// Element i of the given independent stream.
constexpr word random_word(std::uint64_t stream, std::size_t i) {
    return static_cast<word>(scramble((stream << 48) + i));
}

// Uniform on [low, high].
constexpr std::int32_t random_between(std::uint64_t stream, std::size_t i, std::int32_t low, std::int32_t high) {
    const auto choices = static_cast<std::uint64_t>(high - low) + 1;
    return low + static_cast<std::int32_t>(random_word(stream, i) * choices >> 32);
}

struct words : input<word> {
    word operator()(std::size_t i) const { return random_word(1, i); }
};

struct positions : input<word> {
    word operator()(std::size_t i) const { return static_cast<word>(i); }
};

struct integers : input<std::int32_t> {
    std::int32_t operator()(std::size_t i) const { return static_cast<std::int32_t>(random_word(2, i)); }
};

// Odd multiples of 1/64 in (-1, 1). Their mean is zero, so partial sums stay far below 2^18, up to which a float
// holds such numbers exactly. Every grouping, even a sequential sum, is then exact, and one lost element shows.
struct floats : input<float> {
    float operator()(std::size_t i) const { return static_cast<float>(2 * random_between(3, i, -32, 31) + 1) / 64; }
};

struct records : input<record> {
    record operator()(std::size_t i) const {
        return {random_word(4, i), random_word(5, i), random_word(6, i), random_word(7, i)};
    }
};

template <std::uint64_t Stream, std::int32_t Low, std::int32_t High>
struct uniform : input<std::int32_t> {
    std::int32_t operator()(std::size_t i) const { return random_between(Stream, i, Low, High); }
};

// Four columns of TPC-H's lineitem table.
using ship_dates = uniform<8, 1, 2526>; // Days since 1992-01-01.
using discounts = uniform<9, 0, 10>;    // Percent.
using quantities = uniform<10, 1, 50>;
using prices = uniform<11, 90'000, 10'495'000>; // Cents.

auto middle_of(auto& vector) { return vector.begin() + static_cast<std::ptrdiff_t>(vector.size() / 2); }

} // namespace perf
