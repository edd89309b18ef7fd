// Jobs that are no single algorithm, as each library's manual would have them written. Their numbers are chosen so that
// no operation rounds, and so every result must match to the bit, with or without fused multiply-adds.
#pragma once

#include "cases/streams/cases.hpp"

#include <cmath>
#include <ranges>

struct alignas(16) point {
    float x, y, z, mass; // only n_body uses the mass
};

namespace perf {

struct points : input<point> {
    point operator()(std::size_t i) const {
        const word bits = random_word(50, i);
        return {static_cast<float>(bits & 3), static_cast<float>(bits >> 2 & 3), static_cast<float>(bits >> 4 & 3), 0};
    }
};

// Stars at the corners of a tetrahedron. With the softening, any two corners are exactly 2 apart, so no pull is
// rounded.
struct stars : input<point> {
    static constexpr float softening = 2;
    point operator()(std::size_t i) const {
        const word bits = random_word(54, i), x = bits & 1, y = bits >> 1 & 1;
        return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(x ^ y),
                static_cast<float>(1 + (bits >> 2 & 3))};
    }
};

// The gravitational pull of `all` on `own`, as in example/n_body.cpp, with its three components folded into one number.
#ifdef __CUDACC__
__host__ __device__
#endif
    auto
    pull_on(const auto& own, const auto& all) {
    using std::sqrt;
    auto x = own.x * 0, y = x, z = x;
    for (const auto& other : all) {
        const auto dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
        const auto square = dx * dx + dy * dy + dz * dz + stars::softening;
        const auto scale = other.mass / (square * sqrt(square));
        x += dx * scale, y += dy * scale, z += dz * scale;
    }
    return x + 2 * y + 4 * z;
}

// Pictures are as square as their size allows. What is left over after the last whole row is not used.
struct picture {
    explicit constexpr picture(std::size_t n)
        : columns(static_cast<int>(columns_of(n) - (std::has_single_bit(n) ? 0 : 3))),
          rows(static_cast<int>(n / static_cast<std::size_t>(columns))) {}

    constexpr std::ptrdiff_t size() const { return std::ptrdiff_t{rows} * columns; }

    // Clamped to the edges.
    constexpr int index(int row, int column) const {
        return std::clamp(row, 0, rows - 1) * columns + std::clamp(column, 0, columns - 1);
    }

    int columns, rows;
};

struct filter_weights {
    static constexpr int reach = 3, side = 2 * reach + 1;
    float at[side][side];
};

// The weights are computed at run time, so that no compiler can fold them into the code.
inline const filter_weights weights = [] {
    static volatile int period = 11;
    filter_weights made{};
    for (int k = 0; k < made.side * made.side; ++k)
        made.at[k / made.side][k % made.side] = static_cast<float>(k % period - 4);
    return made;
}();

// The inputs of an expansion. The low 16 bits of each give its number of outputs: 32768 for one input in 4096, and 8
// for the rest.
struct sources : input<word> {
    static constexpr std::size_t length(std::size_t rows) { return rows / 16 + (rows < 16); }
    word operator()(std::size_t i, std::size_t rows) const {
        return (random_word(51, i) << 16) + (rows < 16 ? 1 : i % 4096 == 4095 ? 32768 : 8);
    }
};

constexpr auto outputs_of(auto source) { return source & 0xffffU; }
constexpr auto output_of(auto source, auto k) { return (source >> 16) + k; }

// A loop of up to 255 iterations, with `continue` and `break`. `turns(count)` makes the range that it runs over. Each
// step is a statement of its own, since C++ and OpenCL C would order the operations of one expression differently.
auto stirred(auto x, auto turns) {
    decltype(x) sum = 0U;
    for (auto k : turns(x % 256U)) {
        if (((x ^ k) & 3U) == 0U) continue;
        sum *= 31U;
        sum += x >> (k & 15U);
        if ((sum & 1023U) == 0U) break;
    }
    return sum;
}

