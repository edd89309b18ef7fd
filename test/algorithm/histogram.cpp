// histogram and reduce_by_index against plain loops.
#include "../support/support.hpp"

#include <cmath>

namespace histogram_tests {

namespace views = rill::views;
using support::random_values;
using support::refuses;
using support::same;

struct extent {
    float lowest, highest;
    std::int64_t total;

    bool operator==(const extent&) const = default;
};
RILL_ADAPT_STRUCT(extent, (lowest, highest, total))

constexpr auto widen = [](auto a, auto b) {
    return rill::make<extent>(rill::min(a.lowest, b.lowest), rill::max(a.highest, b.highest), a.total + b.total);
};

/// Around the blocks and tiles of every schedule, and enough for several groups.
constexpr std::array<std::size_t, 8> sizes{0, 1, 127, 256, 257, 16'383, 16'385, 150'001};

template <class T, class Bin, class Operator>
std::vector<T> fold_by_bin(std::size_t size, std::size_t bins, T init, Bin bin_of, auto value_of, Operator op) {
    std::vector<T> totals(bins, init);
    for (std::size_t i = 0; i < size; ++i)
        if (const auto bin = static_cast<std::size_t>(bin_of(i)); bin < bins)
            totals[bin] = op(totals[bin], value_of(i));
    return totals;
}

template <class Count = std::uint32_t, class T>
std::vector<Count> count_by_bin(const std::vector<T>& values, std::size_t bins, auto bin_of) {
    const auto bin_at = [&](std::size_t i) { return bin_of(values[i]); };
    const auto one = [](std::size_t) { return Count{1}; };
    return fold_by_bin(values.size(), bins, Count{}, bin_at, one, std::plus<>{});
}

/// The definition of even bins.
auto exact_bin(std::size_t bins, __int128_t low, __int128_t high) {
    return [=](__int128_t x) {
        return x < low || x >= high ? bins : static_cast<std::size_t>((x - low) * bins / (high - low));
    };
}

/// Runs `call` on an output between two guards, and compares that with `want`.
template <class T>
boost::test_tools::assertion_result writes(const std::vector<T>& want, const T& guard, const auto& call) {
    rill::vector<T> out(std::vector<T>(want.size() + 2, guard));
    BOOST_TEST((call(out.begin() + 1) == out.end() - 1));
    std::vector<T> guarded(want.size() + 2, guard);
    std::copy(want.begin(), want.end(), guarded.begin() + 1);
    return same(rill::to_host(out), guarded);
}

/// Keys that are uniform and reach past both ends, that are all the same, and that take turns between two bins.
std::vector<std::vector<int>> key_patterns(std::size_t size, std::size_t bins) {
    const auto last = static_cast<int>(bins - 1);
    std::vector<int> two = random_values<int>(size, 0, 1);
    for (int& key : two) key *= last;
    return {random_values<int>(size, -2, last + 2), std::vector<int>(size, last), two};
}

template <class T, class Operator>
void check_reduce_by_index(const std::vector<T>& values, std::size_t bins, T init, const Operator& op) {
    const rill::vector<T> device_values(values);
    for (const std::vector<int>& keys : key_patterns(values.size(), bins)) {
        BOOST_TEST_INFO_SCOPE(values.size() << " values in " << bins << " bins");
        const auto key_at = [&](std::size_t i) { return keys[i]; };
        const auto value_at = [&](std::size_t i) { return values[i]; };
        const rill::vector<int> device_keys(keys);
        BOOST_TEST(writes(fold_by_bin(keys.size(), bins, init, key_at, value_at, op), T{}, [&](const auto& out) {
            return rill::reduce_by_index(device_keys, device_values.begin(), out, bins, init, op);
        }));
    }
}

std::vector<extent> random_extents(std::size_t size) {
    std::vector<extent> extents;
    for (const float x : random_values<float>(size, -99'999, 99'999))
        extents.push_back({x, x, static_cast<std::int64_t>(x) * 1'000'003});
    return extents;
}

/// Pushes `x`, `x / 2` and so on, down to 1.
constexpr auto halvings = [](auto x, auto push) {
    const auto step = [&](auto rest) { return push(rest), rest / 2; };
    rill::while_loop(
        x, [](auto rest) { return rest > 0; }, step);
};

/// Compares the bins of the values on both sides of some edges, and of both ends of the type, with their definition.
template <class T>
void check_edges_of_even_bins(std::mt19937_64& random, std::uint32_t bins, __int128_t low, __int128_t high) {
    using limits = std::numeric_limits<T>;
    const rill::detail::even_integer_bins<T> bin_of(bins, low, high);
    std::vector<__int128_t> edges{limits::min(), limits::max(), low, high};
    for (int k = 0; k < 6; ++k) edges.push_back(low + ((high - low) * (random() % bins) + bins - 1) / bins);
    std::vector<std::size_t> got, want;
    for (const __int128_t edge : edges) {
        for (const __int128_t x : {edge - 1, edge}) {
            if (x < limits::min() || x > limits::max()) continue;
            got.push_back(rill::detail::known_value<std::size_t>(bin_of(rill::traced<T>(static_cast<T>(x)))));
            want.push_back(exact_bin(bins, low, high)(x));
        }
    }
    BOOST_TEST_REQUIRE(same(got, want));
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(histograms)

BOOST_AUTO_TEST_CASE(even_bins_at_tile_edges) {
    for (const std::size_t size : sizes) {
        const auto values = random_values<int>(size, -1200, 9000);
        const rill::vector<int> data(values);
        BOOST_TEST_INFO_SCOPE(size << " values");
        BOOST_TEST(writes(count_by_bin(values, 255, exact_bin(255, -1000, 8999)), ~0U,
                          [&](const auto& out) { return rill::histogram(data, out, 255, -1000, 8999); }));
    }
}

BOOST_AUTO_TEST_CASE(any_number_of_bins_and_any_skew) {
    for (const std::size_t bins : {1U, 4096U, 1U << 17}) {
        for (const std::vector<int>& values : key_patterns(sizes.back(), bins)) {
            const rill::vector<int> data(values);
            BOOST_TEST_INFO_SCOPE(bins << " bins");
            BOOST_TEST(writes(count_by_bin(values, bins, std::identity{}), ~0U,
                              [&](const auto& out) { return rill::histogram(data, out, bins, 0, bins); }));
        }
    }
}

BOOST_AUTO_TEST_CASE(filter_fuses_on_unaligned_bytes) {
    const auto values = random_values<std::int8_t>(sizes.back(), -128, 127);
    const auto is_wanted = [](auto x) { return x % 3 != 0; };
    std::vector<std::int8_t> wanted;
    std::copy_if(values.begin() + 1, values.end(), std::back_inserter(wanted), is_wanted);
    const rill::vector<std::int8_t> data(values);
    BOOST_TEST(writes(count_by_bin(wanted, 100, exact_bin(100, -128, 128)), ~0U, [&](const auto& out) {
        return rill::histogram(data | views::drop(1) | views::filter(is_wanted), out, 100, -128, 128);
    }));
}

BOOST_AUTO_TEST_CASE(expand_fuses) {
    const auto values = random_values<int>(70'001, -5, 50'000);
    std::vector<int> pushed;
    for (const int x : values) halvings(x, [&](int each) { pushed.push_back(each); });
    const rill::vector<int> data(values);
    for (const std::size_t bins : {3U, 40'000U})
        BOOST_TEST(
            writes(count_by_bin<std::int64_t>(pushed, bins, std::identity{}), std::int64_t{-1}, [&](const auto& out) {
                return rill::histogram(views::expand(data, halvings), out, bins, 0, bins);
            }));
}

BOOST_AUTO_TEST_CASE(wide_sums_carry) {
    const auto values = random_values<std::int64_t>(sizes.back(), -(std::int64_t{1} << 40), std::int64_t{1} << 40);
    for (const std::size_t bins : {7U, 70'000U}) check_reduce_by_index(values, bins, std::int64_t{-3}, std::plus<>{});
}

BOOST_AUTO_TEST_CASE(integer_minimum) {
    const auto least = [](auto a, auto b) { return std::min(a, b); };
    check_reduce_by_index(random_values<int>(20'001, -999'999, 999'999), 5000, 500'000, least);
}

BOOST_AUTO_TEST_CASE(structs_with_an_operator_of_their_own) {
    for (const std::size_t size : sizes) check_reduce_by_index(random_extents(size), 6, extent{5, 7, 11}, widen);
    for (const std::size_t bins : {1000U, 70'000U})
        check_reduce_by_index(random_extents(sizes.back()), bins, extent{5, 7, 11}, widen);
}

BOOST_AUTO_TEST_CASE(expand_with_an_operator_of_its_own) {
    constexpr std::size_t bins = 9000;
    const auto halves = [](auto x, auto push) {
        halvings(x, [&](auto key) { push(std::pair(key, rill::make<extent>(x, x, key + x))); });
    };
    using keyed = std::pair<int, extent>;
    const auto values = random_values<int>(5001, -5, 20'000);
    std::vector<keyed> pushed;
    for (const int x : values) halves(x, [&](const keyed& each) { pushed.push_back(each); });
    const auto key_at = [&](std::size_t i) { return pushed[i].first; };
    const auto value_at = [&](std::size_t i) { return pushed[i].second; };
    const extent init{5000, 7, 11};
    const rill::vector<int> data(values);
    BOOST_TEST(writes(fold_by_bin(pushed.size(), bins, init, key_at, value_at, widen), extent{}, [&](const auto& out) {
        return rill::reduce_by_index(views::expand<keyed>(data, halves), out, bins, init, widen);
    }));
}

BOOST_AUTO_TEST_CASE(filtered_float_sums_repeat) {
    constexpr std::size_t bins = 600;
    const auto keys = random_values<std::uint16_t>(sizes.back(), 0, bins);
    const auto numbers = random_values<float>(keys.size(), -100'000, 1'000'000, 2);
    const rill::vector<std::uint16_t> device_keys(keys);
    const rill::vector<float> device_numbers(numbers);
    const auto positive_sevenths = views::zip(device_keys, views::transform(device_numbers, rill::_1 / 7.0F)) |
                                   views::filter([](auto row) { return std::get<1>(row) > 0; });
    const auto sums = [&] {
        rill::vector<float> out(bins);
        rill::reduce_by_index(positive_sevenths, out.begin(), bins, 0.5F);
        return rill::to_host(out);
    };

    const std::vector<float> first = sums();
    const auto key_at = [&](std::size_t i) { return keys[i]; };
    const auto value_at = [&](std::size_t i) { return std::max(numbers[i], 0.0F) / 7.0; };
    const auto want = fold_by_bin(keys.size(), bins, 0.5, key_at, value_at, std::plus<>{});
    const auto is_close = [](float x, double y) { return std::abs(x - y) < 1e-5 * y; };
    BOOST_TEST(std::equal(first.begin(), first.end(), want.begin(), is_close));
    for (int run = 0; run < 3; ++run) BOOST_TEST(same(sums(), first));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(histograms)

BOOST_AUTO_TEST_CASE(even_integer_bins_are_exact) {
    std::mt19937_64 random(5); // NOLINT(cert-msc51-cpp): the same cases in every run
    const auto magnitude = [&] { return __int128_t{random() >> random() % 64}; };
    const auto check_type = [&]<class T>(T) {
        using limits = std::numeric_limits<T>;
        for (int trial = 0; trial < 600; ++trial) {
            const auto bins = static_cast<std::uint32_t>(1 + (random() >> (33 + random() % 31)));
            const __int128_t a = random() % 2 ? magnitude() : -magnitude(), b = magnitude();
            check_edges_of_even_bins<T>(random, bins, std::min(a, b), std::max(a, b) + 1);
            check_edges_of_even_bins<T>(random, bins, limits::min(), __int128_t{limits::max()} + trial % 2);
        }
    };
    std::apply([&](auto... zero) { (check_type(zero), ...); },
               std::tuple<std::int8_t, std::uint16_t, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>{});
}

BOOST_AUTO_TEST_CASE(the_full_range_of_64_bits) {
    constexpr std::uint64_t third = ~std::uint64_t{0} / 3;
    const rill::vector<std::uint64_t> data(
        std::vector<std::uint64_t>{0, third, third + 1, 2 * third, 2 * third + 1, 3 * third, 3 * third});
    BOOST_TEST(writes<std::uint8_t>({2, 2, 3}, 9, [&](const auto& out) {
        return rill::histogram(data.begin(), data.end(), out, 3, 0, __int128_t{1} << 64, rill::system::default_queue());
    }));
}

BOOST_AUTO_TEST_CASE(even_bins_of_floats) {
    using limits = std::numeric_limits<float>;
    const auto check = [](const std::vector<float>& values, float low, float high, const std::vector<int>& want) {
        const rill::vector<float> data(values);
        BOOST_TEST(
            writes(want, -1, [&](const auto& out) { return rill::histogram(data, out, want.size(), low, high); }));
    };
    check({limits::quiet_NaN(), limits::infinity(), -limits::infinity(), -limits::min(), 1, -0.0F, 0.5F,
           std::nextafter(1.0F, 0.0F)},
          0, 1, {1, 1, 1});
    check({limits::lowest(), -1e38F, 1e38F, 1e38F, 3e38F, limits::max()}, limits::lowest(), limits::max(),
          {1, 1, 2, 1});
    check({0, limits::min(), 3 * limits::min(), 4 * limits::min()}, 0, 4 * limits::min(), {1, 1, 0, 1});
    for (float width = 1; width < 100; ++width) {
        std::vector<float> edges(11);
        for (std::size_t k = 0; k < edges.size(); ++k) edges[k] = width * static_cast<float>(k);
        check(edges, 0, edges.back(), std::vector<int>(10, 1));
    }
}

BOOST_AUTO_TEST_CASE(given_edges) {
    const auto values = random_values<int>(20'001, -100, 1100);
    const rill::vector<int> data(values);
    for (const std::size_t bins : {1U, 129U, 200U, 256U}) {
        auto edges = random_values<std::uint32_t>(bins + 1, 0, 1000, 2);
        std::sort(edges.begin(), edges.end());
        const auto bin_of = [&](int x) {
            return std::upper_bound(edges.begin(), edges.end(), x, std::less<std::int64_t>{}) - edges.begin() - 1;
        };
        const rill::vector<std::uint32_t> ends(edges);
        BOOST_TEST(writes(count_by_bin(values, bins, bin_of), ~0U, [&](const auto& out) {
            return rill::histogram(data.begin(), data.end(), ends.begin(), ends.end(), out);
        }));
    }
}

BOOST_AUTO_TEST_CASE(infinite_edges_and_nans) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const rill::vector<float> data(std::vector<float>{-infinity, -1, -0.0F, 0, 5, infinity, std::nanf("")});
    rill::vector<float> edges(std::vector<float>{-infinity, 0, 0, infinity});
    BOOST_TEST(writes<int>({2, 0, 3}, -1, [&](const auto& out) { return rill::histogram(data, edges, out); }));

    rill::vector<int> out(3);
    for (const float wrong : {-1.0F, std::nanf("")}) {
        edges[2] = wrong;
        BOOST_TEST(support::fails("edges 1 and 2 do not", [&] { rill::histogram(data, edges, out.begin()); }));
    }
    BOOST_TEST(refuses("there is none", [&] { rill::histogram(data, rill::vector<float>(), out.begin()); }));
}

BOOST_AUTO_TEST_CASE(counts_past_32_bits) {
    constexpr std::uint64_t size = (std::uint64_t{1} << 32) + 5;
    BOOST_TEST(writes<std::uint64_t>(
        {0, size}, 7, [&](const auto& out) { return rill::histogram(views::repeat(1, size), out, 2, 0, 2); }));
}

BOOST_AUTO_TEST_CASE(sixteen_million_bins) {
    constexpr int bins = 1 << 24;
    const rill::vector<int> data(std::vector<int>{bins - 1, 0, bins / 2, bins, bins - 1});
    rill::vector<int> out(bins);
    rill::histogram(data, out.begin(), bins, 0, bins);
    const std::vector<int> counts = rill::to_host(out);
    BOOST_TEST(same(std::array{counts[0], counts[bins / 2], counts[bins - 1]}, std::array{1, 1, 2}));
    BOOST_TEST(std::count(counts.begin(), counts.end(), 0) == bins - 3);
}

BOOST_AUTO_TEST_CASE(enum_keys_and_tuple_values) {
    enum class kind : std::int64_t { far_below = -(std::int64_t{1} << 32), first = 0, second, far_above = -far_below };
    using least_and_count = std::tuple<std::int8_t, std::uint16_t>;
    const rill::vector<kind> keys(std::vector{kind::second, kind::far_below, kind::second, kind::far_above});
    const rill::vector<int> numbers(std::vector{-4, -9, 3, -9});
    const auto values = views::zip(numbers, views::repeat(1));
    const auto join = [](auto a, auto b) {
        return std::tuple(rill::min(std::get<0>(a), std::get<0>(b)), std::get<1>(a) + std::get<1>(b));
    };
    BOOST_TEST(writes<least_and_count>({{99, 0}, {-4, 2}}, {}, [&](const auto& out) {
        return rill::reduce_by_index(keys, values.begin(), out, 2, least_and_count{99, 0}, join);
    }));
}

BOOST_AUTO_TEST_CASE(the_output_may_be_the_input) {
    rill::vector<int> data(std::vector<int>{3, 3, 0, 1, 3});
    rill::histogram(data, data.begin(), 4, 0, 4);
    BOOST_TEST(same(rill::to_host(data), std::vector{1, 1, 0, 3, 3}));
}

BOOST_AUTO_TEST_CASE(bad_arguments_are_refused_and_change_nothing) {
    const rill::vector<int> data(std::vector<int>{1, 2, 3});
    rill::vector<int> out(std::vector<int>{7, 8});
    const auto at = out.begin();
    BOOST_TEST(refuses("has 2 elements, but 3", [&] { rill::histogram(data, at, 3, 0, 9); }));
    BOOST_TEST(refuses("bins is -1", [&] { rill::histogram(data, at, -1, 0, 9); }));
    BOOST_TEST(refuses("the most is 2147483648", [&] { rill::histogram(data, at, std::size_t{1} << 32, 0, 9); }));
    BOOST_TEST(refuses("from 4 to -4, but low", [&] { rill::histogram(data, at, 2, 4U, -4); }));
    BOOST_TEST(refuses("from 0.5 to 0.5, but low", [&] { rill::histogram(data, at, 2, 0.5F, 0.5F); }));
    BOOST_TEST(refuses("finite", [&] { rill::histogram(data, at, 2, 0.0F, std::nanf("")); }));
    BOOST_TEST(refuses("beyond 2^64", [&] { rill::histogram(data, at, 2, 0, __int128_t{1} << 65); }));
    BOOST_TEST(refuses("values has 2 elements, but 3", [&] {
        rill::reduce_by_index(data.begin(), data.end(), data.begin() + 1, at, 2, 0, rill::system::default_queue());
    }));
    BOOST_TEST((rill::histogram(data, at, 0, 0, 9) == at));
    BOOST_TEST(same(rill::to_host(out), std::vector{7, 8}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace histogram_tests
