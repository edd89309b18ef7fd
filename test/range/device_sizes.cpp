// Each engine and each view on a range whose size is on the device. Outputs start as -1, so a write past the size
// shows.
#include "../support/device_sizes.hpp"

#include <map>
#include <ranges>

namespace device_size_tests {

namespace async = rill::async;
namespace views = rill::views;
using rill::_1, rill::to_host;
using support::fails;
using support::first_on_device;
using support::first_on_host;
using support::on_device;
using support::random_values;
using support::refuses;
using support::same;
using ints = std::vector<int>;

constexpr std::size_t capacity = 70'001;

/// Calls `trial(device, host, out)` with the first elements of `values`, for each of the sizes.
void for_each_size(const ints& values, const auto& trial) {
    for (const std::size_t size : support::sizes_within(values.size())) {
        BOOST_TEST_CONTEXT("size " << size) {
            rill::vector<int> all(values), out(2 * values.size(), -1);
            trial(first_on_device(all, size), first_on_host(values, size), out);
            BOOST_TEST(same(to_host(all | views::drop(size)), ints(values.begin() + size, values.end())));
        }
    }
}

/// Whether `written` is the start of `out` and equals `expected`, and nothing else of `out` has changed.
boost::test_tools::assertion_result holds(const auto& written, const rill::vector<int>& out, ints expected) {
    if (written.count().get() != expected.size()) return false;
    expected.resize(out.size(), -1);
    return same(to_host(out), expected);
}

ints sorted(ints values) { return std::ranges::sort(values), values; }

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(device_sizes)

BOOST_AUTO_TEST_CASE(maps_and_scans_give_the_range_written) {
    for_each_size(random_values<int>(capacity, 0, 999), [](const auto& in, ints host, auto& out) {
        static_assert(
            !requires { in.size(); } && !requires { in.end(); } && rill::device_sized_range<decltype(in)>);
        ints expected(host.size());
        std::ranges::transform(host, expected.begin(), [](int x) { return 3 * x; });
        BOOST_TEST(holds(rill::transform(in, out, 3 * _1), out, expected));
        std::partial_sum(host.begin(), host.end(), expected.begin());
        BOOST_TEST(holds(rill::inclusive_scan(in, out), out, expected));
        rill::for_each(in, [](auto& x) { ++x; });
        for (int& x : host) ++x;
        BOOST_TEST(same(to_host(in), host));
    });
}

BOOST_AUTO_TEST_CASE(folds_and_searches_stop_at_the_size) {
    for_each_size(random_values<int>(capacity, 0, 9999), [](const auto& in, const ints& host, auto&) {
        const auto mix = [](auto sum, auto x) { return sum * 31U + x; };
        BOOST_TEST(async::reduce(in, 5).get() == std::accumulate(host.begin(), host.end(), 5));
        BOOST_TEST(async::accumulate(in, 7U, mix).get() == std::accumulate(host.begin(), host.end(), 7U, mix));
        BOOST_TEST(async::find(in, 77).get() == std::ranges::find(host, 77) - host.begin());
        BOOST_TEST(rill::find(in, 77).index() == std::ranges::find(host, 77) - host.begin());
        BOOST_TEST(async::max_element(in).get() == std::ranges::max_element(host) - host.begin());
    });
}

BOOST_AUTO_TEST_CASE(compactions_count_on_the_device) {
    for_each_size(random_values<int>(capacity, 0, 3), [](const auto& in, ints host, auto& out) {
        ints odd, repeated;
        std::ranges::copy_if(host, std::back_inserter(odd), [](int x) { return x % 2; });
        BOOST_TEST(holds(async::copy_if(in, out, _1 % 2), out, odd));
        for (const int x : host) repeated.insert(repeated.end(), x % 3, x);
        const auto pushes = [](auto x, auto push) {
            for (int k = 0; k < 2; ++k)
                if (k < x % 3) push(x);
        };
        rill::fill(out, -1);
        BOOST_TEST(holds(async::expand(in, out, pushes), out, repeated));
        rill::fill(out, -1);
        BOOST_TEST(
            holds(async::copy(in | views::flat_map(_1 % 3, [](auto x, auto) { return x; }), out), out, repeated));

        rill::vector<int> lengths(capacity);
        rill::fill(out, -1);
        const auto [heads, counts] = async::run_length_encode(in, out, lengths);
        BOOST_TEST(async::reduce(counts).get() == host.size());
        host.erase(std::unique(host.begin(), host.end()), host.end());
        BOOST_TEST(holds(heads, out, host));
    });
}

BOOST_AUTO_TEST_CASE(sorts_leave_the_rest_alone) {
    for (const std::size_t room : {std::size_t{1500}, capacity, std::size_t{300'000}}) {
        for_each_size(random_values<int>(room, -99'999, 99'999), [](const auto& in, const ints& host, auto&) {
            rill::sort(in);
            BOOST_TEST(same(to_host(in), sorted(host)));
        });
    }
    for_each_size(random_values<int>(capacity, 0, 99'999), [](const auto& in, ints host, auto&) {
        const auto by_last_digits = [](auto a, auto b) { return a % 100 - b % 100 < 0; }; // takes the merge sort
        rill::sort(in, by_last_digits);
        std::ranges::stable_sort(host, by_last_digits);
        BOOST_TEST(same(to_host(in), host));
    });
}

BOOST_AUTO_TEST_CASE(merges_and_sets_take_two_sizes) {
    const ints others = sorted(random_values<int>(3000, 0, 9999, 2));
    const rill::vector<int> second(others);
    for_each_size(sorted(random_values<int>(capacity, 0, 99'999)), [&](const auto& in, const ints& host, auto& out) {
        const ints some = first_on_host(others, host.size() * 7 % 3001);
        const auto other = first_on_device(second, some.size());
        ints merged, united;
        std::ranges::set_union(host, some, std::back_inserter(united));
        BOOST_TEST(holds(async::set_union(in, other, out), out, united));
        std::ranges::merge(host, some, std::back_inserter(merged));
        BOOST_TEST(holds(rill::merge(in, other, out), out, merged));
    });
}

BOOST_AUTO_TEST_CASE(merges_and_sets_take_two_types) {
    const rill::vector<int> odd{1, 3, 5, 7};
    const rill::vector<short> even{2, 4, 6};
    rill::vector<int> out(8, -1);
    BOOST_TEST(holds(rill::merge(first_on_device(odd, 2), even, out), out, {1, 2, 3, 4, 6}));
    rill::fill(out, -1);
    BOOST_TEST(holds(async::set_union(odd, first_on_device(even, 1), first_on_device(out, 6)), out, {1, 2, 3, 5, 7}));
}

BOOST_AUTO_TEST_CASE(histograms_segments_and_rows) {
    for_each_size(random_values<int>(capacity, 0, 9), [](const auto& in, const ints& host, auto& out) {
        ints counts(10), sums, offsets{0};
        for (const int x : host) ++counts[x];
        rill::vector<int> bins(10, -1);
        rill::histogram(in, bins, 10, 0, 10);
        BOOST_TEST(same(to_host(bins), counts));
        rill::reduce_by_index(in, views::repeat(-1), bins, 10, 0);
        BOOST_TEST(same(to_host(bins | views::transform(-_1)), counts));

        for (std::size_t first = 0; first < host.size(); first += 100) {
            offsets.push_back(static_cast<int>(std::min(first + 100, host.size())));
            sums.push_back(std::reduce(host.data() + first, host.data() + offsets.back()));
        }
        const auto total = [](auto row) { return rill::reduce(row); };
        BOOST_TEST(holds(rill::transform(in | views::chunk(100), out, total), out, sums));

        const rill::vector<int> room(first_on_host(offsets, capacity / 100 + 2));
        const auto ends = first_on_device(room, offsets.size());
        rill::fill(out, -1);
        BOOST_TEST(holds(rill::segmented_reduce(in, ends, out, 0), out, sums));
        rill::fill(out, -1);
        BOOST_TEST(holds(rill::transform(in | views::segments(ends), out, total), out, sums));
    });
}

BOOST_AUTO_TEST_CASE(views_follow_the_size) {
    const rill::vector<int> digits{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, places{2, 0};
    for (const std::size_t size : {0, 3, 10, 11}) {
        const auto in = first_on_device(digits, size);
        const int n = std::min<int>(static_cast<int>(size), 10);
        const auto numbers = [](int count, int first, int step) {
            ints made(std::max(count, 0));
            std::ranges::generate(made, [&] { return std::exchange(first, first + step); });
            return made;
        };
        BOOST_TEST(same(to_host(in | views::reverse), numbers(n, n - 1, -1)));
        BOOST_TEST(same(to_host(in | views::drop(1) | views::stride(4) | views::take(2)),
                        numbers(std::min((n + 2) / 4, 2), 1, 4)));
        BOOST_TEST(same(to_host(digits | views::drop(in.count())), numbers(10 - n, n, 1)));
        BOOST_TEST(same(to_host(views::concat(in, views::iota(n, 12))), numbers(12, 0, 1)));
        BOOST_TEST(same(
            to_host(views::cartesian_product(in, in) | views::transform([n](auto a, auto b) { return a * n + b; })),
            numbers(n * n, 0, 1)));
        BOOST_TEST(same(to_host(in | views::slide(3) | views::transform([](auto row) { return rill::reduce(row); })),
                        numbers(n - 2, 3, 3)));
        BOOST_TEST(rill::to_vector(views::zip(in, digits)).size() == n);
    }
    BOOST_TEST(same(to_host(first_on_device(digits, 3) | views::gather(places)), (ints{2, 0})));
    BOOST_TEST(refuses("2 is outside the 2 elements",
                       [&] { return to_host(first_on_device(digits, 2) | views::gather(places)); }));
}

BOOST_AUTO_TEST_CASE(a_few_truths_come_to_the_host) {
    const std::vector<bool> truths{false, false, true, false, true};
    const rill::vector<bool> all(truths);
    for (const std::size_t size : {0, 1, 4})
        BOOST_TEST(same(to_host(first_on_device(all, size)), first_on_host(truths, size)));
}

BOOST_AUTO_TEST_CASE(what_does_not_fit_is_an_error_and_is_not_written) {
    const rill::vector<int> in(100, 1);
    rill::vector<int> out(20, -1);
    const auto ten = out | views::take(10);
    BOOST_TEST(fails("transform: the output has 10 elements, but 11",
                     [&] { return rill::transform(first_on_device(in, 11), ten, 3 * _1); }));
    BOOST_TEST(fails("copy_if: the output has 10 elements, but 100", [&] { return async::copy_if(in, ten, _1 % 2); }));
    BOOST_TEST(fails("partition_copy: the output has 10 elements, but 100",
                     [&] { return async::partition_copy(in, rill::discard, ten, _1 > 1); }));
    BOOST_TEST(rill::count(out, -1) == 10);
    BOOST_TEST(rill::transform(first_on_device(in, 10), ten, 3 * _1).count().get() == 10U);
    BOOST_TEST(fails("an input has 5 elements, but 100",
                     [&] { return async::transform_reduce(in, first_on_device(in, 5), 0); }));
    BOOST_TEST(fails("count is -3", [&] { return async::reduce(in | views::take(on_device(-3))); }));
    BOOST_TEST(refuses("count is -3", [&] { return to_host(in | views::take(on_device(-3))); }));

    rill::vector<int> none;
    BOOST_TEST(async::reduce(first_on_device(none, 4), 5).get() == 5);
    BOOST_TEST(fails("has 0 elements, but 1", [&] { return rill::transform(first_on_device(in, 1), none, 3 * _1); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace device_size_tests
