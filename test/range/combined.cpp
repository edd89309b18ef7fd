// `concat`, `cartesian_product` and `transform_output`.
#include "../support/support.hpp"

namespace combined_view_tests {

namespace views = rill::views;
using support::same;

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(combined_views)

BOOST_AUTO_TEST_CASE(concat_joins_ranges_in_their_common_type) {
    rill::vector<int> v{1, 2, 3};
    const rill::vector<float> none, tail{0.5F};
    BOOST_TEST(
        same(rill::to_host(views::concat(none, v, none, tail) | views::reverse), std::vector{0.5F, 3.0F, 2.0F, 1.0F}));
    rill::copy(views::concat(v | views::drop(1), views::repeat(9)) | views::take(3), v);
    BOOST_TEST(same(rill::to_host(v), std::vector{2, 3, 9}));
}

BOOST_AUTO_TEST_CASE(a_cartesian_product_varies_its_last_range_fastest) {
    const rill::vector<int> hundreds{100, 200}, none;
    const auto all =
        views::cartesian_product(hundreds, views::iota(1, 4) | views::transform(rill::_1 * 10), views::iota(0, 2));
    BOOST_TEST(same(rill::to_host(all | views::transform([](auto a, auto b, auto c) { return a + b + c; })),
                    std::vector{110, 111, 120, 121, 130, 131, 210, 211, 220, 221, 230, 231}));
    BOOST_TEST(rill::to_host(views::cartesian_product(hundreds, none)).empty());
    const auto many = views::iota(0, INT_MAX);
    BOOST_TEST(support::refuses("more than 2^62", [&] { return views::cartesian_product(many, many, many).size(); }));
}

BOOST_AUTO_TEST_CASE(an_output_transforms_what_is_written) {
    const rill::vector<std::int64_t> large(3, std::int64_t{1} << 40);
    rill::vector<int> out(3);
    rill::inclusive_scan(large, views::transform_output<std::int64_t>(out, rill::_1 >> 39));
    BOOST_TEST(same(rill::to_host(out), std::vector{2, 4, 6}));
    rill::copy(std::vector{std::pair(1, 2), std::pair(3, 4)},
               views::transform_output<std::pair<int, int>>(out, std::plus<>{}));
    BOOST_TEST(same(rill::to_host(out), std::vector{3, 7, 6}));
    BOOST_TEST(
        support::refuses("only be written", [&] { rill::copy(views::transform_output<int>(out, -rill::_1), out); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace combined_view_tests
