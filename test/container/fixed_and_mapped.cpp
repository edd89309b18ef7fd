// array, mapped_view, map_to_host and copy_async.
#include "../support/support.hpp"

#include <list>
#include <thread>

namespace container_support {

namespace views = rill::views;
using rill::system;
using support::random_values;
using support::refuses;
using support::same;

template <class Range>
auto holds(const Range& got, const std::vector<int>& want) {
    return same(rill::to_host(got), want);
}

rill::command_queue own_queue(cl_command_queue_properties properties = 0) {
    return {system::default_context(), system::default_device(), properties};
}

/// A user event that another thread completes a little later, so that whatever fails to wait for it runs too early.
class delay : public rill::user_event {
public:
    delay() : user_event(system::default_context()) {}
    ~delay() { opener_.join(); }

private:
    std::thread opener_{[this] {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        set_status(complete);
    }};
};

} // namespace container_support

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(containers)

using namespace container_support;
using three = rill::array<int, 3>;

static_assert(three::size() == 3 && three::static_size == 3 && rill::contiguous_device_range<three>);
static_assert(std::same_as<decltype(rill::mapped_view(std::declval<std::vector<int>&>())), rill::mapped_view<int>>);
static_assert(std::same_as<decltype(rill::mapped_view(std::span<const int>())), rill::mapped_view<const int>>);
static_assert(!rill::writable_device_range<rill::mapped_view<const int>>);
static_assert(!std::constructible_from<rill::mapped_view<int>, const std::vector<int>&>);
static_assert(!std::constructible_from<rill::mapped_view<const int>, std::vector<int>>, "it would dangle");
static_assert(std::same_as<decltype(rill::map_to_host(std::declval<const three&>())), rill::mapping<const int>>);

using copy_async = decltype(rill::copy_async);
static_assert(std::invocable<copy_async, std::vector<int>&, three::iterator>);
static_assert(!std::invocable<copy_async, std::vector<int>, three::iterator>, "it would dangle");
static_assert(!std::invocable<copy_async, std::list<int>&, three::iterator>);
static_assert(!std::invocable<copy_async, three&, const int*> && !std::invocable<copy_async, int*, int*, int*>);

BOOST_AUTO_TEST_CASE(an_array_is_made_filled_and_checked) {
    const rill::context other(system::default_device());
    BOOST_TEST(holds(three(), {0, 0, 0}));
    BOOST_TEST(holds(three(own_queue()), {0, 0, 0}));
    BOOST_TEST(holds(three{1, 2}, {1, 2, 0}));
    BOOST_TEST(holds(three(std::array{1, 2, 3}, other), {1, 2, 3}));
    BOOST_TEST(holds(rill::array<int, 0>(), {}));
    BOOST_TEST((three(other).get_context() == other));
    BOOST_TEST(refuses("an array of 3 elements cannot hold 4", [] { return three{1, 2, 3, 4}; }));

    three numbers;
    numbers.fill(7);
    *numbers.rbegin() = 8;
    BOOST_TEST(holds(numbers, {7, 7, 8}));
    BOOST_TEST(refuses("no element 3 in a range of 3", [&] { numbers.at(3) = 0; }));
}

BOOST_AUTO_TEST_CASE(an_arrays_iterators_stay_with_it) {
    three a{1, 2, 3}, b{4, 5, 6};
    const three copy = a;
    const auto first = a.cbegin();
    swap(a, b);
    BOOST_TEST(*first == 4);
    BOOST_TEST(holds(b, {1, 2, 3}));
    a = three{7, 8, 9};
    BOOST_TEST(*first == 7);
    BOOST_TEST(holds(copy, {1, 2, 3}));

    three elsewhere(rill::context{system::default_device()});
    BOOST_TEST(refuses("one OpenCL context", [&] { a.swap(elsewhere); }));
    BOOST_TEST(holds(a, {7, 8, 9}));
}

BOOST_AUTO_TEST_CASE(the_host_has_the_results_when_the_last_copy_of_a_mapped_view_is_gone) {
    const rill::vector<int> source{1, 2, 3};
    const rill::command_queue queue = own_queue();
    std::vector<int> host(3);
    rill::mapped_view<int> copy;
    const delay slow;
    queue.enqueue_barrier(slow);
    const auto end = rill::copy(source, (copy = rill::mapped_view(host)).begin(), queue);
    copy = {};
    BOOST_TEST(same(host, std::array{1, 2, 3}), "although an iterator is left");
    BOOST_TEST(end.index() == 3);
}

