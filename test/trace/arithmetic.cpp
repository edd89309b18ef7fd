// Numbers in device functions have C++'s types and the host's bits.
#include "../support/agreement.hpp"

#include <locale>

namespace arithmetic_test {

using support::agrees;
using support::integers;
namespace math = rill::math;

/// The edges of every integer type, and random bits.
std::vector<std::int64_t> awkward_integers() {
    using limits = std::numeric_limits<std::int64_t>;
    auto values = support::random_values<std::int64_t>(300, limits::min(), limits::max());
    for (const int bit : {0, 1, 7, 8, 15, 16, 24, 31, 32, 53, 62})
        for (const int near : {-1, 0, 1})
            for (const int sign : {-1, 1}) values.push_back(sign * (std::int64_t{1} << bit) + near);
    return values;
}

template <class Real>
std::vector<std::array<Real, 3>> awkward_triples() {
    using limits = std::numeric_limits<Real>;
    const Real edges[] = {
        0, -Real{0}, 1, -3, limits::max(), limits::infinity(), -limits::infinity(), limits::quiet_NaN()};
    std::vector<std::array<Real, 3>> triples;
    for (const Real a : edges)
        for (const Real b : edges) triples.push_back({a, b, 1});
    std::mt19937 engine(1);
    std::uniform_real_distribution<Real> uniform(-100, 100);
    for (int i = 0; i < 5000; ++i) triples.push_back({uniform(engine), uniform(engine), uniform(engine)});
    return triples;
}

struct comma_and_groups : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
};

/// Makes streams write 1234.5 as 1.234,5 while it lives.
struct comma_locale {
    std::locale before = std::locale::global(std::locale(std::locale::classic(), new comma_and_groups));
    ~comma_locale() { std::locale::global(before); }
};

/// The program for `function` on a device without double precision.
template <class F>
std::string source_without_double(const F& function) {
    using namespace rill::detail;
    tracer traced(0);
    kernel_description description;
    description.append("$f(1)").fill("f", traced.function<float, float>(function));
    return source_of({description, traced.recorded()}, {.name = "a device"});
}

static_assert(std::is_convertible_v<int, rill::traced<float>> && !std::is_convertible_v<float, rill::traced<int>>);
static_assert(std::is_constructible_v<rill::traced<int>, float> && !std::is_convertible_v<bool, rill::traced<int>>);
static_assert(std::is_convertible_v<rill::traced<bool>, bool> && !std::is_convertible_v<rill::traced<int>, bool>);
static_assert(!std::is_constructible_v<int, rill::traced<int>> && !std::is_trivially_copyable_v<rill::traced<int>>);

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(arithmetic)

BOOST_AUTO_TEST_CASE(integers_promote_and_mix_signs) {
    const auto all = [](auto x) {
        const auto i8 = rill::cast<std::int8_t>(x);
        const auto u8 = rill::cast<std::uint8_t>(x >> 3);
        const auto i16 = rill::cast<std::int16_t>(x);
        const auto u16 = rill::cast<char16_t>(x);
        const auto i32 = rill::cast<int>(x);
        const auto u32 = rill::cast<unsigned>(x >> 5);
        const auto u64 = rill::cast<unsigned long long>(x);
        const std::tuple promoted{i8 + u8, u8 << 12, ~u8, -u16, +i8, i16 * i8, i8 >> 2, u8 - 300, i16 >> (u64 & 15)};
        const std::tuple mixed{i32 + u32, -u32, i32 / (u32 | 1), i8 % (u64 | 1), x / 2 + u32, u32 >> 31, u64 * i16};
        const std::tuple compared{std::less<>()(i32, u32), std::equal_to<>()(i8, u64), i8 < u8, x >= u32};
        return std::tuple{promoted, mixed, compared, std::array{i32 / 7, i32 % 7, i32 / -8, i32 % -8}};
    };
    BOOST_TEST(agrees(awkward_integers(), all));
}

BOOST_AUTO_TEST_CASE(assignments_narrow_and_bools_are_zero_or_one) {
    const auto all = [](auto x) {
        auto byte = rill::cast<std::uint8_t>(x), copy = byte;
        auto small = rill::cast<std::int16_t>(x % 1000);
        auto flag = x > 0, other = flag;
        auto real = rill::cast<float>(x);
        byte += 200;
        byte <<= 1;
        copy = x >> 8;
        ++copy;
        small *= 2.75f;
        flag = x & 256;
        other |= x & 512;
        real /= 3;
        return std::tuple{byte,
                          copy,
                          small,
                          flag,
                          other,
                          real,
                          flag + other,
                          flag ^ other,
                          !x,
                          rill::cast<bool>(real * 1e-6f),
                          rill::cast<float>(rill::cast<std::uint64_t>(x)),
                          rill::cast<int>(small / -3.0f)};
    };
    BOOST_TEST(agrees(awkward_integers(), all));
}

