// Streams against loops on the host. They have no kernel text, so only the reductions, which pick their passes by the
// schedule, run under each.
#include "../support/support.hpp"

#include <sstream>

namespace stream_support {

namespace streams = rill::streams;
using rill::shape;
using rill::stream;
using rill::to_host;
using support::random_values;
using support::refuses;
using support::same;
using u32 = std::uint32_t;
using ints = std::vector<int>;
using floats = std::vector<float>;

constexpr float inf = std::numeric_limits<float>::infinity();

/// Composes the maps `x -> high * x + low` of 16-bit numbers. It is associative, and shows any swap of operands.
constexpr auto then = [](auto f, auto g) { return ((f >> 16) * (g >> 16)) << 16 | (((g >> 16) * f + g) & 0xffffU); };
constexpr u32 unchanged = 0x1'0000;

std::vector<u32> random_maps(std::size_t size) {
    auto maps = random_values<u32>(size, 0, 0xffff'ffff);
    for (u32& each : maps) each |= unchanged;
    return maps;
}

template <std::size_t Rank>
stream<int, Rank> counting(const shape<Rank>& extents) {
    ints numbers(extents.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    return {extents, numbers};
}

/// The number in `to` of what element `i` of `from` becomes when each dimension is scaled.
template <std::size_t Rank>
std::size_t scaled(std::size_t i, const shape<Rank>& from, const shape<Rank>& to) {
    std::size_t number = 0, pitch = 1;
    for (std::size_t d = Rank; d-- > 0; i /= from[d], pitch *= to[d]) number += i % from[d] * to[d] / from[d] * pitch;
    return number;
}

std::string printed(const auto& shown) {
    std::ostringstream text;
    text << shown;
    return text.str();
}

template <std::size_t Rank>
void check_reduce(const shape<Rank>& from, const shape<Rank>& to) {
    BOOST_TEST_INFO_SCOPE(from << " to " << to);
    const auto maps = random_maps(from.size());
    std::vector<u32> want(to.size(), unchanged);
    for (std::size_t i = 0; i < maps.size(); ++i) want[scaled(i, from, to)] = then(want[scaled(i, from, to)], maps[i]);
    stream<u32, Rank> out(to);
    streams::reduce(stream<u32, Rank>(from, maps), out, then);
    BOOST_TEST(same(to_host(out), want));
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(stream_reduce)

BOOST_AUTO_TEST_CASE(folds_each_block_in_row_major_order) {
    check_reduce<1>({6}, {6});
    check_reduce<1>({70'000}, {7});
    for (const shape<2> to : {shape{1, 1}, {2310, 1}, {1, 165}, {1155, 55}, {2, 3}, {7, 165}, {70, 1}, {2310, 165}})
        check_reduce<2>({2310, 165}, to);
    check_reduce<2>({100'003, 2}, {1, 2});
    check_reduce<3>({6, 35, 66}, {3, 1, 2});
    check_reduce<4>({4, 9, 10, 6}, {2, 3, 5, 3});
    check_reduce<4>({4, 9, 10, 6}, {1, 9, 1, 6});
    check_reduce<2>({0, 4}, {0, 2});

    const auto maps = random_maps(77 * 1001);
    BOOST_TEST(streams::reduce(stream<u32, 2>({77, 1001}, maps), then) ==
               std::accumulate(maps.begin(), maps.end(), unchanged, then));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(stream_model)

BOOST_AUTO_TEST_CASE(a_stream_is_a_container_with_a_shape) {
    stream<int, 2> s({2, 3}, {5, 1, 4, 2, 6, 3});
    const auto [rows, columns] = s.shape();
    BOOST_TEST((rows == 2 && columns == 3 && s.size() == 6));
    const auto copy = s;
    rill::sort(s);
    BOOST_TEST(same(to_host(s), ints{1, 2, 3, 4, 5, 6}));
    BOOST_TEST(same(to_host(copy), ints{5, 1, 4, 2, 6, 3}));
    static_assert(rill::contiguous_device_range<decltype(s)> && !rill::writable_device_range<decltype(copy)>);

    stream<int, 2> other;
    swap(s, other);
    BOOST_TEST((s.empty() && stream(s).shape() == shape{0, 0} && other.shape() == shape{2, 3}));
    BOOST_TEST(same(to_host(stream<int>({3})), ints(3)));
    BOOST_TEST(refuses("an extent is -1", [] { shape(4, -1); }));
    BOOST_TEST(refuses("4294967296x4294967296 has too many", [] { shape(1L << 32, 1L << 32); }));
    BOOST_TEST(refuses("the shape 2x3 cannot take the shape 4x2", [&] { streams::reshape(other, shape{4, 2}); }));
}

BOOST_AUTO_TEST_CASE(host_transfers_check_their_sizes) {
    auto s = counting<2>({2, 3});
    ints five(5), six(6);
    BOOST_TEST(refuses("has 5 elements, but the shape 2x3 has 6", [&] { s.copy_from(five); }));
    BOOST_TEST(refuses("has 5 elements, but the shape 2x3 has 6", [&] { s.copy_to(five); }));
    BOOST_TEST(refuses("has 6 elements, but the shape 1x3", [&] { s.domain({0, 0}, {1, 3}).copy_to(six); }));
    s.copy_to(six);
    BOOST_TEST(same(six, ints{0, 1, 2, 3, 4, 5}));
    s.copy_from(std::array{9.0, 8.0, 7.0, 6.0, 5.0, 4.0});
    BOOST_TEST(same(to_host(s), ints{9, 8, 7, 6, 5, 4}));
}

BOOST_AUTO_TEST_CASE(prints_rows) {
    BOOST_TEST(printed(counting<3>({2, 1, 3})) == "0 1 2\n3 4 5\n");
    BOOST_TEST(printed(stream<std::uint8_t, 2>({3, 0})).empty());
    std::ostringstream text;
    text << std::fixed << std::setprecision(2) << std::setw(5) << stream<cl_float2>({2}, {{{1, inf}}, {{0.5F, -3}}});
    BOOST_TEST(text.str() == "{ 1.00,   inf} { 0.50, -3.00}\n");
}

BOOST_AUTO_TEST_CASE(windows_alias_and_nest) {
    auto s = counting<2>({4, 5});
    const auto window = s.domain({1, 1}, {4, 4}), inner = window.domain({1, 1}, {3, 3});
    BOOST_TEST(printed(inner) == "12 13\n17 18\n");
    inner.copy_from(ints{-1, -2, -3, -4});
    BOOST_TEST(same(to_host(window), ints{6, 7, 8, 11, -1, -2, 16, -3, -4}));
    rill::sort(window);
    BOOST_TEST(printed(s) == "0 1 2 3 4\n5 -4 -3 -2 9\n10 -1 6 7 14\n15 8 11 16 19\n");
    BOOST_TEST(same(to_host(stream(s.domain({3, 0}, {4, 5}))), ints{15, 8, 11, 16, 19}));
    BOOST_TEST(s.domain({4, 5}, {4, 5}).empty());
    BOOST_TEST(same(to_host(counting<4>({2, 3, 4, 5}).domain({1, 1, 2, 3}, {2, 3, 3, 5})), ints{93, 94, 113, 114}));
    BOOST_TEST(refuses("from 0x0 to 3x4 in the shape 3x3", [&] { window.domain({0, 0}, {3, 4}); }));
    BOOST_TEST(refuses("from 2x0 to 1x1", [&] { window.domain({2, 0}, {1, 1}); }));
}

BOOST_AUTO_TEST_CASE(inputs_are_resized_in_each_dimension) {
    const auto check = []<std::size_t Rank>(const shape<Rank>& from, const shape<Rank>& to) {
        stream<int, Rank> out(to);
        streams::transform(counting(from), out, rill::_1);
        ints want(to.size());
        for (std::size_t i = 0; i < want.size(); ++i) want[i] = static_cast<int>(scaled(i, to, from));
        BOOST_TEST(same(to_host(out), want), from << " to " << to);
    };
    check(shape{5}, shape{10});
    check(shape{10}, shape{5});
    check(shape{21, 330}, shape{147, 30});
    check(shape{1, 1}, shape{3, 4});
    check(shape{2, 3}, shape{0, 3});
    check(shape{2, 9, 1, 7}, shape{6, 3, 5, 7});

    stream<int, 2> out({2, 3});
    const auto refused = [&](const auto& in) { return [&] { streams::transform(in, out, rill::_1); }; };
    BOOST_TEST(refuses("shape 2x4 cannot be resized to 2x3", refused(counting<2>({2, 4}))));
    BOOST_TEST(refuses("shape 0x3 cannot be resized to 2x3", refused(counting<2>({0, 3}))));
    BOOST_TEST(refuses("shape 2x2x3 cannot be resized to 2x3", refused(counting<3>({2, 2, 3}))));
}

BOOST_AUTO_TEST_CASE(a_kernel_has_several_inputs_and_outputs) {
    auto table = counting<2>({2, 3});
    const stream<float> row({3}, {0.5F, 1.5F, 2.5F});
    stream<float, 2> framed({4, 5});
    auto middle = framed.domain({1, 1}, {3, 4});
    const auto kernel = [](auto a, auto b, auto at) { return std::tuple(a + 100 * at[0] + 10 * at[1], a * b); };
    streams::transform(table, row, streams::indices(table), std::tie(table, middle), kernel,
                       rill::system::default_queue());
    BOOST_TEST(printed(table) == "0 11 22\n103 114 125\n");
    BOOST_TEST(printed(framed) == "0 0 0 0 0\n0 0 1.5 5 0\n0 1.5 6 12.5 0\n0 0 0 0 0\n");
    BOOST_TEST(refuses("the outputs must have one shape, but they have 2x3 and 4x5", [&] {
        streams::transform(table, row, streams::indices(table), std::tie(table, framed), kernel);
    }));
}

BOOST_AUTO_TEST_CASE(a_kernel_sees_the_elements_from_before) {
    auto s = counting<2>({300, 200});
    streams::transform(s.domain({0, 0}, {299, 199}), s.domain({1, 1}, {300, 200}), rill::_1);
    ints want(s.size());
    for (int i = 0; int& each : want) each = i - (i >= 200 && i % 200 > 0 ? 201 : 0), ++i;
    BOOST_TEST(same(to_host(s), want));

    auto square = counting<2>({3, 3});
    streams::transform(streams::indices(square), square,
                       [g = streams::gather(square)](auto at) { return g(at[1], at[0]); });
    BOOST_TEST(printed(square) == "0 3 6\n1 4 7\n2 5 8\n");
}

BOOST_AUTO_TEST_CASE(gathers_clamp_to_their_window) {
    const auto s = counting<2>({4, 5});
    const auto g = streams::gather(s.domain({1, 1}, {3, 4}));
    stream<int, 2> out({4, 5});
    streams::transform(streams::indices(out), out, [g](auto at) { return g[std::tuple(at[0] - 1, at[1] - 1)]; });
    BOOST_TEST(printed(out) == "6 6 7 8 8\n6 6 7 8 8\n11 11 12 13 13\n11 11 12 13 13\n");

    const stream<float> places({8}, {-inf, -0.3F, 0.7F, 0.75F, 1.9F, 1e30F, inf, std::nanf("")});
    stream<int> found(8);
    streams::transform(places, found, [g](auto column) { return g(0, column); });
    BOOST_TEST(same(to_host(found), ints{6, 6, 6, 7, 8, 8, 8, 6}));
    streams::transform(places, found, [g](auto x) { return g(0, rill::lift(UINT64_MAX / 2, x)); });
    BOOST_TEST(same(to_host(found), ints(8, 8)));
    streams::transform(places, found, [g](auto x) { return g(0, rill::lift(std::size_t{0}, x) - 1); });
    BOOST_TEST(same(to_host(found), ints(8, 6)));
    BOOST_TEST(refuses("the shape 0x2", [&] { streams::gather(s.domain({0, 0}, {0, 2})); }));
}

BOOST_AUTO_TEST_CASE(positions_are_those_of_the_resized_input) {
    const stream<int, 2> small({2, 3}, {3, 1, 4, 1, 5, 9});
    stream<bool, 2> agrees({6, 1});
    streams::transform(small, streams::indices(small), agrees,
                       [g = streams::gather(small)](auto x, auto at) { return g[at] == x; });
    BOOST_TEST(printed(agrees) == "1\n1\n1\n1\n1\n1\n");
}

BOOST_AUTO_TEST_CASE(positions_go_past_32_bits) {
    using place = std::array<std::ptrdiff_t, 2>;
    for (const std::ptrdiff_t columns : {1L, 3L, 1L << 20, 1'000'003L, (1L << 33) + 7}) {
        const std::ptrdiff_t rows = (1L << 61) / columns;
        const auto all = streams::indices(shape{rows, columns});
        BOOST_TEST((all[all.size() - 1] == place{rows - 1, columns - 1}));
        BOOST_TEST((all.begin()[(rows - 1) * columns] == place{rows - 1, 0}));
    }
}

BOOST_AUTO_TEST_CASE(ramps_leave_out_their_end) {
    BOOST_TEST(printed(streams::ramp(4, 1.0F, 2.0F)) == "1 1.25 1.5 1.75\n");
    const cl_float2 low{{0, 10}}, high{{3, 6}};
    BOOST_TEST(printed(streams::ramp(2, low, high)) == "{0, 10} {1.5, 8}\n");
    BOOST_TEST(printed(stream(streams::ramp({2, 3}, low, high))) == "{0, 10} {1, 10} {2, 10}\n{0, 8} {1, 8} {2, 8}\n");
}

BOOST_AUTO_TEST_CASE(reductions_take_windows_and_widen) {
    stream<std::uint8_t, 2> bytes({3, 5}, ints(15, 200));
    stream<int, 2> sums({2, 3});
    streams::reduce(bytes.domain({1, 1}, {3, 5}), sums.domain({0, 1}, {2, 2}), rill::system::default_queue());
    BOOST_TEST(printed(sums) == "0 800 0\n0 800 0\n");

    stream<int> line(3);
    BOOST_TEST(refuses("3x5 cannot be reduced to 2x3", [&] { streams::reduce(bytes, sums); }));
    BOOST_TEST(refuses("2x3 cannot be reduced to 3", [&] { streams::reduce(sums, line); }));
    BOOST_TEST(refuses("0x3 cannot be reduced to 2x3", [&] { streams::reduce(stream<int, 2>({0, 3}), sums); }));
    BOOST_TEST(refuses("the shape 0x3", [&] { return streams::reduce(stream<int, 2>({0, 3})); }));
}

BOOST_AUTO_TEST_CASE(scatter_folds_in_order) {
    const auto maps = random_maps(50 * 400);
    auto indices = random_values<int>(maps.size(), 0, 700);
    auto want = random_maps(30 * 30);
    stream<u32, 2> out({30, 30}, want);
    const stream<u32, 2> values({50, 400}, maps);
    streams::scatter(values, stream<int, 2>(values.shape(), indices), out, then);
    for (std::size_t i = 0; i < maps.size(); ++i) want.begin()[indices[i]] = then(want.begin()[indices[i]], maps[i]);
    BOOST_TEST(same(to_host(out), want));

    indices[7] = -1, indices[9] = 900;
    BOOST_TEST(refuses("2 of the 20000 indices of a scatter lie outside the shape 30x30",
                       [&] { streams::scatter(values, stream<int, 2>(values.shape(), indices), out, then); }));
    BOOST_TEST(refuses("50x400 and 2x2", [&] { streams::scatter(values, stream<int, 2>({2, 2}), out, then); }));
    BOOST_TEST(same(to_host(out), want));
}

BOOST_AUTO_TEST_CASE(scatter_assigns_by_position) {
    using places = stream<std::array<int, 2>>;
    stream<u32, 2> out({3, 3});
    const stream<u32> values({3}, {7, 8, 9});
    const auto corner = out.domain({1, 1}, {3, 3});
    streams::scatter(values, places({3}, {{0, 1}, {1, 0}, {0, 1}}), corner);
    BOOST_TEST(printed(out) == "0 0 0\n0 0 9\n0 8 0\n");
    BOOST_TEST(refuses("2 of the 3", [&] {
        streams::scatter(values, places({3}, {{0, 2}, {1, -1}, {1, 1}}), corner);
    }));
}

BOOST_AUTO_TEST_CASE(pushes_keep_their_order_and_have_no_limit) {
    const auto count_down = [](auto n, auto push) {
        rill::while_loop(n, rill::_1 > 0, [&](auto k) { return push(k), k - 1; });
    };
    stream<int, 2> out;
    for (const int most : {90, 3, 200, 0}) {
        const auto counts = random_values<int>(40 * 7, 0, most);
        ints want;
        for (const int n : counts)
            for (int k = n; k > 0; --k) want.push_back(k);
        BOOST_TEST(streams::expand(stream<int, 2>({40, 7}, counts), out, count_down) == want.size());
        BOOST_TEST(out.shape() == shape((want.size() + 6) / 7, 7));
        want.resize(out.size());
        BOOST_TEST(same(to_host(out), want));
    }
    BOOST_TEST(streams::expand(stream<int, 2>({5, 0}), out, count_down) == 0U);
    BOOST_TEST(out.shape() == shape(0, 0));
}

BOOST_AUTO_TEST_CASE(pushes_go_to_several_streams) {
    stream<float, 2> column({2, 1}, {1, inf});
    const stream<int> row({3}, {1, 2, 3});
    stream<int> odd;
    const auto counts = streams::expand(column, row, std::tie(column, odd), [](auto x, auto n, auto real, auto whole) {
        if (n > 1) real(x * n);
        if (n % 2 == 1 && x < 2) whole(n);
    });
    BOOST_TEST(same(counts, std::array{4U, 2U}));
    BOOST_TEST(printed(column) == "2 3 inf\ninf inf inf\n");
    BOOST_TEST(printed(odd) == "1 3\n");
    BOOST_TEST(refuses("shape 2 cannot be resized to 3", [&] { streams::expand(odd, row, odd, [](auto...) {}); }));
}

BOOST_AUTO_TEST_CASE(holes_are_squeezed_out) {
    stream<float, 2> s({3, 3}, {inf, 1, -inf, 2, 3, inf, inf, 4, inf}), out;
    BOOST_TEST(streams::has_value(s));
    BOOST_TEST(!streams::has_value(stream<float>({2}, {inf, -inf}), rill::system::default_queue()));
    BOOST_TEST(streams::compact(s, out) == 5U);
    BOOST_TEST(printed(out) == "1 2 3\n4 inf inf\n");
    BOOST_TEST(streams::concatenate(out, s, out) == 8U);
    BOOST_TEST(printed(out) == "1 2 3\n4 1 2\n3 4 inf\n");
    BOOST_TEST(streams::concatenate(stream<float, 2>({0, 3}), s, out) == 4U);
    BOOST_TEST(streams::compact(s, s) == 5U);
    BOOST_TEST(printed(s) == printed(out));
    BOOST_TEST(refuses("2x3 and 3x2", [&] { streams::concatenate(s, stream<float, 2>({3, 2}), out); }));
}

BOOST_AUTO_TEST_CASE(any_value_may_mark_holes) {
    auto numbers = random_values<int>(300 * 301, -1, 1);
    stream<int> out;
    const std::size_t holes = streams::compact(stream<int, 2>({300, 301}, numbers), out, -1);
    BOOST_TEST(holes == std::erase(numbers, -1));
    BOOST_TEST(same(to_host(out), numbers));

    const float nan = std::nanf("");
    stream<cl_float2> pairs({3}, {{{nan, 1}}, {{inf, 2}}, {{3, nan}}});
    BOOST_TEST(streams::compact(pairs, pairs, nan) == 1U);
    BOOST_TEST(printed(pairs) == "{inf, 2} {3, nan}\n");
}

BOOST_AUTO_TEST_CASE(interleaves_any_number) {
    std::vector all{counting<2>({2, 2}), stream<int, 2>({2, 2}, {4, 5, 6, 7}), stream<int, 2>({2, 2})};
    stream<int, 2> out;
    streams::interleave(std::span(all).first(1), out);
    BOOST_TEST(printed(out) == "0 1\n2 3\n");
    streams::interleave(all, all[1]);
    BOOST_TEST(printed(all[1]) == "0 4\n0 1\n5 0\n2 6\n0 3\n7 0\n");
    BOOST_TEST(refuses("2x2 and 6x2", [&] { streams::interleave(all, out); }));
    BOOST_TEST(refuses("no streams", [&] { streams::interleave(std::span(all).first(0), out); }));
}

BOOST_AUTO_TEST_CASE(streams_stay_in_their_context) {
    const rill::context other(rill::system::default_device());
    const rill::command_queue queue(other, rill::system::default_device());
    const stream<float> s({3}, {1, inf, 2}, queue);
    stream<float> out, ramped(2, queue);
    streams::compact(s, out);
    streams::expand(streams::ramp(2, 4.0F, 8.0F), ramped, [](auto x, auto push) { push(x); });
    auto copy = out;
    streams::transform(out, ramped, copy, std::plus<>{}, queue);
    BOOST_TEST(same(to_host(copy), floats{5, 8}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace stream_support
