// The random distributions: their statistics, their edges, and that every way to ask gives the same values.
#include "../support/statistics.hpp"

namespace random_distributions_support {

using namespace statistics;
using support::refuses;
using support::same;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

constexpr std::size_t draws = 100'000;
constexpr double infinity = std::numeric_limits<double>::infinity(),
                 not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Values from the device. A counter-based engine must give the same ones on the host.
template <class Distribution, class Engine = rill::philox4x32>
auto drawn(const Distribution& distribution, Engine engine = {}) {
    using type = typename Distribution::result_type;
    const Engine start = engine;
    rill::vector<type> on_device(draws);
    distribution.generate(on_device, engine);
    auto values = rill::to_host(on_device);
    if constexpr (rill::counter_based_engine<Engine>) {
        std::vector<type> on_host(1000);
        for (std::size_t i = 0; i < on_host.size(); ++i) on_host[i] = distribution.at(i, start);
        BOOST_TEST(std::equal(on_host.begin(), on_host.end(), values.begin()));
    }
    return values;
}

double normal_cdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

} // namespace random_distributions_support

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(random_distributions)

using namespace random_distributions_support;

BOOST_AUTO_TEST_CASE(uniform_integers) {
    const auto dice = drawn(rill::uniform_int_distribution(-3, 96));
    BOOST_TEST(evenly_spread(tally(dice, 100, [](int x) { return x + 3; })));
    std::vector<double> pairs(100 * 100);
    for (std::size_t i = 0; i < draws; i += 2)
        ++pairs[static_cast<std::size_t>(100L * (dice[i] + 3) + dice[i + 1] + 3)];
    BOOST_TEST(evenly_spread(pairs));
    BOOST_TEST(same(drawn(rill::uniform_int_distribution(-5, -5)), std::vector(draws, -5)));
}

BOOST_AUTO_TEST_CASE(wide_ranges_have_no_bias) {
    const auto check = []<class T>(T, auto engine) {
        using bits = std::make_unsigned_t<T>;
        constexpr T lowest = std::numeric_limits<T>::min();
        constexpr bits quarter = std::numeric_limits<bits>::max() / 4 + 1;
        const auto offset = [](T x) { return static_cast<bits>(x) - static_cast<bits>(lowest); };

        // Over three quarters of the type, a modulo makes the first third twice as likely, and scaling a single word
        // does that to every third value.
        const auto most = drawn(rill::uniform_int_distribution<T>(lowest, static_cast<T>(quarter - 1)), engine);
        BOOST_TEST(evenly_spread(tally(most, 48, [&](T x) { return offset(x) / (quarter / 16); })));
        BOOST_TEST(evenly_spread(tally(most, 48, [&](T x) { return offset(x) % 48; })));

        const auto all = drawn(rill::uniform_int_distribution<T>(lowest), engine);
        BOOST_TEST(evenly_spread(tally(all, 64, [&](T x) { return offset(x) / (quarter / 16); })));
        BOOST_TEST(evenly_spread(tally(all, 64, [&](T x) { return offset(x) % 64; })));
    };
    check(std::int32_t{}, rill::philox4x32(1));
    check(std::int64_t{}, rill::philox4x32(2));
    check(std::int64_t{}, rill::mt19937(3));
}

BOOST_AUTO_TEST_CASE(extreme_words_give_the_ends) {
    using namespace rill::detail;
    constexpr std::array<u32, 4> zeros{}, ones{~0U, ~0U, ~0U, ~0U};
    BOOST_TEST((uniform_int_draw<std::int8_t>{-128, 127}(zeros) == -128));
    BOOST_TEST((uniform_int_draw<std::int8_t>{-128, 127}(ones) == 127));
    BOOST_TEST((uniform_int_draw<u64>{1, ~u64{0}}(ones) == ~u64{0}));
    BOOST_TEST((uniform_real_draw<float>{1, 2}(zeros) == 1));
    BOOST_TEST((uniform_real_draw<float>{1, 2}(ones) < 2));
    BOOST_TEST((uniform_real_draw<double>{0, 1}(ones) == 1 - 0x1p-53));
    BOOST_TEST(!bernoulli_draw{0}(zeros));
    BOOST_TEST(bernoulli_draw{1}(ones));

    const auto table = std::make_shared<weight_table>(std::vector{0.0, 0.1, 0.7, 0.0, 0.0}, optional_queue{});
    BOOST_TEST(discrete_draw<int>{table}(zeros) == 1);
    BOOST_TEST(discrete_draw<int>{table}(ones) == 2);
}

BOOST_AUTO_TEST_CASE(uniform_reals) {
    const auto check = []<class T>(T, auto engine) {
        const auto values = drawn(rill::uniform_real_distribution<T>(-2, 6), engine);
        BOOST_TEST(follows(values, [](double x) { return (x + 2) / 8; }));
        BOOST_TEST(mean_fits(values, std::identity{}, 2, 64.0 / 12));

        // Half of these would round to the upper bound.
        const rill::uniform_real_distribution<T> narrow(1, std::nextafter(T{1}, T{2}));
        BOOST_TEST(same(drawn(narrow, engine), std::vector(draws, T{1})));
    };
    check(float{}, rill::threefry2x64(4));
    check(double{}, rill::philox4x32(5));
}

