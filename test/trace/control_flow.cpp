// Control flow in device functions: branches, loops, spans, hand-written functions and ready-made ones.
#include "../support/agreement.hpp"

#include <optional>

namespace lambda_test {

using support::agrees;
using support::device_results;
using support::host_results;
using support::identical;
using support::integers;
using support::refuses;

int global_offset = 0, global_factor = 0;

struct point {
    float x, y;
};
RILL_ADAPT_STRUCT(point, (x, y))

struct segment {
    point from, to;
    int local;
};
RILL_ADAPT_STRUCT(segment, (from, to, local))

RILL_FUNCTION(int, twice, (int x), { return 2 * x; });
RILL_FUNCTION(bool, is_separator, (char c), { return c == ';' || c == ','; });

namespace geometry {
RILL_FUNCTION(int, twice, (int x), { return 200 * x; });
RILL_FUNCTION(int, inner_choice, (int x), { return twice(x); });
RILL_FUNCTION(point, middle, (const segment& s), {
    point p = {(s.from.x + s.to.x) * 0.5f, (s.from.y + s.to.y) * .5f + s.local};
    return p;
});
} // namespace geometry

namespace {
RILL_FUNCTION(int, outer_choice, (int x), { return twice(x) + geometry::inner_choice(1) + geometry::twice(2); });
RILL_FUNCTION(int, triangle, (int n), {
    int sum = 0;
    for (int i = 1; i <= max(n, 0); ++i) sum += i;
    return sum;
});
} // namespace

// Defined after `triangle`, which therefore calls the built-in.
RILL_FUNCTION(int, max, (int a, int b), { return a - b; });

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(lambdas)

BOOST_AUTO_TEST_CASE(branches_keep_their_meaning) {
    const auto all = [](auto x) {
        using number = decltype(x);
        const auto early_return = [](auto y) -> number {
            if (y < -10) return 1;
            if (!(y % 2)) return y / 2;
            return y;
        };
        auto local = x;
        if (x > 3 && (x < 20 || x == 31)) local *= 3;
        else if (x) local = -local;
        const auto before = local++;
        local -= std::max(x, number(7)) + std::min(x * x, x + 30);
        return std::tuple{early_return(x), before, --local, x > 0 ? x : 0, std::clamp(x, number(-2), number(5))};
    };
    BOOST_TEST(agrees(integers(-40, 40), all));
}

BOOST_AUTO_TEST_CASE(tuples_compare_and_swap) {
    const auto all = [](auto x) {
        auto a = x % 3, b = x % 5, c = x % 2, d = x % 7;
        const bool less = std::tie(a, b) < std::tie(c, d), equal = std::pair(a, b) == std::pair(c, d);
        const bool mixed = std::tie(a, b) >= std::tuple(1, 2.5f), ranged = std::ranges::less()(a, d);
        if (std::is_gt(a <=> b)) std::swap(a, b);
        return std::tuple{
            less, equal, mixed, ranged, a, b, rill::min(c, 0.5f), rill::max(d, 2L), rill::clamp(x, 3, 9.5f)};
    };
    BOOST_TEST(agrees(integers(-105, 105), all));
}

BOOST_AUTO_TEST_CASE(guards_protect_divisions_and_reads) {
    const std::vector<int> table{5, 6, 7}, inputs{0, 1, 2, 3, -1, 2'000'000'000, -2'000'000'000};
    const auto guarded = [](const auto& values) {
        return [values](auto x) {
            return std::tuple{x != 0 && 100 / x > 40, x == 0 ? x : 100 % x, x >= 0 && x < 3 ? values[x] : x};
        };
    };
    BOOST_TEST(identical(device_results(inputs, guarded(rill::span(rill::vector(table)))),
                         host_results(inputs, guarded(table))));
}

BOOST_AUTO_TEST_CASE(host_conditions_and_bounds_choose_the_kernel) {
    for (const auto& [mode, steps] : {std::pair(0, 2), {1, 2}, {0, 3}, {0, 2}, {1, 2}}) {
        const auto function = [mode = mode, steps = steps](auto x) {
            for (int k = 0; k < steps; ++k) x = mode ? x * 3 : x + 3;
            return x;
        };
        BOOST_TEST(agrees(integers(-5, 5), function));
    }
}

BOOST_AUTO_TEST_CASE(literals_follow_their_changes) {
    const auto reads_globals = [](auto x) { return x * global_factor + global_offset; };
    for (const auto& values : {std::pair(2, 1), {2, 5}, {2, 1}, {3, 1}, {4, 9}, {2, 1}}) {
        std::tie(global_factor, global_offset) = values;
        BOOST_TEST(agrees(integers(-5, 5), reads_globals));
    }
    for (const int divisor : {3, 3, 7, -2, 3})
        BOOST_TEST(agrees(integers(-20, 20), [divisor](auto x) { return x / divisor; }));
}

BOOST_AUTO_TEST_CASE(captures_are_arguments_and_divisors_are_literals) {
    const auto source = [](int offset) {
        return rill::meta_kernel("$f(0)").function<int>("f", [offset](auto x) { return (x + offset) % 4321; }).source();
    };
    BOOST_TEST(source(1) == source(2));
    BOOST_TEST(source(1).find("% 4321") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_thousand_paths_work) {
    const auto sides = [](auto x) {
        int seen = 0;
        for (int bit = 0; bit < 10; ++bit)
            if (x & (1 << bit)) seen += bit * bit + 1;
        return seen;
    };
    BOOST_TEST(agrees(integers(0, 1024), sides));

    const auto chain = [](auto x) {
        for (int k = 0; k < 1023; ++k)
            if (x == k) return 3 * k;
        return -1;
    };
    BOOST_TEST(agrees(integers(0, 1030), chain));
}

BOOST_AUTO_TEST_CASE(too_many_paths_are_refused_at_the_limit) {
    std::size_t calls = 0;
    const auto wide = [&](auto x) {
        ++calls;
        for (int k = 0; k < 40; ++k)
            if (x % 41 == k) x += 1;
        return x;
    };
    BOOST_TEST(refuses("rill::where", [&] { device_results(integers(0, 4), wide); }));
    BOOST_TEST(calls <= rill::max_traced_paths);

    calls = 0;
    const auto loops = [&](auto x) {
        ++calls;
        while (x > 1) x /= 2;
        return x;
    };
    BOOST_TEST(refuses("rill::while_loop", [&] { device_results(integers(0, 4), loops); }));
    BOOST_TEST(calls == 1U);
}

BOOST_AUTO_TEST_CASE(a_function_that_changes_between_paths_is_refused) {
    int calls = 0;
    const auto impure = [&](auto x) { return x > ++calls ? x : -x; };
    BOOST_TEST(refuses("did something else", [&] { device_results(integers(0, 4), impure); }));
}

BOOST_AUTO_TEST_CASE(captures_may_exceed_the_argument_limit) {
    const std::size_t count = support::default_traits().max_parameter_bytes / 8 + 20;
    for (const unsigned seed : {1, 2}) {
        const auto keys = support::random_values<std::uint64_t>(count, 0, std::int64_t{1} << 60, seed);
        const auto mix = [&](auto x) {
            auto sum = rill::cast<std::uint64_t>(x);
            for (const std::uint64_t key : keys) sum = (sum ^ key) + x;
            return std::tuple{sum, rill::cast<float>(x) * 1.5f, rill::where(x < 0, true, false),
                              rill::where(x < 0, std::int8_t{-3}, std::int8_t{4})};
        };
        BOOST_TEST(agrees(integers(-9, 9), mix));
    }
}

BOOST_AUTO_TEST_CASE(loops_nest_and_fork) {
    const auto all = [](auto n) {
        const auto digit_sum = [](auto value) {
            const auto step = [](auto s) {
                return std::tuple{std::get<0>(s) / 10, std::get<1>(s) + std::get<0>(s) % 10};
            };
            return std::get<1>(rill::while_loop(
                std::tuple{value, 0}, [](auto s) { return std::get<0>(s) > 0; }, step));
        };
        const auto goes_on = [&](auto s) { return std::get<0>(s) < n && std::get<1>(s) < 400; };
        const auto step = [&](auto s) {
            auto [i, total] = s;
            if (i % 3 == 0) total += digit_sum(i * n);
            else if (n > 20) total -= 1;
            return std::tuple{i + 1, total};
        };
        const auto [steps, total] = rill::while_loop(std::tuple{rill::lift(0, n), 0}, goes_on, step);
        const auto keeps_its_type = rill::while_loop(
            rill::cast<std::uint8_t>(n), [](auto x) { return x >= 40; }, [](auto x) { return x + 100; });
        return std::tuple{steps, n % 2 ? total : digit_sum(n), keeps_its_type};
    };
    BOOST_TEST(agrees(integers(-2, 130), all));
}

BOOST_AUTO_TEST_CASE(a_loop_adds_floats_in_order) {
    const auto tenths = [](auto n) {
        const auto goes_on = [&](auto s) { return std::get<0>(s) < 100 * n; };
        const auto step = [](auto s) {
            const auto [i, sum] = s;
            return std::tuple{i + 1, sum + rill::cast<float>(i) * 0.1F};
        };
        return std::get<1>(rill::while_loop(std::tuple{rill::lift(0, n), 0.0F}, goes_on, step));
    };
    BOOST_TEST(agrees(integers(0, 40), tenths));
}

BOOST_AUTO_TEST_CASE(lifted_values_compute_on_both_sides) {
    const auto is_prime = [](auto n) -> bool {
        const auto divisor = rill::while_loop(
            rill::lift(2), [&](auto d) { return d * d <= n && n % d != 0; }, [](auto d) { return d + 1; });
        auto corner = rill::lift(point{1, 2});
        corner.x += n;
        return divisor * divisor > n && corner.x > corner.y;
    };
    BOOST_TEST(agrees(integers(0, 200), is_prime));
    BOOST_TEST((is_prime(97) && !is_prime(91) && !is_prime(1)));
}

BOOST_AUTO_TEST_CASE(values_cannot_escape) {
    const auto refused = [](std::string_view words, const auto& function) {
        return refuses(words, [&] { rill::meta_kernel("").function<int>("f", function); });
    };
    const auto positive = [](auto x) { return x > 0; };
    const auto assigns_outside = [&](auto x) {
        auto sum = x;
        rill::while_loop(x, positive, [&](auto i) { return sum += i, i - 1; });
        return sum;
    };
    BOOST_TEST(refused("from outside it", assigns_outside));

    std::optional<rill::traced<int>> kept;
    const auto leaks_from_a_loop = [&](auto x) {
        rill::while_loop(x, positive, [&](auto i) { return kept.emplace(i - 1); });
        return *kept;
    };
    BOOST_TEST(refused("escaped", leaks_from_a_loop));
    BOOST_TEST(refused("escaped", [&](auto x) { return x + *kept; }));
    BOOST_TEST(refuses("had ended", [&] { static_cast<void>(*kept + 1); }));
}

BOOST_AUTO_TEST_CASE(misplaced_effects_are_refused) {
    rill::vector<int> v(4);
    const rill::span s(v);
    int on_host = 0;
    BOOST_TEST(refuses("writes nothing", [&] { rill::for_each(v, [&](auto) { ++on_host; }); }));
    BOOST_TEST(refuses("writes nothing", [&] { rill::for_each(v, [](auto x) { x += 1; }); }));
    BOOST_TEST(refuses("read-only", [&] { rill::for_each(std::as_const(v), [](auto& x) { x += 1; }); }));
    BOOST_TEST(refuses("only for_each", [&] { rill::transform(v, v.begin(), [s](auto x) { return s[0] = x; }); }));
    BOOST_TEST(refuses("not a copy", [&] { rill::for_each(v, [](auto x) { rill::atomic_add(x, 1); }); }));
    BOOST_TEST(refuses("no element 4", [&] { rill::for_each(v, [s](auto x) { s[4] = x; }); }));
    BOOST_TEST(refuses("outside a device function", [&] { s[0]; }));
    BOOST_TEST(refuses("outside a device function", [&] { twice(1); }));
}

BOOST_AUTO_TEST_CASE(hand_written_functions_find_each_other) {
    const auto on_device = [](auto x) {
        const auto line = rill::make<segment>(point{1, 2}, rill::make<point>(x, 4), x);
        return std::tuple{twice(x + 0.75f), outer_choice(x), triangle(x),
                          max(x, 1),        is_separator(x), geometry::middle(line)};
    };
    const auto on_host = [](int x) {
        const auto real = static_cast<float>(x);
        return std::tuple{2 * x, 2 * x + 600,          x * (x + 1) / 2,
                          x - 1, x == ';' || x == ',', point{(1 + real) / 2, 3 + real}};
    };
    BOOST_TEST(identical(device_results(integers(0, 70), on_device), host_results(integers(0, 70), on_host)));
    BOOST_TEST(device_results(integers(0, 3), twice) == (std::vector{0, 2, 4}));
}

BOOST_AUTO_TEST_CASE(standard_function_objects_convert_as_on_the_host) {
    const auto in = rill::views::iota(250, 262);
    const auto pairs = rill::views::zip(in | rill::views::transform(std::negate<std::uint8_t>()),
                                        in | rill::views::transform(std::logical_not<std::uint8_t>()),
                                        in | rill::views::transform(std::bit_not<>()),
                                        in | rill::views::transform(std::bind_front(std::less<>(), 255)),
                                        in | rill::views::transform(std::not_fn(std::identity())));
    const auto want = host_results(integers(250, 262), [](int x) {
        return std::tuple{static_cast<std::uint8_t>(-x), x == 256, ~x, 255 < x, false};
    });
    BOOST_TEST(identical(rill::to_host(pairs), want));

    rill::vector<int> a{7, -1, 3}, b{2, 1, 3};
    rill::transform(a, b.begin(), a.begin(), std::greater<unsigned>()); // NOLINT(*-use-transparent-functors)
    BOOST_TEST(rill::to_host(a) == (std::vector{1, 1, 0}));
}

BOOST_AUTO_TEST_CASE(placeholders_are_functions) {
    using rill::_1, rill::_2;
    const auto all = [](auto x) {
        return std::tuple{(_1 * 2 + 1)(x),
                          (_1 != 0 && 12 / _1 > 3)(x),
                          (-_1 % 3 - ~_2)(x, x + 1),
                          (!_1 || (_1 << 1) == 8)(x * x),
                          rill::where(_1 < _2, _1, 0.5f)(x, 2),
                          rill::max(rill::math::abs(_1), 3)(x),
                          rill::math::floor(rill::cast<float>(_1) / 4)(x)};
    };
    BOOST_TEST(agrees(integers(-9, 9), all));
    BOOST_TEST(agrees(integers(-9, 9), _1 * _1 > 10));
    BOOST_TEST((_1 - _2)(5, 3) == 2);
}

BOOST_AUTO_TEST_CASE(atomics_work_on_host_variables) {
    int value = 5;
    BOOST_TEST(rill::atomic_add(value, 2) == 5);
    BOOST_TEST(rill::atomic_compare_exchange(value, 6, 0) == 7);
    BOOST_TEST(rill::atomic_compare_exchange(value, 7, 1) == 7);
    BOOST_TEST(value == 1);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(lambdas)

BOOST_AUTO_TEST_CASE(spans_read_and_write_in_program_order) {
    const int size = 20'011;
    const auto body = [](auto i, auto& numbers, auto& points) {
        const auto before = numbers[2 * i];
        const auto& now = numbers[2 * i];
        numbers[2 * i] += 5;
        if (i % 3 == 0) std::swap(numbers[2 * i], numbers[2 * i + 1]);
        points[i].y = rill::cast<float>(now - before);
        if (i % 2) points[i] = rill::make<point>(points[i].y, 1);
        rill::while_loop(
            i % 4, [](auto k) { return k > 0; }, [&](auto k) { return ++numbers[2 * i + 1], k - 1; });
    };
    auto numbers = integers(0, 2 * size);
    std::vector<point> points(size, {7, 8});
    rill::vector device_numbers(numbers);
    rill::vector device_points(points);
    rill::for_each(rill::views::iota(0, size),
                   [&, n = rill::span(device_numbers), p = rill::span(device_points)](auto i) { body(i, n, p); });
    for (int i = 0; i < size; ++i) body(i, numbers, points);
    BOOST_TEST(support::same(rill::to_host(device_numbers), numbers));
    BOOST_TEST(identical(rill::to_host(device_points), points));
}

BOOST_AUTO_TEST_CASE(atomics_lose_no_update) {
    const int size = 50'021;
    const auto body = [](auto x, auto& ints, auto& longs, auto& floats, auto& tickets) {
        const auto each_kind = [&](auto& cells) {
            rill::atomic_add(cells[0], x % 7);
            rill::atomic_sub(cells[1], x % 5);
            rill::atomic_min(cells[2], 100 - x);
            rill::atomic_max(cells[3], x);
            if (x == 77) rill::atomic_add(cells[5], rill::atomic_exchange(cells[4], 9));
        };
        each_kind(ints);
        each_kind(longs);
        each_kind(floats);
        rill::atomic_and(ints[6], ~(x & 5));
        rill::atomic_or(longs[6], rill::cast<std::int64_t>(x) << 30);
        rill::atomic_xor(ints[7], x);
        if (rill::atomic_compare_exchange(longs[7], 15, 0) == 15) rill::atomic_add(ints[8], 1);
        rill::atomic_add(tickets[rill::atomic_add(ints[9], 1) - 15], 1);
    };
    std::vector<int> ints(10, 15);
    std::vector<std::int64_t> longs(8, 15);
    std::vector<float> floats(6, 15);
    std::vector<unsigned> tickets(size);
    rill::vector a(ints);
    rill::vector b(longs);
    rill::vector c(floats);
    rill::vector d(tickets);
    rill::for_each(rill::views::iota(0, size), [&](auto x) {
        const auto spans = std::tuple(rill::span(a), rill::span(b), rill::span(c), rill::span(d));
        std::apply([&](auto&... each) { body(x, each...); }, spans);
    });
    for (int x = 0; x < size; ++x) body(x, ints, longs, floats, tickets);
    BOOST_TEST(support::same(rill::to_host(a), ints));
    BOOST_TEST(support::same(rill::to_host(b), longs));
    BOOST_TEST(support::same(rill::to_host(c), floats));
    BOOST_TEST(support::same(rill::to_host(d), tickets));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace lambda_test
