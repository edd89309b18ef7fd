// Every family of device types, in lambdas and as the elements of each engine.
#include "../support/agreement.hpp"

#include <complex>

namespace type_test {

enum class colour : std::uint8_t { red, green, blue = 200 };
enum level { low = -1, high = 1 };

struct padded {
    std::int8_t small;
    double large;
    bool flag;
    colour hue;
};
RILL_ADAPT_STRUCT(padded, (small, large, flag, hue))

struct __attribute__((packed)) squeezed {
    char tag;
    std::int32_t count;
    std::uint16_t port;
};
RILL_ADAPT_STRUCT(squeezed, (tag, count, port))

#pragma pack(push, 2)
struct legacy {
    std::int16_t kind;
    std::int64_t stamp;
    squeezed inner;
};
#pragma pack(pop)
RILL_ADAPT_STRUCT(legacy, (kind, stamp, inner))

struct keywords {
    int global, kernel;
    alignas(16) float half;
    short uint, float4, image2d_t, step;
};
RILL_ADAPT_STRUCT(keywords, (global, kernel, half, uint, float4, image2d_t, step))

struct alignas(32) grid {
    std::uint8_t bytes[3];
    int cells[2][3];
    std::array<squeezed, 2> ends;
    cl_float2 corner;
};
RILL_ADAPT_STRUCT(grid, (bytes, cells, ends, corner))

namespace other {
struct padded {
    float small;
    std::pair<char, int> large;
};
} // namespace other

} // namespace type_test

RILL_ADAPT_STRUCT(type_test::other::padded, (small, large))

