// Device functions that depend on the host, or that throw, are refused.
#include "../support/support.hpp"

namespace host_state_tests {

using support::refuses;
using support::same;

constexpr std::string_view changing_state = "must not use host state that changes";

struct numbers {
    template <class F>
    auto mapped(const F& function) const {
        return rill::to_host(v | rill::views::transform(function));
    }

    template <class F>
    auto is_refused(std::string_view words, const F& function) const {
        return refuses(words, [&] { return mapped(function); });
    }

    rill::vector<int> v{0, 7, 42, 12345};
};

/// Calls `each` once for each digit of `x`.
auto for_digits(auto x, const auto& each) {
    return rill::while_loop(x, rill::_1 > 0, [&](auto rest) { return each(), rest / 10; });
}

BOOST_AUTO_TEST_SUITE(host)
BOOST_FIXTURE_TEST_SUITE(host_state, numbers)

BOOST_AUTO_TEST_CASE(a_counter_or_an_engine_is_refused_every_time) {
    int counter = 0;
    std::mt19937 engine(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    for (int attempt = 0; attempt < 2; ++attempt) {
        BOOST_TEST(is_refused(changing_state, [&](auto x) { return x + counter++; }));
        BOOST_TEST(is_refused(changing_state, [&](auto x) { return engine() % 2 ? x : -x; }));
    }
    BOOST_TEST(refuses(changing_state, [&] { rill::for_each(v, [&](auto& x) { x = counter++; }); }));
    BOOST_TEST(refuses(changing_state, [&] { rill::sort(v, [&](auto a, auto b) { return a + counter++ < b; }); }));
    BOOST_TEST(
        refuses(changing_state, [&] { return rill::reduce(v, 0, [&](auto a, auto b) { return a + b + counter++; }); }));
    BOOST_TEST(same(rill::to_host(v), std::vector{0, 7, 42, 12345}));
}

BOOST_AUTO_TEST_CASE(a_plain_variable_that_a_loop_changes_is_refused) {
    BOOST_TEST(is_refused(changing_state, [](auto x) {
        int count = 0;
        return for_digits(x, [&] { ++count; }) + count;
    }));
    BOOST_TEST(is_refused(changing_state, [](auto x) {
        bool has_digits = false;
        return for_digits(x, [&] { has_digits = true; }) + has_digits;
    }));
    BOOST_TEST(is_refused(changing_state, [](auto x) {
        int count = 0;
        const auto rest = for_digits(x, [&] { ++count; });
        return rest + (count > 30);
    }));
}

BOOST_AUTO_TEST_CASE(state_that_another_path_resets_is_refused) {
    // Each takes its state and a digit, and gives what to add. They are tried with both orders of their paths.
    const auto word_starts = [](int& state, bool is_letter) { return std::exchange(state, is_letter) < is_letter; };
    const auto long_words = [](int& state, bool is_letter) {
        return is_letter ? ++state < 0 : std::exchange(state, 0) > 5;
    };
    const auto deep_nests = [](int& state, bool opens) { return (state += opens ? 1 : -1) == 3; };
    const auto only_remembers = [](int& state, bool is_letter) { return state = is_letter, false; };
    for (bool (*step)(int&, bool) : {+word_starts, +long_words, +deep_nests, +only_remembers}) {
        for (const bool side : {false, true}) {
            const auto added = [=](int& state, auto digit) {
                return int{step(state, static_cast<bool>(digit < 5) == side)};
            };
            const bool is_read_after = step == +only_remembers;
            BOOST_TEST(is_refused(changing_state, [&](auto x) {
                int state = 0;
                for (auto k : rill::loop(x)) x += added(state, k);
                return x + (is_read_after ? state : 0);
            }));
            BOOST_TEST(is_refused(changing_state, [&](auto x) {
                int state = 0;
                x = rill::while_loop(x, rill::_1 > 9, [&](auto rest) { return rest / 10 + added(state, rest % 10); });
                return x + (is_read_after ? state : 0);
            }));
            int state = 0;
            if (!is_read_after) BOOST_TEST(is_refused(changing_state, [&](auto x) { return added(state, x); }));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_plain_limit_on_the_turns_is_refused) {
    BOOST_TEST(is_refused(changing_state, [](auto x) {
        int tries = 0;
        for (auto k : rill::loop(x)) {
            if (++tries > 1000) break;
            if (k % 2 == 0) x += k;
        }
        return x;
    }));
    BOOST_TEST(is_refused(changing_state, [](auto x) {
        int tries = 0;
        return rill::while_loop(
            x, [&](auto y) { return ++tries <= 1000 && y > 0; }, rill::_1 - 1);
    }));
}

BOOST_AUTO_TEST_CASE(state_that_an_earlier_call_hid_is_refused) {
    int counter = 0, step = 0, offset = 0;
    const auto stepped = [&](auto x) { return x + (offset + (counter += step)); };
    for (; offset < 40; ++offset) BOOST_TEST(mapped(stepped)[1] == 7 + offset);
    step = 1;
    BOOST_TEST(is_refused(changing_state, stepped));
}

BOOST_AUTO_TEST_CASE(a_branch_that_no_value_takes_is_not_run) {
    const std::array tops{10, 100, 1000, INT_MAX};
    const auto bracket = [&](auto x) {
        std::size_t k = 0;
        while (x > tops.at(k)) ++k;
        return rill::lift(k, x);
    };
    BOOST_TEST(same(mapped(bracket), std::vector<std::size_t>{0, 0, 1, 3}));

    const auto median = [](auto x) {
        std::array three{x, 50 - x, x % 5};
        std::sort(three.begin(), three.end());
        return three[1];
    };
    BOOST_TEST(same(mapped(median), std::vector{0, 7, 8, 0}));

    const auto is_nan = [](auto x) {
        const auto y = rill::cast<float>(x) / rill::cast<float>(x), one = y * 0 + 1;
        return !(y < one) && !(one <= y);
    };
    BOOST_TEST(rill::count_if(v, is_nan) == 1U);

    rill::for_each(v, [most = INT_MAX](auto& x) {
        if (x > most) x = most;
    });
    BOOST_TEST(v[3] == 12345);
}

BOOST_AUTO_TEST_CASE(a_capture_may_change_between_calls) {
    int offset = 0;
    const auto shifted = [&](auto x) { return for_digits(x, [] {}) + x + offset; };
    for (; offset < 3; ++offset) BOOST_TEST(mapped(shifted)[1] == 7 + offset);
}

BOOST_AUTO_TEST_CASE(a_warm_call_traces_once) {
    int runs = 0;
    const auto counted = [&](auto x) { return ++runs, x + 1; };
    rill::transform(v, v.begin(), counted);
    runs = 0;
    rill::transform(v, v.begin(), counted);
    BOOST_TEST(runs == 1);
}

BOOST_AUTO_TEST_CASE(a_container_cannot_be_written_from_the_host_side) {
    rill::vector<int> flag(1);
    BOOST_TEST(is_refused("device function", [&](auto x) {
        if (x < 0) flag[0] = 1;
        return x;
    }));
    BOOST_TEST(flag[0] == 0);
}

BOOST_AUTO_TEST_CASE(an_exception_is_the_hosts_only_if_every_element_would_throw_it) {
    const auto always = [](auto x) -> decltype(x) { throw std::domain_error("always"); };
    BOOST_CHECK_THROW(mapped(always), std::domain_error);
    BOOST_TEST(is_refused("on a path that the data chooses", [&](auto x) { return x < 0 ? always(x) : x; }));
    BOOST_TEST(is_refused("The device has no exceptions", [&](auto x) {
        try {
            return rill::while_loop(x, rill::_1 < 0, always);
        } catch (const std::exception&) {
            return x;
        }
    }));
    const auto caught_at_once = [&](auto x) {
        try {
            return x > 7 ? always(x) : x;
        } catch (const std::domain_error&) {
            return -x;
        }
    };
    BOOST_TEST(same(mapped(caught_at_once), std::vector{0, 7, -42, -12345}));
}

BOOST_AUTO_TEST_CASE(a_sort_by_a_key_takes_no_path_on_which_the_keys_contradict_themselves) {
    const auto middle_by_remainder = [](auto x) {
        std::array three{x + 2, x + 0, x + 1};
        std::sort(three.begin(), three.end(), [](auto p, auto q) { return p % 5 < q % 5; });
        return three[1];
    };
    BOOST_TEST(same(mapped(middle_by_remainder), std::vector{1, 8, 43, 12346}));
}

BOOST_AUTO_TEST_CASE(a_function_that_would_compile_for_minutes_is_refused) {
    BOOST_TEST(is_refused("operations in a row", [](auto x) {
        for (int step = 0; step < 10'000; ++step) x = x * x + step;
        return x;
    }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace host_state_tests
