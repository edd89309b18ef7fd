// The sorts against `std::stable_sort`.
#include "../support/ordering.hpp"

#include <rill/engine/radix/small.hpp>

namespace sort_support {

using namespace ordering;
using rill::detail::tuning_row;

/// Gives `others`, and trials that are just large enough for a GPU schedule to sort in radix passes: one for each shape
/// of keys, and those at the edge of each possible tile.
template <class Key>
std::vector<trial> with_radix_passes(const std::vector<trial>& others, tuning_row row) {
    const std::size_t small = rill::detail::most_small_keys({device_traits()}, sizeof(Key));
    const auto tile = rill::detail::device_profile{device_traits()}.tile(row);
    std::set edges{small};
    for (std::size_t size = tile.group; size <= tile.group * tile.items; size += tile.group)
        edges.insert((small / size + 2) * size);

    auto all = all_shapes({static_cast<std::ptrdiff_t>(small + 1)});
    add_edges(all, edges);
    all.insert(all.end(), others.begin(), others.end());
    return all;
}

template <class T, class Compare, class HostCompare>
void check_sort(const std::vector<T>& values, const trial& each, Compare compare, HostCompare host_compare) {
    BOOST_TEST_INFO_SCOPE(each);
    guarded data(values, each.offset);
    rill::sort(data.begin(), data.end(), compare);
    BOOST_TEST_REQUIRE(data.holds(sorted(values, host_compare)));
}

/// The value at position `i` is `value_of(i)`. Keys and values are aligned differently.
template <class Key, class Compare, class HostCompare>
void check_sort_by_key(const trial& each, Compare compare, HostCompare host_compare, auto value_of) {
    const auto keys = keys_of<Key>(each);
    const auto arranged = [](const std::vector<u32>& order, auto element) {
        std::vector<decltype(element(0U))> elements(order.size());
        std::transform(order.begin(), order.end(), elements.begin(), element);
        return elements;
    };

    BOOST_TEST_INFO_SCOPE(each);
    guarded device_keys(keys, each.offset);
    guarded device_values(arranged(positions(each.size), value_of), each.offset / 2);
    rill::stable_sort_by_key(device_keys.begin(), device_keys.end(), device_values.begin(), compare);

    const auto order = sorted(positions(each.size), [&](u32 a, u32 b) { return host_compare(keys[a], keys[b]); });
    BOOST_TEST_REQUIRE(device_keys.holds(arranged(order, [&](u32 i) { return keys[i]; })));
    BOOST_TEST_REQUIRE(device_values.holds(arranged(order, value_of)));
}

/// Larger than any word, and no multiple of a wide one.
struct parcel {
    u64 a, b, c, d, e;
};
RILL_ADAPT_STRUCT(parcel, (a, b, c, d, e))

struct pixel {
    std::uint8_t red, green, blue;
};
RILL_ADAPT_STRUCT(pixel, (red, green, blue))

u32 position_of(u32 i) { return i; }

parcel parcel_of(u64 i) { return {i, ~i, i << 32, 3 * i, i * i}; }

pixel pixel_of(u32 i) {
    return {static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(i >> 8), static_cast<std::uint8_t>(i >> 16)};
}

/// Rill cannot read this comparator as a comparison of keys, so it takes the merge sort.
inline constexpr auto by_low_byte = [](auto a, auto b) { return (a & 255) - (b & 255) < 0; };

/// Checks how much scratch memory a sort of `size` keys takes, with as many of each `Value`. It counts the bytes that
/// the sort leaves in the pool.
template <class Key, class... Value>
void check_scratch(std::size_t size, auto compare) {
    const std::size_t row = (sizeof(Key) + ... + sizeof(Value));
    auto& pool = rill::detail::context_state::of(rill::system::default_context())->scratch();
    rill::vector keys{std::vector<Key>(size)};
    std::tuple<rill::vector<Value>...> values{rill::vector{std::vector<Value>(size)}...};

    pool.clear();
    if constexpr (sizeof...(Value) == 0) rill::sort(keys, compare);
    else rill::sort_by_key(keys, std::get<0>(values).begin(), compare);
    const double copies = static_cast<double>(pool.free_bytes()) / static_cast<double>(size * row);
    BOOST_TEST_MESSAGE(size << " rows of " << row << " bytes take " << copies << " copies");
    BOOST_TEST_INFO_SCOPE(size << " rows of " << row << " bytes");
    BOOST_TEST(copies >= 1.0);
    BOOST_TEST(copies <= 1.15);
}

/// Offsets from `first` to `last`, where `length(random)` draws a segment's length.
std::vector<int> offsets_of(int first, int last, auto length) {
    std::mt19937 random(last);
    std::vector<int> offsets{first};
    while (offsets.back() < last) offsets.push_back(std::min(last, offsets.back() + static_cast<int>(length(random))));
    return offsets;
}

template <class T>
std::vector<T> sorted_segments(std::vector<T> values, const std::vector<int>& offsets, auto compare) {
    for (std::size_t i = 1; i < offsets.size(); ++i)
        std::stable_sort(values.begin() + offsets[i - 1], values.begin() + offsets[i], compare);
    return values;
}

void check_segmented_sort(const trial& each, const std::vector<int>& offsets) {
    BOOST_TEST_INFO_SCOPE(each << " in " << offsets.size() - 1 << " segments");
    const auto entries = entries_of(each);
    guarded data(entries, each.offset);
    const rill::vector ends(offsets);
    rill::segmented_sort(data.begin(), data.end(), ends.begin(), ends.end(), ascending);
    BOOST_TEST_REQUIRE(data.holds(sorted_segments(entries, offsets, ascending)));
}

} // namespace sort_support

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(sorting)

