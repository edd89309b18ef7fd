// Recorded loops. Each is compared with the plain loop of the same body.
#include "../support/device_sizes.hpp"
#include "../support/plans.hpp"

#include <future>

namespace iterate_tests {

namespace async = rill::async;
namespace views = rill::views;
using rill::_1, rill::iterate, rill::scalar, rill::to_host;
using support::fails;
using support::on_device;
using support::random_values;
using support::refuses;
using support::same;
using ints = std::vector<int>;

std::size_t plain_loop(std::size_t most, auto& body) {
    std::size_t done = 0;
    while (done < most && (++done, body().get())) {
    }
    return done;
}

/// The power method on a sparse matrix, until the norm settles.
struct power_method {
    static constexpr std::size_t size = 3000;

    explicit power_method(float wanted, const rill::command_queue& on = rill::system::default_queue())
        : tolerance(wanted), queue(on) {
        ints ends = random_values<int>(size + 1, 0, 9);
        ends[0] = 0, ends[17] = 2500;
        std::partial_sum(ends.begin(), ends.end(), ends.begin());
        offsets.assign_range(ends);
        columns.assign_range(random_values<int>(ends.back(), 0, size - 1));
    }

    scalar<bool> operator()() {
        const auto product = [x = rill::span(now), scale = norm](auto row) {
            return rill::reduce(row | views::transform([&](auto column) { return x[column] / *scale; }));
        };
        rill::transform(columns | views::segments(offsets), next, product, queue);
        swap(now, next);
        const scalar<float> before = std::exchange(norm, async::reduce(now, 0.0F, queue));
        return async::evaluate([&] { return rill::math::abs(*norm - *before) > tolerance; }, queue);
    }