namespace type_test {

using support::agrees;
using support::host_results;
using support::identical;
using support::integers;

template <class Make>
auto generated(int size, const Make& make) {
    return host_results(integers(0, size), make);
}

squeezed squeezed_of(int i) { return {static_cast<char>(i % 100), i * 1001, static_cast<std::uint16_t>(i * 7)}; }

grid grid_of(int i) {
    return grid{{1, 2, static_cast<std::uint8_t>(i)},
                {{i, 2 * i, 3 * i}, {4, 5, -i}},
                {squeezed_of(i), squeezed_of(-i)},
                {{0.5f, 2}}};
}

/// Checks `reduce`, `inclusive_scan` and `copy_if` against the standard library's.
template <class T, class Operator, class Predicate>
void check_engines(const std::vector<T>& values, const Operator& op, const Predicate& keep) {
    const rill::vector<T> in(values);
    rill::vector<T> out(values.size());
    std::vector<T> want(values.size());

    std::inclusive_scan(values.begin(), values.end(), want.begin(), op);
    rill::inclusive_scan(in, out.begin(), op);
    BOOST_TEST(identical(rill::to_host(out), want));
    BOOST_TEST(identical(std::vector{rill::reduce(in | rill::views::drop(1), values[0], op)}, {want.back()}));

    want.erase(std::copy_if(values.begin(), values.end(), want.begin(), keep), want.end());
    BOOST_TEST(identical(rill::to_host(out.begin(), rill::copy_if(in, out.begin(), keep)), want));
}

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(device_types)

BOOST_AUTO_TEST_CASE(structs_keep_the_hosts_layout) {
    const auto rows = generated(100, [](int i) {
        const auto small = static_cast<std::int8_t>(i - 50);
        return std::tuple{padded{small, i * 0.5, i % 2 == 0, colour(i % 2 * 200)}, legacy{small, -i, squeezed_of(i)},
                          keywords{i, -i, 0.25f, 1, 2, 3, small}, other::padded{1.5f, {'a', i}}};
    });
    const auto all = [](const auto& row) {
        auto [p, old, words, namesake] = row;
        p.small += 100;
        if (p.flag) p.large *= old.inner.port;
        p.flag = old.inner.count % 3;
        old.stamp = old.kind * words.kernel;
        words.half += words.global + words.uint * words.float4 - words.image2d_t + words.step;
        namesake.large.second += namesake.large.first;
        const auto made = rill::make<squeezed>(p.small % 50, words.half, -1);
        return std::tuple{p,
                          old,
                          words,
                          namesake,
                          made,
                          rill::where(p.flag, made, old.inner),
                          p.small > 80 ? p : std::get<0>(row),
                          rill::cast<decltype(made)>(squeezed{1, 2, 3})};
    };
    BOOST_TEST(agrees(rows, all));
}

BOOST_AUTO_TEST_CASE(arrays_take_host_and_traced_indices) {
    const auto grids = generated(60, grid_of);
    const std::array<float, 4> table{1, 10, 100, 1000};
    const auto all = [table](auto g) {
        const auto i = g.bytes[2];
        const std::array picked{g.cells[i % 2][i % 3], g.cells[1][i % 3], g.cells[i % 2][0], +g.ends[i % 2].count};
        for (auto& byte : g.bytes) byte *= 5;
        g.cells[0][1] = g.cells[1][2];
        const auto [first, second] = g.ends;
        return std::tuple{picked, g, rill::make<grid>(g.bytes, g.cells, std::array{second, first}, g.corner),
                          rill::lift(table, i)[i % 4]};
    };
    BOOST_TEST(agrees(grids, all));
}

BOOST_AUTO_TEST_CASE(enums_compare_and_convert) {
    const auto pairs = generated(6, [](int i) {
        return std::pair{colour(i % 3 == 2 ? 200 : i % 3), i % 2 ? low : high};
    });
    const auto all = [](auto pair) {
        auto [hue, sign] = pair;
        const auto next = hue == colour::red ? colour::green : hue;
        if (hue > colour::green) hue = colour::red;
        return std::tuple{
            next,     hue,          rill::cast<int>(next),    sign * 3,
            sign < 0, sign == high, rill::cast<level>(-sign), rill::where(sign != low, colour::blue, hue)};
    };
    BOOST_TEST(agrees(pairs, all));
}

BOOST_AUTO_TEST_CASE(tuples_nest_and_convert_on_output) {
    const auto nested = generated(50, [](int i) {
        return std::tuple{'x', std::tuple{i, 'y'}, std::pair{true, i * 0.5}};
    });
    const auto all = [](auto row) {
        auto [letter, inner, pair] = row;
        std::get<1>(inner) = letter + std::get<0>(inner) % 5;
        return std::pair{std::tuple_cat(inner, std::tuple{pair.second, 7}), std::make_pair(!pair.first, inner)};
    };
    BOOST_TEST(agrees(nested, all));

    rill::vector<std::pair<std::uint8_t, double>> out(2);
    rill::transform(rill::views::iota(255, 257), out.begin(), [](auto x) { return std::tuple{x, x / 2}; });
    BOOST_TEST(identical(rill::to_host(out), {{255, 127}, {0, 128}}));
}

BOOST_AUTO_TEST_CASE(complex_numbers_compute_as_on_the_host) {
    using complex = std::complex<float>;
    const auto values =
        generated(121, [](int i) { return complex(float(i % 11 - 5) / 3, float(i - i % 11 - 55) / 77); });
    const complex c(0.3f, -1.25f);
    const auto exact = [c](auto z) {
        auto w = z * z + c;
        w -= z;
        w *= 2.0f;
        w.imag(w.real() + z.imag());
        return std::tuple{w,
                          1.0f - z,
                          conj(z) + 1.0f,
                          -z / 4.0f,
                          z.real() * c,
                          c - z.imag(),
                          z == conj(z),
                          z != c,
                          rill::make<complex>(imag(z), 2),
                          rill::cast<std::complex<double>>(z)};
    };
    BOOST_TEST(agrees(values, exact));

    const auto rounded = [c](auto z) {
        return std::tuple{z / c, c / (z + 9.0f), 2.0f / (z - c), abs(z), arg(z), norm(z), exp(z), log(z + c)};
    };
    BOOST_TEST(agrees(values, rounded, 1e-5));
}

BOOST_AUTO_TEST_CASE(a_loop_state_may_hold_any_type) {
    const auto all = [](auto n) {
        const auto step = [](auto state) {
            auto& [count, z, record, lanes, pair] = state;
            z = z * z + std::complex<float>(0.125f, 0.25f);
            if (count % 2) record.flag = !record.flag;
            lanes.s[1] += lanes.s[0];
            std::swap(pair[0], pair[1]);
            --count;
            return state;
        };
        const std::tuple start{n, std::complex<float>(), padded{}, cl_int2{{3, 0}}, std::array{1, 2}};
        return rill::while_loop(
            start, [](const auto& state) { return std::get<0>(state) > 0; }, step);
    };
    BOOST_TEST(agrees(integers(0, 9), all));
}

BOOST_AUTO_TEST_CASE(spans_reach_into_members) {
    const auto body = [](auto i, auto& grids, auto& records, auto& flags) {
        grids[i].cells[1][0] = grids[i].cells[0][i % 3];
        grids[i].ends[0] = grids[i].ends[1];
        grids[i].corner.s[1] *= 3;
        flags[i] = i & 2;
        rill::atomic_add(records[i % 2].large, 0.5);
    };
    auto grids = generated(30, grid_of);
    std::vector<padded> records(2);
    std::vector<bool> flags(30);
    rill::vector a(grids);
    rill::vector b(records);
    rill::vector c(flags);
    rill::for_each(rill::views::iota(0, 30),
                   [&, x = rill::span(a), y = rill::span(b), z = rill::span(c)](auto i) { body(i, x, y, z); });
    for (int i = 0; i < 30; ++i) body(i, grids, records, flags);
    BOOST_TEST(identical(rill::to_host(a), grids));
    BOOST_TEST(identical(rill::to_host(b), records));
    BOOST_TEST(rill::to_host(c) == flags);
}

BOOST_AUTO_TEST_CASE(opencl_vectors_have_components_and_operators) {
    const auto rows = generated(40, [](int i) {
        const auto real = static_cast<float>(i);
        return std::tuple{cl_float4{{real, 1, -real / 2, 0}}, cl_uchar2{{200, static_cast<cl_uchar>(i)}},
                          cl_long8{{i, 1, 2, 3, 4, 5, 6, -i}}, cl_short16{{1, 2, 3}}};
    });
    const auto all = [](auto row) {
        using namespace rill::vector_operators;
        using namespace rill::math;
        auto [v, bytes, longs, shorts] = row;
        const cl_float4 axis{{0, 3, 4, 0}};
        bytes += bytes;
        shorts.s[15] = bytes.s[1];
        return std::tuple{v * 2 - axis / 4,
                          -v,
                          bytes,
                          longs * longs + 1,
                          shorts,
                          dot(v, axis),
                          length(v),
                          distance(v, axis),
                          normalize(v),
                          cross(v, axis),
                          v.s[0] > 5 ? v : axis,
                          rill::make<cl_int2>(v.s[2], longs.s[7])};
    };
    BOOST_TEST(agrees(rows, all));

    const auto by_name = [](auto v) { return v.w = v.x + v.y * v.z, v; };
    BOOST_TEST(
        identical(support::device_results(std::vector{cl_int4{{1, 2, 3, 4}}}, by_name), {cl_int4{{1, 2, 3, 7}}}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(device_types)

BOOST_AUTO_TEST_CASE(a_packed_struct_passes_through_the_engines) {
    const auto combine = [](auto a, auto b) {
        return rill::make<squeezed>(rill::max(a.tag, b.tag), a.count ^ b.count, a.port + b.port);
    };
    check_engines(generated(100'003, squeezed_of), combine, [](auto x) { return x.port % 3 == 0; });
}

BOOST_AUTO_TEST_CASE(a_mix_of_all_types_passes_through_the_engines) {
    const auto values = generated(40'009, [](int i) {
        return std::tuple{padded{static_cast<std::int8_t>(i), i * 0.5, i == 30'000, colour(i % 2)},
                          std::complex<float>(float(i % 5), -1), cl_int4{{i % 9, 1, -2, i % 2}},
                          std::array<std::uint8_t, 3>{1, 2, static_cast<std::uint8_t>(i)}};
    });
    const auto combine = [](auto a, const auto& b) {
        using namespace rill::vector_operators;
        auto& [p, z, v, bytes] = a;
        const auto& q = std::get<0>(b);
        p = rill::make<padded>(p.small + q.small, p.large + q.large, p.flag | q.flag, rill::max(p.hue, q.hue));
        z += std::get<1>(b);
        v += std::get<2>(b);
        for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] += std::get<3>(b)[i];
        return a;
    };
    check_engines(values, combine, [](const auto& x) { return std::get<0>(x).hue == colour::green; });
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace type_test
