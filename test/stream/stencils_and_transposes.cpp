// Kernels that take coordinates, and transposes, against loops on the host.
#include "../support/plans.hpp"

namespace grid_tests {

namespace streams = rill::streams;
using rill::shape, rill::stream, rill::to_host;
using support::refuses;
using support::same;
using ints = std::vector<int>;

template <std::size_t Rank>
using place = std::array<std::ptrdiff_t, Rank>;

template <std::size_t Rank>
place<Rank> place_of(std::size_t i, const shape<Rank>& in) {
    place<Rank> at{};
    for (std::size_t d = Rank; d-- > 0; i /= in[d]) at[d] = static_cast<std::ptrdiff_t>(i % in[d]);
    return at;
}

/// What `streams::gather` is on the device.
template <std::size_t Rank>
struct host_gather {
    shape<Rank> extents;
    ints values = support::random_values<int>(extents.size(), 0, 9999);

    int operator()(auto... at) const {
        std::size_t i = 0, d = 0;
        const auto clamped = [](std::ptrdiff_t x, std::size_t extent) {
            return x < 0 ? 0 : std::min(static_cast<std::size_t>(x), extent - 1);
        };
        ((i = i * extents[d] + clamped(at, extents[d]), ++d), ...);
        return values[i];
    }
};

/// `function(gather, position)` gives the same on the device, from a source of the shape `from`.
template <std::size_t Rank>
void check_kernel(const shape<Rank>& from, const shape<Rank>& to, const auto& function) {
    BOOST_TEST_INFO_SCOPE(from << " to " << to);
    const host_gather<Rank> host{from};
    ints want(to.size());
    for (std::size_t i = 0; i < want.size(); ++i) want[i] = function(host, place_of(i, to));
    stream<int, Rank> in(from, host.values), out(to);
    const auto kernel = [&, g = streams::gather(in)](auto at) { return function(g, at); };
    streams::transform(streams::indices(out), out, kernel);
    BOOST_TEST(same(to_host(out), want));
    if (from != to) return;
    streams::transform(streams::indices(in), in, kernel);
    BOOST_TEST(same(to_host(in), want));
}

template <std::size_t Rank>
void check_transpose(const shape<Rank>& from, const std::array<std::size_t, Rank>& axes) {
    const host_gather<Rank> host{from};
    stream<int, Rank> out(rill::detail::shape_from<Rank>([&](std::size_t d) { return from[axes[d]]; }));
    BOOST_TEST_INFO_SCOPE(from << " to " << out.shape());
    streams::transpose(stream<int, Rank>(from, host.values), out, axes);
    ints want(out.size());
    for (std::size_t i = 0; i < want.size(); ++i) {
        place<Rank> source{};
        for (std::size_t d = 0; const auto at : place_of(i, out.shape())) source[axes[d++]] = at;
        want[i] = std::apply(host, source);
    }
    BOOST_TEST(same(to_host(out), want));
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(grids)

BOOST_AUTO_TEST_CASE(a_stencil_is_clamped_at_every_border) {
    for (const int reach : {1, 3, -40, 1000}) {
        const auto cross = [reach](const auto& g, auto at) {
            const auto [row, column] = at;
            return g(row - reach, column) + 2 * g(1 + row, column + reach) + 3 * g(row, column - 2) + g(column, row);
        };
        for (const shape<2> each : {shape{4, 16}, {37, 131}, {200, 17}}) check_kernel(each, each, cross);
        check_kernel(shape{20, 90}, shape{50, 50}, cross);
    }
}

BOOST_AUTO_TEST_CASE(a_stencil_in_four_dimensions) {
    check_kernel(shape{2, 3, 11, 19}, shape{2, 3, 11, 19}, [](const auto& g, auto at) {
        return g(at[0] + 1, at[1], at[2], at[3]) - g(at[0], at[1] - 1, at[2] + 1, at[3] - 1);
    });
}

BOOST_AUTO_TEST_CASE(transposes_of_any_axes) {
    for (const shape<2> each : {shape{0, 5}, {3, 5}, {1, 700}, {129, 65}, {3, 1500}, {1500, 3}})
        check_transpose(each, {1, 0});
    std::array<std::size_t, 4> axes{0, 1, 2, 3};
    do check_transpose(shape{17, 18, 19, 20}, axes);
    while (std::ranges::next_permutation(axes).found);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(grids)

BOOST_AUTO_TEST_CASE(coordinates_of_any_integer_type_count_as_ptrdiff_t) {
    check_kernel(shape{3, 9, 300}, shape{3, 9, 300}, [](const auto& g, auto at) {
        const auto row = rill::cast<unsigned>(at[1]);
        return g(at[0] - std::size_t{1}, row - 1, rill::cast<std::size_t>(at[2]) + -2) +
               2 * g(at[0], row + 1, rill::cast<std::int8_t>(at[2] + 3));
    });
}

BOOST_AUTO_TEST_CASE(a_stencil_passes_its_shape_once) {
    stream<int, 2> in({64, 64}), out({64, 64});
    const auto arguments_for = [&](int side) {
        const auto box = [side, g = streams::gather(in)](auto at) {
            auto sum = rill::lift(0);
            for (int k = 0; k < side * side; ++k) sum += g(at[0] + k / side - side / 2, at[1] + k % side - side / 2);
            return sum;
        };
        const auto plans = support::plans_of([&] { streams::transform(streams::indices(out), out, box); });
        return std::ranges::count(plans.at(0).traced.numbers, false, &rill::detail::number::may_be_literal);
    };
    BOOST_TEST(arguments_for(1) > 0);
    BOOST_TEST(arguments_for(5) == arguments_for(1));
}

BOOST_AUTO_TEST_CASE(a_transpose_takes_windows_other_types_and_its_own_output) {
    stream<int, 2> square({40, 40});
    rill::iota(square, 0);
    streams::transpose(square, square);
    stream<float, 2> part({2, 1});
    streams::transpose(square.domain({3, 5}, {4, 7}), part);
    BOOST_TEST(same(to_host(part), std::vector{203.0F, 243.0F}));

    BOOST_TEST(refuses("has the shape 1x2, but the output has 40x40", [&] { streams::transpose(part, square); }));
    BOOST_TEST(refuses("2 is none of them", [&] { streams::transpose(square, square, {2, 0}); }));
    BOOST_TEST(refuses("1 repeats", [&] { streams::transpose(square, square, {1, 1}); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace grid_tests