// A square matrix in compressed rows, each with 16 entries in ascending columns that are otherwise random.
inline constexpr std::size_t row_length = 16;

constexpr std::size_t matrix_rows(std::size_t entries) { return entries / row_length; }

struct row_offsets : input<std::int32_t> {
    static constexpr std::size_t length(std::size_t entries) { return matrix_rows(entries) + 1; }
    std::int32_t operator()(std::size_t i, std::size_t) const { return static_cast<std::int32_t>(i * row_length); }
};

// As many rows as `row_offsets` has, but of very uneven lengths. About one row in 2^(b+1) has 4 + 2^b entries, so the
// longest has about a 16th of all entries.
struct power_law_offsets : row_offsets {
    std::int32_t operator()(std::size_t i, std::size_t entries) const {
        std::size_t offset = 4 * i;
        for (std::size_t length = 1; length <= i; length *= 2) offset += (i / length + 1) / 2 * length;
        return static_cast<std::int32_t>(std::min(offset, entries));
    }
};

struct entry_columns : input<std::int32_t> {
    std::int32_t operator()(std::size_t i, std::size_t entries) const {
        const std::size_t spread = i % row_length * matrix_rows(entries) +
                                   random_word(52, i) % (matrix_rows(entries) + (entries < row_length));
        return static_cast<std::int32_t>(spread / row_length);
    }
};

struct dense_vector : input<float> {
    static constexpr std::size_t length(std::size_t entries) { return std::max<std::size_t>(matrix_rows(entries), 1); }
    float operator()(std::size_t i) const { return static_cast<float>(random_word(53, i) % 64); }
};

namespace model {

// For each point, the sum of its squared distances to all.
inline outcome all_pairs(std::size_t n) {
    const auto sum = [n](auto term) { return total<double>(n, [&](std::size_t i) { return term(points{}(i)); }); };
    const auto square = [](point p) { return p.x * p.x + p.y * p.y + p.z * p.z; };
    const double x = sum(std::mem_fn(&point::x)), y = sum(std::mem_fn(&point::y)), z = sum(std::mem_fn(&point::z));
    return tabulated(n, [=, squares = sum(square)](std::size_t i) {
        const point p = points{}(i);
        return static_cast<float>(static_cast<double>(n) * square(p) - 2 * (p.x * x + p.y * y + p.z * z) + squares);
    });
}

inline outcome n_body(std::size_t n) {
    std::vector<point> all(n);
    for (std::size_t i = 0; i < n; ++i) all[i] = stars{}(i);
    const auto at = [&](float x, float y) { return pull_on(point{x, y, x == y ? 0.0F : 1.0F, 0}, all); };
    const float pulls[2][2] = {{at(0, 0), at(0, 1)}, {at(1, 0), at(1, 1)}};
    return tabulated(n, [&](std::size_t i) { return pulls[all[i].x > 0][all[i].y > 0]; });
}

// The picture whose pixels are `function(input, row, column)`.
outcome filtered(std::size_t n, auto function) {
    const picture shape(n);
    std::vector<float> pixels(n);
    for_each_chunk(n, [&](std::size_t first, std::size_t last) {
        for (std::size_t i = first; i < last; ++i) pixels[i] = floats{}(i);
    });
    const auto at = [&](int row, int column) { return pixels[static_cast<std::size_t>(shape.index(row, column))]; };
    return tabulated(static_cast<std::size_t>(shape.size()), [&](std::size_t i) {
        return function(at, static_cast<int>(i) / shape.columns, static_cast<int>(i) % shape.columns);
    });
}

} // namespace model

inline constexpr auto five_points = [](const auto& at, auto row, auto column) {
    return at(row, column) + at(row - 1, column) + at(row + 1, column) + at(row, column - 1) + at(row, column + 1);
};

