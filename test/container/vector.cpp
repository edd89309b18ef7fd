// The vector, and copies to, from and within the device.
#include "../support/support.hpp"

#include <deque>
#include <list>
#include <sstream>

namespace vector_support {

using support::random_values;
using support::refuses;
using support::same;

template <class T>
auto holds(const rill::vector<T>& got, const std::vector<T>& want) {
    return same(rill::to_host(got), want);
}

/// A type whose default is not zeros, of a size that no fill command takes.
struct colour {
    std::uint8_t red = 1, green = 2, blue = 3;
    bool operator==(const colour&) const = default;
};

} // namespace vector_support

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(vector)

using namespace vector_support;

static_assert(std::random_access_iterator<rill::vector<int>::iterator>);
static_assert(std::random_access_iterator<rill::vector<int>::const_iterator>);
static_assert(std::convertible_to<rill::vector<int>::iterator, rill::vector<int>::const_iterator>);
static_assert(!rill::device_output_iterator<rill::vector<int>::const_iterator>);
static_assert(std::is_nothrow_move_constructible_v<rill::vector<int>>);
static_assert(std::same_as<decltype(rill::vector(std::list<short>())), rill::vector<short>>);

BOOST_AUTO_TEST_CASE(constructors) {
    const rill::command_queue& queue = rill::system::default_queue();
    const std::list<int> list{1, 2, 3};
    const rill::vector<int> numbers{4, 5, 6};
    BOOST_TEST(holds(rill::vector<int>(), {}));
    BOOST_TEST(holds(rill::vector<int>(3), {0, 0, 0}));
    BOOST_TEST(holds(rill::vector<int>(3, 7, queue), {7, 7, 7}));
    BOOST_TEST(holds(rill::vector<int>(2, queue.get_context()), {0, 0}));
    BOOST_TEST(holds(rill::vector<int>(list), {1, 2, 3}));
    BOOST_TEST(holds(rill::vector<int>(list.rbegin(), list.rend(), queue), {3, 2, 1}));
    BOOST_TEST(holds(rill::vector<int>(std::vector{1.5, -2.5}), {1, -2}));
    BOOST_TEST(holds(rill::vector<int>(numbers.begin() + 1, numbers.end()), {5, 6}));
    BOOST_TEST(holds(rill::vector<float>(numbers), {4, 5, 6}));
    BOOST_TEST(holds(rill::to_vector(numbers), {4, 5, 6}));

    std::istringstream text("8 9");
    BOOST_TEST(holds(rill::vector<int>(std::istream_iterator<int>(text), std::istream_iterator<int>()), {8, 9}));
}

BOOST_AUTO_TEST_CASE(a_vector_of_bool_does_not_take_a_queue_for_a_value) {
    const rill::command_queue& queue = rill::system::default_queue();
    rill::vector<bool> flags(1, queue);
    flags.resize(2, true, queue);
    flags.resize(3, queue);
    BOOST_TEST(holds(flags, {false, true, false}));
    BOOST_TEST(holds(rill::vector<bool>(2, queue.get_context()), {false, false}));
}

BOOST_AUTO_TEST_CASE(copies_are_deep_and_moves_are_not) {
    rill::vector<int> original{1, 2, 3}, copy = original, assigned;
    assigned = original;
    original[0] = 9;
    BOOST_TEST(holds(copy, {1, 2, 3}));
    BOOST_TEST(holds(assigned, {1, 2, 3}));

    const rill::buffer memory = original.get_buffer();
    rill::vector<int> moved = std::move(original);
    BOOST_TEST((moved.get_buffer() == memory));
    BOOST_TEST(original.empty()); // NOLINT(bugprone-use-after-move)
    swap(moved, copy);
    BOOST_TEST(holds(copy, {9, 2, 3}));
}

BOOST_AUTO_TEST_CASE(elements_are_read_written_and_bounds_checked) {
    rill::vector<int> numbers{1, 2, 3, 4};
    numbers.front() = 10;
    numbers.at(1) = numbers.back();
    numbers.end()[-2] = 30;
    BOOST_TEST(holds(numbers, {10, 4, 30, 4}));
    BOOST_TEST(std::as_const(numbers)[2] == 30);
    BOOST_TEST(std::accumulate(numbers.cbegin(), numbers.cend(), 0) == 48);

    BOOST_TEST(refuses("no element 4 in a range of 4", [&] { numbers[4] = 0; }));
    BOOST_TEST(refuses("no element", [] { rill::vector<int>().front(); }));
    BOOST_TEST(refuses("no element", [] { rill::vector<int>().back(); }));
}

BOOST_AUTO_TEST_CASE(structs_are_default_constructed_and_replicated) {
    rill::vector<colour> got(11);
    std::vector<colour> want(11);
    got.resize(100, {7, 8, 9});
    want.resize(100, {7, 8, 9});
    got[50] = want[50] = {4, 5, 6};
    BOOST_TEST(holds(got, want));
}

BOOST_AUTO_TEST_CASE(an_iterator_keeps_its_memory_alive) {
    const auto second = rill::vector<int>{1, 2}.begin() + 1;
    BOOST_TEST(*second == 2);
}

