// 16-bit reals, 128-bit integers and `bit_cast`.
#include "../support/agreement.hpp"

#include <cfloat>

namespace number_tests {

using rill::bfloat16;
using rill::cast;
using rill::half;
using support::agrees;
using support::identical;

template <class Real>
std::vector<Real> every() {
    std::vector<Real> all(1 << 16);
    for (unsigned bits = 0; bits < all.size(); ++bits) all[bits] = std::bit_cast<Real>(std::uint16_t(bits));
    return all;
}

/// Each number stays itself, and what lies between two goes to the nearer, or from the middle to the even one.
template <class Real>
void check_rounding() {
    const std::vector<Real> all = every<Real>();
    std::vector<float> inputs{NAN, -INFINITY, FLT_TRUE_MIN, FLT_MAX};
    std::vector<Real> wanted{all[0x7fff], -INFINITY, all[0], INFINITY};
    for (std::size_t k = 0; !std::isinf(float{all[k + 1]}); ++k) {
        const float low = all[k], middle = low + (all[k + 1] - low) / 2;
        inputs.insert(inputs.end(), {-low, std::nextafter(middle, 0.0F), middle, std::nextafter(middle, INFINITY)});
        wanted.insert(wanted.end(), {all[k + 0x8000], all[k], all[k + k % 2], all[k + 1]});
    }
    const auto rounded = [](auto x) { return cast<Real>(x); };
    BOOST_TEST(identical(support::host_results(inputs, rounded), wanted));
    BOOST_TEST(identical(support::device_results(inputs, rounded), wanted));
    BOOST_TEST(agrees(all, [](auto x) {
        auto y = x;
        y *= 3;
        return std::tuple(y, x + 1, x < y, rill::math::abs(x), rill::max(x, y), cast<bool>(x), cast<bfloat16>(x));
    }));
}

template <class Real>
void check_sort() {
    std::vector<Real> wanted = every<Real>();
    rill::vector<Real> v(wanted);
    std::ranges::stable_sort(wanted, [](float a, float b) { return a > b || (std::isnan(b) && !std::isnan(a)); });
    rill::sort(v, std::greater<>{});
    BOOST_TEST(identical(rill::to_host(v), wanted));
}

/// Pairs of numbers of every length.
template <class Wide>
std::vector<std::pair<Wide, Wide>> wide_pairs() {
    std::mt19937_64 engine(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    const auto next = [&] {
        const __uint128_t high = engine(), bits = high << 64 | engine();
        return static_cast<Wide>(bits) >> engine() % 128;
    };
    std::vector<std::pair<Wide, Wide>> pairs(3000);
    for (auto& [a, b] : pairs) a = next(), b = engine() % 9 ? next() : a;
    return pairs;
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(more_numbers)

BOOST_AUTO_TEST_CASE(short_reals_sort_with_nans_last) {
    check_sort<half>();
    check_sort<bfloat16>();
}

BOOST_AUTO_TEST_CASE(wide_integers_sort) {
    const __int128_t large = __int128_t{1} << 99;
    rill::vector<__int128_t> numbers{large, -1, 5, -large};
    rill::sort(numbers);
    BOOST_TEST((rill::to_host(numbers) == std::vector<__int128_t>{-large, -1, 5, large}));
}

BOOST_AUTO_TEST_CASE(sums_are_wider_than_their_terms) {
    BOOST_TEST(rill::reduce(rill::vector<half>(100'000, 1.5F)) == 150'000.0F);
    const rill::vector<std::int64_t> large(100'000, INT64_MIN + 1);
    BOOST_TEST((rill::reduce(large, __int128_t{5}) == __int128_t{INT64_MIN + 1} * 100'000 + 5));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(more_numbers)

BOOST_AUTO_TEST_CASE(short_reals_round_to_the_nearest_and_compute_as_floats) {
    BOOST_TEST(float{std::bit_cast<half>(std::uint16_t{0x3555})} == 0.333251953125F);
    BOOST_TEST(float{std::numeric_limits<half>::max()} == 65504.0F);
    BOOST_TEST(float{std::numeric_limits<half>::denorm_min()} == 0x1p-24F);
    BOOST_TEST(float{half(65519.0F)} == 65504.0F);
    BOOST_TEST(std::isinf(float{half(65520.0F)}));
    BOOST_TEST(float{std::bit_cast<bfloat16>(std::uint16_t{0xc049})} == -3.140625F);
    check_rounding<half>();
    check_rounding<bfloat16>();
}

BOOST_AUTO_TEST_CASE(wide_integers_have_all_operators) {
    const auto operators = [](auto pair) {
        const auto [a, b] = pair;
        const auto count = cast<int>(b & 127);
        const auto divisor = rill::where(b == 0, 3, b);
        auto wrapped = cast<__uint128_t>(a);
        if (count % 3 == 0) ++wrapped;
        const auto before = wrapped--;
        return std::tuple(before + b, wrapped - b, wrapped * b, a / divisor, a % divisor, (a | ~b) ^ -count, a >> count,
                          wrapped << count, a < b, a >= 7, cast<double>(a), cast<float>(a >> 1),
                          cast<decltype(a)>(cast<double>(a >> 1)));
    };
    BOOST_TEST(agrees(wide_pairs<__int128_t>(), operators));
    BOOST_TEST(agrees(wide_pairs<__uint128_t>(), operators));

    rill::vector<__int128_t> v{__int128_t{1} << 100, -1, 0, INT64_MAX, -(__int128_t{1} << 64)};
    rill::sort(v);
    BOOST_TEST(identical(rill::to_host(v), {-(__int128_t{1} << 64), -1, 0, INT64_MAX, __int128_t{1} << 100}));
    BOOST_TEST(support::fails("divided by zero", [&] { rill::transform(v, v, 1 / rill::_1); }));
}

BOOST_AUTO_TEST_CASE(bit_cast_keeps_the_bytes) {
    const auto bytes = [](auto x) {
        const auto word = rill::bit_cast<std::uint32_t>(x);
        return std::tuple(word, rill::bit_cast<float>(word ^ 0x80000000U), rill::bit_cast<std::array<half, 2>>(x));
    };
    BOOST_TEST(agrees(std::vector{0.0F, -1.5F, 3e38F, FLT_TRUE_MIN}, bytes));
    BOOST_TEST(static_cast<bool>(std::get<1>(bytes(rill::lift(2.5F))) == -2.5F));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace number_tests
