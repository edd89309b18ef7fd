// What Rill keeps between calls, and how it orders work across queues, threads and contexts.
#include "../support/driver_layer.hpp"
#include "../support/support.hpp"

#include <future>

namespace runtime_support {

using rill::system;
using support::refuses;
using support::same;

rill::command_queue new_queue(cl_command_queue_properties properties = 0) {
    return {system::default_context(), system::default_device(), properties};
}

auto above(int limit) {
    return [limit](auto x) { return x > limit; };
}

/// Runs every engine, each on the result of the one before, taking the queues in turn.
int pipeline(rill::vector<int>& a, rill::vector<int>& b, int value, const std::vector<rill::command_queue>& queues) {
    std::size_t turn = 0;
    const auto next = [&] { return queues[turn++ % queues.size()]; };
    rill::fill(a, value, next());
    rill::exclusive_scan(a, b.begin(), value, next());
    rill::copy(b, a.begin(), next());
    rill::fill(b, 0, next());
    rill::copy_if(a, b.begin(), above(static_cast<int>(a.size() - 2) * value), next());
    return rill::accumulate(b, value, next());
}

/// The scan gives `value` times 1 to `size`, of which the last two survive.
int pipeline_result(std::size_t size, int value) { return static_cast<int>(2 * size) * value; }

/// A user event that holds back a queue for as long as it lives.
class gate {
public:
    explicit gate(const rill::command_queue& queue) : event_(queue.get_context()) { queue.enqueue_barrier(event_); }
    gate(const gate&) = delete;
    gate& operator=(const gate&) = delete;
    ~gate() { event_.set_status(rill::event::complete); }

private:
    rill::user_event event_;
};

} // namespace runtime_support

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(runtime)

using namespace runtime_support;

BOOST_AUTO_TEST_CASE(a_warm_call_builds_and_allocates_nothing_whatever_its_values) {
    const std::size_t size = 100'000;
    rill::vector<int> a(size), b(size);
    const auto run = [&](int value) {
        BOOST_TEST(pipeline(a, b, value, {system::default_queue()}) == pipeline_result(size, value));
        BOOST_TEST(rill::to_host(a | rill::views::filter(above(static_cast<int>(size) * value))).empty());
    };
    run(1);
    const std::size_t builds = layer::builds(), allocations = layer::allocations();
    BOOST_TEST_REQUIRE((builds > 0 && allocations > 0), "the driver's functions are being counted");
    for (const int value : {1, 2, 77, 3}) run(value);
    BOOST_TEST(layer::builds() == builds);
    BOOST_TEST(layer::allocations() == allocations);
}

BOOST_AUTO_TEST_CASE(the_schedule_has_the_name_that_forces_it) {
    const std::string name = system::schedule_name(system::default_device());
    if (const char* forced = std::getenv("RILL_SCHEDULE")) BOOST_TEST(name == forced);
    else BOOST_TEST((name == "cpu") == ((system::default_device().type() & rill::device::cpu) != 0));
}

