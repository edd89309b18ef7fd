// Rows, and the algorithms that nest on them. The lengths are chosen so that a GPU schedule gives a row to each size of
// team: one work-item, a part of a warp, a warp and a group.
#include "../support/agreement.hpp"
#include "../support/plans.hpp"

#include <rill/engine/retuned.hpp>

#include <ranges>
#include <span>

namespace rows_tests {

namespace views = rill::views;
using rill::_1, rill::to_host;
using support::fails;
using support::random_values;
using support::refuses;
using support::same;
using u32 = std::uint32_t;

/// Offsets from 3 on: short rows with a few long ones, rows of dozens, and long rows with a few empty ones.
std::vector<std::vector<int>> layouts() {
    auto mostly_short = random_values<int>(700, 0, 9), dozens = random_values<int>(70, 0, 300);
    mostly_short[0] = 33, mostly_short[1] = 1025, mostly_short[350] = 0, mostly_short[699] = 4099;
    std::vector<std::vector<int>> all{mostly_short, dozens, {0, 9001, 1, 0, 31, 257, 4096, 0}};
    for (std::vector<int>& lengths : all) {
        lengths.insert(lengths.begin(), 3);
        std::partial_sum(lengths.begin(), lengths.end(), lengths.begin());
    }
    return all;
}

template <class T>
std::span<T> segment(std::vector<T>& all, const std::vector<int>& offsets, std::size_t k) {
    return std::span(all).subspan(offsets[k], offsets[k + 1] - offsets[k]);
}

/// The maps `x * first + second`, one after the other: associative, but not commutative.
constexpr auto compose = [](const auto& a, const auto& b) {
    return std::pair(a.first * b.first, a.second * b.first + b.second);
};

std::string_view last_kernel(const auto& call) {
    return std::get<rill::detail::plan::launch>(support::plans_of(call).at(0).steps.back()).kernel;
}

bool has_teams() {
    using namespace rill::detail;
    return !context_state::of(rill::system::default_context())->first_device().traits.is_on(schedule::cpu);
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(rows)

BOOST_AUTO_TEST_CASE(folds_and_finds_give_the_standard_answers) {
    using answers = std::tuple<float, std::size_t, std::size_t, std::size_t, float>;
    const auto answer = [](auto row) {
        if (row.empty()) return rill::lift(answers{-1, 0, 0, 0, 0});
        const auto last = row[row.size() - 1];
        return std::tuple(rill::reduce(row | views::transform([](auto x) { return x > -999.0F ? x : 0.0F; }), 0.5F),
                          rill::count(row, last), rill::find_if(row, _1 > 98.0F), rill::max_element(row), last);
    };
    for (const auto& offsets : layouts()) {
        auto numbers = random_values<float>(offsets.back() + 2, -100, 100);
        for (std::size_t k = 0; k < numbers.size(); k += 37) numbers[k] = NAN;
        std::vector<answers> wanted(offsets.size() - 1, {-1, 0, 0, 0, 0});
        for (std::size_t k = 0; k < wanted.size(); ++k) {
            const auto row = segment(numbers, offsets, k);
            if (row.empty()) continue;
            const auto add = [](float sum, float x) { return std::isnan(x) ? sum : sum + x; };
            wanted[k] = {std::accumulate(row.begin(), row.end(), 0.5F, add), std::ranges::count(row, row.back()),
                         std::ranges::find_if(row, _1 > 98.0F) - row.begin(),
                         std::ranges::max_element(row) - row.begin(), row.back()};
        }
        const auto all = rill::vector(numbers) | views::segments(rill::vector(offsets)) | views::transform(answer);
        BOOST_TEST(support::identical(to_host(all), wanted));
    }
}

BOOST_AUTO_TEST_CASE(scans_keep_the_order_and_work_in_place) {
    const auto scan = [](auto row, auto before, auto& count) {
        rill::exclusive_scan(row, before, std::pair(3U, 1U), compose);
        count = rill::inclusive_scan(row, row, compose);
    };
    for (const auto& offsets : layouts()) {
        std::vector<std::pair<u32, u32>> maps, before(offsets.back() + 2);
        for (const u32 x : random_values<u32>(before.size(), 0, 999)) maps.emplace_back(2 * x + 1, x / 3);
        rill::vector device_maps(maps), device_before(before);
        rill::vector<int> counts(offsets.size() - 1);
        const auto cut = views::segments(rill::vector(offsets));
        const auto call = [&] { rill::for_each(views::zip(device_maps | cut, device_before | cut, counts), scan); };
        BOOST_TEST(last_kernel(call) == (has_teams() ? "map_rows" : "map"));
        call();
        std::vector<int> lengths;
        for (std::size_t k = 0; k < counts.size(); ++k) {
            const auto row = segment(maps, offsets, k);
            std::exclusive_scan(row.begin(), row.end(), before.begin() + offsets[k], std::pair(3U, 1U), compose);
            std::partial_sum(row.begin(), row.end(), row.begin(), compose);
            lengths.push_back(static_cast<int>(row.size()));
        }
        BOOST_TEST(support::identical(to_host(device_maps), maps));
        BOOST_TEST(support::identical(to_host(device_before), before));
        BOOST_TEST(same(to_host(counts), lengths));
    }
}

BOOST_AUTO_TEST_CASE(a_team_has_each_effect_once_and_sees_its_own_writes) {
    for (const std::size_t length : {1, 16, 130, 1500}) {
        auto numbers = random_values<int>(length * 9 + length / 2, 1, 9);
        rill::vector<int> v(numbers), calls(1);
        rill::for_each(v | views::chunk(length), [calls = rill::span(calls)](auto row) {
            if (rill::atomic_add(calls[0], 1) >= 10) return;
            for (auto turn : rill::loop(row[0] % 3)) {
                row[row.size() - 1] += turn + 1;
                const auto sum = rill::reduce(row);
                rill::transform(row, row, [=](auto x) { return (x + sum) % 10; });
            }
            rill::fill(row | views::reverse | views::stride(2) | views::take(70), row[row.size() / 2]);
        });
        int rows = 0;
        for (std::size_t first = 0; first < numbers.size(); first += length, ++rows) {
            const auto row = std::span(numbers).subspan(first, std::min(length, numbers.size() - first));
            for (int turn = 0, turns = row[0] % 3; turn < turns; ++turn) {
                row.back() += turn + 1;
                const int sum = std::reduce(row.begin(), row.end());
                for (int& x : row) x = (x + sum) % 10;
            }
            const int middle = row[row.size() / 2];
            for (std::size_t k = 0; k < std::min<std::size_t>(row.size(), 140); k += 2)
                row[row.size() - 1 - k] = middle;
        }
        BOOST_TEST(same(to_host(v), numbers), "rows of " << length);
        BOOST_TEST(to_host(calls)[0] == rows);
    }
}

BOOST_AUTO_TEST_CASE(rows_in_registers_follow_their_changes) {
    const auto on_rows = [](auto row, auto to, auto weights) {
        const auto sum = rill::reduce(row), part = rill::reduce(row | views::take(weights[0]));
        rill::transform(row | views::take(weights[1]), row, [=](auto x) { return x + part; });
        const auto weighted = rill::transform_reduce(row, weights, sum);
        rill::for_each(row, [](auto& x) {
            if (x % 3 == 0) x = 0;
        });
        rill::transform(row, to, [=](auto x) { return x + weighted; });
    };
    const auto on_host = [](std::span<int> row, std::int16_t* to, const std::vector<int>& weights) {
        const int sum = std::reduce(row.begin(), row.end());
        const int part = std::reduce(row.begin(), row.begin() + std::min<std::ptrdiff_t>(weights[0], std::ssize(row)));
        for (int& x : row | std::views::take(weights[1])) x += part;
        const int weighted = std::inner_product(row.begin(), row.end(), weights.begin(), sum);
        for (int& x : row) *to++ = static_cast<std::int16_t>((x = x % 3 == 0 ? 0 : x) + weighted);
    };
    // Rows of whole wide loads, read in one batch or in several, and rows whose start or end falls inside a load.
    for (const auto [length, size, skipped] : {std::array{36, 400, 0}, {36, 400, 1}, {200, 998, 4}, {3000, 9000, 0}}) {
        auto numbers = random_values<int>(skipped + size, 1, 9), weights = random_values<int>(length, 0, 3);
        weights[0] = 5, weights[1] = length - 2;
        std::vector<std::int16_t> results(size + 1, -1);
        rill::vector v(numbers), device_weights(weights);
        rill::vector out(results);
        rill::for_each(
            views::zip(v | views::drop(skipped) | views::chunk(length), out | views::take(size) | views::chunk(length)),
            [&, s = rill::span(device_weights)](auto row, auto to) { on_rows(row, to, s); });
        for (int first = 0; first < size; first += length)
            on_host(std::span(numbers).subspan(skipped + first, std::min(length, size - first)), &results[first],
                    weights);
        BOOST_TEST(same(to_host(v), numbers), "rows of " << length);
        BOOST_TEST(same(to_host(out), results), "rows of " << length);
    }
}

BOOST_AUTO_TEST_CASE(a_copy_within_a_row_goes_from_first_to_last) {
    auto numbers = random_values<int>(3000, 0, 999);
    rill::vector<int> v(numbers);
    rill::for_each(v | views::chunk(1500), [](auto row) {
        const auto least = rill::min_element(row);
        rill::copy(row | views::drop(least), row);
    });
    for (auto row = numbers.begin(); row != numbers.end(); row += 1500)
        std::copy(std::min_element(row, row + 1500), row + 1500, row);
    BOOST_TEST(same(to_host(v), numbers));
}

BOOST_AUTO_TEST_CASE(only_calls_that_cannot_meet_are_shared) {
    rill::vector<int> v(3000), marks(10);
    const auto is_shared = [&](auto function) {
        return last_kernel([&] { rill::for_each(v | views::chunk(1500), function); }) == "map_rows";
    };
    const rill::span s(marks);
    BOOST_TEST(is_shared([](auto row) { rill::for_each(row | views::stride(3), [](auto& x) { ++x; }); }) ==
               has_teams());
    BOOST_TEST(is_shared([=](auto row) { rill::for_each(row, [=](auto x) { s[x] = 1; }); }) == has_teams());
    BOOST_TEST(!is_shared([=](auto row) { rill::for_each(row, [=](auto x) { s[x] += 1; }); }));
    BOOST_TEST(!is_shared([](auto row) { rill::copy(row | views::reverse, row); }));
    BOOST_TEST(!is_shared([](auto row) { rill::for_each(row, [=](auto x) { row[0] = x; }); }));
    BOOST_TEST(!is_shared([](auto row) {
        auto counts = rill::lift(std::array<int, 4>{});
        rill::for_each(row, [&](auto x) { ++counts[x & 3]; });
        row[0] = counts[1];
    }));
}

BOOST_AUTO_TEST_CASE(an_error_in_one_lane_ends_the_whole_team) {
    const rill::vector<int> table{1, 2, 3};
    const auto look_up = [table = rill::span(table)](auto row) {
        auto total = rill::lift(0);
        for (auto turn : rill::loop(rill::lift(3))) total += turn * rill::reduce(views::gather(table, row));
        return total;
    };
    for (const auto& offsets : layouts()) {
        rill::vector<int> indices(offsets.back(), 1), cuts(offsets);
        const auto sums = indices | views::segments(cuts) | views::transform(look_up);
        BOOST_TEST(rill::reduce(rill::to_vector(sums)) == 6 * (offsets.back() - 3));
        indices[offsets.back() - 2] = 3;
        BOOST_TEST(fails("the index 3 is outside the 3 elements", [&] { return to_host(sums); }));
        cuts[1] = -1;
        BOOST_TEST(fails("the offset -1 is outside", [&] { return to_host(sums); }));
    }
}

BOOST_AUTO_TEST_CASE(huge_rows_are_cut_into_pieces) {
    const rill::detail::retuned small([](auto& all) { all[rill::detail::tuning_row::rows].least_chunk = 100; });
    const auto center = [](auto row, auto& sum) {
        if (sum < 0) return;
        const auto zeros = row | views::drop(rill::find(row, 0));
        sum += rill::reduce(zeros | views::take(sum)) + rill::count(row, 7);
        rill::transform(row, row, [=](auto x) { return x - sum; });
    };
    const auto check = [&](const std::vector<int>& offsets, const auto& cut) {
        auto numbers = random_values<int>(offsets.back(), 1, 9);
        auto sums = random_values<int>(offsets.size() - 1, 0, 9000);
        numbers[offsets.back() - 1000] = numbers[offsets.back() - 3] = 0;
        sums[0] = -1;
        rill::vector<int> v(numbers), device_sums(sums);
        const auto call = [&] { rill::for_each(views::zip(v | cut, device_sums), center); };
        BOOST_TEST(last_kernel(call) == "map_pieces");
        call();
        for (std::size_t k = 1; k < sums.size(); ++k) {
            const auto row = segment(numbers, offsets, k);
            const auto zeros = std::span(std::ranges::find(row, 0), row.end());
            sums[k] +=
                std::reduce(zeros.begin(), zeros.begin() + std::min<std::ptrdiff_t>(sums[k], std::ssize(zeros))) +
                static_cast<int>(std::ranges::count(row, 7));
            for (int& x : row) x -= sums[k];
        }
        BOOST_TEST(same(to_host(v), numbers));
        BOOST_TEST(same(to_host(device_sums), sums));
    };
    for (const auto& offsets : layouts()) check(offsets, views::segments(rill::vector(offsets)));
    check({0, 5000, 10'000, 13'001}, views::chunk(5000));
}

BOOST_AUTO_TEST_CASE(a_long_sum_of_floats_loses_nothing) {
    constexpr int length = (1 << 24) + (1 << 12);
    const auto sums = views::repeat(1.0F, length) | views::chunk(length) | views::transform(rill::reduce);
    BOOST_TEST(same(to_host(sums), std::vector{float{length}}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(row_views)

constexpr auto sum = [](auto row) { return rill::reduce(row); };

BOOST_AUTO_TEST_CASE(have_the_rows_of_the_standard_views) {
    const rill::vector<int> v{1, 2, 3, 4, 5}, none;
    const auto sums_of = [](const auto& rows) { return to_host(rows | views::transform(sum)); };
    BOOST_TEST(same(sums_of(v | views::chunk(2)), std::vector{3, 7, 5}));
    BOOST_TEST(same(sums_of(v | views::chunk(SIZE_MAX)), std::vector{15}));
    BOOST_TEST(same(sums_of(v | views::slide(4)), std::vector{10, 14}));
    BOOST_TEST(same(sums_of(v | views::chunk(2) | views::reverse | views::take(2)), std::vector{5, 7}));
    BOOST_TEST((v | views::slide(6)).empty());
    BOOST_TEST((none | views::chunk(3)).empty());
    BOOST_TEST((v | views::segments(none)).empty());
    BOOST_TEST(same(sums_of(none | views::segments(rill::vector{0, 0, 0})), std::vector{0, 0}));
    BOOST_TEST(rill::count_if(v | views::slide(2), [](auto row) { return row[0] * row[1] > 5; }) == 3U);
    BOOST_TEST(refuses("must not be zero", [&] { return v | views::chunk(0); }));
    BOOST_TEST(refuses("must not be negative", [&] { return v | views::slide(-1); }));
    BOOST_TEST(refuses("never ends", [&] { return views::iota(0) | views::chunk(2); }));
    BOOST_TEST(fails("1 follows 2", [&] { return sums_of(v | views::segments(rill::vector{0, 2, 1})); }));
}

BOOST_AUTO_TEST_CASE(a_window_of_a_stream_has_rows) {
    rill::stream<int, 3> cube(rill::shape{2, 3, 4});
    rill::iota(cube, 0);
    const auto rows = rill::streams::rows(cube.domain({0, 1, 1}, {2, 3, 3}));
    BOOST_TEST(same(to_host(rows | views::transform(sum)), std::vector{11, 19, 35, 43}));
    rill::for_each(rows, [](auto row) { rill::for_each(row, [](auto& x) { x = -x; }); });
    BOOST_TEST(rill::reduce(cube) == 276 - 2 * 108);
    const auto flat = rill::streams::rows(cube.domain({0, 0, 0}, {1, 3, 0}));
    BOOST_TEST(same(to_host(flat | views::transform(sum)), std::vector{0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(rows_that_are_written_are_kept_apart) {
    std::vector<int> wanted(100'000);
    std::iota(wanted.begin(), wanted.end(), 0);
    rill::vector<int> v(wanted);
    const auto copy = [](auto from, auto to) { rill::copy(from, to); };
    const auto rows = v | views::chunk(10);
    rill::for_each(views::zip(rows, rows | views::drop(1)), copy);
    std::shift_right(wanted.begin(), wanted.end(), 10);
    BOOST_TEST(same(to_host(v), wanted));
    rill::for_each(views::zip(v | views::reverse | views::chunk(10), rows), copy);
    std::ranges::reverse(wanted);
    BOOST_TEST(same(to_host(v), wanted));

    const auto fill_both = [](auto a, auto b) { rill::fill(a, 1), rill::fill(b, 2); };
    BOOST_TEST(
        refuses("writes rows that overlap", [&] { rill::for_each(views::zip(rows, v | views::chunk(7)), fill_both); }));
    BOOST_TEST(refuses("only for_each may write", [&] {
        return to_host(rows | views::transform([](auto row) { return rill::copy(row, row); }));
    }));
    rill::vector<int> other(100'000, 1);
    BOOST_TEST(fails("has 10 elements, but the algorithm in the function needs 11",
                     [&] { rill::for_each(views::zip(other | views::chunk(11), rows), copy); }));
    BOOST_TEST(same(to_host(v | views::take(50'000)), std::span(wanted).first(50'000)));
}

BOOST_AUTO_TEST_CASE(rows_that_may_come_up_twice_are_only_read) {
    rill::vector<int> v{1, 2, 3, 4, 5};
    const auto rows = v | views::segments(rill::vector{0, 2, 5});
    const auto picked = [&](const rill::vector<int>& indices) { return rows | views::gather(indices); };
    BOOST_TEST(same(to_host(picked({1, 0, 1}) | views::transform(sum)), std::vector{12, 3, 12}));
    BOOST_TEST(fails("the index 2 is outside", [&] { return to_host(picked({2}) | views::transform(sum)); }));
    BOOST_TEST(refuses("has no rows",
                       [&] { return to_host(rows | views::take(0) | views::gather(v) | views::transform(sum)); }));
    const auto products = views::transform([](auto a, auto b) { return rill::reduce(a) * b[0]; });
    BOOST_TEST(same(to_host(views::cartesian_product(rows, rows) | products), std::vector{3, 9, 12, 36}));
    BOOST_TEST(refuses("may come up twice", [&] { rill::for_each(picked({0}), [](auto row) { row[0] = 1; }); }));
    BOOST_TEST(
        refuses("may come up twice", [&] { rill::for_each(picked({0}), [](auto row) { rill::fill(row, 1); }); }));
}

BOOST_AUTO_TEST_CASE(algorithms_nest_in_each_other) {
    const rill::vector<int> v{30, 10, 20, 5, 5, 1};
    rill::vector<int> ranks(6), places(6);
    rill::for_each(views::zip(v | views::chunk(3), views::zip(ranks, places) | views::chunk(3)), [](auto row, auto to) {
        rill::transform(row | views::enumerate, to, [=](auto i, auto x) {
            return std::tuple(rill::count_if(row, [=](auto y) { return y < x; }), i);
        });
    });
    BOOST_TEST(same(to_host(ranks), std::vector{2, 0, 1, 1, 1, 0}));
    BOOST_TEST(same(to_host(places), std::vector{0, 1, 2, 0, 1, 2}));
}

BOOST_AUTO_TEST_CASE(a_zip_of_rows_has_references) {
    rill::vector<int> a{1, 2, 3, 4}, b(4), c(4);
    const auto pairs = views::chunk(2);
    rill::for_each(views::zip(a | pairs, b | pairs, c | pairs), [](auto from, auto to, auto rest) {
        for (auto [x, y] : views::zip(from, to)) y = 10 * x;
        rill::iota(rest, from.back());
        rill::for_each(views::zip(from, rest), [](auto& x, auto& y) { std::swap(x, y); });
    });
    BOOST_TEST(same(to_host(views::concat(a, b, c)), std::vector{2, 3, 4, 5, 10, 20, 30, 40, 1, 2, 3, 4}));
    BOOST_TEST(refuses("a copy of a zip's tuple", [&] {
        rill::for_each(views::zip(a, b) | pairs, [](auto row) {
            for (auto [x, y] : row) y = x;
        });
    }));
}

BOOST_AUTO_TEST_CASE(take_counts_and_projections) {
    const rill::vector<int> v{4, 9, 1, 9, 1, 5};
    const auto answers = [](auto row) {
        const auto [least, greatest] = rill::minmax_element(row);
        const auto weighted = views::iota(1, rill::lift(4)) | views::transform([=](auto k) { return k * row[k]; });
        return std::array{least, greatest, rill::max_element(row, {}, -_1),
                          rill::cast<std::size_t>(rill::reduce(weighted))};
    };
    BOOST_TEST(support::identical(to_host(v | views::chunk(6) | views::transform(answers)), {{2, 3, 2, 38}}));
    BOOST_TEST(fails("starts after its end",
                     [&] { return rill::count_if(v, [](auto x) { return rill::reduce(views::iota(2, x)); }); }));
}

BOOST_AUTO_TEST_CASE(a_nested_function_is_checked_like_any_other) {
    const rill::vector<int> v{1, 2, 3, 4};
    BOOST_TEST(refuses("did something else", [&] {
        return to_host(v | views::chunk(2) | views::transform([](auto row) {
                           int calls = 0;
                           return rill::reduce(row | views::transform([&](auto x) { return x * ++calls; }));
                       }));
    }));
    rill::vector<int> w(4);
    const auto is_refused = [&](const char* words, auto function) {
        return refuses(words, [&] { rill::for_each(w | views::chunk(2), function); });
    };
    BOOST_TEST(is_refused("did something else", [](auto row) {
        bool is_first = true;
        rill::for_each(row, [&](auto& x) { x = std::exchange(is_first, false); });
    }));
    BOOST_TEST(is_refused("did something else", [](auto row) {
        int count = 0;
        rill::for_each(row, [&](auto& x) { x = 1, ++count; });
        row[0] = count;
    }));
    BOOST_TEST(is_refused("writes nothing", [](auto row) { rill::for_each(row, [](auto x) { x *= 2; }); }));
    const auto quotients = [zero = 0](auto row) { return rill::reduce(row | views::transform(_1 / zero)); };
    BOOST_TEST(same(to_host(v | views::segments(rill::vector{1, 1}) | views::transform(quotients)), std::vector{0}));
    BOOST_TEST(fails("divided by zero", [&] { return to_host(v | views::chunk(2) | views::transform(quotients)); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace rows_tests