BOOST_AUTO_TEST_CASE(a_view_of_a_temporary_mapped_view_keeps_the_loan) {
    std::vector<int> host{1, 2, 3};
    {
        const auto tail = rill::mapped_view(host) | views::drop(1);
        rill::copy(rill::vector<int>{8, 9}, tail.begin());
    }
    BOOST_TEST(same(host, std::array{1, 8, 9}));
    rill::map_to_host(rill::mapped_view(host))[0] = 6;
    {
        const auto mapped = rill::map_to_host(rill::mapped_view(host));
        mapped[1] = 7;
    }
    BOOST_TEST(same(host, std::array{6, 7, 9}));
}

BOOST_AUTO_TEST_CASE(a_mapped_view_passes_between_the_host_and_the_device) {
    std::vector<int> host{1, 2, 3, 4};
    rill::mapped_view view(host.data(), 2, system::default_context());
    BOOST_TEST(view.get_buffer().get_host_ptr() == host.data());
    view[0] = 10;
    view.map();
    BOOST_TEST(host[0] == 10);
    host[1] = 20;
    BOOST_TEST(refuses("mapped for writing", [&] { return rill::to_host(view); }));
    BOOST_TEST(refuses("mapped for writing", [&] { view.map(); }));
    view.unmap(own_queue());
    BOOST_TEST(refuses("not mapped", [&] { view.unmap(); }));
    BOOST_TEST(holds(view, {10, 20}));

    view[1] = 21;
    view.resize(4);
    BOOST_TEST(holds(view, {10, 21, 3, 4}));
    view.resize(1);
    BOOST_TEST(refuses("do not fit", [&] { view.resize(SIZE_MAX / 4 + 2); }));
    const rill::mapped_view copy = view;
    BOOST_TEST(refuses("while it has copies", [&] { view.resize(5); }));
    BOOST_TEST(holds(copy, {10}));
    view.map(rill::command_queue::map_read); // and is destroyed while it is mapped
}

BOOST_AUTO_TEST_CASE(host_memory_that_cannot_be_lent_is_refused) {
    std::vector<int> host(8);
    const auto* constant = host.data();
    {
        rill::mapped_view front(host.data(), 4), back(host.data() + 4, 4), none(host.data() + 1, 0);
        BOOST_TEST(none.empty());
        BOOST_TEST(refuses("4 bytes of this host memory already have", [&] { front.resize(5); }));
        BOOST_TEST((front.size() == 4 && front.get_host_ptr() == host.data()));
        BOOST_TEST(
            refuses("8 bytes of this host memory already have", [&] { return rill::mapped_view(constant + 2, 2); }));
    }
    const rill::mapped_view reader(constant, 8), second_reader(constant + 1, 2);
    BOOST_TEST(refuses("already have a mapped_view", [&] { return rill::mapped_view(host); }));
    BOOST_TEST(refuses("null pointer", [] { return rill::mapped_view<int>(nullptr, 1); }));
    const auto* crooked = reinterpret_cast<const int*>(reinterpret_cast<const char*>(constant) + 1);
    BOOST_TEST(refuses("1 bytes past a multiple of 4", [&] { return rill::mapped_view(crooked, 1); }));
}

BOOST_AUTO_TEST_CASE(a_mapped_view_reads_memory_that_cannot_be_written) {
    static constexpr std::array<int, 3> primes{2, 3, 5};
    const rill::mapped_view view(primes);
    BOOST_TEST(holds(rill::vector<int>(view), {2, 3, 5}));
    const auto tail = rill::map_to_host(view | views::drop(1));
    BOOST_TEST((tail.data() == &primes[1] && tail.size() == 2));
    BOOST_TEST(view.get_buffer().get_info<unsigned>(CL_MEM_MAP_COUNT) == 0U);
}

BOOST_AUTO_TEST_CASE(map_to_host_follows_earlier_work_and_keeps_the_device_away) {
    rill::vector<int> numbers(4);
    const rill::vector<int> source{1, 2, 3, 4};
    const delay slow;
    rill::copy_async(source, numbers.begin(), slow, own_queue());
    {
        const auto tail = rill::map_to_host(numbers.begin() + 1, numbers.end());
        BOOST_TEST(same(tail, std::array{2, 3, 4}));
        std::ranges::reverse(tail);
        BOOST_TEST(refuses("mapped for writing", [&] { rill::copy(source, numbers.begin()); }));
        BOOST_TEST(refuses("mapped for writing", [&] { numbers.push_back(5); }));
        BOOST_TEST(refuses("mapped for writing", [&] { return rill::map_to_host(numbers); }));
    }
    const auto read_only = rill::map_to_host(std::as_const(numbers), own_queue());
    BOOST_TEST(holds(numbers, {1, 4, 3, 2}));
    numbers = rill::vector<int>();
    BOOST_TEST(same(read_only, std::array{1, 4, 3, 2}));
    BOOST_TEST(rill::map_to_host(numbers).empty());
}