BOOST_AUTO_TEST_CASE(a_new_size_builds_nothing) {
    const auto run = [](std::size_t size) {
        rill::vector<int> a(size), b(size);
        BOOST_TEST(pipeline(a, b, 5, {system::default_queue()}) == pipeline_result(size, 5));
    };
    run(1000);
    const std::size_t builds = layer::builds();
    for (const std::size_t size : {2, 63, 4096, 500'001}) run(size);
    BOOST_TEST(layer::builds() == builds);
}

BOOST_AUTO_TEST_CASE(scratch_is_under_a_hundredth_of_the_input) {
    const std::size_t size = 1'000'000;
    const rill::command_queue without_scratch = new_queue();
    rill::vector<int> a(size), b(size);
    const std::size_t before = layer::allocated_bytes();
    BOOST_TEST(pipeline(a, b, 1, {without_scratch}) == pipeline_result(size, 1));
    BOOST_TEST(layer::allocated_bytes() > before);

    // A GPU schedule forced on a CPU has tiles a sixteenth of the size of any GPU's.
    const auto traits = rill::detail::traits_of(system::default_device());
    const bool tiny_tiles = !traits.is_gpu && traits.chosen_schedule != rill::detail::schedule::cpu;
    BOOST_TEST(layer::allocated_bytes() - before < size * sizeof(int) / 100 * (tiny_tiles ? 4 : 1));
}

BOOST_AUTO_TEST_CASE(status_words_of_old_launches_are_not_believed_when_the_epoch_wraps) {
    namespace detail = rill::detail;
    const std::size_t size = 200'000;
    const rill::command_queue queue = new_queue();
    const detail::target where(queue, nullptr);
    const auto status = [&] { return where.scratch(size, 1, detail::scratch_kind::status); };
    rill::vector<int> in(size, queue), out(size, queue);
    const auto scan = [&](int value, std::ptrdiff_t count) {
        rill::fill(in, value, queue);
        rill::exclusive_scan(in.begin(), in.begin() + count, out.begin(), 0, queue);
        BOOST_TEST(out.begin()[count - 1] == (count - 1) * value);
    };

    status(); // the pool's only status block for this queue, which all the scans then borrow
    scan(1, size);
    status()->epoch = detail::last_epoch(detail::traits_of(system::default_device())) - 1;
    scan(2, 1); // leaves the words of epoch 1 in place
    scan(3, size);
    if (where.traits().chosen_schedule == detail::schedule::gpu) BOOST_TEST(status()->epoch == 1U);
}

BOOST_AUTO_TEST_CASE(work_on_one_vector_is_ordered_across_queues) {
    const std::size_t size = 500'000;
    rill::vector<int> a(size), b(size);
    const std::vector queues{new_queue(), system::default_queue(), new_queue(), new_queue()};
    for (int value = 1; value <= 5; ++value) BOOST_TEST(pipeline(a, b, value, queues) == pipeline_result(size, value));
}

BOOST_AUTO_TEST_CASE(calls_only_enqueue_and_a_later_queue_waits_for_a_stalled_one) {
    const rill::command_queue stalled = new_queue(), eager = new_queue();
    rill::vector<int> in(1000, 1), out(1000);
    rill::exclusive_scan(in, out.begin(), 0);
    system::finish();
    {
        const gate closed(stalled);
        rill::exclusive_scan(in, out.begin(), 5, stalled);
        rill::fill(in, 2, eager);
        const rill::event overwritten = eager.enqueue_marker();
        eager.flush();
        BOOST_TEST(overwritten.status() != rill::event::complete);
    }
    BOOST_TEST(out.back() == 1004);
    BOOST_TEST(in.back() == 2);
}

BOOST_AUTO_TEST_CASE(an_out_of_order_queue_keeps_rills_work_in_order) {
    const auto offered = system::default_device().get_info<std::uint64_t>(CL_DEVICE_QUEUE_PROPERTIES);
    const rill::command_queue queue = new_queue(offered & rill::command_queue::enable_out_of_order_execution);
    const std::size_t size = 500'000;
    rill::vector<int> a(size, queue), b(size, queue);
    for (int value = 1; value <= 5; ++value) {
        BOOST_TEST(pipeline(a, b, value, {queue}) == pipeline_result(size, value));
        BOOST_TEST(pipeline(a, b, value + 9, {queue, system::default_queue()}) == pipeline_result(size, value + 9));
    }
}

BOOST_AUTO_TEST_CASE(threads_share_queues_programs_and_inputs) {
    const rill::vector<int> shared(50'000, 1);
    const auto count_right_answers = [&](int thread) {
        const rill::command_queue queue = thread % 2 ? new_queue() : system::default_queue();
        const std::size_t size = 20'000 + 1001 * static_cast<std::size_t>(thread);
        rill::vector<int> a(size, queue), b(size, queue);
        int right = 0;
        for (int value = 1; value <= 20; ++value)
            right += pipeline(a, b, value, {queue}) == pipeline_result(size, value) &&
                     rill::accumulate(shared, thread, queue) == 50'000 + thread;
        return right;
    };
    std::array<std::future<int>, 4> threads;
    int started = 0;
    for (auto& each : threads) each = std::async(std::launch::async, count_right_answers, started++);
    for (auto& each : threads) BOOST_TEST(each.get() == 20);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(runtime)

using namespace runtime_support;

BOOST_AUTO_TEST_CASE(data_in_another_context_uses_its_queue_and_never_mixes) {
    const rill::context other(system::default_device());
    const rill::command_queue queue(other, other.get_device());
    rill::vector<int> there({1, 2, 3}, queue), here{4, 5, 6};
    BOOST_TEST(rill::accumulate(there, 10) == 16);
    BOOST_TEST((rill::vector<int>(there).get_buffer().get_context() == other));

    const std::string_view mixed = "one OpenCL context";
    BOOST_TEST(refuses(mixed, [&] { rill::copy(here, there.begin()); }));
    BOOST_TEST(refuses(mixed, [&] { rill::exclusive_scan(here, there.begin(), 0); }));
    BOOST_TEST(refuses(mixed, [&] { rill::fill(here, 0, queue); }));
    BOOST_TEST(refuses(mixed, [&] { return rill::to_host(here, queue); }));
    BOOST_TEST(refuses(mixed, [&] { here.reserve(100, queue); }));
    BOOST_TEST(same(rill::to_host(here), std::vector{4, 5, 6}));

    rill::vector<int> grown(other);
    BOOST_TEST(refuses(mixed, [&] { grown.resize(4, system::default_queue()); }));
    grown.resize(4);
    BOOST_TEST((grown.get_buffer().get_context() == other));
}

BOOST_AUTO_TEST_CASE(a_null_queue_is_refused) {
    rill::vector<int> numbers(3);
    BOOST_TEST(refuses("queue is null", [&] { rill::fill(numbers, 1, rill::command_queue()); }));
}

BOOST_AUTO_TEST_CASE(threads_that_want_one_program_build_it_once) {
    const auto where = rill::detail::target({}, nullptr);
    const auto build = [&] { return where.programs().build("__kernel void built_once() {}"); };
    const std::size_t before = layer::builds();
    auto first = std::async(std::launch::async, build), second = std::async(std::launch::async, build);
    BOOST_TEST(first.get() == second.get());
    BOOST_TEST(layer::builds() == before + 1);
}

BOOST_AUTO_TEST_CASE(a_build_that_takes_long_holds_up_no_other) {
    const rill::vector<int> numbers{1, 2, 3};
    const auto where = rill::detail::target({}, nullptr);
    std::promise<void> has_begun, may_end;
    layer::before_next_build([&] { has_begun.set_value(), may_end.get_future().wait(); });
    auto slow = std::async(std::launch::async, [&] { return where.programs().build("__kernel void slow() {}"); });
    has_begun.get_future().wait();

    auto other = std::async(std::launch::async, [&] {
        where.programs().build("__kernel void quick() {}");
        return rill::accumulate(numbers, 0);
    });
    BOOST_TEST((other.wait_for(std::chrono::minutes(2)) == std::future_status::ready));
    may_end.set_value();
    BOOST_TEST(other.get() == 6);
    BOOST_TEST(slow.get());
}

BOOST_AUTO_TEST_CASE(scratch_is_not_lent_to_another_queue_while_work_on_it_is_pending) {
    const std::size_t size = 200'000;
    const rill::command_queue stalled = new_queue(), eager = new_queue();
    rill::vector<int> waiting(size, 1, stalled), a(size, eager), b(size, eager);
    {
        const gate closed(stalled);
        rill::exclusive_scan(waiting, waiting.begin(), 5, stalled);
        const std::size_t before = layer::allocations();
        BOOST_TEST(pipeline(a, b, 3, {eager}) == pipeline_result(size, 3)); // would hang if it waited for that memory
        BOOST_TEST(layer::allocations() > before);
    }
    BOOST_TEST(waiting.back() == 200'004);
}

BOOST_AUTO_TEST_CASE(a_vector_may_be_destroyed_while_work_on_it_is_queued) {
    const std::size_t size = 200'000;
    const rill::command_queue stalled = new_queue();
    rill::vector<int> out(size);
    std::vector<rill::vector<int>> heirs; // would get the memory, if it were freed too soon
    {
        auto in = std::make_unique<rill::vector<int>>(size, 1, stalled);
        const gate closed(stalled);
        rill::exclusive_scan(*in, out.begin(), 5, stalled);
        in.reset();
        for (int i = 0; i < 4; ++i) heirs.emplace_back(size, 9);
        system::finish();
    }
    BOOST_TEST(out.back() == 200'004);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
