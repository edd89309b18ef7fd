// A loop's counter needs no check where its bounds decide that, and has one everywhere else.
#include "../support/plans.hpp"

namespace counted_loop_tests {

/// Sums `table[k + shift]` for `k` from `first`, while `goes_on(k)`, with `next(k)` after each.
auto summing(const rill::vector<int>& table, auto first, auto goes_on, auto next, int shift = 0) {
    return [=, table = rill::span(table)](auto x) {
        const auto step = [&](auto state) {
            const auto [k, sum] = state;
            return std::tuple(next(k), sum + table[k + shift]);
        };
        const auto test = [&](auto state) { return goes_on(std::get<0>(state)) && std::get<1>(state) < 1000; };
        return std::get<1>(rill::while_loop(std::tuple(rill::lift(first), x), test, step));
    };
}

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(counted_loops)

BOOST_AUTO_TEST_CASE(only_checks_that_cannot_fail_are_dropped) {
    using rill::_1;
    const rill::vector<int> table{1, 2, 3, 4};
    rill::vector<int> data{100};
    const auto is_checked = [&](auto... loop) {
        const auto plans = support::plans_of([&] { rill::transform(data, data.begin(), summing(table, loop...)); });
        return plans.at(0).traced.has_checks;
    };
    BOOST_TEST(!is_checked(0, _1 < 4, _1 + 1));
    BOOST_TEST(!is_checked(1, _1 < 5, _1 + 1, -1));
    BOOST_TEST(!is_checked(0, _1 < table.size(), _1 + 3));
    BOOST_TEST(!is_checked(0U, 3U >= _1, _1 + 1U));

    BOOST_TEST(is_checked(0, _1 < 5, _1 + 1));
    BOOST_TEST(is_checked(-1, _1 < 4, _1 + 1));
    BOOST_TEST(is_checked(0, _1 < 4, _1 + 1, 1));
    BOOST_TEST(is_checked(0, _1 < 4, _1 + -1));
    BOOST_TEST(is_checked(1, _1 < 4, _1 + std::numeric_limits<int>::max()));
    BOOST_TEST(is_checked(0U, 4U >= _1, _1 + 1U));
    BOOST_TEST(is_checked(
        0, [](auto k) { return k < 4 || k == 4; }, _1 + 1));
    BOOST_TEST(is_checked(0, _1 < 4, [](auto k) { return k == 2 ? k - 5 : k + 1; }));

    rill::transform(data, data.begin(), summing(table, 0, _1 < 4, _1 + 1));
    BOOST_TEST(int{data[0]} == 110);
    BOOST_TEST(support::fails("the index 4 is outside",
                              [&] { rill::transform(data, data.begin(), summing(table, 0, _1 < 5, _1 + 1)); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace counted_loop_tests
