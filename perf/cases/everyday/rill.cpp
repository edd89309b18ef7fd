#include "backend/rill.hpp"
#include "cases.hpp"

RILL_ADAPT_STRUCT(point, (x, y, z, mass))

namespace perf {
namespace {

namespace streams = rill::streams;
namespace views = rill::views;

void all_pairs(const auto& in, auto& out, auto multiply_add) {
    rill::transform(in, out.begin(), [all = rill::span(in), multiply_add](auto own) {
        auto sum = rill::lift(0.0F);
        for (const auto& other : all) {
            const auto x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
            sum += multiply_add(z, z, multiply_add(y, y, x * x));
        }
        return sum;
    });
}

auto as_picture(auto& pixels, int rows, int columns) {
    return streams::reshape(pixels | views::take(rows * columns), rill::shape{rows, columns});
}

auto filter(const auto& in, auto& out, auto function) {
    const picture shape(in.size());
    const auto to = as_picture(out, shape.rows, shape.columns);
    const auto pixel = streams::gather(as_picture(in, shape.rows, shape.columns));
    streams::transform(streams::indices(to), to, [=](auto at) { return function(pixel, at[0], at[1]); });
    return out.begin() + shape.size();
}

auto products(const auto& x) {
    return views::transform([x = rill::span(x)](auto value, auto column) { return value * x[column]; });
}

RILL_FUNCTION(word, stirred_in_c, (word x), {
    uint sum = 0;
    for (uint k = 0; k < x % 256; ++k) {
        if (((x ^ k) & 3) == 0) continue;
        sum *= 31;
        sum += x >> (k & 15);
        if ((sum & 1023) == 0) break;
    }
    return sum;
});

void add(roster& contenders) {
    column c(contenders, rill_column, rill_platform{}), by_hand(contenders, "OpenCL C", rill_platform{});
    c.add(cases::for_loop, [](auto& in, auto& out) {
        return rill::transform(in, out,
                               [](auto x) { return stirred(x, [](auto count) { return rill::loop(count); }); });
    });
    by_hand.add(cases::for_loop, [](auto& in, auto& out) { return rill::transform(in, out, stirred_in_c); });
    c.add(cases::all_pairs,
          [](auto& in, auto& out) { all_pairs(in, out, [](auto a, auto b, auto sum) { return a * b + sum; }); });
    c.add(cases::all_pairs_fma,
          [](auto& in, auto& out) { all_pairs(in, out, [](auto... x) { return rill::math::fma(x...); }); });
    c.add(cases::n_body, [](auto& in, auto& out) {
        return rill::transform(in, out, [all = rill::span(in)](auto own) { return pull_on(own, all); });
    });
    c.add(cases::stencil, [](auto& in, auto& out) { return filter(in, out, five_points); });
    c.add(cases::convolution, [](auto& in, auto& out) {
        return filter(in, out,
                      [](const auto& at, auto row, auto column) { return convolved(weights, at, row, column); });
    });
    c.add(cases::transpose, [](auto& in, auto& out) {
        const picture shape(in.size());
        streams::transpose(as_picture(in, shape.rows, shape.columns), as_picture(out, shape.columns, shape.rows));
        return out.begin() + shape.size();
    });
    c.add(cases::expand, [](auto& in, auto& out) {
        return rill::expand(in, out.begin(), [](auto source, auto push) {
            for (auto k : rill::loop(outputs_of(source))) push(output_of(source, k));
        });
    });
    c.add(cases::flat_map, [](auto& in, auto& out) {
        const auto count = [](auto source) { return outputs_of(source); };
        return rill::copy(views::flat_map(in, count, [](auto source, auto k) { return output_of(source, k); }),
                          out.begin());
    });
    const auto by_rows = [](auto& offsets, auto& columns, auto& values, auto& x, auto& y) {
        return rill::transform(views::zip(values, columns) | views::segments(offsets), y,
                               [product = products(x)](auto row) { return rill::reduce(row | product); });
    };
    const auto by_segmented_reduce = [](auto& offsets, auto& columns, auto& values, auto& x, auto& y) {
        return rill::segmented_reduce(views::zip(values, columns) | products(x), offsets, y.begin(), 0.0F);
    };
    column segmented(contenders, "segmented_reduce", rill_platform{});
    c.add(cases::sparse_product, by_rows), segmented.add(cases::sparse_product, by_segmented_reduce);
    c.add(cases::sparse_power_law, by_rows), segmented.add(cases::sparse_power_law, by_segmented_reduce);
    c.add(cases::moments, [](auto& in) {
        const auto powers = [](auto x) { return std::pair(rill::cast<double>(x), rill::cast<double>(x) * x); };
        const auto plus = [](auto a, auto b) { return std::pair(a.first + b.first, a.second + b.second); };
        const auto [sum, squares] = rill::transform_reduce(in, std::pair(0.0, 0.0), plus, powers);
        return sum + squares;
    });
}

const entry entered("rill", add);

} // namespace
} // namespace perf
