// Sorts whose comparators come down to keys, and those that only look as if they did.
#include "../support/ordering.hpp"

namespace keyed_sorts {

using namespace ordering;

struct row {
    std::int32_t id;
    float weight;
    std::int16_t level;
    std::uint8_t colour;
    bool is_late;
    u32 tag;
};
RILL_ADAPT_STRUCT(row, (id, weight, level, colour, is_late, tag))

/// Each member has many ties.
std::vector<row> rows_of(std::ptrdiff_t size) {
    std::mt19937 random(static_cast<unsigned>(size));
    const auto around_zero = [&](int most) { return static_cast<int>(random() % (2 * most + 1)) - most; };
    std::vector<row> rows;
    for (const u32 tag : positions(size))
        rows.push_back({around_zero(500) * 4'000'001, static_cast<float>(around_zero(40)) * (tag % 2 ? 0.25F : -0.25F),
                        static_cast<std::int16_t>(around_zero(3) * 9001), static_cast<std::uint8_t>(random()),
                        random() % 2 == 0, tag});
    return rows;
}

/// The orders of a comparator's keys, as a '+' or a '-' for each.
template <class T = row>
std::string keys_in(const auto& compare) {
    std::string orders;
    for (const auto& key : rill::detail::sort_keys_of<T>(compare).keys)
        orders += key.order == rill::detail::sort_order::ascending ? '+' : '-';
    return orders;
}

/// While it lives, keys of several words take the radix sort at any size.
struct any_size {
    rill::detail::retuned tuned{[](rill::detail::tuning& all) { all.least_size_for_long_keys = 0; }};
};

std::vector<std::ptrdiff_t> sizes() { return {61, 3001, scaled(1'200'001)}; }

void check_rows(const auto& compare, const auto& host_compare) {
    for (const std::ptrdiff_t size : sizes()) {
        BOOST_TEST_INFO_SCOPE(size);
        const auto rows = rows_of(size);
        guarded data(rows, size % 3);
        rill::sort(data.range(), compare);
        BOOST_TEST_REQUIRE(data.holds(sorted(rows, host_compare)));
    }
}

void check_rows(const auto& compare) { check_rows(compare, compare); }

inline constexpr auto distance_from_seven = [](auto r) { return r.weight < 7 ? 7 - r.weight : r.weight - 7; };

inline constexpr auto late_then_heavy_then_id = [](auto a, auto b) {
    if (a.is_late != b.is_late) return a.is_late > b.is_late;
    if (a.weight > b.weight || b.weight > a.weight) return a.weight > b.weight;
    return a.id < b.id;
};

} // namespace keyed_sorts

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(comparators)

using namespace keyed_sorts;

BOOST_AUTO_TEST_CASE(chains_of_keys_are_seen_in_any_spelling) {
    BOOST_TEST(keys_in([](auto a, auto b) { return a.level < b.level; }) == "+");
    BOOST_TEST(keys_in([](auto a, auto b) { return b.id * 2 + b.level < a.id * 2 + a.level; }) == "-");
    BOOST_TEST(keys_in([](auto a, auto b) { return distance_from_seven(a) < distance_from_seven(b); }) == "+");
    BOOST_TEST(keys_in([](auto a, auto b) { return std::tie(a.id, b.weight) < std::tie(b.id, a.weight); }) == "+-");
    BOOST_TEST(keys_in([](auto a, auto b) { return a.id < b.id || (a.id == b.id && a.tag > b.tag); }) == "+-");
    BOOST_TEST(keys_in([](auto a, auto b) { return ((a.tag > b.tag) & (a.id == b.id)) | (a.id > b.id); }) == "--");
    BOOST_TEST(keys_in([](auto a, auto b) {
                   return std::pair(distance_from_seven(a), a.id) > std::pair(distance_from_seven(b), b.id);
               }) == "--");
    BOOST_TEST(keys_in(late_then_heavy_then_id) == "--+");
    BOOST_TEST(keys_in(rill::detail::projected<std::greater<>, float row::*>{{}, &row::weight}) == "-");
    BOOST_TEST((keys_in<std::tuple<int, double, char>>(std::less<>{}) == "+++"));
    BOOST_TEST(keys_in<__int128_t>(std::greater<>{}) == "--");
    BOOST_TEST(keys_in<float>([](auto a, auto b) { return !rill::math::isnan(a) && (b != b || a < b); }) == "+");
}

