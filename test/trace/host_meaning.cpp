// A traced value means what the host's means.
#include "../support/support.hpp"

#include <complex>

namespace meaning_tests {

struct weighed {
    int value = 0, weight = 3;
};

struct moving {
    int speed[3];
};

struct interval {
    interval() : low(-1), high(1) {}
    int low, high;
};

enum class rank { ace, two, three };

} // namespace meaning_tests

RILL_ADAPT_STRUCT(meaning_tests::weighed, (value, weight))
RILL_ADAPT_STRUCT(meaning_tests::moving, (speed))
RILL_ADAPT_STRUCT(meaning_tests::interval, (low, high))

/// Aces are high.
template <>
struct std::less<meaning_tests::rank> {
    auto operator()(auto a, auto b) const { return (rill::cast<int>(a) + 2) % 3 < (rill::cast<int>(b) + 2) % 3; }
};

namespace meaning_tests {

using support::refuses;
using support::same;
namespace views = rill::views;

/// `function`, which gives a number, does on the device what it does on the host.
template <class T, class F>
auto agrees(const std::vector<T>& inputs, const F& function) {
    std::vector<decltype(function(inputs[0]))> want(inputs.size());
    std::ranges::transform(inputs, want.begin(), function);
    return same(rill::to_host(rill::vector<T>(inputs) | views::transform(function)), want);
}

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(meaning)

BOOST_AUTO_TEST_CASE(a_new_struct_has_its_default_values) {
    BOOST_TEST(agrees(std::vector<weighed>{{5, 7}}, [](auto x) { return decltype(x){}.weight * 100 + x.weight; }));
    BOOST_TEST(agrees(std::vector<interval>(1), [](auto x) {
        decltype(x) fresh;
        return fresh.low * 10 + fresh.high + x.high;
    }));
}

BOOST_AUTO_TEST_CASE(a_c_array_decays_and_its_struct_is_copied) {
    BOOST_TEST(agrees(std::vector<moving>{{{1, 2, 3}}}, [](auto p) {
        auto copy = p;
        [](auto numbers) { numbers[1] *= 10; }(p.speed);
        copy.speed[2] = 9;
        return p.speed[1] + 100 * p.speed[2] + 1000 * copy.speed[1];
    }));
}

BOOST_AUTO_TEST_CASE(operands_are_evaluated_in_the_order_of_the_language) {
    rill::vector<int> out(2);
    rill::for_each(views::iota(0, 1), [cells = rill::span(out)](auto n) {
        cells[n++] = n;
        cells[n++] += n;
    });
    BOOST_TEST(same(rill::to_host(out), std::vector{0, 1}));
    BOOST_TEST(agrees(std::vector{1, 2}, [](auto n) { return n << [&] { return ++n; }(); }));
}

BOOST_AUTO_TEST_CASE(tests_of_a_numbers_kind_give_the_hosts_answer) {
    const auto kind = [](auto x) {
        using T = decltype(x);
        return x + std::is_integral_v<T> + 2 * std::floating_point<T> + 4 * std::is_signed_v<T> +
               8 * std::unsigned_integral<T> + 16 * std::is_arithmetic<const T>::value + 32 * std::is_class_v<T>;
    };
    BOOST_TEST(agrees(std::vector<short>{0}, kind));
    BOOST_TEST(agrees(std::vector{0U}, kind));
    BOOST_TEST(agrees(std::vector{0.0F}, kind));
}

BOOST_AUTO_TEST_CASE(a_programs_own_less_is_used) {
    rill::vector<rank> cards{rank::three, rank::ace, rank::two};
    rill::sort(cards, std::less<rank>{}); // NOLINT(modernize-use-transparent-functors)
    BOOST_TEST(same(rill::to_host(cards), std::vector{rank::two, rank::three, rank::ace}));
}

BOOST_AUTO_TEST_CASE(a_change_to_a_copy_of_a_zips_tuple_is_refused) {
    rill::vector<int> a{1, 2}, b(2), total(1);
    BOOST_TEST(refuses("auto&", [&] {
        rill::for_each(views::zip(a, b), [sum = rill::span(total)](auto row) {
            std::get<1>(row) = std::get<0>(row);
            rill::atomic_add(sum[0], 1);
        });
    }));
    BOOST_TEST(total[0] == 0);
}

BOOST_AUTO_TEST_CASE(complex_products_and_quotients_hold_at_the_extremes) {
    using complex = std::complex<float>;
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const std::vector<complex> tops{{1e20F, -3}, {1e-30F, 1e-30F}, {2e38F, 2e38F}, {1e38F, 0}, {1, 2}, {1, 2}, {3, 4}};
    const std::vector<complex> bottoms{{1e20F, 1e20F}, {1e-30F, 0},          {2e38F, 2e38F}, {2e38F, 2e38F},
                                       {0, 0},         {infinity, infinity}, {1e-20F, 1e20F}};
    const rill::vector<complex> a(tops), b(bottoms);
    rill::vector<complex> out(a.size());
    rill::transform(a, b.begin(), out.begin(), std::divides<>{});
    for (std::size_t i = 0; i < tops.size(); ++i) {
        const complex got = out[i], want = tops[i] / bottoms[i];
        BOOST_TEST((got == want || std::abs(got - want) <= 1e-5F * std::abs(want)), got << " for " << want);
    }
    rill::transform(b, out.begin(), [](auto z) { return z * complex(1, 0); });
    BOOST_TEST(std::isinf(complex(out[5]).real()));
}

BOOST_AUTO_TEST_CASE(a_type_can_be_made_signed_or_unsigned) {
    const auto is_near = [](auto x) { return rill::cast<typename std::make_unsigned<decltype(x)>::type>(x - 2) < 5U; };
    BOOST_TEST(rill::count_if(rill::vector<int>{3, 1, 2, 9}, is_near) == 2U);
    static_assert(std::same_as<std::make_signed<const rill::traced<unsigned>>::type, const rill::traced<int>>);
    static_assert(std::same_as<std::underlying_type<rill::traced<rank>>::type, rill::traced<int>>);
#ifndef _LIBCPP_VERSION // its aliases name the compiler's built-ins, which take no class
    static_assert(std::same_as<std::make_unsigned_t<rill::traced<int>>, rill::traced<unsigned>>);
    static_assert(std::same_as<std::make_signed_t<const rill::traced<unsigned>>, const rill::traced<int>>);
    static_assert(std::same_as<std::underlying_type_t<rill::traced<rank>>, rill::traced<int>>);
#endif
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace meaning_tests