BOOST_FIXTURE_TEST_CASE(constants_are_exact_under_any_locale, comma_locale) {
    const auto all = [](auto x) {
        const auto either = [&](auto constant) { return rill::where(x > 0, constant, decltype(constant){}); };
        const auto limits = [&]<class T>(T) {
            using of = std::numeric_limits<T>;
            return std::array{either(of::max()),       either(of::lowest()),   either(of::min()),
                              either(of::epsilon()),   either(of::infinity()), either(of::quiet_NaN()),
                              either(of::denorm_min())};
        };
        const std::tuple reals{
            either(0.1f),         either(0.1),  either(-0.0f),   either(16777217.0),
            either(123456792.0f), either(1e22), either(1234.5f), either(-std::numeric_limits<float>::infinity())};
        return std::tuple{reals,
                          limits(0.0f),
                          limits(0.0),
                          limits(0),
                          limits(std::int8_t{}),
                          limits(std::int64_t{}),
                          limits(std::uint64_t{}),
                          x - -1'234'567,
                          std::numeric_limits<decltype(x)>::max() - x};
    };
    BOOST_TEST(agrees(integers(0, 2), all));
}

BOOST_AUTO_TEST_CASE(reals_have_the_hosts_bits) {
    const auto all = [](auto triple) {
        const auto [a, b, c] = triple;
        const auto order = a <=> b;
        return std::tuple{std::array{a * b + c, c - a * b, a / b, a / 3, 1 / a, math::sqrt(a), (a + b) - b, a * 0,
                                     a + 0, -a, math::fma(a, b, c), rill::min(a, b), rill::max(a, b)},
                          a * 0.1,
                          rill::cast<float>(c * 1.1),
                          a < b,
                          !(a >= b),
                          a != b,
                          !a,
                          order == std::partial_ordering::unordered,
                          std::is_lt(order)};
    };
    BOOST_TEST(agrees(awkward_triples<float>(), all));
    BOOST_TEST(agrees(awkward_triples<double>(), all));
}