using namespace sort_support;

BOOST_AUTO_TEST_CASE(words) {
    for (const trial& each : with_radix_passes<u32>(thorough_trials(tuning_row::lone_radix), tuning_row::radix))
        check_sort(keys_of<u32>(each), each, std::less<>{}, std::less<>{});
}

BOOST_AUTO_TEST_CASE(words_with_values) {
    for (const trial& each : with_radix_passes<u32>(thorough_trials(tuning_row::lone_radix), tuning_row::radix_pairs))
        check_sort_by_key<u32>(each, std::less<>{}, std::less<>{}, position_of);
}

BOOST_AUTO_TEST_CASE(signed_64_bit_keys_descending) {
    for (const trial& each :
         with_radix_passes<std::int64_t>(thorough_trials(tuning_row::lone_radix), tuning_row::radix))
        check_sort(keys_of<std::int64_t>(each), each, std::greater<>{}, std::greater<>{});
}

BOOST_AUTO_TEST_CASE(tiles_in_two_uneven_windows) {
    const rill::detail::retuned halved([](rill::detail::tuning& all) {
        all.most_window_bytes = 0;
        for (rill::detail::tile_tuning& each : all[tuning_row::radix].tiles) each.items = 3;
    });
    const auto by_half = [](auto a, auto b) { return a / 2 < b / 2; };
    for (const trial& each : with_radix_passes<u32>({}, tuning_row::radix)) {
        check_sort(keys_of<u32>(each), each, std::less<>{}, std::less<>{});
        check_sort(keys_of<u32>(each), each, by_half, by_half);
    }
}

BOOST_AUTO_TEST_CASE(values_in_the_place_of_the_bins) {
    const rill::detail::retuned crowded([](rill::detail::tuning& all) { all.most_window_bytes = 0; });
    for (const trial& each : with_radix_passes<u32>({}, tuning_row::radix_pairs))
        check_sort_by_key<u32>(each, std::less<>{}, std::less<>{}, position_of);
}

BOOST_AUTO_TEST_CASE(narrow_keys_in_several_portions) {
    const auto tile = rill::detail::device_profile{device_traits()}.tile(tuning_row::radix);
    const auto size =
        static_cast<std::ptrdiff_t>(2 * rill::detail::tuning_table.most_undivided_tiles * tile.group * tile.items + 1);
    const trial uniform{shape::uniform, size, 1}, one_digit{shape::one_digit, size};
    check_sort(keys_of<std::uint8_t>(uniform), uniform, std::less<>{}, std::less<>{});
    for (const trial& each : {uniform, one_digit})
        check_sort(keys_of<std::uint16_t>(each), each, std::less<>{}, std::less<>{});
}

BOOST_AUTO_TEST_CASE(signed_bytes_with_values_of_three_bytes) {
    for (const trial& each : with_radix_passes<std::int8_t>(usual_trials(), tuning_row::radix_pairs))
        check_sort_by_key<std::int8_t>(each, std::less<>{}, std::less<>{}, pixel_of);
}

