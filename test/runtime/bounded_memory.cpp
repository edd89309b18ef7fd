// What Rill keeps between calls is bounded, and goes when it is trimmed or the device runs out.
#include "../support/driver_layer.hpp"
#include "../support/support.hpp"

#include <rill/runtime/error_report.hpp>

#ifdef __APPLE__
#include <malloc/malloc.h>
#else
#include <malloc.h>
#endif

namespace memory_tests {

using rill::system;
using support::refuses;
using support::same;

rill::command_queue new_queue() { return {system::default_context(), system::default_device()}; }

std::size_t heap_bytes() {
#ifdef __APPLE__
    return mstats().bytes_used;
#else
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#endif
}

/// Ten calls, whose sizes, values and queue change with the round. Gives whether their results were right.
bool mixed_round(int round) {
    const int size = 100 + round % 97 * 30;
    const rill::command_queue queue = round % 5 == 0 ? new_queue() : system::default_queue();
    rill::vector<int> a(static_cast<std::size_t>(size), queue), b(a);
    rill::fill(a, round, queue);
    rill::exclusive_scan(a, b.begin(), 0, queue);
    rill::sort(a, queue);
    const auto kept = rill::copy_if(b, a.begin(), [limit = round](auto x) { return x > limit; }) - a.begin();
    a.insert(a.begin(), round);
    return kept == size - 2 && rill::accumulate(a.begin(), a.begin() + 2, 0, queue) == 3 * round &&
           refuses("are needed", [&] { rill::copy(a, b.begin()); }) && rill::to_host(b)[1] == round;
}

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(memory)

BOOST_AUTO_TEST_CASE(a_full_memory_cache_forgets_what_was_used_longest_ago) {
    rill::detail::recent_map map;
    const auto at = [&](const std::string& key) { return map.at<int>(key); };
    *at("kept") = *at("forgotten") = 1;
    for (std::size_t i = 0; i < map.capacity; ++i) *at(std::to_string(i)) = *at("kept");
    BOOST_TEST(*at("kept") == 1);
    BOOST_TEST(*at("forgotten") == 0);
}

BOOST_AUTO_TEST_CASE(the_scratch_pool_lends_the_smallest_free_block_of_the_same_queue_and_kind) {
    namespace detail = rill::detail;
    detail::scratch_pool pool(100'000);
    const rill::command_queue queue = new_queue();
    int allocations = 0;
    const auto borrow = [&](std::size_t bytes, const rill::command_queue& on, detail::scratch_kind kind = {}) {
        return pool.borrow(bytes, kind, on, [&](std::size_t rounded) {
            ++allocations;
            return detail::storage({}, rounded, nullptr);
        });
    };
    {
        const auto large = borrow(10'000, queue), small = borrow(1000, queue);
        BOOST_TEST(allocations == 2);
    }
    BOOST_TEST(borrow(900, queue)->bytes < 2000U);
    BOOST_TEST(borrow(10'001, queue)->bytes < 11'000U);
    BOOST_TEST(allocations == 2);

    borrow(900, new_queue());
    borrow(900, queue, detail::scratch_kind::status);
    BOOST_TEST(allocations == 4);

    borrow(200'000, queue); // more than the pool may keep
    borrow(200'000, queue);
    borrow(900, queue);
    BOOST_TEST(allocations == 6);
}

BOOST_AUTO_TEST_CASE(when_memory_runs_out_all_pools_empty_and_the_call_is_tried_once_more) {
    const rill::context other(system::default_device());
    const rill::detail::target here({}, nullptr), there(system::default_queue(other), nullptr);
    for (const layer::call kind : {layer::call::allocation, layer::call::enqueue}) {
        rill::vector<int> numbers{1, 2, 3};
        here.scratch(1000, 1);
        there.scratch(1000, 1);
        const layer::fault once(kind, 0, CL_MEM_OBJECT_ALLOCATION_FAILURE);
        numbers.push_back(4);
        BOOST_TEST(once.has_struck());
        BOOST_TEST(same(rill::to_host(numbers), std::vector{1, 2, 3, 4}));
        BOOST_TEST(here.home().scratch().free_bytes() + there.home().scratch().free_bytes() == 0U);
    }
    const layer::fault twice(layer::call::allocation, 0, CL_MEM_OBJECT_ALLOCATION_FAILURE, 2);
    BOOST_TEST(refuses("4000 bytes failed with CL_MEM_OBJECT_ALLOCATION_FAILURE", [] { rill::vector<int>(1000); }));
}

BOOST_AUTO_TEST_CASE(only_the_last_few_dropped_contexts_live_on_and_trimming_ends_those) {
    system::trim();
    const std::size_t objects = layer::live_objects(), contexts = layer::live_contexts();
    {
        std::vector<rill::vector<int>> in_many_contexts;
        for (int i = 0; i < 40; ++i) {
            in_many_contexts.emplace_back(rill::context(system::default_device()));
            in_many_contexts.back().assign({1, 2, 3});
        }
        BOOST_TEST(layer::live_contexts() == contexts + 40);
    }
    BOOST_TEST(layer::live_contexts() <= contexts + 8);
    BOOST_TEST(layer::live_objects() <= objects + 8 + 16); // and the queues that the end of the program waits for
    system::trim();
    BOOST_TEST(layer::live_objects() == objects);
}

BOOST_AUTO_TEST_CASE(trimming_frees_programs_and_scratch_and_leaves_containers_working) {
    rill::vector<int> numbers{3, 1, 2};
    system::trim();
    const std::size_t objects = layer::live_objects(), bytes = layer::live_bytes();
    BOOST_TEST(rill::accumulate(numbers, 0) == 6);
    BOOST_TEST(layer::live_objects() > objects);
    system::trim();
    BOOST_TEST(layer::live_objects() == objects);
    BOOST_TEST(layer::live_bytes() == bytes);
    BOOST_TEST(rill::accumulate(numbers, 1) == 7);
}

// `rill_tests --run_test=host/memory -- 1000000` makes that many calls.
BOOST_AUTO_TEST_CASE(mixed_calls_hold_memory_flat) {
    const auto& arguments = boost::unit_test::framework::master_test_suite();
    const int rounds = (arguments.argc > 1 ? std::stoi(arguments.argv[1]) : 20'000) / 10, cycle = 5 * 97;
    int round = 0, wrong = 0;
    const auto run_cycles = [&](int count) {
        for (const int last = round + count * cycle; round < last;) wrong += !mixed_round(++round);
        system::finish();
        // As many error reports are kept as were once in use together, which depends on timing.
        rill::detail::context_state::of(system::default_context())->first_device().reports->clear();
    };
    run_cycles(2);
    const std::size_t objects = layer::live_objects(), bytes = layer::live_bytes(), heap = heap_bytes();
    run_cycles(rounds / cycle + 1);
    BOOST_TEST(wrong == 0);
    // Up to 16 records of dropped memory wait for the device, each with a queue and an event.
    BOOST_TEST(layer::live_objects() <= objects + std::size_t{2} * 16);
    BOOST_TEST(layer::live_bytes() <= bytes);
    BOOST_TEST(heap_bytes() < heap + 100'000);
    BOOST_TEST_MESSAGE("The heap went from " << heap << " to " << heap_bytes() << " bytes, and the buffers from "
                                             << bytes << " to " << layer::live_bytes());
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace memory_tests
