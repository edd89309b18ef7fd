// A call whose size is on the device may reuse an earlier call's plan, but only if it would have made the same plan
// itself.
#include "../support/device_sizes.hpp"

#include <future>

namespace kept_plan_tests {

namespace async = rill::async;
namespace views = rill::views;
using rill::to_host;
using support::on_device;
using support::random_values;
using support::same;
using ints = std::vector<int>;

/// What may differ between two calls of one kind.
struct variation {
    std::size_t capacity = 3000, size = 2500, offset = 0, best = 5;
    int limit = 40;
    bool is_in_place = false, is_descending = false;
};

/// Filters, sorts and picks, on new memory.
bool query_is_right(const variation& each, const rill::command_queue& queue = rill::system::default_queue()) {
    const ints all = random_values<int>(each.capacity + each.offset, 0, 99);
    rill::vector<int> in(all, queue), out(all.size(), queue), best(9, -1, queue);
    const auto source = in | views::drop(each.offset) | views::take(on_device(each.size));
    const auto is_small = [limit = each.limit](auto x) { return x < limit; };
    const auto kept = async::copy_if(source, (each.is_in_place ? in : out) | views::drop(each.offset), is_small, queue);
    const auto top = async::top_k(kept, each.best, best, std::greater<>{}, queue);
    if (each.is_descending) rill::sort(kept, std::greater<>{}, queue);
    else rill::sort(kept, std::less<>{}, queue);

    ints want;
    const auto given = std::span(all).subspan(each.offset, std::min(each.size, each.capacity));
    std::ranges::copy_if(given, std::back_inserter(want), is_small);
    std::ranges::sort(want, std::greater<>{});
    const ints want_top(want.begin(), want.begin() + static_cast<std::ptrdiff_t>(std::min(each.best, want.size())));
    if (!each.is_descending) std::ranges::reverse(want);
    return to_host(kept, queue) == want && to_host(top, queue) == want_top;
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(kept_plans)

BOOST_AUTO_TEST_CASE(each_difference_between_two_calls_counts) {
    for (const variation& other : std::initializer_list<variation>{{},
                                                                   {.capacity = 2000},
                                                                   {.capacity = 9000, .size = 8999},
                                                                   {.size = 0},
                                                                   {.offset = 4},
                                                                   {.offset = 1},
                                                                   {.best = 9},
                                                                   {.limit = 90},
                                                                   {.is_descending = true}}) {
        BOOST_TEST(query_is_right({}));
        BOOST_TEST(query_is_right(other));
    }
    BOOST_TEST(query_is_right({}));
    BOOST_TEST(
        support::refuses("copy_if: the output overlaps the input", [] { query_is_right({.is_in_place = true}); }));
}

BOOST_AUTO_TEST_CASE(operands_that_were_one_may_be_two) {
    rill::vector<int> a(100, 1), b(100, 20), sums(100);
    const auto first = on_device(std::size_t{70}), second = on_device(std::size_t{30});
    const auto add = [&](const auto& x, const auto& y, const auto& x_size, const auto& y_size) {
        return to_host(
            rill::transform(views::zip(x | views::take(x_size), y | views::take(y_size)), sums, std::plus<>{}));
    };
    BOOST_TEST(same(add(a, a, first, first), ints(70, 2)));
    BOOST_TEST(same(add(a, b, first, first), ints(70, 21)));
    BOOST_TEST(same(add(a, b, first, second), ints(30, 21)));
    BOOST_TEST(same(add(b, b, second, first), ints(30, 40)));
}

BOOST_AUTO_TEST_CASE(a_plan_keeps_no_memory_alive) {
    std::weak_ptr<const void> memory;
    {
        rill::vector<int> v(100, 1);
        memory = rill::detail::view_of(v).window().memory;
        BOOST_TEST(rill::reduce(v | views::take(on_device(7))) == 7);
        BOOST_TEST(!memory.expired());
    }
    BOOST_TEST(memory.expired());
}

BOOST_AUTO_TEST_CASE(threads_share_plans) {
    const auto work = [](int limit) {
        const rill::command_queue own(rill::system::default_context(), rill::system::default_device());
        int right = 0;
        for (int k = 0; k < 20; ++k) right += query_is_right({.limit = k % 4 ? 40 : limit}, own);
        return right;
    };
    auto other = std::async(std::launch::async, work, 60);
    BOOST_TEST(work(20) == 20);
    BOOST_TEST(other.get() == 20);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace kept_plan_tests
