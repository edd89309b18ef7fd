// segmented_reduce against a loop on the host.
#include "../support/support.hpp"

#include <rill/engine/retuned.hpp>

namespace segmented_reduce_support {

using support::random_values;
using support::refuses;
using support::same;
using u32 = std::uint32_t;
using offsets = std::vector<std::int64_t>;

/// Composes the maps `x -> high * x + low` of 16-bit numbers. It is associative, and shows any swap of operands.
constexpr auto then = [](auto f, auto g) { return ((f >> 16) * (g >> 16)) << 16 | (((g >> 16) * f + g) & 0xffffU); };
constexpr u32 first_map = 0x0003'0005;

/// Their factors are odd, so no map hides those before it.
std::vector<u32> random_maps(std::size_t size) {
    auto maps = random_values<u32>(size, 0, 0xffff'ffff);
    for (u32& each : maps) each |= 0x1'0000;
    return maps;
}

struct stretch {
    std::size_t segments;
    std::int64_t shortest, longest;
};

offsets offsets_of(std::initializer_list<stretch> stretches, std::int64_t origin = 0) {
    offsets all{origin};
    for (const auto& [segments, shortest, longest] : stretches)
        for (const std::int64_t length : random_values<std::int64_t>(segments, shortest, longest))
            all.push_back(all.back() + length);
    return all;
}

template <class T, class Element>
std::vector<T> folds_of(const std::vector<Element>& data, const offsets& ends, T init, const auto& op) {
    std::vector<T> folds(ends.size() - 1);
    for (std::size_t k = 0; k < folds.size(); ++k)
        folds[k] = std::accumulate(data.begin() + ends[k], data.begin() + ends[k + 1], init, op);
    return folds;
}

/// Compares the folds of the segments between `ends` with the host's, and checks that nothing is written past them. The
/// input has `spare` more elements after the last segment.
void check(const offsets& ends, std::size_t spare = 0) {
    BOOST_TEST_INFO_SCOPE(ends.size() - 1 << " segments from " << ends.front() << " to " << ends.back());
    const auto maps = random_maps(static_cast<std::size_t>(ends.back()) + spare);
    auto want = folds_of(maps, ends, first_map, then);
    want.push_back(7);
    rill::vector<u32> out(want.size(), 7);
    const auto end = rill::segmented_reduce(rill::vector(maps), rill::vector(ends), out.begin(), first_map, then);
    BOOST_TEST_REQUIRE((end == out.end() - 1));
    BOOST_TEST_REQUIRE(same(rill::to_host(out), want));
}

/// Cuts the work into hundreds of shares on any device.
struct many_shares {
    rill::detail::retuned tuned{[](rill::detail::tuning& all) {
        auto& row = all[rill::detail::tuning_row::segmented_reduce];
        for (auto& tile : row.tiles) tile.waves = 100;
        row.least_chunk = 64;
    }};
};

void check_all_lengths() {
    check({0});
    check({0, 0});
    check({5, 5, 5}, 3);
    check(offsets_of({{1'000'000, 0, 3}}));
    check(offsets_of({{200'000, 0, 0}}, 9), 9);
    check(offsets_of({{1, 1'000'003, 1'000'003}}));
    check(offsets_of({{300, 500, 1500}}, 77), 5000);
    check(offsets_of({{40, 0, 40}}, 300'001), 200'000);
    check(offsets_of({{9000, 0, 0}, {1, 300'000, 400'000}, {50'000, 0, 0}, {30, 1, 9000}, {20'000, 1, 1}, {5, 0, 0}}));
    for (const std::int64_t edge : {2, 8, 32, 256, 512, 4096, 8192})
        for (const std::int64_t length : {edge - 1, edge, edge + 1})
            for (const std::size_t segments : {1U, 2U, 31U, 32U, 33U}) check(offsets_of({{segments, length, length}}));
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(segmented_reduce)

BOOST_AUTO_TEST_CASE(keeps_the_order_whatever_the_lengths) { check_all_lengths(); }

BOOST_FIXTURE_TEST_CASE(joins_segments_across_many_shares, many_shares) { check_all_lengths(); }

BOOST_FIXTURE_TEST_CASE(refuses_bad_offsets_and_stays_in_bounds, many_shares) {
    constexpr std::int64_t size = 100'000, far = std::numeric_limits<std::int64_t>::max();
    const rill::vector data(random_maps(size));
    const auto refused = [&](std::string_view words, const offsets& ends) {
        rill::vector<u32> out(ends.size(), 7);
        auto result = support::fails(
            words, [&] { rill::segmented_reduce(data, rill::vector(ends), out.begin(), first_map, then); });
        BOOST_TEST(u32{out.back()} == 7U);
        return result;
    };
    BOOST_TEST(refused("must ascend, but 5 follows 9. The first position with an error is 1", {0, 9, 5, 20}));
    BOOST_TEST(refused("must ascend", {size, 0}));
    BOOST_TEST(refused("the offset 100001 is outside the range of 100000", {0, size + 1}));
    BOOST_TEST(refused("the offset -1 is outside", {-1, 5}));
    BOOST_TEST(refused("the offset -3 is outside", {-3, -2}));
    BOOST_TEST(refused("is outside", {0, far, -far, size}));
    BOOST_TEST(refused("must ascend", random_values<std::int64_t>(50'000, 0, size)));
    BOOST_TEST(refused("is outside", random_values<std::int64_t>(50'000, -far, far)));

    const offsets good = offsets_of({{3000, 20, 40}}, 1);
    for (std::size_t k = 1; k < good.size(); k += k < 70 ? 1 : 293) {
        offsets ends = good;
        ends[k] = ends[k - 1] - 1;
        BOOST_TEST_REQUIRE(refused(rill::detail::concat(ends[k], " follows ", ends[k - 1]), ends));
    }
    check(good);
}

BOOST_AUTO_TEST_CASE(sums_floats_with_the_same_bits_in_every_run) {
    const offsets ends = offsets_of({{2000, 0, 30}, {3, 100'000, 200'000}}, 2);
    const auto data = random_values<std::uint8_t>(static_cast<std::size_t>(ends.back()) + 1, 0, 255);
    const rill::vector bytes(data);
    const rill::vector<int> narrow_ends(ends);
    const auto thirds = bytes | rill::views::drop(1) | rill::views::transform(rill::_1 / 3.0F);
    const auto run = [&] {
        rill::vector<double> out(ends.size() - 1);
        rill::segmented_reduce(thirds.begin(), thirds.end(), narrow_ends.begin(), narrow_ends.end(), out.begin(), 0.5F,
                               rill::system::default_queue());
        return rill::to_host(out);
    };

    const auto got = run();
    const auto want = folds_of(std::vector(data.begin() + 1, data.end()), ends, 0.5,
                               [](double sum, std::uint8_t x) { return sum + x / 3.0; });
    BOOST_TEST(got == want, boost::test_tools::tolerance(1e-4) << boost::test_tools::per_element());
    for (int again = 0; again < 3; ++again) BOOST_TEST(same(run(), got));
}

BOOST_AUTO_TEST_CASE(multiplies_matrices) {
    using matrix = std::array<u32, 3>; // upper triangular
    const auto times = [](const auto& a, const auto& b) {
        auto product = a;
        product[0] = a[0] * b[0];
        product[1] = a[0] * b[1] + a[1] * b[2];
        product[2] = a[2] * b[2];
        return product;
    };
    const offsets ends = offsets_of({{500, 0, 9}, {4, 5000, 40'000}});
    std::vector<matrix> data;
    for (const u32 x : random_maps(static_cast<std::size_t>(ends.back()))) data.push_back({x | 1, x >> 3, x >> 7 | 1});
    rill::vector<matrix> out(ends.size() - 1);
    rill::segmented_reduce(rill::vector(data), rill::vector(ends), out.begin(), matrix{3, 4, 5}, times);
    BOOST_TEST(same(rill::to_host(out), folds_of(data, ends, matrix{3, 4, 5}, times)));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(segmented_reduce)

BOOST_AUTO_TEST_CASE(refuses_an_output_that_is_short_or_overlaps) {
    rill::vector<int> data{1, 2, 3, 4}, ends{0, 2, 4}, out(1);
    BOOST_TEST(refuses("has 1 elements, but 2", [&] { rill::segmented_reduce(data, ends, out.begin(), 0); }));
    BOOST_TEST(refuses("overlaps an input", [&] { rill::segmented_reduce(data, ends, data.begin(), 0); }));
    BOOST_TEST(refuses("overlaps the offsets", [&] { rill::segmented_reduce(data, ends, ends.begin(), 0); }));
    BOOST_TEST((rill::segmented_reduce(data, rill::vector<int>(), out.begin(), 0) == out.begin()));
}

BOOST_AUTO_TEST_CASE(counts_past_32_bits) {
    constexpr std::uint64_t far = std::uint64_t{1} << 40;
    const rill::vector<std::uint64_t> ends{far, far + 3, far + 100'003};
    rill::vector<std::uint64_t> out(2);
    rill::segmented_reduce(rill::views::iota(std::uint64_t{0}, 2 * far), ends, out.begin(), std::uint64_t{0});
    BOOST_TEST(same(rill::to_host(out), std::vector{3 * far + 3, 100'000 * far + 100'005UL * 50'000}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace segmented_reduce_support
