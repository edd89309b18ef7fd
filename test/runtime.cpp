// What Rill keeps between calls, and how it orders work across queues, threads and contexts.
#include "support.hpp"

#include <atomic>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <functional>
#include <future>

namespace driver {

std::atomic<std::size_t> builds, allocations, allocated_bytes;

/// A driver runs out of memory when it makes a buffer or, like NVIDIA's, only when a command first uses one.
std::atomic<int> allocations_to_fail, copies_to_fail;

bool take_one(std::atomic<int>& failures) { return failures > 0 && failures-- > 0; }

/// The OpenCL loader's own `name`, which this program's definition hides.
template <class Function>
Function* original(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

} // namespace driver

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                                 void (*notify)(cl_program, void*), void* data) {
    ++driver::builds;
    return driver::original<decltype(clBuildProgram)>(__func__)(program, count, devices, options, notify, data);
}

extern "C" cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host, cl_int* status) {
    if (driver::take_one(driver::allocations_to_fail)) {
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return nullptr;
    }
    ++driver::allocations;
    driver::allocated_bytes += bytes;
    return driver::original<decltype(clCreateBuffer)>(__func__)(context, flags, bytes, host, status);
}

extern "C" cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                                      size_t to_offset, size_t bytes, cl_uint count, const cl_event* after,
                                      cl_event* done) {
    if (driver::take_one(driver::copies_to_fail)) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return driver::original<decltype(clEnqueueCopyBuffer)>(__func__)(queue, from, to, from_offset, to_offset, bytes,
                                                                     count, after, done);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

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

struct cache_folder {
    cache_folder() = default;
    cache_folder(const cache_folder&) = delete;
    cache_folder& operator=(const cache_folder&) = delete;
    ~cache_folder() { std::filesystem::remove_all(folder); }

    std::filesystem::path only_file() const {
        const std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
        BOOST_TEST_REQUIRE(files.size() == 1U);
        return files.front();
    }

    std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("rill-test-" + std::to_string(std::random_device()()));
    rill::detail::disk_cache cache{folder};
    rill::detail::disk_cache::binary binary{'a', '\n', 0, 255, '\n'};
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
    const std::size_t builds = driver::builds, allocations = driver::allocations;
    BOOST_TEST_REQUIRE((builds > 0 && allocations > 0), "the driver's functions are being counted");
    for (const int value : {1, 2, 77, 3}) run(value);
    BOOST_TEST(driver::builds == builds);
    BOOST_TEST(driver::allocations == allocations);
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
    const std::size_t builds = driver::builds;
    for (const std::size_t size : {2, 63, 4096, 500'001}) run(size);
    BOOST_TEST(driver::builds == builds);
}

BOOST_AUTO_TEST_CASE(scratch_is_under_a_hundredth_of_the_input) {
    const std::size_t size = 1'000'000;
    const rill::command_queue without_scratch = new_queue();
    rill::vector<int> a(size), b(size);
    const std::size_t before = driver::allocated_bytes;
    BOOST_TEST(pipeline(a, b, 1, {without_scratch}) == pipeline_result(size, 1));
    BOOST_TEST(driver::allocated_bytes > before);

    // A GPU schedule forced on a CPU has tiles a sixteenth of the size of any GPU's.
    const rill::detail::device_traits traits(system::default_device());
    const bool tiny_tiles = !traits.is_gpu && traits.chosen_schedule != rill::detail::schedule::cpu;
    BOOST_TEST(driver::allocated_bytes - before < size * sizeof(int) / 100 * (tiny_tiles ? 4 : 1));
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
    status()->epoch = detail::last_epoch - 1;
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

BOOST_AUTO_TEST_CASE(a_vector_loses_nothing_when_the_driver_runs_out_of_memory) {
    using numbers = rill::vector<int>;
    const std::vector<int> contents{1, 2, 3, 4, 5, 6};
    const auto survives = [&](std::size_t capacity, const std::function<void(numbers&)>& change) {
        for (std::atomic<int>* failures : {&driver::allocations_to_fail, &driver::copies_to_fail}) {
            numbers changed(rill::context{system::default_device()}); // a context that has no scratch memory yet
            changed.reserve(capacity);
            changed.assign_range(contents);
            const rill::buffer memory = changed.get_buffer();

            *failures = 100;
            BOOST_TEST(refuses("CL_MEM_OBJECT_ALLOCATION_FAILURE", [&] { change(changed); }));
            *failures = 0;
            BOOST_TEST(same(rill::to_host(changed), contents));
            BOOST_TEST((changed.get_buffer() == memory && changed.capacity() == capacity));
            BOOST_CHECK_NO_THROW(change(changed));
        }
    };
    survives(6, [](numbers& v) { v.reserve(7); });
    survives(6, [](numbers& v) { v.resize(7); });
    survives(6, [](numbers& v) { v.push_back(7); });
    survives(6, [](numbers& v) { v.insert(v.begin(), {7, 8}); });
    survives(6, [](numbers& v) { v.append_range(v); });
    survives(6, [](numbers& v) { v.erase(v.begin()); });
    survives(20, [](numbers& v) { v.insert(v.begin() + 1, 7); });
    survives(20, [](numbers& v) { v.insert(v.begin() + 1, v.begin(), v.end()); });
    survives(20, [](numbers& v) { v.shrink_to_fit(); });
}

BOOST_AUTO_TEST_CASE(scratch_memory_is_given_up_to_let_a_vector_grow) {
    rill::vector<int> numbers{1, 2, 3};
    const rill::detail::target where({}, nullptr);
    where.scratch(1000, 1);
    driver::allocations_to_fail = 1;
    numbers.push_back(4);
    BOOST_TEST(same(rill::to_host(numbers), std::vector{1, 2, 3, 4}));

    const std::size_t before = driver::allocations;
    where.scratch(1000, 1);
    BOOST_TEST(driver::allocations == before + 1);
}

BOOST_AUTO_TEST_CASE(a_null_queue_is_refused) {
    rill::vector<int> numbers(3);
    BOOST_TEST(refuses("queue is null", [&] { rill::fill(numbers, 1, rill::command_queue()); }));
}

BOOST_AUTO_TEST_CASE(threads_that_want_one_program_build_it_once) {
    const auto where = rill::detail::target({}, nullptr);
    const auto build = [&] { return where.programs().build("__kernel void built_once() {}"); };
    const std::size_t before = driver::builds;
    auto first = std::async(std::launch::async, build), second = std::async(std::launch::async, build);
    BOOST_TEST(first.get() == second.get());
    BOOST_TEST(driver::builds == before + 1);
}

BOOST_AUTO_TEST_CASE(a_full_memory_cache_forgets_what_was_used_longest_ago) {
    rill::detail::recent_map<int> map;
    *map["kept"] = *map["forgotten"] = 1;
    for (std::size_t i = 0; i < map.capacity; ++i) *map[std::to_string(i)] = *map["kept"];
    BOOST_TEST(*map["kept"] == 1);
    BOOST_TEST(*map["forgotten"] == 0);
}

BOOST_AUTO_TEST_CASE(the_scratch_pool_lends_the_smallest_free_block_of_the_same_queue_and_kind) {
    namespace detail = rill::detail;
    detail::scratch_pool pool(100'000);
    const rill::command_queue queue = new_queue();
    int allocations = 0;
    const auto borrow = [&](std::size_t bytes, const rill::command_queue& on, detail::scratch_kind kind = {}) {
        return pool.borrow(bytes, kind, on, [&](std::size_t rounded) {
            ++allocations;
            return detail::storage{{}, rounded, nullptr, {}, {}};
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

BOOST_FIXTURE_TEST_CASE(the_disk_cache_gives_back_the_last_binary_stored, cache_folder) {
    BOOST_TEST(cache.load("key\nof lines").empty());
    cache.store("key\nof lines", {1});
    cache.store("key\nof lines", binary);
    BOOST_TEST(same(cache.load("key\nof lines"), binary));
    BOOST_TEST(cache.load("key").empty());
    BOOST_TEST(only_file().extension() == ".bin");
    BOOST_TEST((std::filesystem::status(folder).permissions() == std::filesystem::perms::owner_all));
}

BOOST_FIXTURE_TEST_CASE(the_disk_cache_ignores_every_truncation, cache_folder) {
    cache.store("key", binary);
    for (auto size = std::filesystem::file_size(only_file()); size-- > 0;) {
        std::filesystem::resize_file(only_file(), size);
        BOOST_TEST(cache.load("key").empty(), "at " << size << " bytes");
    }
}

BOOST_FIXTURE_TEST_CASE(the_disk_cache_ignores_every_changed_byte, cache_folder) {
    cache.store("key", binary);
    const auto size = static_cast<std::streamoff>(std::filesystem::file_size(only_file()));
    for (std::streamoff at = 0; at < size; ++at) {
        cache.store("key", binary);
        std::fstream(only_file()).seekp(at).put('#').flush();
        BOOST_TEST(cache.load("key").empty(), "at byte " << at);
    }
}

BOOST_FIXTURE_TEST_CASE(the_disk_cache_ignores_the_file_of_another_key, cache_folder) {
    cache.store("key a", binary);
    const auto file_of_a = only_file();
    std::filesystem::remove(file_of_a);
    cache.store("key b", binary);
    std::filesystem::rename(only_file(), file_of_a);
    BOOST_TEST(cache.load("key a").empty());
}

BOOST_FIXTURE_TEST_CASE(a_disk_cache_that_is_off_or_cannot_be_written_keeps_nothing, cache_folder) {
    cache.store("key", binary);
    for (const auto& path : {std::filesystem::path(), only_file() / "under a file"}) {
        const rill::detail::disk_cache unusable(path);
        unusable.store("key", binary);
        BOOST_TEST(unusable.load("key").empty());
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
