// The shortcuts of long radix sorts, on inputs that take each of them and on those that mislead the sample.
#include "../support/ordering.hpp"

namespace sort_shortcuts {

using namespace ordering;

/// While it lives, every sort that takes passes has the tiles of a long one, and looks for shortcuts.
struct always_long {
    rill::detail::retuned tuned{[](rill::detail::tuning& all) { all.least_long_sort = all.most_short_size = 0; }};
};

/// Calls `check(keys)` for each pattern of 64-bit keys. The tests of 32-bit keys take their top halves.
void for_each_input(const auto& check) {
    const auto size = static_cast<std::size_t>(device_traits().is_gpu ? 600'011 : 40'009);
    const std::size_t piece = device_traits().is_gpu ? 8000 : 320;
    std::mt19937_64 random(size);
    const auto with = [&](const char* name, auto draw, auto arrange) {
        BOOST_TEST_INFO_SCOPE(name);
        std::vector<u64> keys(size);
        for (std::size_t i = 0; i < size; ++i) keys[i] = draw(i);
        arrange(keys);
        check(keys);
    };
    const auto shuffled = [&](auto& keys) { std::shuffle(keys.begin(), keys.end(), random); };
    const auto rising = [](auto& keys) { std::sort(keys.begin(), keys.end()); };
    const auto falling = [](auto& keys) { std::sort(keys.rbegin(), keys.rend()); };
    const auto any = [&](std::size_t) { return random(); };
    const auto in_threes = [](std::size_t i) { return i / 3 * 0x9e37'79b9'7f4a'7c15; };
    constexpr u64 odd_one = 0x5555'1234'0000'0000;

    with("random", any, shuffled);
    with("each three times", in_threes, shuffled);
    with(
        "a shared prefix", [&](std::size_t) { return odd_one ^ random() >> 9; }, shuffled);
    with(
        "near neighbours", [&](std::size_t i) { return in_threes(i) ^ random() % 256; }, shuffled);
    with(
        "a full bin", [&](std::size_t i) { return i < 50 ? odd_one + random() % 9999 : random(); }, shuffled);
    with(
        "a crowded bin", [&](std::size_t i) { return i < 70 ? odd_one + i % 3 : random(); }, shuffled);
    with(
        "a long run", [&](std::size_t i) { return i < piece + 9 ? odd_one ^ random() >> 16 : random(); }, shuffled);
    with(
        "a long run of one key", [&](std::size_t i) { return i < piece / 2 ? ~u64{0} : random(); }, shuffled);
    with(
        "skewed", [&](std::size_t) { return random() >> random() % 64; }, shuffled);
    with("in order", in_threes, rising);
    with("in order but for the last", in_threes, [&](auto& keys) { rising(keys), keys.back() = 0; });
    with(
        "reversed", [](std::size_t i) { return i * (~u64{0} >> 22); }, falling);
    with("reversed with ties", in_threes, falling);
    with(
        "reversed with long ties", [&](std::size_t i) { return in_threes(i / 999); }, falling);
    with("reversed but for the first", in_threes, [&](auto& keys) { falling(keys), keys.front() = 0; });
}

template <class T>
std::vector<T> made_of(const std::vector<u64>& keys, const auto& make) {
    std::vector<T> all(keys.size());
    for (u32 i = 0; i < keys.size(); ++i) all[i] = make(keys[i], i);
    return all;
}

} // namespace sort_shortcuts

BOOST_AUTO_TEST_SUITE(device)
BOOST_FIXTURE_TEST_SUITE(long_sorts, sort_shortcuts::always_long)

using namespace sort_shortcuts;

BOOST_AUTO_TEST_CASE(keys_of_64_bits) {
    for_each_input([](const std::vector<u64>& keys) {
        guarded data(keys, 1);
        rill::sort(data.range());
        BOOST_TEST(data.holds(sorted(keys)));
    });
}

BOOST_AUTO_TEST_CASE(signed_keys_of_32_bits_descending) {
    for_each_input([](const std::vector<u64>& wide) {
        const auto keys =
            made_of<std::int32_t>(wide, [](u64 key, u32) { return static_cast<std::int32_t>(~key >> 32 ^ 1U << 31); });
        guarded data(keys, 1);
        rill::sort(data.range(), std::greater<>{});
        BOOST_TEST(data.holds(sorted(keys, std::greater<>{})));
    });
}

BOOST_AUTO_TEST_CASE(keys_with_values_of_several_words) {
    using value = std::array<u32, 3>;
    for_each_input([](const std::vector<u64>& wide) {
        const auto entries = made_of<entry>(wide, [](u64 key, u32 i) { return entry{static_cast<u32>(key >> 32), i}; });
        const auto columns = [](const std::vector<entry>& all) {
            std::pair<std::vector<u32>, std::vector<value>> both;
            for (const entry& each : all)
                both.first.push_back(each.key), both.second.push_back({each.tag, ~each.tag, 7});
            return both;
        };
        const auto given = columns(entries);
        const auto want = columns(sorted(entries));
        guarded keys(given.first, 3);
        guarded values(given.second, 1);
        rill::sort_by_key(keys.range(), values.begin());
        BOOST_TEST(keys.holds(want.first));
        BOOST_TEST(values.holds(want.second));
    });
}

BOOST_AUTO_TEST_CASE(wide_elements) {
    using row = std::array<u32, 4>;
    const auto by_first = [](const auto& a, const auto& b) { return a[0] < b[0]; };
    for_each_input([&](const std::vector<u64>& wide) {
        auto rows = made_of<row>(wide, [](u64 key, u32 i) { return row{static_cast<u32>(key >> 32), i, ~i, 7}; });
        rill::vector data(rows);
        rill::sort(data, by_first);
        std::stable_sort(rows.begin(), rows.end(), by_first);
        BOOST_TEST(same(rill::to_host(data), rows));
    });
}

BOOST_AUTO_TEST_CASE(structs_in_a_view) {
    for_each_input([](const std::vector<u64>& wide) {
        auto entries = made_of<entry>(wide, [](u64 key, u32 i) { return entry{static_cast<u32>(key >> 32), i}; });
        rill::vector data(entries);
        rill::sort(data | rill::views::reverse | rill::views::take(wide.size() - 5), std::greater<>{}, &entry::key);
        std::stable_sort(entries.rbegin(), entries.rend() - 5, [](entry a, entry b) { return a.key > b.key; });
        BOOST_TEST(same(rill::to_host(data), entries));
    });
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