BOOST_AUTO_TEST_CASE(look_alikes_are_no_chains) {
    const int one = 1, two = 2;
    const rill::vector<int> table(9);
    const auto is_none = [](const auto& compare) { return keys_in(compare).empty(); };
    BOOST_TEST(is_none([](auto a, auto b) { return a.id <= b.id; }));
    BOOST_TEST(is_none([](auto a, auto b) { return a.id != b.id; }));
    BOOST_TEST(is_none([](auto a, auto b) { return a.id < b.level; }));
    BOOST_TEST(is_none([](auto a, auto b) { return a.id < a.id || b.id < b.id; }));
    BOOST_TEST(is_none([](auto a, auto b) { return a.id - b.id < 0; }));
    BOOST_TEST(is_none([=](auto a, auto b) { return a.id * one < b.id * two; }));
    BOOST_TEST(is_none([](auto a, auto b) { return a.id < b.id || a.tag < b.tag; }));
    BOOST_TEST(is_none([](auto a, auto b) { return a.id < b.id && a.tag < b.tag; }));
    BOOST_TEST(is_none([](auto a, auto b) { return a.is_late ? a.id < b.id : a.id > b.id; }));
    BOOST_TEST(is_none([](auto a, auto b) { return a.id < b.id || (a.level == b.level && a.tag < b.tag); }));
    BOOST_TEST(is_none([](auto a, auto b) { return a.id < b.id || (a.id == b.id && a.tag <= b.tag); }));
    BOOST_TEST(
        is_none([](auto a, auto b) { return a.weight != a.weight ? b.weight == b.weight : a.weight < b.weight; }));

    // Computing the second key of these for every element could fail, or read out of bounds.
    BOOST_TEST(is_none([](auto a, auto b) { return a.tag != b.tag ? a.tag < b.tag : 9 / a.id < 9 / b.id; }));
    BOOST_TEST(is_none([t = rill::unchecked(rill::span(table))](auto a, auto b) {
        return a.tag != b.tag ? a.tag < b.tag : t[a.id] < t[b.id];
    }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(device)
BOOST_FIXTURE_TEST_SUITE(sorting_by_keys, keyed_sorts::any_size)

using namespace keyed_sorts;

BOOST_AUTO_TEST_CASE(members_in_both_directions) {
    check_rows([](auto a, auto b) { return std::tie(a.level, b.colour) < std::tie(b.level, a.colour); });
}

BOOST_AUTO_TEST_CASE(keys_of_more_than_one_word) { check_rows(late_then_heavy_then_id); }

BOOST_AUTO_TEST_CASE(a_key_with_branches_and_a_built_in_function) {
    const auto key = [](auto r) { return rill::math::floor(distance_from_seven(r)); };
    check_rows([key](auto a, auto b) { return key(a) > key(b); });
}

BOOST_AUTO_TEST_CASE(columns_sort_as_tuples_and_nans_go_last) {
    for (const std::ptrdiff_t size : sizes()) {
        const auto weights = keys_of<float>({shape::few_valued, size});
        rill::vector device_weights(weights);
        rill::vector tags(positions(size));
        rill::sort(rill::views::zip(tags, device_weights), std::greater<>{}, [](auto, auto weight) { return weight; });
        const auto before = nans_last(std::greater<>{});
        const auto order = sorted(positions(size), [&](u32 a, u32 b) { return before(weights[a], weights[b]); });
        BOOST_TEST(same(rill::to_host(tags), order));
        BOOST_TEST(same_bits(rill::to_host(device_weights), sorted(weights, before)));
    }
}

BOOST_AUTO_TEST_CASE(a_merge_sort_puts_nans_last_too) {
    const rill::detail::retuned long_keys_merge([](auto& all) { all.least_size_for_long_keys = SIZE_MAX; });
    const auto compare = [](auto a, auto b) {
        return std::tie(b.weight, a.id, a.level) < std::tie(a.weight, b.id, b.level);
    };
    const auto before = [](const row& a, const row& b) {
        const auto heavier = nans_last(std::greater<>{});
        if (heavier(a.weight, b.weight) || heavier(b.weight, a.weight)) return heavier(a.weight, b.weight);
        return std::tie(a.id, a.level) < std::tie(b.id, b.level);
    };
    const auto tags_of = [](const std::vector<row>& rows) {
        std::vector<u32> tags(rows.size());
        std::ranges::transform(rows, tags.begin(), &row::tag);
        return tags;
    };
    for (const auto& [size, length] : {std::pair(3001, 3001), std::pair(3003, 7), std::pair(60, 20)}) {
        auto rows = rows_of(size);
        for (row& each : rows) each.weight = each.tag % 3 ? each.weight : NAN;
        rill::vector data(rows);
        if (length == size) rill::sort(data, compare);
        else rill::segmented_sort(data, rill::views::iota(0, size + 1) | rill::views::stride(length), compare);
        for (auto at = rows.begin(); at != rows.end(); at += length) std::stable_sort(at, at + length, before);
        BOOST_TEST(same(tags_of(rill::to_host(data)), tags_of(rows)));
    }
}

BOOST_AUTO_TEST_CASE(a_key_that_reads_the_sorted_range_sees_it_as_it_was) {
    for (const std::ptrdiff_t size : sizes()) {
        auto next = positions(size);
        std::shuffle(next.begin(), next.end(), std::mt19937(static_cast<unsigned>(size)));
        rill::vector data(next);
        rill::sort(data, [s = rill::span(data)](auto a, auto b) { return s[a] / 3 < s[b] / 3; });
        BOOST_TEST(same(rill::to_host(data), sorted(next, [&](u32 a, u32 b) { return next[a] / 3 < next[b] / 3; })));

        const rill::vector<u32> table(size / 2);
        BOOST_TEST(support::refuses("sort: ", [&] {
            rill::sort(data, [s = rill::span(table)](auto a, auto b) { return s[a] / 3 < s[b] / 3; });
            rill::system::finish();
        }));
        BOOST_TEST(same(sorted(rill::to_host(data)), positions(size)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
