// `for` loops and local arrays give on the device what they give on the host.
#include "../support/agreement.hpp"
#include "../support/plans.hpp"

namespace for_loop_tests {

using rill::lift;
using rill::loop;
using support::agrees;
using support::fails;
using support::integers;
using support::refuses;
using support::same;

template <class F>
auto is_refused(std::string_view words, const F& function) {
    return refuses(words, [&] { return support::device_results(integers(0, 9), function); });
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(for_loops)

BOOST_AUTO_TEST_CASE(break_continue_and_return_leave_nested_loops) {
    BOOST_TEST(agrees(integers(-3, 700), [](auto n) -> decltype(n) {
        decltype(n) best{}, sum = 0;
        for (auto i : loop(n % 80)) {
            if (i % 3 == 1) continue;
            bool was_cut_short = false;
            for (auto j : loop(i / 2, i)) {
                if (i * j % 17 > best) best = i * j % 17;
                if (sum > n) return -sum;
                if (i * j > 400) {
                    was_cut_short = true;
                    break;
                }
                sum += j;
            }
            if (was_cut_short) sum -= 7;
        }
        for (auto k : loop(best)) sum ^= k;
        return sum + best;
    }));
}

BOOST_AUTO_TEST_CASE(for_each_writes_back_what_a_later_turn_changes) {
    const auto grow = [](auto& x, auto limit) {
        for (auto i : loop(limit)) {
            if (x > 50) break;
            x += i;
        }
    };
    std::vector<int> wanted = integers(0, 500);
    rill::vector<int> v(wanted);
    for (int& x : wanted) grow(x, int{x});
    rill::for_each(rill::views::zip(v, rill::views::iota(0)), grow);
    BOOST_TEST(same(rill::to_host(v), wanted));
}

BOOST_AUTO_TEST_CASE(a_loop_pushes_outputs_and_serves_a_comparator) {
    const auto divisors = [](auto n, auto push) {
        for (auto k : loop(1, n + 1))
            if (n % k == 0) push(k);
    };
    const auto digit_sum = [](auto n) {
        decltype(n) sum = 0;
        for (auto turn : loop(lift(10, n))) {
            if (n == 0) return sum + 100 * turn;
            sum += n % 10, n /= 10;
        }
        return sum;
    };
    std::vector<int> wanted;
    for (const int n : integers(0, 300)) divisors(n, [&](int k) { wanted.push_back(k); });
    std::ranges::stable_sort(wanted, {}, digit_sum);
    auto v = rill::to_vector(rill::views::iota(0, 300) | rill::views::expand(divisors));
    rill::sort(v, {}, digit_sum);
    BOOST_TEST(same(rill::to_host(v), wanted));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(for_loops)

BOOST_AUTO_TEST_CASE(steps_stop_short_of_the_bound_and_never_overflow) {
    const auto listed = [](auto... bounds) {
        std::vector<std::int64_t> all;
        for (const auto i : loop(bounds...)) all.push_back(static_cast<std::int64_t>(i));
        return all;
    };
    using list = std::vector<std::int64_t>;
    BOOST_TEST(same(listed(1, 8, 3), list{1, 4, 7}));
    BOOST_TEST(same(listed(std::size_t{2}, -1, -1), list{2, 1, 0}));
    BOOST_TEST(same(listed(std::size_t{0} - 1, -1, -1), list{}));
    BOOST_TEST(same(listed(INT_MAX - 4, INT_MAX, 3), list{INT_MAX - 4, INT_MAX - 1}));
    BOOST_TEST(same(listed(INT_MAX, INT_MIN, INT_MIN), list{INT_MAX, -1}));
    BOOST_TEST(same(listed(5, 2, 1), list{}));
    BOOST_TEST(same(listed(0U, -3), list{}));
    BOOST_TEST(refuses("a step of zero", [&] { return listed(0, 4, 0); }));
    BOOST_TEST(refuses("starts below zero", [&] { return listed(-1, 4U); }));

    std::vector<std::tuple<int, int, int>> bounds;
    for (const int first : {INT_MIN, -7, 0, 9, INT_MAX})
        for (const int last : {INT_MIN, -8, 0, 9, INT_MAX})
            for (const int step : {INT_MIN, -1'000'000'007, 900'000'000, INT_MAX})
                bounds.emplace_back(first, last, step);
    BOOST_TEST(agrees(bounds, [](auto each) {
        const auto [first, last, step] = each;
        auto hash = lift(1U, first);
        for (auto i : loop(first, last, step)) hash = hash * 31 + i;
        for (auto i : loop(first % 9, last % 9, step % 4 | 1)) hash = hash * 31 + i;
        for (auto i : loop(hash % 3, last % 9)) hash = hash * 31 + i;
        for (auto i : loop(hash % 3, -1, -1)) hash = hash * 31 + i;
        return hash;
    }));
    BOOST_TEST(fails("a step of zero", [] {
        return support::device_results(integers(0, 2), [](auto step) {
            for (auto i : loop(0, 4, step)) step += i;
            return step;
        });
    }));
}

BOOST_AUTO_TEST_CASE(both_kinds_of_loop_nest_in_each_other) {
    BOOST_TEST(agrees(integers(0, 60), [](auto n) {
        auto total = n;
        for (auto i : loop(n)) {
            const auto goes_on = [&](auto x) {
                for (auto k : loop(i))
                    if (x % 7 == k) return x < 40;
                return x < 90;
            };
            total += rill::while_loop(total % 5, goes_on, [&](auto x) {
                for (auto k : loop(i % 4)) x += k;
                return x + 1;
            });
        }
        return total;
    }));
}

BOOST_AUTO_TEST_CASE(a_plain_variable_that_a_turn_changes_is_refused) {
    constexpr std::string_view changing_state = "must not use host state that changes";
    BOOST_TEST(is_refused(changing_state, [](auto n) {
        bool has_turned = false;
        for ([[maybe_unused]] auto i : loop(n)) has_turned = true;
        return n + has_turned;
    }));
    BOOST_TEST(is_refused(changing_state, [](auto n) {
        int turns = 0;
        for (auto i : loop(n)) {
            if (i == 5) return n + turns;
            ++turns;
        }
        return n;
    }));
    BOOST_TEST(is_refused(changing_state, [](auto n) {
        int odd = 0;
        for (auto i : loop(n))
            for (auto j : loop(i))
                if (j % 2 == 1 && ++odd > 30) n += 1;
        return n;
    }));
    BOOST_TEST(is_refused(changing_state, [](auto n) {
        int turns = 0;
        for (auto i : loop(n)) {
            n += rill::while_loop(i, rill::_1 < 9, [&](auto x) { return x + 1 + turns; });
            ++turns;
        }
        return n;
    }));
    BOOST_TEST(is_refused(changing_state, [](auto n) {
        auto a = n, b = n;
        auto *now = &a, *next = &b;
        for (auto i : loop(n)) *next = *now + i, std::swap(now, next);
        return a;
    }));
    BOOST_TEST(is_refused("escaped", [](auto n) {
        std::optional<decltype(n)> last;
        for (auto i : loop(n)) last.emplace(i + 1);
        return last.value_or(n);
    }));
}

BOOST_AUTO_TEST_CASE(the_paths_of_loops_add_up_and_a_warm_call_takes_each_once) {
    int turns = 0;
    const auto many = [&](auto x) {
        for (int k = 0; k < 40; ++k)
            for (auto i : loop(x % 3))
                if (++turns, (x + i) % 2 == 0) x += k;
        return x;
    };
    BOOST_TEST(agrees(integers(0, 50), many));
    turns = 0;
    rill::vector<int> v(1);
    rill::transform(v, v, many);
    BOOST_TEST(turns == 80);
    BOOST_TEST(is_refused("rill::loop(rill::lift(n))", [](auto x) {
        for (const int k : loop(12))
            if (x % 3 == 0) x += k;
        return x;
    }));
}

BOOST_AUTO_TEST_CASE(a_counter_is_checked_only_where_it_may_be_outside) {
    const rill::vector<int> table{1, 2, 3, 4};
    rill::vector<int> data{0};
    const auto pairs = [s = rill::span(table)](int last) {
        return [=](auto sum) {
            for (auto i : loop(lift(last)))
                for (auto j : loop(i)) sum += s[i] * s[j];
            return sum;
        };
    };
    const auto is_checked = [&](int last) {
        return support::plans_of([&] { rill::transform(data, data, pairs(last)); }).at(0).traced.has_checks;
    };
    BOOST_TEST(!is_checked(4));
    BOOST_TEST(is_checked(5));
    data = {0};
    rill::transform(data, data, pairs(4));
    BOOST_TEST(int{data[0]} == 35);

    const auto to_sentinel = [s = rill::span(table)](auto x) {
        for (auto i : loop(lift(SIZE_MAX)))
            if (s[i] == x) break;
        return x;
    };
    BOOST_TEST(fails("the index 4 is outside", [&] { rill::transform(data, data, to_sentinel); }));
}

struct reading {
    float level;
    std::int8_t marks[2];
};
RILL_ADAPT_STRUCT(reading, (level, marks))

BOOST_AUTO_TEST_CASE(arrays_are_written_at_traced_indices) {
    BOOST_TEST(agrees(integers(0, 3000), [](auto x) {
        auto digits = lift(std::array<int, 16>{}, x);
        auto small = lift(std::array{5, 6, 7}, x);
        auto size = lift(0, x);
        for ([[maybe_unused]] auto turn : loop(lift(16, x))) {
            if (x == 0) break;
            digits[size++] = x % 3, small[x % 3] += 1, x /= 3;
        }
        auto copy = digits;
        for (auto i : loop(1, size))
            for (auto j : loop(i, 0, -1))
                if (digits[j] < digits[j - 1]) std::swap(digits[j], digits[j - 1]);
        auto& last = copy[size];
        copy[0] = 9, last += 1;
        return std::tuple(digits, small, copy);
    }));
    BOOST_TEST(agrees(integers(0, 100), [](auto x) {
        auto grid = lift(std::array<std::array<reading, 3>, 4>{}, x);
        for (auto i : loop(x)) {
            auto& cell = grid[i % 4][x % 3];
            cell.level += 0.5F, cell.marks[i % 2] ^= rill::cast<std::int8_t>(i);
        }
        grid[x % 4] = grid[0];
        return grid;
    }));

    rill::vector<reading> readings{{0, {1, 2}}, {1, {3, 4}}};
    rill::for_each(readings, [](auto& each) { each.marks[rill::cast<int>(each.level)] = 0; });
    BOOST_TEST(support::identical(rill::to_host(readings), {{0, {0, 2}}, {1, {3, 0}}}));
    BOOST_TEST(fails("the index 20 is outside the 20 elements of an array", [] {
        return support::device_results(integers(0, 30), [](auto x) {
            auto flags = lift(std::array<bool, 20>{});
            flags[x] = true;
            return flags[3];
        });
    }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace for_loop_tests
