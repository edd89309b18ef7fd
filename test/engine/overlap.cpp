// Ranges that share memory give the answer from the elements before the call, or are refused.
#include "../support/support.hpp"

namespace overlap_tests {

using support::fails;
using support::refuses;
using support::same;
namespace views = rill::views;
namespace streams = rill::streams;

constexpr int size = 200'000;

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(overlap)

BOOST_AUTO_TEST_CASE(a_span_over_the_output_shows_the_elements_from_before) {
    const auto before = support::random_values<int>(size, 0, 9);
    const auto mirrored = [](const rill::vector<int>& v) {
        return views::iota(0, size) | views::transform([all = rill::span(v)](auto i) { return all[size - 1 - i]; });
    };
    std::vector<int> want(before.rbegin(), before.rend());
    rill::vector<int> v(before);
    rill::copy(mirrored(v), v.begin());
    BOOST_TEST(same(rill::to_host(v), want));

    v.assign_range(before);
    rill::for_each(views::zip(views::iota(0, size), v),
                   [all = rill::span(v)](auto& row) { std::get<1>(row) = all[size - 1 - std::get<0>(row)]; });
    BOOST_TEST(same(rill::to_host(v), want));

    v.assign_range(before);
    rill::inclusive_scan(mirrored(v), v.begin());
    std::inclusive_scan(want.begin(), want.end(), want.begin());
    BOOST_TEST(same(rill::to_host(v), want));

    v.assign_range(before);
    v.erase(rill::copy_if(mirrored(v), v.begin(), rill::_1 > 2), v.end());
    want.assign(before.rbegin(), before.rend());
    std::erase_if(want, [](int x) { return x <= 2; });
    BOOST_TEST(same(rill::to_host(v), want));
}

BOOST_AUTO_TEST_CASE(a_comparator_sees_the_elements_from_before_the_sort) {
    std::vector<int> want = support::random_values<int>(size, 0, size - 1);
    rill::vector<int> v(want);
    rill::sort(v, [all = rill::span(v)](auto a, auto b) { return all[a] < all[b]; });
    std::ranges::stable_sort(want, {}, [before = want](int x) { return before[static_cast<std::size_t>(x)]; });
    BOOST_TEST(same(rill::to_host(v), want));
}

BOOST_AUTO_TEST_CASE(a_window_that_is_changed_does_not_show_in_one_that_is_read) {
    rill::stream<int, 2> s({500, 400});
    rill::fill(s, 1);
    rill::for_each(views::zip(s.domain({0, 1}, {499, 400}), s.domain({1, 1}, {500, 400})),
                   [](auto& row) { std::get<1>(row) += std::get<0>(row); });
    BOOST_TEST(rill::count(s, 2) == 499U * 399U);
}

BOOST_AUTO_TEST_CASE(changes_through_a_gather_need_distinct_indices) {
    rill::vector<int> counts(size), places(size);
    rill::iota(places, 0);
    rill::shuffle(places, 1);
    const auto increment = [&](std::size_t count) {
        rill::for_each(views::gather(counts, views::take(places, count)), [](auto& x) { ++x; });
    };
    increment(size), increment(100);
    BOOST_TEST(rill::reduce(counts) == size + 100);
    places[90] = places[3];
    const std::string repeats = "the index " + std::to_string(places[3]) + " repeats";
    for (const std::size_t count : {100, size}) BOOST_TEST(fails(repeats, [&] { increment(count); }));
    BOOST_TEST(fails(repeats, [&] { rill::sort(views::gather(counts, places)); }));
    BOOST_TEST(fails(repeats, [&] { rill::reverse(views::gather(counts, places)); }));
}

BOOST_AUTO_TEST_CASE(a_place_that_is_scattered_to_twice_gets_one_whole_value) {
    using record = std::array<int, 9>;
    const auto records = views::iota(0, size) | views::transform([](auto i) {
                             auto made = rill::lift(record{});
                             for (auto& each : made) each = i;
                             return made;
                         });
    rill::vector<record> out(7);
    rill::scatter(records, (views::iota(0, size) | views::transform(rill::_1 % 7)).begin(), out.begin());
    int place = 0;
    for (const record& each : rill::to_host(out)) {
        BOOST_TEST(std::ranges::count(each, each[0]) == 9);
        BOOST_TEST(each[0] % 7 == place++);
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(overlap)

BOOST_AUTO_TEST_CASE(two_output_windows_are_refused_just_if_they_share_some_elements) {
    rill::stream<int, 2> s({6, 7});
    const auto corners = support::random_values<std::size_t>(400, 0, 3);
    for (std::size_t k = 0; k < corners.size(); k += 4) {
        const std::size_t top = corners[k], left = corners[k + 1], low = corners[k + 2], right = corners[k + 3] + 1;
        auto a = s.domain({top, left}, {top + 2, left + 3}), b = s.domain({low, right}, {low + 2, right + 3});
        const auto write_both = [&] {
            streams::transform(streams::indices(a), std::tie(a, b),
                               [](auto at) { return std::tuple(at[0] * 0 + 1, 2); });
        };
        rill::fill(s, 0);
        if (top == low && left == right) { // the later one is written last, as on the host
            write_both();
            BOOST_TEST(rill::reduce(s) == 12);
        } else if (top < low + 2 && low < top + 2 && left < right + 3 && right < left + 3) {
            BOOST_TEST(refuses("two outputs overlap", write_both));
            BOOST_TEST(rill::reduce(s) == 0);
        } else {
            write_both();
            BOOST_TEST(rill::reduce(s) == 18);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_for_each_cannot_write_an_element_both_itself_and_through_a_span) {
    rill::vector<int> v(10);
    BOOST_TEST(refuses("a span that overlaps the output",
                       [&] { rill::for_each(v, [all = rill::span(v)](auto& x) { all[x] = 1, ++x; }); }));
    BOOST_TEST(rill::reduce(v) == 0);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace overlap_tests
