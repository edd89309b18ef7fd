// `views::flat_map` against two nested loops.
#include "../support/support.hpp"

namespace flat_map_tests {

namespace views = rill::views;
using rill::_1, rill::_2;
using support::random_values;
using support::refuses;
using support::same;
using ints = std::vector<int>;

constexpr auto output = [](auto count, auto k) { return 7 * count + k; };

ints flattened(const ints& counts) {
    ints all;
    for (const int count : counts)
        for (int k = 0; k < count; ++k) all.push_back(output(count, k));
    return all;
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(flat_maps)

BOOST_AUTO_TEST_CASE(any_mix_of_counts) {
    ints skewed = random_values<int>(3000, 0, 9), sparse(70'000);
    skewed[0] = skewed[1700] = skewed.back() = 20'011;
    sparse[33'333] = 5, sparse.back() = 1;
    for (const ints& counts :
         {ints{0}, ints{1}, ints(5000), ints(5000, 1), random_values<int>(9000, -3, 4), skewed, sparse}) {
        BOOST_TEST_INFO_SCOPE(counts.size() << " counts, the last of them " << counts.back());
        ints want = flattened(counts);
        want.push_back(-1);
        rill::vector<int> out(want.size(), -1);
        BOOST_TEST((rill::copy(views::flat_map(rill::vector(counts), _1, output), out.begin()) == out.end() - 1));
        BOOST_TEST(same(rill::to_host(out), want));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(flat_maps)

BOOST_AUTO_TEST_CASE(it_fuses_with_other_views) {
    const rill::vector<int> counts{2, 0, -4, 3, 1};
    const auto flat = views::flat_map(_1, output);
    BOOST_TEST(rill::reduce(counts | flat) == 14 + 15 + 21 + 22 + 23 + 7);
    BOOST_TEST(
        same(rill::to_host(counts | views::filter(_1 != 2) | flat | views::transform(_1 + 1)), ints{22, 23, 24, 8}));
    BOOST_TEST(same(rill::to_host(counts | flat | views::filter(_1 % 2 == 0)), ints{14, 22}));
    BOOST_TEST(same(rill::to_host(counts | views::flat_map(_1, _2) | flat), ints{7, 7, 14, 15}));
    BOOST_TEST(rill::to_host(rill::vector<int>() | flat).empty());
}

BOOST_AUTO_TEST_CASE(an_output_that_is_short_or_overlaps_is_refused) {
    rill::vector<int> counts{2, 0, 3}, out(4);
    const auto flat = counts | views::flat_map(_1, output);
    BOOST_TEST(refuses("has 4 elements, but 5", [&] { rill::copy(flat, out.begin()); }));
    BOOST_TEST(same(rill::to_host(out), ints{14, 15, 21, 22}));
    BOOST_TEST(refuses("overlaps the input", [&] { rill::copy(flat, counts.begin()); }));
    BOOST_TEST(same(rill::to_host(counts), ints{2, 0, 3}));

    // These counts add up to 3, if their sum wraps around.
    const rill::vector<std::uint64_t> huge{1ULL << 63, 1ULL << 63, 3};
    BOOST_TEST(refuses("has 4 elements, but", [&] { rill::copy(views::flat_map(huge, _1, _2), out.begin()); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace flat_map_tests