BOOST_AUTO_TEST_CASE(double_needs_a_device_that_has_it) {
    const auto refused = [](const auto& function) {
        return support::refuses("no double precision. Use float", [&] { source_without_double(function); });
    };
    BOOST_TEST(refused([](auto x) { return x * 0.5; }));
    BOOST_TEST(refused([](auto x) { return math::pow(x, 2); }));
    const std::string single = source_without_double([](auto x) { return math::pown(x, 2) * 0.5f + 1; });
    BOOST_TEST(single.find("double") == std::string::npos);
    BOOST_TEST(single.find("fp64") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(real_builtins_agree_to_rounding) {
    const auto all = [](auto n) {
        using namespace math;
        const auto x = rill::cast<float>(n) / 23, y = 1.7f - x, big = 2 + x;
        const std::array trigonometric{acos(x),     acosh(big),   asin(x),    asinh(x),  atan(x),       atanh(x),
                                       atan2(x, y), acospi(x),    asinpi(x),  atanpi(x), atan2pi(x, y), cos(x),
                                       cosh(x),     cospi(x),     sin(x),     sinh(x),   sinpi(x),      tan(x),
                                       tanh(x),     tanpi(x / 4), degrees(x), radians(x)};
        const std::array exponential{cbrt(x),     erf(x),      erfc(x),     exp(x),      exp2(x),    exp10(x),
                                     expm1(x),    hypot(x, y), ldexp(x, n), lgamma(big), log(y),     log2(y),
                                     log10(y),    log1p(x),    logb(y),     pow(y, x),   pown(x, 3), powr(y, x),
                                     rootn(x, 3), rsqrt(y),    tgamma(y)};
        const std::array rounding{abs(x),
                                  ceil(x),
                                  copysign(y, x),
                                  fabs(x),
                                  fdim(x, y),
                                  floor(x),
                                  fmax(x, y),
                                  fmin(x, y),
                                  fmod(y, 0.3f),
                                  mad(x, y, y),
                                  maxmag(x, y),
                                  minmag(x, y),
                                  mix(x, y, 0.25f),
                                  nextafter(y, x),
                                  remainder(y, 0.3f),
                                  rint(y),
                                  round(y),
                                  sign(x),
                                  smoothstep(-0.5f, 0.5f, x),
                                  step(x, y),
                                  trunc(y)};
        const std::array classes{isfinite(1 / x), isinf(1 / x), isnan(sqrt(x)), isnormal(x), signbit(x)};
        return std::tuple{trigonometric, exponential, rounding, classes, ilogb(y), sqrt(n * n + 1)};
    };
    BOOST_TEST(agrees(integers(-20, 21), all, 1e-5));

    const auto native = [](auto n) {
        using namespace math;
        const auto x = rill::cast<float>(n) / 16;
        return std::array{native_cos(x),   native_divide(1, x), native_exp(x),   native_exp2(x),    native_exp10(x),
                          native_log(x),   native_log2(x),      native_log10(x), native_powr(x, x), native_recip(x),
                          native_rsqrt(x), native_sin(x),       native_sqrt(x),  native_tan(x)};
    };
    BOOST_TEST(agrees(integers(1, 20), native, 1e-2));
}

// Overload resolution must not choose the standard library's global templates for integers and for mixed types.
BOOST_AUTO_TEST_CASE(unqualified_builtins_take_integers_and_mixed_types) {
    const auto all = [](auto n) {
        using namespace math;
        const auto x = rill::cast<float>(n) / 4;
        const auto count = rill::cast<unsigned>(n + 30);
        const std::array alone{sqrt(count), exp(n / 8), fabs(n), floor(n), log2(count), ldexp(n, 3), ldexp(count, n)};
        const std::array mixed{pow(x, 2),  pow(2, x),      pow(n, 3),      hypot(n, x), atan2(1.0, x),
                               fmod(n, 7), copysign(1, n), fmax(n, count), fma(x, n, 1)};
        const std::array classes{isfinite(n), isinf(n), isnan(n), isnormal(n), signbit(n), signbit(count)};
        return std::tuple{alone, mixed, classes, ilogb(count), ldexp(x, 2), abs(n)};
    };
    BOOST_TEST(agrees(integers(-20, 21), all, 1e-9));
}

BOOST_AUTO_TEST_CASE(integer_builtins_agree) {
    const auto all = [](auto x) {
        const auto of = [&]<class T>(T) {
            using namespace math;
            const auto a = rill::cast<T>(x), b = rill::cast<T>(x >> 9), c = rill::cast<T>(~x >> 4);
            return std::tuple{std::array{add_sat(a, b), sub_sat(a, b), bitselect(a, b, c), clz(b), hadd(a, b),
                                         rhadd(a, b), mad_hi(a, b, c), mad_sat(a, b, c), mul_hi(a, b), popcount(a),
                                         rotate(a, b)},
                              abs_diff(a, b), abs(a | 1)};
        };
        return std::tuple{of(std::int8_t{}), of(std::uint16_t{}), of(0), of(std::uint64_t{})};
    };
    BOOST_TEST(agrees(awkward_integers(), all));
}

BOOST_AUTO_TEST_CASE(builtins_give_pairs_and_take_vectors) {
    const auto all = [](auto n) {
        const auto x = rill::cast<float>(n) * 0.75f;
        const auto clipped = math::fmax(math::floor(rill::make<cl_float2>(x, -x)), -1);
        return std::tuple{math::modf(x), math::fract(x),       math::frexp(x),     clipped.s[0],
                          clipped.s[1],  math::mad24(n, n, 1), math::sincos(x * 0)};
    };
    const auto got = support::device_results(integers(-3, 1), all);
    using row = decltype(all(0));
    BOOST_TEST((got.front() == row{{-0.25f, -2.0f}, {0.75f, -3.0f}, {-0.5625f, 2}, -1.0f, 2.0f, 10, {0.0f, 1.0f}}));
    BOOST_TEST((got.back() == row{{0.0f, 0.0f}, {0.0f, 0.0f}, {0.0f, 0}, 0.0f, 0.0f, 1, {0.0f, 1.0f}}));
    BOOST_TEST((got.front() == all(-3)));
}

BOOST_AUTO_TEST_CASE(builtins_are_found_unqualified) {
    const auto got =
        support::device_results(integers(-1, 1), [](auto x) { return sqrt(abs(x) * 4.0f) + max(x, -0.5f); });
    BOOST_TEST(got == (std::vector{1.5f, 0.0f}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace arithmetic_test