BOOST_AUTO_TEST_CASE(copies_to_the_device_take_any_host_range) {
    rill::vector<int> numbers(8, -1);
    const std::vector<int> contiguous{1, 2};
    const int array[] = {5};
    auto end = rill::copy(contiguous.begin(), contiguous.end(), numbers.begin() + 1);
    end = rill::copy(std::list<short>{3, 4}, end);
    end = rill::copy(array, end);
    end = rill::copy(std::vector<int>(), end);
    end = rill::copy(std::vector<bool>{true}, end);
    BOOST_TEST((end - numbers.begin() == 7));
    BOOST_TEST(holds(numbers, {-1, 1, 2, 3, 4, 5, 1, -1}));
}

BOOST_AUTO_TEST_CASE(copies_to_the_host_take_any_output) {
    const rill::vector<int> numbers{1, 2, 3};
    std::vector<int> contiguous(4, -1);
    BOOST_TEST(rill::copy(numbers.begin() + 1, numbers.end(), contiguous.data() + 1) == &contiguous[3]);
    BOOST_TEST((rill::copy(rill::vector<int>(), contiguous.end()) == contiguous.end()));
    BOOST_TEST(same(contiguous, std::vector{-1, 2, 3, -1}));

    std::list<double> list(3);
    BOOST_TEST((rill::copy(numbers, list.begin()) == list.end()));
    rill::copy(numbers, std::back_inserter(list));
    BOOST_TEST(same(std::vector{1.0, 2.0, 3.0, 1.0, 2.0, 3.0}, list));
}

BOOST_AUTO_TEST_CASE(packed_bools_make_the_round_trip) {
    const auto bits = random_values<bool>(1001, 0, 1);
    const rill::vector<bool> flags(bits);
    std::vector<bool> back(bits.size());
    rill::copy(flags, back.begin());
    BOOST_TEST(same(back, bits));
}

BOOST_AUTO_TEST_CASE(copies_that_cannot_be_right_are_refused) {
    rill::vector<int> numbers{1, 2, 3};
    const std::vector<int> four(4);
    const std::deque<int> scattered(4);
    const std::string_view too_short = "the output has 3 elements, but 4 are needed";
    BOOST_TEST(refuses(too_short, [&] { rill::copy(four, numbers.begin()); }));
    BOOST_TEST(refuses(too_short, [&] { rill::copy(rill::vector<int>(4), numbers.begin()); }));
    BOOST_TEST(refuses("4 elements after last", [&] { rill::copy(four.end(), four.begin(), numbers.begin()); }));
    BOOST_TEST(refuses("4 elements after last", [&] { rill::vector<long>(four.end(), four.begin()).clear(); }));
    BOOST_TEST(refuses("after last", [&] { rill::copy(scattered.end(), scattered.begin(), numbers.begin()); }));
    BOOST_TEST(holds(numbers, {1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(a_buffer_view_sees_the_whole_elements_of_any_buffer) {
    const rill::vector<int> numbers{1, 2, 3}, none;
    BOOST_TEST(same(rill::to_host(rill::buffer_view<const int>(numbers.get_buffer())), std::vector{1, 2, 3}));
    BOOST_TEST(rill::buffer_view<std::int64_t>(numbers.get_buffer()).size() == 1U);
    BOOST_TEST(rill::to_host(rill::buffer_view<int>(none.get_buffer())).empty());
}

BOOST_AUTO_TEST_CASE(overlap_is_seen_through_sub_buffers) {
    const auto host = random_values<int>(4096, -99, 99);
    rill::vector<int> numbers(host);
    const auto part = [&](std::size_t first, std::size_t count) {
        return rill::buffer_view<int>(
            numbers.get_buffer().create_subbuffer(0, first * sizeof(int), count * sizeof(int)));
    };
    BOOST_TEST(refuses("overlaps", [&] { rill::exclusive_scan(part(0, 2048), part(1024, 2048).begin(), 0); }));
    BOOST_TEST(refuses("overlaps", [&] { rill::exclusive_scan(part(1024, 2048), numbers.begin(), 0); }));

    std::vector<int> want = host;
    std::copy_n(host.begin(), 2048, want.begin() + 1024);
    rill::copy(part(0, 2048), part(1024, 2048).begin());
    BOOST_TEST(holds(numbers, want));

    std::exclusive_scan(want.begin(), want.begin() + 1024, want.begin() + 1024, 0);
    rill::exclusive_scan(part(0, 1024), part(1024, 1024).begin(), 0);
    BOOST_TEST(holds(numbers, want));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(vector)

using namespace vector_support;

BOOST_AUTO_TEST_CASE(copies_within_a_vector_may_overlap_in_any_way) {
    for (const std::ptrdiff_t count : {0, 1, 1000, 1'100'000}) {
        const auto host = random_values<int>(2 * count + 8, -999, 999);
        using offsets = std::pair<std::ptrdiff_t, std::ptrdiff_t>;
        for (const auto& [from, to] : {offsets{0, 1}, {5, 2}, {3, 3}, {1, count}, {1, count + 1}, {count + 4, 0}}) {
            rill::vector<int> got(host);
            std::vector<int> want = host;
            std::copy_n(host.begin() + from, count, want.begin() + to);
            const auto end = rill::copy(got.begin() + from, got.begin() + from + count, got.begin() + to);
            BOOST_TEST((end - got.begin() == to + count));
            BOOST_TEST_INFO(count << " elements from " << from << " to " << to);
            BOOST_TEST(holds(got, want));
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