BOOST_AUTO_TEST_CASE(asynchronous_copies_wait_for_their_events_and_not_for_the_host) {
    const auto offered = system::default_device().get_info<std::uint64_t>(CL_DEVICE_QUEUE_PROPERTIES);
    for (const auto properties : {std::uint64_t{0}, offered & rill::command_queue::enable_out_of_order_execution}) {
        const rill::command_queue up = own_queue(properties), across = own_queue(properties),
                                  down = own_queue(properties);
        const auto in = random_values<int>(100'000, -99, 99);
        std::vector<int> out(in.size() + 1, 777);
        rill::vector<int> first(in.size()), second(in.size());
        const rill::user_event start(system::default_context());

        // Only the first has a wait list. The vectors order the others.
        const auto uploaded = rill::copy_async(in.begin(), in.end(), first.begin(), start, up);
        const auto copied = rill::copy_async(first, second.begin(), across);
        const auto downloaded = rill::copy_async(second.begin(), second.end(), out.begin(), down);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        BOOST_TEST(downloaded.get_event().status() != rill::event::complete);
        BOOST_TEST(out.front() == 777);

        start.set_status(rill::event::complete);
        BOOST_TEST((downloaded.get() == out.end() - 1));
        BOOST_TEST(same(std::span(out).first(in.size()), in));
        BOOST_TEST(out.back() == 777);
        BOOST_TEST((uploaded.get() == first.end() && copied.get() == second.end()));
    }
}

BOOST_AUTO_TEST_CASE(later_work_follows_an_asynchronous_copy) {
    rill::vector<int> numbers{1, 2, 3};
    const std::array<int, 2> in{8, 9};
    std::array<int, 3> before{};
    const delay slow, slower;
    const auto read = rill::copy_async(numbers, before.data(), {slow, slower}, own_queue());
    numbers[0] = 7;
    read.wait();
    BOOST_TEST(same(before, std::array{1, 2, 3}));

    const delay again;
    const rill::command_queue profiled = own_queue(rill::command_queue::enable_profiling);
    const auto written = rill::copy_async(in, numbers.begin() + 1, {read, again}, profiled);
    BOOST_TEST(holds(numbers, {7, 8, 9}));
    BOOST_TEST(written.get_event().get_command_type() == cl_command_type{CL_COMMAND_WRITE_BUFFER});
}

BOOST_AUTO_TEST_CASE(asynchronous_copies_convert_and_take_views) {
    const std::vector<short> in{1, 2, 3, 4};
    std::vector<double> out(4);
    rill::vector<int> numbers(4);
    const delay slow;
    rill::copy_async(in, numbers.rbegin(), slow);
    rill::copy_async(numbers | views::transform(rill::_1 * 10), out.data()).wait();
    BOOST_TEST(same(out, std::array{40, 30, 20, 10}));
}

BOOST_AUTO_TEST_CASE(an_empty_asynchronous_copy_still_waits_and_a_wrong_one_is_refused) {
    rill::vector<int> none, two(2);
    std::vector<int> empty, four(4);
    const delay slow;
    BOOST_TEST((rill::copy_async(none, empty.begin(), slow).get() == empty.begin()));
    BOOST_TEST(slow.status() == rill::event::complete);
    BOOST_TEST((rill::copy_async(empty, none.begin()).get() == none.end()));

    BOOST_TEST(refuses("has 2 elements, but 4 are needed", [&] { rill::copy_async(four, two.begin()); }));
    BOOST_TEST(refuses("has 0 elements, but 2 are needed", [&] { rill::copy_async(two, none.begin()); }));
    BOOST_TEST(refuses("4 elements after last", [&] { rill::copy_async(four.end(), four.begin(), two.begin()); }));
    BOOST_TEST(refuses("never ends", [&] { rill::copy_async(views::iota(0), four.data()); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(containers)

using namespace container_support;

BOOST_AUTO_TEST_CASE(algorithms_work_in_host_memory_of_any_alignment) {
    const std::size_t size = 70'001;
    for (const std::size_t offset : {1, 3}) { // from memory that `new` aligns to 16 bytes
        const auto in = random_values<int>(offset + size + 1, -999, 999);
        std::vector<int> got = in, want = in;
        const auto part = [&](auto& all) { return std::span(all).subspan(offset, size); };

        rill::inclusive_scan(rill::mapped_view(part(in)), rill::mapped_view(part(got)).begin());
        std::inclusive_scan(part(in).begin(), part(in).end(), part(want).begin());
        BOOST_TEST(same(got, want));

        rill::sort(rill::mapped_view(part(got)));
        std::ranges::sort(part(want));
        BOOST_TEST(same(got, want));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
