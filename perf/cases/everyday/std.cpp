// Plain loops, of which the outermost is parallel.
#include "backend/std.hpp"
#include "cases.hpp"

#include <cmath>

namespace perf {
namespace {

using std::execution::par_unseq;

template <class Index>
void for_all(Index count, const auto& body) {
    std::for_each(par_unseq, counter<Index>(0), counter<Index>(count), body);
}

void all_pairs(const host_array<point>& in, host_array<float>& out) {
    std::transform(par_unseq, in.begin(), in.end(), out.begin(), [&](point own) {
        float sum = 0;
        for (const point& other : in) {
            const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
            sum += x * x + y * y + z * z;
        }
        return sum;
    });
}

// The columns away from the edges have a loop of their own, which vectorises.
auto filter(const host_array<float>& in, host_array<float>& out, int reach, auto function) {
    const picture shape(in.size());
    for_all(shape.rows, [=, pixels = in.begin(), results = out.begin()](int row) {
        const auto clamped = [&](int y, int x) { return pixels[shape.index(y, x)]; };
        std::array<const float*, filter_weights::side> lines{};
        for (int k = 0; k < filter_weights::side; ++k)
            lines[k] = pixels + shape.index(row + k - filter_weights::reach, 0);
        const auto inside = [lines](int down, int x) { return lines[down + filter_weights::reach][x]; };
        float* const line = results + shape.index(row, 0);
        const int left = std::min(reach, shape.columns), right = std::max(left, shape.columns - reach);
        for (int x = 0; x < left; ++x) line[x] = function(clamped, row, x);
#pragma omp simd
        for (int x = left; x < right; ++x) line[x] = function(inside, 0, x);
        for (int x = right; x < shape.columns; ++x) line[x] = function(clamped, row, x);
    });
    return out.begin() + shape.size();
}

auto transpose(const host_array<float>& in, host_array<float>& out) {
    constexpr int side = 16;
    const picture shape(in.size());
    for_all((shape.columns + side - 1) / side, [=, from = in.begin(), to = out.begin()](int band) {
        for (int top = 0; top < shape.rows; top += side)
            for (int x = band * side; x < std::min(band * side + side, shape.columns); ++x)
                for (int y = top; y < std::min(top + side, shape.rows); ++y)
                    to[x * shape.rows + y] = from[y * shape.columns + x];
    });
    return out.begin() + shape.size();
}

auto expand(const host_array<word>& in, host_array<word>& out) {
    const host_array<word> ends(in.size());
    std::transform_inclusive_scan(par_unseq, in.begin(), in.end(), ends.begin(), std::plus<>{},
                                  [](word source) { return outputs_of(source); });
    for_all(in.size(), [&](std::size_t i) {
        const word source = in.begin()[i];
        word* const first = out.begin() + ends.begin()[i] - outputs_of(source);
        for (word k = 0; k < outputs_of(source); ++k) first[k] = output_of(source, k);
    });
    return out.begin() + ends.end()[-1];
}

void add(roster& contenders) {
    column c(contenders, "par_unseq", host_platform{});
    c.add(cases::all_pairs, all_pairs);
    c.add(cases::all_pairs_fma, all_pairs);
    c.add(cases::n_body, [](auto& in, auto& out) {
        std::transform(par_unseq, in.begin(), in.end(), out.begin(), [&](point own) { return pull_on(own, in); });
    });
    c.add(cases::stencil, [](auto& in, auto& out) { return filter(in, out, 1, five_points); });
    c.add(cases::convolution, [](auto& in, auto& out) {
        return filter(
            in, out, weights.reach, [by = weights](const auto& at, int row, int column) __attribute__((always_inline)) {
                return convolved(by, at, row, column);
            });
    });
    c.add(cases::transpose, transpose);
    c.add(cases::expand, expand);
    c.add(cases::flat_map, expand);
    const auto sparse_product = [](auto& offsets, auto& columns, auto& values, auto& x, auto& y) {
        for_all(offsets.size() - 1, [&](std::size_t row) {
            float sum = 0;
            for (auto i = offsets.begin()[row]; i < offsets.begin()[row + 1]; ++i)
                sum += values.begin()[i] * x.begin()[columns.begin()[i]];
            y.begin()[row] = sum;
        });
        return y.begin() + offsets.size() - 1;
    };
    c.add(cases::sparse_product, sparse_product);
    c.add(cases::sparse_power_law, sparse_product);
    c.add(cases::moments, [](auto& in) {
        using sums = std::pair<double, double>;
        const auto [sum, squares] = std::transform_reduce(
            par_unseq, in.begin(), in.end(), sums(),
            [](sums a, sums b) { return sums(a.first + b.first, a.second + b.second); },
            [](double x) { return sums(x, x * x); });
        return sum + squares;
    });
}

const entry entered("par", add);

} // namespace
} // namespace perf
