// Ranges in the place of iterators, projections, and functions that take a tuple's members.
#include "../support/agreement.hpp"

namespace call_form_tests {

namespace views = rill::views;
using support::refuses;
using support::same;

struct runner {
    int number, age;
    float time;
};
RILL_ADAPT_STRUCT(runner, (number, age, time))

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(call_forms)

BOOST_AUTO_TEST_CASE(a_range_stands_for_its_beginning) {
    const rill::vector<int> keys{1, 1, 2, 4}, values{10, 20, 30, 40};
    rill::vector<int> out(4, rill::no_init), other(4, rill::no_init);
    BOOST_TEST((rill::transform(keys, values, out, std::plus<>{}) - out.begin()) == 4);
    BOOST_TEST(same(rill::to_host(out), std::vector{11, 21, 32, 44}));
    rill::copy(keys.begin(), keys.begin() + 2, out | views::drop(2), rill::system::default_queue());
    BOOST_TEST(same(rill::to_host(out), std::vector{11, 21, 1, 1}));
    BOOST_TEST((rill::reduce_by_key(keys, values, other, out).second - out.begin()) == 3);
    BOOST_TEST(same(rill::to_host(out), std::vector{30, 30, 40, 1}));
    rill::lower_bound(keys, keys, out);
    BOOST_TEST(same(rill::to_host(out), std::vector{0, 0, 2, 3}));
    rill::rotate_copy(keys, keys.begin() + 1, out);
    std::vector<int> on_host(4);
    rill::copy(out, on_host);
    BOOST_TEST(same(on_host, std::vector{1, 2, 4, 1}));

    on_host.pop_back();
    BOOST_TEST(refuses("the output has 3 elements, but 4", [&] { rill::copy(out, on_host); }));
    BOOST_TEST(refuses("the output has 3 elements, but 4", [&] { rill::copy(keys, out | views::drop(1)); }));
    out.resize(900, rill::no_init);
    BOOST_TEST(out.size() == 900U);
    BOOST_TEST(same(rill::to_host(out | views::take(4)), std::vector{1, 2, 4, 1}));
}

BOOST_AUTO_TEST_CASE(a_projection_follows_the_comparator) {
    rill::vector<runner> field{{0, 31, NAN}, {1, 25, 9.5F}, {2, 31, 8}, {3, 19, 11}};
    const auto numbers = [&] { return rill::to_host(field | views::transform(&runner::number)); };
    BOOST_TEST((rill::max_element(field, {}, &runner::age) - field.begin()) == 0);
    rill::sort(field, std::greater<>{}, &runner::time, rill::system::default_queue());
    BOOST_TEST(same(numbers(), std::vector{3, 1, 2, 0}));
    const auto decade = [](auto each) { return each.age / 10; };
    BOOST_TEST(rill::is_sorted(field.begin(), field.end(), std::less<>{}, decade));
    const auto [first, last] = rill::equal_range(field, 3, std::less<>{}, decade);
    BOOST_TEST((first - field.begin()) == 2);
    BOOST_TEST((last - field.begin()) == 4);
}

BOOST_AUTO_TEST_CASE(a_function_may_take_the_members_of_a_tuple) {
    rill::vector<int> a{1, 2, 3}, b{10, 20, 30};
    rill::for_each(views::zip(a, b, views::iota(0)), [](auto x, auto& y, auto i) { y += x * i; });
    BOOST_TEST(same(rill::to_host(b), std::vector{10, 22, 36}));
    BOOST_TEST(rill::reduce(views::zip(a, b) | views::transform(std::multiplies<>{})) == 162);
    rill::expand(views::enumerate(b), a, [](auto i, auto x, auto push) {
        if (i > 0) push(x + i);
    });
    BOOST_TEST(same(rill::to_host(a), std::vector{23, 38, 3}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace call_form_tests