BOOST_AUTO_TEST_CASE(short_keys_descending_with_large_values) {
    for (const trial& each : with_radix_passes<std::uint16_t>(usual_trials(), tuning_row::radix_pairs))
        check_sort_by_key<std::uint16_t>(each, std::greater<>{}, std::greater<>{}, parcel_of);
}

// Only the radix sort puts NaNs last, so this also shows that each spelling is recognised.
BOOST_AUTO_TEST_CASE(floats_under_each_spelling_of_less) {
    const auto order = nans_last(std::less<>{});
    for (const trial& each : with_radix_passes<float>(usual_trials(), tuning_row::radix))
        check_sort(keys_of<float>(each), each, std::less<>{}, order);

    const trial each{shape::uniform, 3001};
    const auto check = [&](auto compare) { check_sort(keys_of<float>(each), each, compare, order); };
    check(std::less<float>{}); // NOLINT(modernize-use-transparent-functors)
    check(rill::_1 < rill::_2);
    check([](auto a, auto b) { return b > a; });
    check([](auto a, auto b) { return !(a >= b); });
    check([](auto a, auto b) { return a != b && a <= b; });
    check([](auto a, auto b) { return std::tie(a) < std::tie(b); });
}

BOOST_AUTO_TEST_CASE(doubles_descending_with_values) {
    for (const trial& each : with_radix_passes<double>(usual_trials(), tuning_row::radix_pairs))
        check_sort_by_key<double>(each, std::greater<>{}, nans_last(std::greater<>{}), position_of);
}

BOOST_AUTO_TEST_CASE(structs_under_a_comparator) {
    for (const trial& each : thorough_trials(tuning_row::merge_sort))
        check_sort(entries_of(each), each, ascending, ascending);
    for (const trial& each : all_shapes({3001})) check_sort(entries_of(each), each, descending, descending);
}

BOOST_AUTO_TEST_CASE(numbers_under_a_comparator_with_large_values) {
    for (const trial& each : usual_trials())
        check_sort_by_key<std::uint16_t>(each, by_low_byte, by_low_byte, parcel_of);
}

// The pool rounds up most just past a power of two.
BOOST_AUTO_TEST_CASE(scratch_is_one_copy_and_at_most_15_percent) {
    constexpr std::size_t large = std::size_t{1} << 25;
    check_scratch<std::uint8_t>(large + 1, std::less<>{});
    check_scratch<std::uint16_t>(large / 2 + 1, std::less<>{});
    check_scratch<u32>(large / 4 + 1, std::less<>{});
    check_scratch<std::int64_t>(large / 8 + 1, std::greater<>{});
    check_scratch<u32, u32>(large / 8 + 1, std::less<>{});
    check_scratch<std::int8_t, pixel>(large / 4 + 1, std::less<>{});
    check_scratch<entry>((1 << 18) + 1, ascending);
    check_scratch<entry>(large / 8 + 1, [](auto a, auto b) { return a.key < b.key; });
    check_scratch<std::uint16_t, parcel>((1 << 16) + 1, by_low_byte);
}

