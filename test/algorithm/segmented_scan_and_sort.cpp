// Scans, sorts by key and selections within segments that are empty, short and very long.
#include "../support/agreement.hpp"

#include <span>

namespace segment_tests {

using support::fails;
using support::same;

struct uneven_segments {
    uneven_segments() {
        for (const int length : support::random_values<int>(3000, 0, 6))
            starts.push_back(starts.back() + (starts.size() == 700 ? 70'000 : length));
        numbers = support::random_values<int>(static_cast<std::size_t>(starts.back()), -99, 99);
    }

    /// Calls `use` with each segment of `all`.
    void for_each_segment(auto& all, const auto& use) const {
        for (std::size_t k = 1; k < starts.size(); ++k)
            use(std::span(all).subspan(starts[k - 1], starts[k] - starts[k - 1]));
    }

    std::vector<int> starts{0}, numbers;
};

BOOST_AUTO_TEST_SUITE(device)
BOOST_FIXTURE_TEST_SUITE(segments, uneven_segments)

BOOST_AUTO_TEST_CASE(scans_start_anew_in_each) {
    const rill::vector<int> offsets(starts);
    rill::vector<int> v(numbers);
    const auto first_positive = [](auto a, auto b) { return rill::where(a > 0, a, b); };
    rill::segmented_inclusive_scan(v, offsets, v, first_positive);
    for_each_segment(numbers,
                     [&](auto part) { std::inclusive_scan(part.begin(), part.end(), part.begin(), first_positive); });
    BOOST_TEST(same(rill::to_host(v), numbers));

    rill::vector<std::int64_t> sums(v.size());
    std::vector<std::int64_t> wanted;
    rill::segmented_exclusive_scan(v, offsets, sums, std::int64_t{1} << 40);
    for_each_segment(numbers, [&](auto part) {
        std::exclusive_scan(part.begin(), part.end(), std::back_inserter(wanted), std::int64_t{1} << 40);
    });
    BOOST_TEST(same(rill::to_host(sums), wanted));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_FIXTURE_TEST_SUITE(segments, uneven_segments)

BOOST_AUTO_TEST_CASE(the_offsets_of_a_scan_must_cover_its_range) {
    rill::vector<int> v{1, 2, 3}, none;
    const auto scan_with = [&](const rill::vector<int>& offsets) {
        return [&] { rill::segmented_inclusive_scan(v, offsets, v); };
    };
    BOOST_TEST(fails("must start at 0 and end at the size", scan_with({1, 3})));
    BOOST_TEST(fails("must start at 0 and end at the size", scan_with({0, 2})));
    BOOST_TEST(fails("must ascend, but 1 follows 2", scan_with({0, 2, 1, 3})));
    BOOST_TEST(fails("the offset -1 is outside", scan_with({0, -1, 3})));
    BOOST_TEST(fails("no offsets for the 3 elements", scan_with(none)));
    BOOST_TEST((rill::segmented_inclusive_scan(none, rill::vector<int>{0, 0}, v) - v.begin()) == 0);
    BOOST_CHECK_NO_THROW(rill::system::finish());
}

BOOST_AUTO_TEST_CASE(values_follow_their_keys_and_the_best_are_packed) {
    const rill::vector<int> offsets(starts);
    rill::vector<int> keys(numbers), places(rill::views::iota(0, starts.back())), best(numbers.size());
    best.erase(rill::segmented_top_k(keys, offsets, 3, best), best.end());
    rill::segmented_sort_by_key(keys, offsets, places, std::greater<>{});

    std::vector<int> wanted_places = support::integers(0, starts.back()), wanted_best;
    for_each_segment(wanted_places, [&](auto part) {
        std::ranges::stable_sort(part, std::greater<>{}, [&](int k) { return numbers[k]; });
        for (const int k : part.first(std::min<std::size_t>(3, part.size()))) wanted_best.push_back(numbers[k]);
    });
    BOOST_TEST(same(rill::to_host(places), wanted_places));
    BOOST_TEST(rill::equal(keys, rill::views::gather(rill::vector<int>(numbers), places)));
    BOOST_TEST(same(rill::to_host(best), wanted_best));

    keys = {9, 3, 2, 1, 0}, places = {0, 1, 2, 3, 4};
    rill::segmented_sort_by_key(keys, rill::vector<int>{1, 1, 4}, places);
    BOOST_TEST(same(rill::to_host(places), std::vector{0, 3, 2, 1, 4}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace segment_tests