    float tolerance;
    rill::command_queue queue;
    rill::vector<int> offsets, columns;
    rill::vector<float> now = rill::vector<float>(size, 1.0F), next = rill::vector<float>(size);
    scalar<float> norm = 1.0F;
};

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(recorded_loops)

BOOST_AUTO_TEST_CASE(a_loop_has_the_bits_of_the_plain_one) {
    for (const auto& [most, tolerance] :
         {std::pair(0, 0.0F), {1, 0.0F}, {6, -1.0F}, {45, -1.0F}, {999, 1e-2F}, {999, 1e-4F}}) {
        power_method recorded(tolerance), plain(tolerance);
        BOOST_TEST(iterate(most, recorded).get() == plain_loop(most, plain));
        BOOST_TEST(recorded.norm.get() == plain.norm.get());
        BOOST_TEST(same(to_host(recorded.now), to_host(plain.now)));
        BOOST_TEST(same(to_host(recorded.next), to_host(plain.next)));
    }
}

BOOST_AUTO_TEST_CASE(the_body_is_called_once_for_each_step_that_runs) {
    for (int last = 1; last < 70; last += 1 + last / 20) {
        rill::vector<int> a(100, 0), b(100), c(100);
        const scalar<int> goal = on_device(100 * last);
        scalar<int> sum, earlier;
        int calls = 0;
        const auto steps = iterate(SIZE_MAX, [&] {
            ++calls;
            rill::transform(a, b, _1 + 1);
            swap(a, b), swap(b, c);
            earlier = std::exchange(sum, async::reduce(a));
            return sum < goal;
        });
        BOOST_TEST(steps.get() == last);
        BOOST_TEST(calls == last);
        BOOST_TEST(sum.get() == 100 * last);
        BOOST_TEST(earlier.get() == 100 * (last - 1));
        BOOST_TEST(a[99] == last);
        if (last > 1) BOOST_TEST(c[0] == last - 1);
    }
}

BOOST_AUTO_TEST_CASE(a_range_shrinks_on_the_device) {
    const ints start = random_values<int>(5000, 1, 40);
    rill::vector<int> now(start), next(start.size());
    auto alive = now | views::take(on_device(now.size()));
    scalar<std::size_t> visits;
    const auto steps = iterate(100, [&] {
        visits = visits + alive.count();
        alive = async::transform_if(alive, next, _1 - 1, _1 > 1);
        swap(now, next);
        return alive.count() > 0U;
    });
    BOOST_TEST(steps.get() == 40U);
    BOOST_TEST(visits.get() == std::reduce(start.begin(), start.end()));
}

BOOST_AUTO_TEST_CASE(a_range_is_made_from_the_last_one_in_each_step) {
    rill::vector<int> v(views::iota(0, 100));
    auto left = v | views::take(on_device(v.size())), taken = left;
    scalar<int> turn;
    const auto steps = iterate(200, [&] {
        left = async::remove(left, turn);
        turn = turn + 1;
        taken = taken | views::take(150 - turn);
        return left.count() > 0U;
    });
    BOOST_TEST(steps.get() == 100U);
    BOOST_TEST(taken.count().get() == 50U);
}

BOOST_AUTO_TEST_CASE(scalars_from_the_host_may_start_a_loop_and_take_turns) {
    rill::vector<int> v(100, 0);
    scalar<int> late = 0, a = 1, b = 20;
    iterate(21, [&] {
        rill::transform(v, v, [&](auto x) { return x + *late; });
        late = 500;
    });
    iterate(21, [&] {
        rill::transform(v, v, [&](auto x) { return x + *a; });
        std::swap(a, b);
    });
    BOOST_TEST(rill::count(v, 10'211) == 100);
}

BOOST_AUTO_TEST_CASE(a_sort_and_copies_are_skipped_after_the_end) {
    ints host = random_values<int>(2000, 0, 9999);
    rill::vector<int> v(host), kept(v.size());
    scalar<int> round;
    const auto stir = [](auto x) { return (x * 37 + 11) % 10'007; };
    const auto steps = iterate(100, [&] {
        rill::copy(v, kept);
        rill::transform(v, v, stir);
        rill::sort(v);
        round = round + 1;
        return round < 19;
    });
    ints before;
    for (int k = 0; k < 19; ++k) {
        before = host;
        std::ranges::transform(host, host.begin(), stir);
        std::ranges::sort(host);
    }
    BOOST_TEST(steps.get() == 19U);
    BOOST_TEST(same(to_host(v), host));
    BOOST_TEST(same(to_host(kept), before));
}

BOOST_AUTO_TEST_CASE(short_steps_become_one_launch_on_the_gpu_schedule) {
    using namespace rill::detail;
    rill::vector<int> v(1000, 0);
    const auto count_up = [&] { iterate(3000, [&] { rill::transform(v, v, _1 + 1); }); };
    const device_traits& traits = context_state::of(rill::system::default_context())->first_device().traits;
    const std::size_t plans = support::plans_of(count_up).size();
    if (traits.is_on(schedule::gpu) && traits.orders_stores_between_groups()) BOOST_TEST((plans > 2 && plans < 10));
    else BOOST_TEST(plans == 3000U);
    count_up();
    BOOST_TEST(rill::count(v, 3000) == 1000);
}

BOOST_AUTO_TEST_CASE(two_queues_run_loops_at_once) {
    const auto run = [] {
        power_method own(-1.0F, rill::command_queue(rill::system::default_context(), rill::system::default_device()));
        return iterate(200, own), own.norm.get();
    };
    auto other = std::async(std::launch::async, run);
    const float norm = run();
    BOOST_TEST(other.get() == norm);
    BOOST_TEST(norm > 0);
}

BOOST_AUTO_TEST_CASE(what_cannot_be_recorded_runs_step_by_step) {
    rill::vector<int> v(100, 0);
    iterate(9, [&] {
        rill::vector<int> own(v.size());
        rill::transform(v, own, _1 + 1);
        v = std::move(own);
    });
    std::vector<scalar<int>> history;
    iterate(50, [&] {
        iterate(2, [&] { rill::transform(v, v, _1 + 1); });
        history.push_back(async::reduce(v));
    });
    for (int k = 0; k < 50; ++k) BOOST_TEST(history[k].get() == 100 * (11 + 2 * k));
}

BOOST_AUTO_TEST_CASE(changes_and_waits_are_refused) {
    rill::vector<int> v(100, 0);
    int turn = 0;
    const auto changes = [&](const auto& body) {
        return turn = 0, refuses("something else in a later step", [&] { iterate(99, body); });
    };
    BOOST_TEST(changes([&] { rill::fill(v, ++turn); }));
    BOOST_TEST(rill::count(v, 2) == 100);
    BOOST_TEST(changes([&] { rill::fill(v, ++turn < 50); }));
    BOOST_TEST(changes([&] { rill::fill(v | views::drop(turn++ / 50 * 4), 1); }));
    BOOST_TEST(changes([&] {
        for (int k = 0; k <= ++turn / 150; ++k) rill::fill(v, 1);
    }));
    BOOST_TEST(changes([&] { return rill::fill(v, 1), scalar<bool>(++turn < 50); }));
    BOOST_TEST(refuses("the body waits for the device, in a call of reduce.",
                       [&] { iterate(9, [&] { turn += rill::reduce(v); }); }));
    BOOST_TEST(refuses("the body waits", [&] { iterate(9, [&] { turn += async::reduce(v).get(); }); }));
    BOOST_TEST(
        refuses("another's body", [&] { iterate(9, [&] { iterate(9, [&] { return async::reduce(v) > 0; }); }); }));
    BOOST_TEST(refuses("must not be negative", [&] { iterate(-1, [] {}); }));
}

BOOST_AUTO_TEST_CASE(an_error_names_its_call) {
    rill::vector<int> places(100, 0), out(100);
    const rill::vector<int> table(20);
    BOOST_TEST(fails("gather: the index 20 is outside", [&] {
        return iterate(20, [&] {
            rill::transform(places, places, _1 + 1);
            rill::gather(places, table, out);
        });
    }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace iterate_tests
