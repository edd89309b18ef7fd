// Values keep their type and meaning on their way through an algorithm.
#include "../support/support.hpp"

#include <cmath>
#include <sstream>

namespace value_tests {

struct reading {
    reading(int where, int height) : place(where), level(height) {}
    bool operator==(const reading&) const = default;
    int place, level;
};

/// It has no RILL_ADAPT_STRUCT, so the device can move it but cannot read its members.
struct cargo {
    bool operator==(const cargo&) const = default;
    int number;
    short tag[2];
};

} // namespace value_tests

RILL_ADAPT_STRUCT(value_tests::reading, (place, level))

namespace value_tests {

using support::same;
namespace views = rill::views;

constexpr float no_number = std::numeric_limits<float>::quiet_NaN();

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(values)

BOOST_AUTO_TEST_CASE(two_types_are_merged_with_their_own_values) {
    auto a = support::random_values<int>(20'000, 20'000'000, 20'050'000); // most are no floats
    auto b = support::random_values<float>(9'000, 20'000'000, 20'050'000, 2);
    std::ranges::sort(a), std::ranges::sort(b);
    const auto exactly = [](auto x, auto y) { return rill::cast<long>(x) < rill::cast<long>(y); };
    const rill::vector<int> left(a);
    const rill::vector<float> right(b);
    const auto check = [&](const auto& own, const auto& standard) {
        rill::vector<long> out(a.size() + b.size());
        std::vector<long> want;
        out.erase(own(left, right, out.begin(), exactly), out.end());
        standard(a, b, std::back_inserter(want), exactly);
        return same(rill::to_host(out), want);
    };
    BOOST_TEST(check(rill::merge, std::ranges::merge));
    BOOST_TEST(check(rill::set_union, std::ranges::set_union));
    BOOST_TEST(check(rill::set_intersection, std::ranges::set_intersection));
}

BOOST_AUTO_TEST_CASE(a_keyed_operator_gets_only_values_of_one_group) {
    constexpr int size = 50'000;
    const auto keys = views::iota(0, size) | views::transform(rill::_1 / 5);
    const auto tagged = keys | views::transform([](auto key) { return std::pair(key, rill::lift(1)); });
    const rill::vector<int> one{1};
    const auto add = [weight = rill::span(one)](auto a, auto b) {
        return std::pair(a.first, a.second + b.second * weight[b.first - a.first]);
    };
    rill::vector<std::pair<int, int>> sums(size);
    const auto fives = [&](std::size_t count) {
        return rill::count_if(views::take(sums, count), [](auto sum) { return sum.second == 5; });
    };
    rill::reduce_by_key(keys, tagged.begin(), rill::discard, sums.begin(), add);
    BOOST_TEST(fives(size / 5) == size / 5U);
    rill::inclusive_scan_by_key(keys, tagged.begin(), sums.begin(), std::equal_to<>{}, add);
    BOOST_TEST(fives(size) == size / 5U);
}

BOOST_AUTO_TEST_CASE(whatever_takes_sorted_input_puts_nans_last) {
    rill::vector<float> data{no_number, 3, no_number, 1, no_number, no_number, 2, no_number}, out(16);
    BOOST_TEST(!rill::is_sorted(views::take(data, 2)));
    rill::sort(data);
    BOOST_TEST(rill::is_sorted(data));
    BOOST_TEST((rill::lower_bound(data, 2.0F) - data.begin()) == 1);
    BOOST_TEST((rill::upper_bound(data, 2.0F) - data.begin()) == 2);
    BOOST_TEST(!rill::binary_search(data, 9.0F));
    const rill::vector<float> other{2, 9, no_number};
    rill::merge(data, other, out.begin());
    BOOST_TEST(same(rill::to_host(views::take(out, 5)), std::vector<float>{1, 2, 2, 3, 9}));
    BOOST_TEST((rill::set_difference(other, data, out.begin()) - out.begin()) == 1);
    BOOST_TEST(out[0] == 9);
}

BOOST_AUTO_TEST_CASE(a_number_is_on_its_own_side_of_an_even_bins_edge) {
    for (const auto& [bins, low, high] : {std::tuple(1000, 0.0F, 1.2e7F), {2, -1.0F, 1.0F}, {7, -0.3F, 1.1F}}) {
        const auto scaled = [low = low, high = high, bins = bins](float x) {
            return (static_cast<long double>(x) - low) * bins / (static_cast<long double>(high) - low);
        };
        std::vector<float> beside_edges;
        std::vector<int> want(static_cast<std::size_t>(bins));
        for (int edge = 0; edge <= bins; ++edge) {
            const auto nearest = static_cast<float>(low + (static_cast<long double>(high) - low) * edge / bins);
            const float step = std::max(std::nextafter(std::abs(nearest), 1e30F) - std::abs(nearest), 1e-15F);
            for (const float x : {nearest - step, nearest, nearest + step}) {
                beside_edges.push_back(x);
                if (x >= low && x < high) ++want[static_cast<std::size_t>(scaled(x))];
            }
        }
        rill::vector<int> counts(want.size());
        rill::histogram(rill::vector(beside_edges), counts.begin(), want.size(), low, high);
        BOOST_TEST(same(rill::to_host(counts), want));
    }
}

// A plain loop's sum is off by 4%.
BOOST_AUTO_TEST_CASE(long_floating_point_folds_stay_accurate, *boost::unit_test::tolerance(3e-4F)) {
    constexpr int size = 1 << 22;
    constexpr float want = 0.1F * size;
    const rill::vector<float> tenths(size, 0.1F);
    const rill::vector<int> keys(size, 0), offsets{0, size};
    rill::vector<float> out(size);
    const auto taken = [&](std::size_t index) {
        const float result = out[index];
        return out[index] = 0, result;
    };
    rill::inclusive_scan(tenths, out.begin());
    BOOST_TEST(taken(size - 1) == want);
    rill::inclusive_scan_by_key(keys, tenths.begin(), out.begin());
    BOOST_TEST(taken(size - 1) == want);
    rill::reduce_by_key(keys, tenths.begin(), rill::discard, out.begin());
    BOOST_TEST(taken(0) == want);
    rill::segmented_reduce(tenths, offsets, out.begin(), 0.0F);
    BOOST_TEST(taken(0) == want);
    rill::reduce_by_index(keys, tenths.begin(), out.begin(), 1, 0.0F);
    BOOST_TEST(taken(0) == want);
}

BOOST_AUTO_TEST_CASE(values_that_are_only_moved_need_no_adaptation) {
    const auto numbers = support::random_values<int>(5'000, 0, 999);
    std::vector<cargo> want;
    want.reserve(numbers.size());
    for (const int each : numbers) want.push_back({each, {static_cast<short>(want.size()), 1}});
    rill::vector<int> keys(numbers);
    rill::vector<cargo> loads(want);
    rill::sort_by_key(keys, loads.begin(), [](auto a, auto b) { return a % 10 < b % 10; });
    rill::reverse(loads);
    std::ranges::stable_sort(want, {}, [](const cargo& each) { return each.number % 10; });
    std::ranges::reverse(want);
    BOOST_TEST(same(rill::to_host(loads), want));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(values)

BOOST_AUTO_TEST_CASE(elements_need_no_default_constructor) {
    std::vector<reading> want;
    want.reserve(1000);
    for (int i = 0; i < 1000; ++i) want.emplace_back(i, i * 37 % 1000);
    rill::vector<reading> v(want);
    const auto is_lower = [](auto a, auto b) { return a.level < b.level; };
    BOOST_TEST(rill::reduce(v, reading(-1, -1), [&](auto a, auto b) { return is_lower(a, b) ? b : a; }).level == 999);
    rill::sort(v, is_lower);
    std::ranges::sort(want, is_lower);
    BOOST_TEST(same(rill::to_host(v), want));
    BOOST_TEST((reading(v[500]) == want[500]));
}

BOOST_AUTO_TEST_CASE(copy_n_takes_exactly_n_from_a_stream) {
    std::istringstream text("1 2 3 4 5");
    rill::vector<int> v(3);
    rill::copy_n(std::istream_iterator<int>(text), 3, v.begin());
    BOOST_TEST(same(rill::to_host(v), std::vector{1, 2, 3}));
    BOOST_TEST(*std::istream_iterator<int>(text) == 4);
}

BOOST_AUTO_TEST_CASE(a_uniform_distribution_takes_equal_bounds) {
    rill::philox4x32 engine(4);
    rill::vector<float> v(100);
    rill::uniform_real_distribution<float>(10, 10).generate(v, engine);
    BOOST_TEST(rill::count(v, 10.0F) == v.size());
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace value_tests
