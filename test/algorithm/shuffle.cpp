// shuffle and sample: the same on every schedule, and uniform.
#include "../support/statistics.hpp"

#include <map>

namespace shuffle_support {

using namespace statistics;
using support::refuses;
using support::same;
namespace views = rill::views;

std::vector<int> ascending(std::size_t size) {
    std::vector<int> numbers(size);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

/// What shuffling `ascending(size)` gives, computed on the host.
std::vector<int> order_of(std::size_t size, std::uint64_t seed) {
    const rill::detail::keyed_permutation order(size, seed);
    std::vector<int> numbers(size);
    for (std::size_t i = 0; i < size; ++i) numbers[i] = static_cast<int>(order(i));
    return numbers;
}

/// Whether `outcome_of(seed)` has `kinds` equally likely results, over the seeds from 0 up.
void check_even(std::size_t kinds, std::size_t seeds, const auto& outcome_of) {
    std::map<std::vector<int>, double> seen;
    for (std::size_t seed = 0; seed < seeds; ++seed) ++seen[outcome_of(seed)];
    std::vector<double> counts;
    counts.reserve(seen.size());
    for (const auto& each : seen) counts.push_back(each.second);
    BOOST_TEST(counts.size() == kinds);
    BOOST_TEST(evenly_spread(counts));
}

} // namespace shuffle_support

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(shuffling)

using namespace shuffle_support;

BOOST_AUTO_TEST_CASE(shuffle_and_sample_match_the_host) {
    constexpr std::uint64_t seed = 0xfedcba9876543210;
    for (const std::size_t size : std::vector<std::size_t>{0, 1, 2, 3, 5, 255, 256, 1025, 32767, 32768, 70001}) {
        BOOST_TEST_INFO_SCOPE(size << " elements");
        const auto order = order_of(size, seed);
        rill::vector<int> data(ascending(size)), out(size);

        for (const std::size_t count : {std::size_t{0}, std::size_t{1}, size / 3, size, size + 1}) {
            std::vector<int> want;
            for (std::size_t i = 0; i < size; ++i)
                if (std::cmp_less(order[i], count)) want.push_back(static_cast<int>(i));
            const auto end = rill::sample(data, out.begin(), count, seed);
            BOOST_TEST(want.size() == std::min(count, size));
            BOOST_TEST(same(rill::to_host(out.begin(), end), want));
        }

        rill::shuffle(data, seed);
        auto shuffled = rill::to_host(data);
        BOOST_TEST(same(shuffled, order));
        std::sort(shuffled.begin(), shuffled.end());
        BOOST_TEST(same(shuffled, ascending(size)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(shuffling)

using namespace shuffle_support;

BOOST_AUTO_TEST_CASE(all_orders_of_tiny_ranges_are_equally_likely) {
    const rill::vector<int> original(ascending(4));
    check_even(24, 1200, [&](std::size_t seed) {
        rill::vector<int> data = original;
        rill::shuffle(data, seed);
        return rill::to_host(data);
    });
    for (const auto& [size, orders] : std::map<std::size_t, std::size_t>{{2, 2}, {3, 6}, {4, 24}, {5, 120}})
        check_even(orders, 6000, [n = size](std::size_t seed) { return order_of(n, seed); });
}

BOOST_AUTO_TEST_CASE(all_subsets_and_elements_are_equally_likely) {
    constexpr std::size_t size = 7, count = 3, seeds = 1400;
    const rill::vector<int> data(ascending(size));
    rill::vector<int> out(count);
    std::vector<double> included(size);
    check_even(35, seeds, [&](std::size_t seed) {
        auto chosen = rill::to_host(out.begin(), rill::sample(data, out.begin(), count, seed));
        for (const int each : chosen) ++included.at(static_cast<std::size_t>(each));
        return chosen;
    });
    for (const double hits : included) BOOST_TEST(binomial_fits(hits, seeds, double{count} / size));
}

BOOST_AUTO_TEST_CASE(large_orders_forget_their_grid) {
    // The permutation works on a grid of indices. At this size its last row has one element, indices one apart share a
    // row, and those 256 apart share a column.
    constexpr std::size_t size = (1 << 16) + 1, bins = 16;
    const auto order = order_of(size, 1);
    const auto bin = [](auto index) { return static_cast<std::size_t>(index) * bins / size; };
    std::vector<double> moves(bins * bins);
    for (std::size_t i = 0; i < size; ++i) ++moves[bin(i) * bins + bin(order[i])];
    BOOST_TEST(evenly_spread(moves));
    for (const std::size_t apart : std::vector<std::size_t>{1, 256}) {
        std::vector<double> rows(256), columns(256);
        for (std::size_t i = 0; i + apart < size; ++i) {
            ++rows[static_cast<std::size_t>(order[i] / 256 - order[i + apart] / 256) % 256];
            ++columns[static_cast<std::size_t>(order[i] - order[i + apart]) % 256];
        }
        BOOST_TEST(evenly_spread(rows));
        BOOST_TEST(evenly_spread(columns));
    }

    // Over the seeds, the lone element goes anywhere, also in a range past 2^32.
    for (const std::size_t large : {size, (std::size_t{1} << 41) + 1}) {
        std::vector<double> places(bins);
        for (std::uint64_t seed = 0; seed < 4000; ++seed)
            ++places.at(rill::detail::keyed_permutation(large, seed)(large - 1) * bins / large);
        BOOST_TEST(evenly_spread(places));
    }
}

BOOST_AUTO_TEST_CASE(views_iterators_and_queues) {
    const rill::command_queue queue(rill::system::default_context(), rill::system::default_device());
    rill::vector<int> keys(ascending(102));
    rill::vector<double> values(keys);
    const auto rows = views::zip(keys, values);
    rill::shuffle(rows.begin(), rows.end() - 2, 5, queue);
    auto want = order_of(100, 5);
    want.insert(want.end(), {100, 101});
    BOOST_TEST(same(rill::to_host(keys), want));
    BOOST_TEST(same(rill::to_host(values), want));
    BOOST_TEST((rill::sample(keys.begin(), keys.end(), rill::discard, 9, 5, queue) == rill::discard + 9));
}

BOOST_AUTO_TEST_CASE(bad_samples_are_refused_and_write_nothing) {
    rill::vector<int> data(ascending(10)), out(3);
    BOOST_TEST(refuses("has 3 elements, but 4", [&] { rill::sample(data, out.begin(), 4, 1); }));
    BOOST_TEST(refuses("is -1", [&] { rill::sample(data, out.begin(), -1, 1); }));
    BOOST_TEST(refuses("overlaps", [&] { rill::sample(data, data.begin() + 5, 2, 1); }));
    BOOST_TEST(refuses("never ends", [&] { rill::sample(views::iota(0), out.begin(), 2, 1); }));
    BOOST_TEST(same(rill::to_host(data), ascending(10)));
    BOOST_TEST(same(rill::to_host(out), std::vector(3, 0)));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