BOOST_AUTO_TEST_CASE(normals) {
    const auto check = []<class T>(T, auto engine) {
        const auto values = drawn(rill::normal_distribution<T>(3, 2), engine);
        const auto power = [](int n) { return [n](double x) { return std::pow((x - 3) / 2, n); }; };
        BOOST_TEST(follows(values, [](double x) { return normal_cdf((x - 3) / 2); }));
        BOOST_TEST(mean_fits(values, power(1), 0, 1));
        BOOST_TEST(mean_fits(values, power(2), 1, 2));
        BOOST_TEST(mean_fits(values, power(3), 0, 15));
        BOOST_TEST(mean_fits(values, power(4), 3, 96));
    };
    check(float{}, rill::philox4x32(6));
    check(double{}, rill::philox4x32(7));
    check(float{}, rill::mt19937(8));
}

BOOST_AUTO_TEST_CASE(normals_are_accurate_far_into_the_tails) {
    const auto check = []<class T>(T) {
        using draw = rill::detail::normal_draw<T>;
        using bits = typename draw::bits;
        constexpr int width = std::numeric_limits<bits>::digits;
        std::mt19937_64 random(1); // NOLINT(cert-msc51-cpp)
        long double worst = 0;
        for (int i = 0; i < 200 * width; ++i) {
            const bits slice = static_cast<bits>(random()) >> 1 >> i % width;
            const long double x = draw::standard(slice), chance = std::ldexp(slice + 0.5L, -width);
            const long double density = std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi_v<long double>);
            const long double error = (std::erfc(-x / std::sqrt(2.0L)) / 2 - chance) / density;
            worst = std::max(worst, std::abs(error) / std::max(-x, 1.0L));
            BOOST_REQUIRE(draw::standard(slice | bits{1} << (width - 1)) == -x);
        }
        BOOST_TEST(worst < 8 * std::numeric_limits<T>::epsilon());
    };
    check(float{});
    check(double{});
}

BOOST_AUTO_TEST_CASE(coins) {
    for (const double p : {0.002, 0.3, 0.5})
        BOOST_TEST(binomial_fits(tally(drawn(rill::bernoulli_distribution(p)), 2, std::identity{})[1], draws, p));
    BOOST_TEST(same(drawn(rill::bernoulli_distribution(0)), std::vector(draws, false)));
    BOOST_TEST(same(drawn(rill::bernoulli_distribution(1)), std::vector(draws, true)));
}

BOOST_AUTO_TEST_CASE(weighted_indices) {
    const rill::discrete_distribution few{0, 1, 0, 4, 3, 0};
    BOOST_TEST(same(few.probabilities(), std::vector<double>{0, 0.125, 0, 0.5, 0.375, 0}));
    BOOST_TEST(few.max() == 5);
    BOOST_TEST(chi_square_fits(tally(drawn(few, rill::mt19937(9)), 6, std::identity{}), few.probabilities()));

    const rill::discrete_distribution many(support::random_values<int>(1000, 0, 9));
    BOOST_TEST(chi_square_fits(tally(drawn(many), 1000, std::identity{}), many.probabilities()));
    BOOST_TEST(same(rill::to_host(many.view(draws, rill::philox4x32())), drawn(many)));

    BOOST_TEST(same(drawn(rill::discrete_distribution(std::vector<double>{})), std::vector(draws, 0)));
}

BOOST_AUTO_TEST_CASE(views_and_fills_share_one_sequence) {
    const rill::normal_distribution<double> normal;
    rill::philox4x32 engine(10);
    engine.discard(2);
    const auto want = drawn(normal, engine);

    // A draw of two words starts at an even one.
    engine.seed(10);
    engine.discard(1);
    rill::vector<double> got(draws);
    const auto middle = rill::copy(normal.view(1002, engine), got.begin());
    normal.generate(middle, got.end(), engine);
    BOOST_TEST(same(rill::to_host(got), want));
}

BOOST_AUTO_TEST_CASE(bad_parameters_are_refused) {
    BOOST_TEST(refuses("a is 5 and b is -4", [] { return rill::uniform_int_distribution(5, -4); }));
    BOOST_TEST(refuses("a is 1.5 and b is 1.25", [] { return rill::uniform_real_distribution(1.5, 1.25); }));
    BOOST_TEST(refuses("b is nan", [] { return rill::uniform_real_distribution(0.0, not_a_number); }));
    BOOST_TEST(refuses("b is 3e+38", [] { return rill::uniform_real_distribution(-3e38F, 3e38F); }));
    BOOST_TEST(refuses("are 1 and 0", [] { return rill::normal_distribution(1.0, 0.0); }));
    BOOST_TEST(refuses("are inf and 1", [] { return rill::normal_distribution(infinity); }));
    BOOST_TEST(refuses("are 0 and nan", [] { return rill::normal_distribution(0.0, not_a_number); }));
    for (const double p : {-0.1, 1.1, not_a_number})
        BOOST_TEST(refuses("from 0 to 1", [=] { return rill::bernoulli_distribution(p); }));
    for (const double weight : {-1.0, infinity, not_a_number})
        BOOST_TEST(refuses("weight 1 is", [=] { return rill::discrete_distribution{2.0, weight}; }));
    BOOST_TEST(refuses("but it is 0", [] { return rill::discrete_distribution{0, 0}; }));
    BOOST_TEST(refuses("257 weights", [] { return rill::discrete_distribution<std::uint8_t>(std::vector(257, 1)); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
