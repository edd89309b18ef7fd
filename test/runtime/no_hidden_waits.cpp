// Every call that the manual does not mark as waiting returns while its queue is held back.
#include "../support/support.hpp"

#include <future>

namespace waiting_tests {

namespace streams = rill::streams;
using rill::_1, rill::_2;

/// Holds back the default queue. If a call waits all the same, it lets go after a while, so the test fails and ends.
class held_queue {
public:
    held_queue() { rill::system::default_queue().enqueue_barrier(gate_); }
    held_queue(const held_queue&) = delete;
    held_queue& operator=(const held_queue&) = delete;

    ~held_queue() {
        if (is_held()) gate_.set_status(rill::event::complete);
    }

    bool stays_held(const std::function<void()>& call) {
        auto returned = std::async(std::launch::async, call);
        if (returned.wait_for(std::chrono::seconds(60)) == std::future_status::timeout)
            gate_.set_status(rill::event::complete);
        returned.get();
        return is_held();
    }

private:
    bool is_held() const { return gate_.status() != rill::event::complete; }

    rill::user_event gate_{rill::system::default_context()};
};

#define ONLY_ENQUEUES(...) BOOST_TEST_REQUIRE(held.stays_held([&] { __VA_ARGS__; }), #__VA_ARGS__ " waits")

struct operands {
    rill::vector<int> a = rill::vector<int>(1024, 1), b = a, out = rill::vector<int>(2048), ends{0, 10, 1024};
    rill::vector<float> reals = rill::vector<float>(1024);
    rill::discrete_distribution<int> dice{std::vector{1.0, 2.0, 3.0}};
    held_queue held;
};

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(no_hidden_waits)

BOOST_FIXTURE_TEST_CASE(engines, operands) {
    ONLY_ENQUEUES(rill::reduce_into(a, out.begin(), 0));
    ONLY_ENQUEUES(rill::segmented_reduce(a, ends, out.begin(), 0));
    ONLY_ENQUEUES(rill::histogram(a, out.begin(), 10, 0, 10));
    ONLY_ENQUEUES(rill::histogram(a, ends, out.begin()));
    ONLY_ENQUEUES(rill::reduce_by_index(a, b.begin(), out.begin(), 10, 0));
    ONLY_ENQUEUES(rill::inclusive_scan(a, out.begin()));
    ONLY_ENQUEUES(rill::sort(a));
    ONLY_ENQUEUES(rill::merge(a, b, out.begin()));
    ONLY_ENQUEUES(rill::shuffle(a, 1));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(no_hidden_waits)

BOOST_FIXTURE_TEST_CASE(maps, operands) {
    ONLY_ENQUEUES(rill::copy(a, out.begin()), rill::copy_n(a.begin(), 9, a.begin() + 1),
                  rill::copy_async(a, b.begin()));
    ONLY_ENQUEUES(static_cast<void>(rill::to_vector(a)));
    ONLY_ENQUEUES(rill::transform(a, out.begin(), _1 / _1), rill::transform(a, b.begin(), out.begin(), _1 + _2));
    ONLY_ENQUEUES(rill::for_each(out, [](auto& x) { ++x; }));
    ONLY_ENQUEUES(rill::fill(out, 1), rill::fill_n(out.begin(), 4, 1), rill::iota(out, 0), rill::tabulate(out, _1));
    ONLY_ENQUEUES(rill::generate(out, [] { return rill::lift(1); }));
    ONLY_ENQUEUES(rill::replace(out, 1, 2), rill::replace_copy(a, out.begin(), 1, 2));
    ONLY_ENQUEUES(rill::adjacent_difference(out, out.begin()));
    ONLY_ENQUEUES(rill::reverse(a), rill::reverse_copy(a, out.begin()), rill::swap_ranges(a, b.begin()));
    ONLY_ENQUEUES(rill::rotate(a, a.begin() + 9), rill::rotate_copy(a, a.begin() + 9, out.begin()));
    ONLY_ENQUEUES(rill::shift_left(a, 3), rill::shift_right(a, 3));
    ONLY_ENQUEUES(rill::gather(a, b.begin(), b.begin()), rill::gather_if(a, a.begin(), b.begin(), out.begin()));
    ONLY_ENQUEUES(rill::scatter(a, b.begin(), out.begin()), rill::scatter_if(a, b.begin(), a.begin(), out.begin()));
    ONLY_ENQUEUES(rill::equal_range(a, b, rill::views::zip(out, reals).begin()),
                  rill::binary_search(a, b, out.begin()));
}

BOOST_FIXTURE_TEST_CASE(scans_sorts_and_bins, operands) {
    ONLY_ENQUEUES(rill::exclusive_scan(a, out.begin(), 0), rill::partial_sum(reals, reals.begin()));
    ONLY_ENQUEUES(rill::inclusive_scan_by_key(a, b.begin(), a.begin()));
    ONLY_ENQUEUES(rill::exclusive_scan_by_key(a, b.begin(), out.begin()));
    ONLY_ENQUEUES(rill::sort_by_key(a, b.begin()), rill::sort(a, _1 / 2 < _2 / 2), rill::sort(a, _1 - _2 < 0));
    ONLY_ENQUEUES(rill::inplace_merge(a, a.begin() + 9));
    ONLY_ENQUEUES(rill::merge_by_key(ends, ends, a.begin(), a.begin(), out.begin(), b.begin()));
    ONLY_ENQUEUES(rill::histogram(reals, out.begin(), 1000, 0.1, 0.7));
}

BOOST_FIXTURE_TEST_CASE(containers, operands) {
    using pair = std::pair<int, char>;
    using wide = std::array<short, 101>;
    rill::vector<pair> pairs;
    ONLY_ENQUEUES(pairs = rill::vector<pair>(1000));
    ONLY_ENQUEUES(pairs.resize(3000, {1, 'x'}), pairs.insert(pairs.begin(), 2, pair{}));
    ONLY_ENQUEUES(pairs.erase(pairs.begin()), pairs.shrink_to_fit(), pairs.assign(7, pair{}));
    ONLY_ENQUEUES(b = a, a.reserve(9999));
    ONLY_ENQUEUES(rill::vector<wide>(10, wide{1}), rill::array<pair, 5>().fill({}));
}

BOOST_FIXTURE_TEST_CASE(streams_and_random_numbers, operands) {
    const auto square = streams::reshape(a, rill::shape{32, 32}), other = streams::reshape(b, square.shape());
    const auto weights = support::random_values<int>(600, 0, 9);
    const auto weighted = [&](auto x) {
        for (const int each : weights) x = x ^ each;
        return x;
    };
    ONLY_ENQUEUES(streams::transform(square, other, weighted));
    ONLY_ENQUEUES(streams::transpose(square, square));
    ONLY_ENQUEUES(streams::reduce(square, streams::reshape(out | rill::views::take(32), rill::shape{32, 1})));
    rill::philox4x32 engine(1);
    ONLY_ENQUEUES(engine.generate(out), rill::normal_distribution<float>().generate(reals, engine));
    ONLY_ENQUEUES(dice.generate(out, engine));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace waiting_tests
