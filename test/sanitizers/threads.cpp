// Every engine from several threads at once, while another takes away all that Rill keeps.
#include "../tour/tour.hpp"

#include <rill/runtime/system.hpp>

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <future>

namespace thread_tests {

using rill::system;

/// Even threads share the default queue, and odd ones have their own, of which one is out of order.
rill::command_queue queue_of(std::size_t thread) {
    if (thread % 2 == 0) return system::default_queue();
    const auto offered = system::default_device().get_info<std::uint64_t>(CL_DEVICE_QUEUE_PROPERTIES);
    return {system::default_context(), system::default_device(),
            thread == 1 ? offered & rill::command_queue::enable_out_of_order_execution : 0};
}

/// Rethrows what any of them threw.
void run_threads(std::size_t count, const auto& work) {
    std::vector<std::future<void>> threads;
    threads.reserve(count);
    for (std::size_t thread = 0; thread < count; ++thread)
        threads.push_back(std::async(std::launch::async, work, thread));
    for (auto& each : threads) each.get();
}

BOOST_AUTO_TEST_SUITE(threads)

// It comes first, so that the threads also race to make the default context.
BOOST_AUTO_TEST_CASE(eight_threads_take_the_tour) {
    BOOST_CHECK_NO_THROW(run_threads(8, [](std::size_t) { rill::system::default_context(); }));
    const rill::detail::retuned tuned(tour::divide_finely);
    BOOST_CHECK_NO_THROW(run_threads(8, [](std::size_t thread) {
        const rill::command_queue queue = queue_of(thread);
        for (const tour::stop& each : tour::stops()) each.visit(queue);
    }));
}

BOOST_AUTO_TEST_CASE(contexts_come_and_go_and_are_trimmed_while_threads_work) {
    const auto stops = tour::stops();
    const auto reduce = std::ranges::find(stops, "reduce", &tour::stop::name); // it borrows scratch memory
    BOOST_REQUIRE(reduce != stops.end());
    BOOST_CHECK_NO_THROW(run_threads(4, [&](std::size_t thread) {
        for (int round = 0; round < 6; ++round) {
            const rill::command_queue queue =
                thread == 3 ? system::default_queue(rill::context(system::default_device())) : queue_of(thread);
            reduce->visit(queue);
            if (thread == 0) system::trim();
        }
    }));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace thread_tests