[[gnu::always_inline]] constexpr auto convolved(const filter_weights& by, const auto& at, auto row, auto column) {
    constexpr int reach = filter_weights::reach, side = filter_weights::side;
    auto sum = by.at[0][0] * at(row - reach, column - reach);
#ifndef __CUDACC__
#pragma GCC unroll 49
#endif
    for (int k = 1; k < side * side; ++k)
        sum += by.at[k / side][k % side] * at(row + (k / side - reach), column + (k % side - reach));
    return sum;
}

namespace model {

inline outcome stencil(std::size_t n) { return filtered(n, five_points); }

inline outcome convolution(std::size_t n) {
    return filtered(n, [](const auto& at, int row, int column) { return convolved(weights, at, row, column); });
}

inline outcome transpose(std::size_t n) {
    const auto rows = static_cast<std::size_t>(picture(n).rows), columns = static_cast<std::size_t>(picture(n).columns);
    return tabulated(rows * columns, [=](std::size_t i) { return floats{}(i % rows * columns + i / rows); });
}

inline outcome expansion(std::size_t n) {
    const auto count = [n](std::size_t i) { return std::size_t{outputs_of(sources{}(i, n))}; };
    const auto terms = [=](std::size_t i, std::size_t first) {
        std::uint64_t sum = 0;
        for (word k = 0, end = outputs_of(sources{}(i, n)); k < end; ++k)
            sum += checksum_term(first + k, output_of(sources{}(i, n), k));
        return sum;
    };
    return digest{total<std::size_t>(sources::length(n), count),
                  total_over_prefixes<std::size_t>(sources::length(n), count, terms)};
}

template <class Offsets>
outcome sparse_product(std::size_t n) {
    return tabulated(matrix_rows(n), [n](std::size_t row) {
        float sum = 0;
        for (std::size_t i = Offsets{}(row, n), end = Offsets{}(row + 1, n); i < end; ++i)
            sum += floats{}(i)*dense_vector{}(static_cast<std::size_t>(entry_columns{}(i, n)));
        return sum;
    });
}

inline outcome for_loop(std::size_t n) {
    return tabulated(
        n, [](std::size_t i) { return stirred(words{}(i), [](word count) { return std::views::iota(0U, count); }); });
}

// The sum of the values and of their squares, which give the mean and the variance.
inline outcome moments(std::size_t n) {
    return number(total<double>(n, [](std::size_t i) { return double{floats{}(i)} * (1 + floats{}(i)); }));
}

} // namespace model

namespace cases {

// 65536 points at the size 2^26.
constexpr auto pairs_case(std::string_view name) {
    return case_of<points, output<float>>({.name = name, .model = model::all_pairs, .size_divisor = 1024});
}

template <class Offsets>
constexpr auto sparse_case(std::string_view name) {
    return case_of<Offsets, entry_columns, floats, dense_vector, output<float>>({name, model::sparse_product<Offsets>});
}

constexpr auto all_pairs = pairs_case("all_pairs"), all_pairs_fma = pairs_case("all_pairs_fma");
constexpr case_of<stars, output<float>> n_body({.name = "n_body", .model = model::n_body, .size_divisor = 1024});
constexpr case_of<words, output<word>> for_loop({.name = "for_loop", .model = model::for_loop, .size_divisor = 64});
constexpr case_of<floats, output<float>> stencil({"stencil", model::stencil});
constexpr case_of<floats, output<float>> convolution({"convolution", model::convolution});
constexpr case_of<floats, output<float>> transpose({"transpose", model::transpose});
constexpr case_of<sources, output<word>> expand({"expand", model::expansion});
constexpr case_of<sources, output<word>> flat_map({"flat_map", model::expansion});
constexpr auto sparse_product = sparse_case<row_offsets>("sparse_product");
constexpr auto sparse_power_law = sparse_case<power_law_offsets>("sparse_power_law");
constexpr case_of<floats> moments({"mean_and_variance", model::moments});

} // namespace cases
} // namespace perf
