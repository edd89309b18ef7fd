// The algorithms that look for a place in a range.
#include "../support/side_by_side.hpp"

namespace find_tests {

using namespace side_by_side;
using support::refuses;
namespace views = rill::views;

struct reading {
    float level;
    std::int16_t sensor;
    bool operator==(const reading&) const = default;
};
RILL_ADAPT_STRUCT(reading, (level, sensor))

/// Random values among which zero occurs about twice, and so at some sizes not at all.
std::vector<int> rare_hits(std::size_t size) { return uniform(0, static_cast<std::int64_t>(size / 2))(size); }

/// Ascending, but for a few repeats and descents at random places.
std::vector<int> nearly_sorted(std::size_t size) {
    auto values = rare_hits(size);
    for (int i = 0; int& x : values) x = x == 0 ? i : x == 1 ? i - 1 : ++i;
    return values;
}

std::vector<int> ascending(std::size_t size) {
    std::vector<int> values(size);
    std::iota(ALL(values), 0);
    return values;
}

std::vector<reading> readings(std::size_t size) {
    std::vector<reading> all;
    for (const int x : uniform(-500, 500)(size))
        all.push_back({static_cast<float>(x) / 4, static_cast<std::int16_t>(x)});
    return all;
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(find)

BOOST_AUTO_TEST_CASE(the_first_hit_wins_wherever_it_is) {
    // Every later element is a hit too, and each call follows one whose hit was earlier or later.
    constexpr int size = 40'000'000;
    const auto is_at_least = [](int limit) { return [limit](auto x) { return x >= limit; }; };
    const auto numbers = views::iota(0, size);
    auto places = support::random_values<int>(12, 0, size);
    for (int edge = 1; edge < size; edge *= 4) places.insert(places.end(), {edge - 1, size - edge, edge});
    places.insert(places.end(), {size, 0, size});
    for (const int place : places)
        BOOST_TEST_REQUIRE((rill::find_if(numbers, is_at_least(place)) - numbers.begin()) == place);
}

BOOST_AUTO_TEST_CASE(an_early_hit_ends_the_search_of_more_than_2_to_the_32_tiles) {
    // The hit is the first work-item's, since under a GPU schedule a CPU runs each to its end before the next.
    const auto numbers = views::iota(std::size_t{0}, std::size_t{1} << 61);
    BOOST_TEST((rill::find(numbers, std::size_t{0}) - numbers.begin()) == 0);
}

BOOST_AUTO_TEST_CASE(single_elements) {
    agree([](auto pick, auto& a) { return STANDARD(find)(ALL(a), 0) - a.begin(); }, rare_hits);
    agree([](auto pick, auto& a) { return STANDARD(find)(askew(a), a.end(), 7) - a.begin(); },
          uniform<std::uint8_t>(0, 255));
    agree(
        [](auto pick, auto& a) {
            const auto is_zero = rill::_1 == 0;
            return std::tuple(STANDARD(find_if)(ALL(a), is_zero) - a.begin(), STANDARD(any_of)(ALL(a), is_zero),
                              STANDARD(none_of)(ALL(a), is_zero));
        },
        rare_hits);
    agree(
        [](auto pick, auto& a) {
            const auto itself = [](auto x) { return x; };
            return std::pair(STANDARD(find_if_not)(ALL(a), itself) - a.begin(), STANDARD(all_of)(ALL(a), itself));
        },
        rare_hits);
}

BOOST_AUTO_TEST_CASE(neighbours) {
    agree([](auto pick, auto& a) { return STANDARD(adjacent_find)(ALL(a)) - a.begin(); }, nearly_sorted);
    agree([](auto pick,
             auto& a) { return std::pair(STANDARD(is_sorted_until)(ALL(a)) - a.begin(), STANDARD(is_sorted)(ALL(a))); },
          nearly_sorted);
    agree([](auto pick,
             auto& a) { return STANDARD(is_sorted_until)(askew(a), a.end(), std::less_equal<>{}) - a.begin(); },
          nearly_sorted);
    agree(
        [](auto pick, auto& a) {
            const auto is_low = rill::_1 < static_cast<int>(a.size() / 3);
            const auto point = STANDARD(partition_point)(ALL(a), is_low) - a.begin();
            const bool was_partitioned = STANDARD(is_partitioned)(ALL(a), is_low);
            if (!a.empty()) a.back() = 0;
            return std::tuple(point, was_partitioned, STANDARD(is_partitioned)(ALL(a), is_low));
        },
        ascending);
}

BOOST_AUTO_TEST_CASE(two_ranges) {
    agree(
        [](auto pick, auto& a, auto& b) {
            const auto [in_a, in_b] = STANDARD(mismatch)(ALL(a), b.begin());
            const auto cut = part_way(b, 0.2);
            return std::tuple(
                in_a - a.begin(), in_b - b.begin(), STANDARD(mismatch)(ALL(a), b.begin(), cut).first - a.begin(),
                STANDARD(equal)(ALL(a), b.begin()), STANDARD(equal)(a.begin(), in_a, b.begin(), in_b),
                STANDARD(equal)(ALL(a), b.begin(), in_b), STANDARD(lexicographical_compare)(ALL(a), ALL(b)),
                STANDARD(lexicographical_compare)(ALL(b), ALL(a)),
                STANDARD(lexicographical_compare)(b.begin(), cut, ALL(b)),
                STANDARD(lexicographical_compare)(ALL(b), b.begin(), cut));
        },
        nearly_sorted,
        [](std::size_t size) {
            auto values = ascending(size);
            for (int& x : values) ++x;
            return values;
        });
}

BOOST_AUTO_TEST_CASE(patterns) {
    for (const std::size_t length : {0U, 1U, 9U})
        agree(
            [](auto pick, auto& text, auto& pattern) {
                return std::tuple(STANDARD(search)(ALL(text), ALL(pattern)) - text.begin(),
                                  STANDARD(find_end)(ALL(text), ALL(pattern)) - text.begin());
            },
            uniform<char>('a', 'b'), [=](std::size_t) { return uniform<char>('a', 'b', 9)(length); });
    agree([](auto pick, auto& a,
             auto& needles) { return STANDARD(find_first_of)(ALL(a), ALL(needles), same_ten) - a.begin(); },
          rare_hits, [](std::size_t size) { return uniform(0, 5000)(size % 19); });
}

BOOST_AUTO_TEST_CASE(runs_short_and_long) {
    for (const int count : {-1, 1, 32, 33, 450})
        agree([=](auto pick, auto& a) { return STANDARD(search_n)(ALL(a), count, 45, same_ten) - a.begin(); }, runs(8));

    // This run straddles the end of the first part that is scanned.
    rill::vector<int> numbers(3'000'000);
    const auto first = numbers.begin() + (1 << 20) - 50;
    rill::fill_n(first, 100, 45);
    BOOST_TEST((rill::search_n(numbers, 100, 45, same_ten) == first));
    BOOST_TEST((rill::search_n(numbers, 101, 45, same_ten) == numbers.end()));
}

BOOST_AUTO_TEST_CASE(extremes_break_ties_as_std_does) {
    const auto all_three = [](auto pick, auto& a) {
        const auto [least, greatest] = STANDARD(minmax_element)(ALL(a));
        return std::tuple(STANDARD(min_element)(ALL(a)) - a.begin(), STANDARD(max_element)(ALL(a)) - a.begin(),
                          least - a.begin(), greatest - a.begin());
    };
    agree(all_three, rare_hits);
    agree(all_three, uniform(-3, 3));
    agree(all_three, uniform(7, 7));
    agree(all_three, ascending);
    agree(
        [](auto pick, auto& a) {
            const auto [least, greatest] =
                STANDARD(minmax_element)(askew(a), a.end(), [](auto x, auto y) { return x.level > y.level; });
            return std::pair(least - a.begin(), greatest - a.begin());
        },
        readings);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(find)

BOOST_AUTO_TEST_CASE(range_forms_give_iterators_of_the_range) {
    const rill::vector<int> a{3, 0, 4, 0, 5}, b{3, 0, 9};
    rill::command_queue& queue = rill::system::default_queue();
    BOOST_TEST((rill::find(a, b[1], queue) == a.begin() + 1));
    BOOST_TEST(*rill::max_element(a, queue) == 5);
    BOOST_TEST((rill::mismatch(a, b, queue) == std::pair(a.begin() + 2, b.begin() + 2)));
    BOOST_TEST((rill::mismatch(ALL(b), a.begin(), queue).second == a.begin() + 2));
    BOOST_TEST(!rill::equal(a, b));
    BOOST_TEST((a != b && a == rill::vector<int>{3, 0, 4, 0, 5} && b != rill::vector<int>{3, 0, 8}));
    BOOST_TEST(rill::equal(ALL(b), a.begin(), std::greater_equal<>{}, queue));
    BOOST_TEST(rill::equal(ALL(a), ALL(a), queue));
    BOOST_TEST(refuses("the second input has 3", [&] { return rill::equal(a, b.begin()); }));
    BOOST_TEST(refuses("never ends", [&] { return rill::find(views::iota(0), 3); }));
}

BOOST_AUTO_TEST_CASE(quantifiers_take_views_without_a_size) {
    const rill::vector<int> a{3, 0, 4, 0, 5};
    BOOST_TEST(rill::all_of(a | views::filter(is_odd), rill::_1 > 2));
    BOOST_TEST(rill::any_of(a | views::expand([](auto x, auto push) { push(x), push(-x); }), rill::_1 < -4));
}

BOOST_AUTO_TEST_CASE(a_value_is_compared_in_its_own_type) {
    const rill::vector<std::uint8_t> bytes{1, 44, 2};
    BOOST_TEST((rill::find(bytes, 300) == bytes.end()));
    BOOST_TEST(rill::count(bytes, 1.5) == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace find_tests
