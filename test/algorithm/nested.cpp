// Algorithms inside a device function, on the parts of a span.
#include "../support/agreement.hpp"

#include <span>

namespace nested_tests {

namespace views = rill::views;
using support::fails;
using support::same;

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(nested_algorithms)

BOOST_AUTO_TEST_CASE(give_the_standard_answers_for_every_part) {
    const auto numbers = support::random_values<int>(40, -5, 5);
    auto sorted = numbers;
    std::ranges::sort(sorted);
    const auto is_big = [](auto x) { return x > 3; };
    const auto shifted_in = [](auto sum, auto x) { return sum * 3 + x; };
    using answers = std::array<std::int64_t, 12>;
    std::vector<std::pair<int, int>> parts;
    std::vector<answers> wanted;
    for (int first = 0; first <= 40; ++first) {
        for (int count = 0; first + count <= 40; ++count) {
            const auto part = std::span(numbers).subspan(first, count);
            const auto order = std::span(sorted).subspan(first, count);
            const auto at = part.begin(), end = part.end();
            parts.emplace_back(first, count);
            wanted.push_back({std::reduce(at, end), std::accumulate(at, end, 1U, shifted_in),
                              std::inner_product(at, end, order.begin(), first), std::count(at, end, 2),
                              std::find_if(at, end, is_big) - at, std::none_of(at, end, is_big),
                              std::all_of(at, end, is_big), std::min_element(at, end) - at,
                              std::max_element(at, end) - at, std::ranges::upper_bound(order, 1) - order.begin(),
                              std::ranges::binary_search(order, count % 7), count ? part.back() : 0});
        }
    }
    const rill::vector<int> a(numbers), b(sorted);
    const auto answer = [=, a = rill::span(a), b = rill::span(b)](auto first, auto count) {
        const auto part = a.subspan(first, count), order = b.subspan(first, count);
        const auto listed = [](auto... each) { return std::array{rill::cast<std::int64_t>(each)...}; };
        return listed(rill::reduce(part), rill::accumulate(part, 1U, shifted_in),
                      rill::transform_reduce(part, order, first), rill::count(part, 2), rill::find_if(part, is_big),
                      rill::none_of(part, is_big), rill::all_of(part, is_big), rill::min_element(part),
                      rill::max_element(part), rill::upper_bound(order, 1), rill::binary_search(order, count % 7),
                      part.empty() ? 0 : part[count - 1]);
    };
    BOOST_TEST(support::identical(support::device_results(parts, answer), wanted));
}

BOOST_AUTO_TEST_CASE(a_part_is_written_and_checked) {
    rill::vector<int> v(6);
    const auto fill_parts = [s = rill::span(v)](auto first, auto count) {
        for (auto& x : s.subspan(first, count)) x = count;
    };
    using parts = rill::vector<std::pair<int, int>>;
    rill::for_each(parts{{0, 1}, {6, 0}, {3, 3}}, fill_parts);
    BOOST_TEST(fails("a subspan reaches to 7", [&] { rill::for_each(parts{{5, 2}}, fill_parts); }));
    BOOST_TEST(fails("a subspan reaches to -1", [&] { rill::for_each(parts{{2, -1}}, fill_parts); }));
    BOOST_TEST(fails("a subspan reaches to -2", [&] { rill::for_each(parts{{-2, 3}}, fill_parts); }));
    BOOST_TEST(fails("the index 2 is outside the 2 elements", [&] {
        rill::for_each(parts{{0, 2}},
                       [s = rill::span(v)](auto first, auto count) { s.subspan(first, count)[count] = 9; });
    }));
    BOOST_TEST(same(rill::to_host(v), std::vector{1, 0, 0, 3, 3, 3}));

    const auto first_least = [s = rill::span(v)](auto skipped) {
        auto window = s.subspan(0);
        for ([[maybe_unused]] auto turn : rill::loop(skipped)) window = window.subspan(1);
        return rill::max_element(window, std::less<>{}, -rill::_1);
    };
    BOOST_TEST(same(support::device_results(std::vector{0, 2, 6}, first_least), std::vector<std::size_t>{1, 0, 0}));

    const rill::vector<int> none;
    const auto weighted = [s = rill::span(v), empty = rill::span(none)](auto k) {
        return rill::reduce(views::zip(s, s.subspan(k)) | views::transform(std::multiplies<>{})) + rill::reduce(empty);
    };
    BOOST_TEST(same(support::device_results(std::vector{0, 3, 6}, weighted), std::vector{28, 3, 0}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace nested_tests
