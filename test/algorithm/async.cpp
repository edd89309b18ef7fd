// `rill::scalar`, and the algorithms of `rill::async` that combine several engines. `range/device_sizes.cpp` tests each
// engine alone.
#include "../support/device_sizes.hpp"

#include <future>

namespace async_tests {

struct reading {
    float level;
    int count;
};

} // namespace async_tests

RILL_ADAPT_STRUCT(async_tests::reading, (level, count))

namespace async_tests {

namespace async = rill::async;
namespace views = rill::views;
using rill::_1, rill::scalar, rill::to_host;
using support::fails;
using support::first_on_device;
using support::first_on_host;
using support::on_device;
using support::random_values;
using support::refuses;
using support::same;
using ints = std::vector<int>;

/// For each size, calls `trial(device, host)` with that many of `values`. The size of `device` is on the device.
void for_sizes(const ints& values, std::initializer_list<std::size_t> sizes, const auto& trial) {
    for (const std::size_t size : sizes) {
        BOOST_TEST_CONTEXT("size " << size) {
            rill::vector<int> all(values);
            trial(first_on_device(all, size), first_on_host(values, size));
        }
    }
}

/// Whether `call` returns while the default queue is held up.
bool only_enqueues(const auto& call) {
    call(), rill::system::finish();
    rill::user_event gate(rill::system::default_context());
    rill::system::default_queue().enqueue_barrier(gate);
    auto done = std::async(std::launch::async, call);
    const bool has_returned = done.wait_for(std::chrono::seconds(60)) == std::future_status::ready;
    gate.set_status(rill::event::complete);
    done.get(), rill::system::finish();
    return has_returned;
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(async_algorithms)

BOOST_AUTO_TEST_CASE(a_scalar_is_a_value) {
    const rill::vector<int> v{1, 2, 3};
    scalar<int> sum = async::reduce(v);
    const scalar<int> copy = sum;
    const auto shifted = v | views::transform([sum](auto x) { return x + *sum; });
    const auto none = v | views::take(async::count(v, sum));
    for (int k = 0; k < 3; ++k) sum = sum * 2 + 1;
    BOOST_TEST(sum.get() == 55);
    BOOST_TEST(copy.get() == 6);
    BOOST_TEST(same(to_host(shifted), (ints{7, 8, 9})));
    BOOST_TEST(to_host(none).empty());
    BOOST_TEST((sum > copy).get());
    BOOST_TEST(scalar<int>().get() == 0);

    const scalar<reading> held(reading{0.5F, 4}), placed = on_device(reading{1.5F, 2});
    BOOST_TEST(async::evaluate([=] { return held->level * placed->count + (*placed).level; }).get() == 2.5F);
    BOOST_TEST(refuses("call s.get()", [&] { return *sum; }));
    BOOST_TEST(refuses("as *s", [&] { return async::evaluate([&] { return sum.get(); }); }));
}

BOOST_AUTO_TEST_CASE(a_scalar_serves_other_queues_and_own_kernels) {
    const rill::command_queue other(rill::system::default_context(), rill::system::default_device());
    const rill::vector<int> v(100'000, 1);
    rill::vector<int> out(4);
    const scalar<int> sum = async::reduce(v, 0, other);
    rill::meta_kernel kernel("__kernel void spread($parameters) { $out(get_global_id(0), $in(get_global_id(0))); }");
    kernel.input("in", v | views::transform([sum](auto x) { return x + *sum; })).output("out", out).run("spread", 4);
    BOOST_TEST(same(to_host(out), ints(4, 100'001)));
    rill::fill(out, sum);
    BOOST_TEST(same(to_host(out), ints(4, 100'000)));
}

BOOST_AUTO_TEST_CASE(a_query_only_enqueues) {
    const rill::vector<int> v(random_values<int>(70'001, 0, 999));
    rill::vector<int> kept(v.size()), keys(v.size()), counts(v.size()), best(3);
    BOOST_TEST(only_enqueues([&] {
        const auto odd = async::copy_if(v, kept, _1 % 2);
        rill::sort(odd);
        async::top_k(async::run_length_encode(odd, keys, counts).first, 3, best);
    }));
    BOOST_TEST(same(to_host(best), (ints{999, 997, 995})));
}

BOOST_AUTO_TEST_CASE(comparisons_and_searches) {
    const ints values = random_values<int>(3000, 0, 2), pattern{1, 0, 2, 2};
    const rill::vector<int> whole(values), wanted(pattern);
    for_sizes(values, {0, 1, 3, 2999, 3000}, [&](const auto& in, const ints& host) {
        const auto index = [&](auto at) { return static_cast<std::size_t>(at - host.begin()); };
        BOOST_TEST(async::equal(in, whole).get() == (host == values));
        BOOST_TEST(async::lexicographical_compare(in, whole).get() == (host < values));
        BOOST_TEST(async::mismatch(in, wanted).second.get() == index(std::ranges::mismatch(host, pattern).in1));
        BOOST_TEST(async::adjacent_find(in).get() == index(std::ranges::adjacent_find(host)));
        BOOST_TEST(async::is_sorted(in).get() == std::ranges::is_sorted(host));
        BOOST_TEST(async::minmax_element(in).second.get() ==
                   index(std::minmax_element(host.begin(), host.end()).second));
        BOOST_TEST(async::search_n(in, 40, 1, std::less_equal<>{}).get() ==
                   index(std::search_n(host.begin(), host.end(), 40, 1, std::less_equal<>{})));
        for (const std::size_t length : {0, 1, 4}) {
            const auto part = first_on_device(wanted, length);
            const ints some = first_on_host(pattern, length);
            BOOST_TEST(async::search(in, part).get() ==
                       index(std::search(host.begin(), host.end(), some.begin(), some.end())));
            BOOST_TEST(async::find_end(in, part).get() ==
                       index(std::find_end(host.begin(), host.end(), some.begin(), some.end())));
            BOOST_TEST(async::find_first_of(in, part).get() == index(std::ranges::find_first_of(host, some)));
        }
    });

    ints ascending = values;
    std::ranges::sort(ascending);
    const rill::vector<int> some{0, 1, 1};
    for_sizes(ascending, {0, 1, 1500, 3000}, [&](const auto& in, const ints& host) {
        const auto [first, last] = async::equal_range(in, on_device(1));
        BOOST_TEST(first.get() == std::ranges::lower_bound(host, 1) - host.begin());
        BOOST_TEST(last.get() == std::ranges::upper_bound(host, 1) - host.begin());
        BOOST_TEST(async::includes(in, some).get() == std::ranges::includes(host, ints{0, 1, 1}));
    });
}

BOOST_AUTO_TEST_CASE(a_find_drops_errors_behind_its_hit) {
    ints places(5000, 0);
    places[100] = 1, places[101] = places[4000] = 7;
    const rill::vector<int> table{10, 11}, indices(places);
    BOOST_TEST(async::find(table | views::gather(indices), 11).get() == 100U);
    BOOST_TEST(fails("find: the index 7", [&] { return async::find(table | views::gather(indices), 12); }));
}

BOOST_AUTO_TEST_CASE(rearrangements_in_place) {
    for_sizes(random_values<int>(3000, 0, 9), {0, 1, 7, 3000}, [](const auto& in, ints host) {
        const auto is_small = [](auto x) { return x < 4; };
        const auto middle = async::partition(in, is_small);
        const auto host_middle = std::stable_partition(host.begin(), host.end(), is_small);
        BOOST_TEST(middle.get() == host_middle - host.begin());
        BOOST_TEST(rill::rotate(in, middle).get() == std::rotate(host.begin(), host_middle, host.end()) - host.begin());
        BOOST_TEST(async::next_permutation(in).get() == std::next_permutation(host.begin(), host.end()));
        BOOST_TEST(same(to_host(in), host));

        rill::vector<int> shuffled(host);
        rill::shuffle(shuffled, 5);
        rill::shuffle(in, 5);
        host = to_host(shuffled);
        std::erase_if(host, is_small);
        BOOST_TEST(same(to_host(async::remove_if(in, is_small)), host));
    });
}

BOOST_AUTO_TEST_CASE(selections_need_no_host) {
    for_sizes(random_values<int>(70'001, -9999, 9999), {0, 1, 40, 70'001}, [](const auto& in, ints host) {
        rill::vector<int> out(25);
        std::ranges::sort(host, std::greater<>{});
        BOOST_TEST(
            same(to_host(async::top_k(in, 25, out)), first_on_host(host, std::min<std::size_t>(25, host.size()))));
        BOOST_TEST(same(to_host(async::top_k(in, 7, out)), first_on_host(host, std::min<std::size_t>(7, host.size()))));
        async::nth_element(in, on_device(host.size() / 3), std::greater<>{});
        if (!host.empty()) BOOST_TEST(in[host.size() / 3] == host[host.size() / 3]);
    });
}

BOOST_AUTO_TEST_CASE(segments_are_sorted_without_a_survey_on_the_host) {
    ints host = random_values<int>(3000, 0, 999);
    const ints ends{5, 5, 40, 2100, 2990};
    rill::vector<int> v(host), offsets(ends);
    async::segmented_sort(v, offsets);
    for (std::size_t k = 1; k < ends.size(); ++k) std::sort(host.begin() + ends[k - 1], host.begin() + ends[k]);
    BOOST_TEST(same(to_host(v), host));
    offsets[2] = 2200;
    BOOST_TEST(fails("segmented_sort: the offsets must ascend", [&] { async::segmented_sort(v, offsets); }));
    BOOST_TEST(same(to_host(v), host));
}

BOOST_AUTO_TEST_CASE(overlaps_are_named_and_lose_nothing) {
    const std::vector<int> start{1, 2, 3, 4};
    rill::vector<int> keys{1, 1, 2, 2}, v(start), both(start);
    const auto is_odd = [](auto x) { return x % 2 != 0; };
    const auto refuses_overlap = [](const auto& call) {
        return support::refuses("overlap", [&] { call(), rill::system::finish(); });
    };
    const auto tail = both | rill::views::drop(1);
    BOOST_TEST(refuses_overlap([&] { async::copy_if(both, both, is_odd); }));
    BOOST_TEST(refuses_overlap([&] { async::set_union(both, v, both); }));
    BOOST_TEST(refuses_overlap([&] { async::partition_copy(v, both, both, is_odd); }));
    BOOST_TEST(refuses_overlap([&] { async::reduce_by_key(keys, both, both, both); }));
    BOOST_TEST(refuses_overlap([&] { async::run_length_encode(keys, both, tail); }));
    BOOST_TEST(refuses_overlap([&] { async::set_union_by_key(keys, v, v, v, both, tail); }));
    BOOST_TEST(refuses_overlap([&] {
        async::copy_if(rill::views::zip(keys, v), rill::views::zip(both, tail), [](auto, auto x) { return x > 0; });
    }));
    BOOST_TEST(same(rill::to_host(both), start));
}

BOOST_AUTO_TEST_CASE(events_order_work_both_ways) {
    const rill::command_queue own(rill::system::default_context(), rill::system::default_device());
    rill::vector<int> v(1000, 1);
    rill::user_event gate(own.get_context());
    const ints twos(v.size(), 2);
    ints seen(v.size());
    BOOST_TEST(async::reduce(v).get() == 1000);

    const rill::event read =
        own.enqueue_read_buffer_async(v.get_buffer(), 0, 4000, seen.data(), {rill::event_of(v), gate});
    rill::start_after(own.enqueue_write_buffer_async(v.get_buffer(), 0, 4000, twos.data(), read), v);
    own.flush();
    const scalar<int> sum = async::reduce(v);
    const rill::event summed = rill::event_of(sum);
    BOOST_TEST(summed.status() != rill::event::complete);
    gate.set_status(rill::event::complete);
    summed.wait();
    BOOST_TEST(same(seen, ints(1000, 1)));
    BOOST_TEST(sum.get() == 2000);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace async_tests