BOOST_AUTO_TEST_CASE(a_broken_comparator_loses_no_element) {
    for (const trial& each : {trial{shape::uniform, 61}, {shape::few_valued, 3001, 1}, {shape::uniform, 40'001, 2}}) {
        const auto entries = entries_of(each);
        for (const auto& order : broken_orders) {
            BOOST_TEST_INFO_SCOPE(each << " under order " << &order - broken_orders.data());
            guarded data(entries, each.offset);
            rill::sort(data.begin(), data.end(), order);
            BOOST_TEST(same(sorted(data.values()), sorted(entries)));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_random_comparator_loses_no_element_however_splits_are_found) {
    for (const std::ptrdiff_t size : sizes_for_every_split_search()) {
        BOOST_TEST_INFO_SCOPE(size);
        const auto entries = entries_of({shape::uniform, size});
        guarded data(entries, 0);
        rill::sort(data.begin(), data.end(), broken_orders.back());
        BOOST_TEST(same(sorted(data.values()), sorted(entries)));
    }
}

BOOST_AUTO_TEST_CASE(a_strided_view_leaves_the_rest) {
    for (const std::ptrdiff_t size : {61, 210'001}) {
        auto want = keys_of<u32>({shape::uniform, size});
        rill::vector data(want);
        rill::sort(data | rill::views::stride(3));

        std::vector<u32> thirds;
        for (std::size_t i = 0; i < want.size(); i += 3) thirds.push_back(want[i]);
        for (std::size_t i = 0; const u32 key : sorted(thirds)) want[3 * i++] = key;
        BOOST_TEST(same(rill::to_host(data), want));
    }
}

BOOST_AUTO_TEST_CASE(a_reversed_zip_sorts_as_tuples) {
    const auto first = keys_of<u32>({shape::few_valued, 20'001}), second = keys_of<u32>({shape::uniform, 20'001});
    rill::vector a(first), b(second);
    rill::stable_sort(rill::views::zip(a, b) | rill::views::reverse);

    const auto rows = [](const std::vector<u32>& x, const std::vector<u32>& y) {
        std::vector<std::pair<u32, u32>> all(x.size());
        std::transform(x.begin(), x.end(), y.begin(), all.begin(), [](u32 p, u32 q) { return std::pair(p, q); });
        return all;
    };
    BOOST_TEST(same(rows(rill::to_host(a), rill::to_host(b)), sorted(rows(first, second), std::greater<>{})));
}

BOOST_AUTO_TEST_CASE(segments_of_every_length) {
    for (const int longest : {1, 2, 7, 16, 32, 47, 48, 49, 300, 2100, 5000, 20'000})
        for (const shape keys : {shape::uniform, shape::few_valued}) {
            BOOST_TEST_INFO_SCOPE("segments of up to " << longest);
            const auto up_to_longest = [&](auto& random) { return random() % (longest + 1); };
            check_segmented_sort({keys, 50'001, longest % 3}, offsets_of(5, 49'990, up_to_longest));
            check_segmented_sort({keys, 30'000}, offsets_of(0, 30'000, [&](auto&) { return longest; }));
        }
}

BOOST_AUTO_TEST_CASE(segments_of_a_short_range) {
    for (const int size : {2, 3, 31, 100, 127, 128, 129, 1000, 2047, 2048, 2049})
        for (const int longest : {1, 5, 70, 3000}) {
            const auto up_to_longest = [&](auto& random) { return random() % (longest + 1); };
            check_segmented_sort({shape::few_valued, size}, offsets_of(0, size, up_to_longest));
            check_segmented_sort({shape::uniform, size, 1}, offsets_of(size / 3, size - size / 4, up_to_longest));
        }
    const auto entries = entries_of({shape::reversed, 10});
    rill::vector data(entries);
    for (const auto& offsets : {std::vector{0, 6, 5, 10}, {-1, 4, 10}, {0, 4, 11}, {0, 65'540}, {-9, -2}})
        BOOST_TEST(refuses("offsets", [&] { rill::segmented_sort(data, rill::vector(offsets), ascending); }));
    BOOST_TEST(same(rill::to_host(data), entries));
}

BOOST_AUTO_TEST_CASE(short_segments_of_integers) {
    const auto keys = keys_of<u32>({shape::skewed, 20'001});
    for (const int longest : {8, 32}) {
        const auto offsets = offsets_of(3, 20'000, [&](auto& random) { return random() % (longest + 1); });
        guarded data(keys, 1);
        rill::segmented_sort(data.range(), rill::vector(offsets), std::greater<>{});
        BOOST_TEST(data.holds(sorted_segments(keys, offsets, std::greater<>{})), longest);
    }
}

BOOST_AUTO_TEST_CASE(huge_segments_among_tiny_ones) {
    const auto mixed = [](auto& random) { return random() % 2000 ? random() % 8 : random() % 60'000; };
    for (const trial& each : all_shapes({70'001})) check_segmented_sort(each, offsets_of(3, 70'000, mixed));
    const auto many = static_cast<int>(scaled(1'000'003));
    check_segmented_sort({shape::uniform, many}, offsets_of(0, many, mixed));
    check_segmented_sort({shape::few_valued, 70'001}, {7, 7, 69'000, 69'000});
    check_segmented_sort({shape::few_valued, 70'001}, {0, 1, 70'000, 70'001});
}

BOOST_AUTO_TEST_CASE(no_segments_change_nothing) {
    check_segmented_sort({shape::uniform, 61}, {9});
    check_segmented_sort({shape::uniform, 61}, {61, 61, 61});
    check_segmented_sort({shape::uniform, 0}, {0, 0});
}

BOOST_AUTO_TEST_CASE(segments_of_floats_end_with_their_nans) {
    const auto keys = keys_of<float>({shape::uniform, 20'001});
    for (const int longest : {30, 9000, 20'001}) {
        const auto offsets = offsets_of(0, 20'001, [&](auto&) { return longest; });
        rill::vector data(keys);
        rill::segmented_sort(data, rill::vector(offsets));
        BOOST_TEST(same_bits(rill::to_host(data), sorted_segments(keys, offsets, nans_last(std::less<>{}))), longest);
    }
}

BOOST_AUTO_TEST_CASE(a_broken_comparator_keeps_elements_in_their_segments) {
    for (const auto& sizes : {std::pair(120, 30), {20'001, 8}, {20'001, 30}, {20'001, 9000}})
        for (const auto& order : broken_orders) {
            const int size = sizes.first, longest = sizes.second;
            const auto entries = entries_of({shape::uniform, size});
            BOOST_TEST_INFO_SCOPE("segments of up to " << longest << " under order " << &order - broken_orders.data());
            const auto offsets = offsets_of(2, size - 1, [&](auto& random) { return random() % longest; });
            guarded data(entries, 1);
            rill::segmented_sort(data.range(), rill::vector(offsets), order);
            BOOST_TEST(same(sorted_segments(data.values(), offsets, std::less<>{}),
                            sorted_segments(entries, offsets, std::less<>{})));
        }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(sorting)

using namespace sort_support;

BOOST_AUTO_TEST_CASE(ranges_and_an_explicit_queue) {
    rill::command_queue queue(rill::system::default_context(), rill::system::default_device());
    rill::vector<u32> keys{3, 1, 3, 2}, values{0, 1, 2, 3};
    rill::sort_by_key(keys, values.begin(), queue);
    BOOST_TEST(same(rill::to_host(keys), std::vector<u32>{1, 2, 3, 3}));
    BOOST_TEST(same(rill::to_host(values), std::vector<u32>{1, 3, 0, 2}));

    rill::sort(values.begin() + 1, values.end(), std::less<>{}, queue);
    BOOST_TEST(same(rill::to_host(values), std::vector<u32>{1, 0, 2, 3}));
    rill::stable_sort(values, queue);
    BOOST_TEST(same(rill::to_host(values), std::vector<u32>{0, 1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(bad_ranges_are_refused) {
    const std::vector<u32> unsorted{4, 3, 2, 1};
    rill::vector keys(unsorted), values(unsorted);
    BOOST_TEST(refuses("after last", [&] { rill::sort(keys.end(), keys.begin()); }));
    BOOST_TEST(refuses("different ranges", [&] { rill::sort(keys.begin(), values.end()); }));
    BOOST_TEST(refuses("has 3 elements, but 4", [&] { rill::sort_by_key(keys, values.begin() + 1); }));
    BOOST_TEST(refuses("overlap", [&] { rill::sort_by_key(keys, keys.begin()); }));
    BOOST_TEST(refuses("overlap", [&] { rill::sort_by_key(keys.begin(), keys.end() - 1, keys.begin() + 1); }));
    BOOST_TEST(same(rill::to_host(keys), unsorted));
    BOOST_TEST(same(rill::to_host(values), unsorted));
}

BOOST_AUTO_TEST_CASE(bad_offsets_are_refused) {
    const auto entries = entries_of({shape::reversed, 10});
    rill::vector data(entries);
    const auto with = [&](const std::vector<int>& offsets) {
        return [&data, offsets] { rill::segmented_sort(data, rill::vector(offsets), ascending); };
    };
    BOOST_TEST(refuses("must ascend", with({0, 6, 5, 10})));
    BOOST_TEST(refuses("must ascend", with({10, 0})));
    BOOST_TEST(refuses("segmented_sort: one of the offsets is -1,", with({-1, 4, 10})));
    BOOST_TEST(refuses("is 11, but the range has 10", with({0, 4, 11})));
    const rill::vector<std::uint64_t> huge{0, 4, UINT64_MAX};
    BOOST_TEST(refuses("is 18446744073709551615,", [&] { rill::segmented_sort(data, huge, ascending); }));
    BOOST_TEST(same(rill::to_host(data), entries));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
