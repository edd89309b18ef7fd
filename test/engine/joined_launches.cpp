// Short calls whose size is on the device. Where the device runs PTX, their kernels are joined into one launch.
#include "../support/device_sizes.hpp"
#include "../support/plans.hpp"

namespace joined_launches_tests {

using namespace rill::detail;
using support::first_on_device;
using support::first_on_host;
using support::random_values;
using support::same;

/// Whether `call` takes one launch where the device can join them, and several elsewhere.
bool is_joined_if_it_can_be(const auto& call) {
    std::size_t launches = 0;
    for (const plan& each : support::plans_of(call))
        for (const plan::step& step : each.steps) launches += std::holds_alternative<plan::launch>(step);
    return (launches == 1) == target({}, nullptr).traits().runs_ptx();
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(joined_launches)

BOOST_AUTO_TEST_CASE(a_sort_takes_the_way_that_suits_its_size) {
    constexpr std::size_t capacity = 150'000;
    const auto keys = random_values<int>(capacity, -500, 70'000);
    for (const std::size_t size : {0, 1, 300, 16'384, 16'385, 100'001, 150'000}) {
        rill::vector<int> own_keys(keys), places(capacity);
        rill::iota(places, 0);
        std::vector<int> wanted = rill::to_host(places);
        std::stable_sort(wanted.data(), wanted.data() + size, [&](int a, int b) { return keys[a] < keys[b]; });
        const auto some = first_on_device(own_keys, size);
        const auto sort = [&] { rill::sort_by_key(some, places); };
        BOOST_TEST(is_joined_if_it_can_be(sort));
        sort();
        BOOST_TEST(same(rill::to_host(places), wanted), size);
    }
}

BOOST_AUTO_TEST_CASE(a_knockout_plays_only_the_rounds_that_it_needs) {
    using entry = std::pair<int, int>;
    const auto keys = random_values<int>(40'000, 0, 300);
    std::vector<entry> entries;
    entries.reserve(keys.size());
    for (const int key : keys) entries.emplace_back(key, std::ssize(entries));
    const rill::vector<entry> all(entries);
    const auto larger = [](auto a, auto b) { return a.first > b.first; };
    for (const std::size_t size : {0, 1, 6, 128, 129, 2304, 2305, 4096, 4097, 40'000}) {
        auto wanted = first_on_host(entries, size);
        std::ranges::stable_sort(wanted, larger);
        rill::vector<entry> best(7);
        const auto some = first_on_device(all, size);
        const auto pick = [&] { return rill::async::top_k(some, 7, best, larger); };
        BOOST_TEST(is_joined_if_it_can_be(pick));
        BOOST_TEST(same(rill::to_host(pick()), first_on_host(wanted, std::min<std::size_t>(size, 7))), size);
        if (size > 6)
            BOOST_TEST(support::fails("the output has 6",
                                      [&] { rill::async::top_k(some, 7, best | rill::views::take(6), larger); }));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace joined_launches_tests
