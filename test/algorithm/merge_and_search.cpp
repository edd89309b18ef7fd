// The algorithms on sorted ranges against the standard library's.
#include "../support/ordering.hpp"

namespace merge_support {

using namespace ordering;
using entries = std::vector<entry>;

/// Two sorted ranges with `each.size` elements in all, `eighths / 8` of them in the first. Sorted keys put all of the
/// first before the second, and reversed keys after it.
std::pair<entries, entries> halves_of(const trial& each, std::ptrdiff_t eighths) {
    const auto all = entries_of(each);
    const auto middle = all.begin() + each.size * eighths / 8;
    return {sorted(entries(all.begin(), middle), ascending), sorted(entries(middle, all.end()), ascending)};
}

/// `algorithm` writes what `reference` does, into an output with no room to spare.
void check_combination(const trial& each, std::ptrdiff_t eighths, const auto& algorithm, const auto& reference) {
    BOOST_TEST_INFO_SCOPE(each << ", " << eighths << "/8 in the first");
    const auto [a, b] = halves_of(each, eighths);
    entries want;
    reference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(want), ascending);

    guarded first(a, each.offset), second(b, each.offset / 2);
    guarded<entry> out(want.size(), each.offset % 2);
    const auto end = algorithm(first.begin(), first.end(), second.begin(), second.end(), out.begin(), ascending);
    BOOST_TEST_REQUIRE((end == out.end()));
    BOOST_TEST_REQUIRE(out.holds(want));
}

void check_set_operation(const auto& algorithm, const auto& reference) {
    for (const trial& each : all_shapes({0, 1, 2, 61, 3001}))
        for (const std::ptrdiff_t eighths : {0, 3, 7, 8}) check_combination(each, eighths, algorithm, reference);
    for (const trial& each : all_shapes({scaled(70'001)}))
        check_combination(each, 3 + each.offset, algorithm, reference);
    check_combination({shape::skewed, scaled(500'009)}, 4, algorithm, reference);
}

entries joined(entries a, const entries& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

std::vector<u32> column_of(const entries& rows, u32 entry::*member) {
    std::vector<u32> column(rows.size());
    std::transform(rows.begin(), rows.end(), column.begin(), std::mem_fn(member));
    return column;
}

/// Both extremes, and some of the keys with their neighbours.
entries needles_for(const entries& haystack) {
    entries needles{{0, 0}, {0x7fff'ffff, 0}};
    for (std::size_t i = 0; i < haystack.size(); i += 1 + haystack.size() / 500)
        for (const u32 key : {haystack[i].key - 1, haystack[i].key, haystack[i].key + 1})
            needles.push_back({key & 0x7fff'ffff, 0});
    return needles;
}

#define FROM_STD(name) [](auto... args) { return std::name(args...); }

} // namespace merge_support

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(merging)

using namespace merge_support;

BOOST_AUTO_TEST_CASE(merge) {
    for (const trial& each : thorough_trials(rill::detail::tuning_row::short_merge))
        check_combination(each, 2 + each.offset, rill::merge, FROM_STD(merge));
    for (const trial& each : all_shapes({1, 20'001}))
        for (const std::ptrdiff_t eighths : {0, 1, 8}) check_combination(each, eighths, rill::merge, FROM_STD(merge));
}

BOOST_AUTO_TEST_CASE(merge_by_key) {
    for (const trial& each : usual_trials()) {
        BOOST_TEST_INFO_SCOPE(each);
        const auto [a, b] = halves_of(each, 3);
        const rill::vector a_keys(column_of(a, &entry::key)), a_tags(column_of(a, &entry::tag));
        const rill::vector b_keys(column_of(b, &entry::key)), b_tags(column_of(b, &entry::tag));
        guarded<u32> keys(each.size, each.offset), tags(each.size, 1);
        const auto ends =
            rill::merge_by_key(a_keys, b_keys, a_tags.begin(), b_tags.begin(), keys.begin(), tags.begin());

        const auto want = sorted(joined(a, b), ascending);
        BOOST_TEST_REQUIRE((ends == std::pair(keys.end(), tags.end())));
        BOOST_TEST_REQUIRE(keys.holds(column_of(want, &entry::key)));
        BOOST_TEST_REQUIRE(tags.holds(column_of(want, &entry::tag)));
    }
}

BOOST_AUTO_TEST_CASE(inplace_merge) {
    for (const trial& each : usual_trials())
        for (const std::ptrdiff_t eighths : {0, 5, 8}) {
            BOOST_TEST_INFO_SCOPE(each << ", " << eighths << "/8 in the first");
            const auto [a, b] = halves_of(each, eighths);
            guarded data(joined(a, b), each.offset);
            rill::inplace_merge(data.begin(), data.begin() + std::ssize(a), data.end(), ascending);
            BOOST_TEST_REQUIRE(data.holds(sorted(joined(a, b), ascending)));
        }
}

BOOST_AUTO_TEST_CASE(views_of_different_types_merge_in_their_common_type) {
    namespace views = rill::views;
    const auto shorts = sorted(keys_of<std::int16_t>({shape::uniform, 20'001}));
    const rill::vector first(shorts);
    guarded<int> out(shorts.size() + 50'000, 1);
    const auto second = views::iota(0, 50'000) | views::transform([](auto i) { return 70'000 - 3 * i; });
    rill::merge(first | views::reverse, second, out.begin(), std::greater<>{});

    std::vector<int> want(shorts.begin(), shorts.end());
    for (int i = 0; i < 50'000; ++i) want.push_back(70'000 - 3 * i);
    BOOST_TEST(out.holds(sorted(want, std::greater<>{})));
}

BOOST_AUTO_TEST_CASE(unsorted_inputs_and_broken_comparators_lose_no_element) {
    const auto check = [](const entries& a, const entries& b, const auto& order) {
        guarded first(a, 0), second(b, 1);
        guarded<entry> out(a.size() + b.size(), 2);
        rill::merge(first.begin(), first.end(), second.begin(), second.end(), out.begin(), order);
        BOOST_TEST(same(sorted(out.values()), sorted(joined(a, b))));
    };
    for (const std::ptrdiff_t size : {61, 3001, 70'001}) {
        BOOST_TEST_INFO_SCOPE(size);
        check(entries_of({shape::uniform, size}), entries_of({shape::uniform, size / 2}, 1), ascending);
        const auto [a, b] = halves_of({shape::uniform, size}, 3);
        for (const auto& order : broken_orders) check(a, b, order);
    }
}

BOOST_AUTO_TEST_CASE(disorder_in_one_stretch_loses_nothing_and_leaves_no_trace) {
    for (const std::ptrdiff_t size : sizes_for_every_split_search()) {
        BOOST_TEST_INFO_SCOPE(size);
        auto [a, b] = halves_of({shape::uniform, size}, 4);
        std::reverse(a.begin() + size / 4, a.end());
        std::reverse(b.begin() + size / 4, b.end());
        rill::vector<entry> out(a.size() + b.size());
        rill::merge(rill::vector(a), rill::vector(b), out.begin(), ascending);
        BOOST_TEST(same(sorted(rill::to_host(out)), sorted(joined(a, b))));
        check_combination({shape::uniform, size}, 4, rill::merge, FROM_STD(merge));
    }
}

BOOST_AUTO_TEST_CASE(the_kernels_for_long_inputs_merge_and_lose_nothing) {
    const treated_as_long scope;
    for (const trial& each : thorough_trials(rill::detail::tuning_row::merge))
        check_combination(each, 2 + each.offset, rill::merge, FROM_STD(merge));

    const entries a = entries_of({shape::uniform, 30'001}), b = entries_of({shape::uniform, 20'001}, 1);
    rill::vector<entry> out(a.size() + b.size());
    rill::merge(rill::vector(a), rill::vector(b), out.begin(), ascending);
    BOOST_TEST(same(sorted(rill::to_host(out)), sorted(joined(a, b))));
}

BOOST_AUTO_TEST_CASE(set_union) { check_set_operation(rill::set_union, FROM_STD(set_union)); }

BOOST_AUTO_TEST_CASE(set_intersection) { check_set_operation(rill::set_intersection, FROM_STD(set_intersection)); }

BOOST_AUTO_TEST_CASE(set_difference) { check_set_operation(rill::set_difference, FROM_STD(set_difference)); }

BOOST_AUTO_TEST_CASE(set_symmetric_difference) {
    check_set_operation(rill::set_symmetric_difference, FROM_STD(set_symmetric_difference));
}

BOOST_AUTO_TEST_CASE(set_operations_at_tile_edges_and_with_runs_of_every_length) {
    for (const trial& each : thorough_trials(rill::detail::tuning_row::set))
        if (each.size < 200'000) check_combination(each, 2 + each.offset, rill::set_union, FROM_STD(set_union));
    for (const u32 keys : {7, 100, 1500, 9000}) {
        BOOST_TEST_INFO_SCOPE(keys << " keys");
        const auto few = [&](std::ptrdiff_t size, u32 seed) {
            entries all = entries_of({shape::uniform, size}, seed);
            for (entry& each : all) each.key %= keys;
            return sorted(all, ascending);
        };
        const entries a = few(21'000, 0), b = few(19'000, 1);
        entries want;
        std::ranges::set_symmetric_difference(a, b, std::back_inserter(want), ascending);
        guarded<entry> out(want.size(), 0);
        rill::set_symmetric_difference(rill::vector(a), rill::vector(b), out.begin(), ascending);
        BOOST_TEST(out.holds(want));
    }
}

BOOST_AUTO_TEST_CASE(set_operations_on_unsorted_ranges_are_refused_or_repeat_nothing) {
    const rill::detail::retuned with_several_warps([](auto& all) { // so that some run without bounds checks
        all[rill::detail::tuning_row::set].tiles.back() = {.group = 64, .bytes = 248, .items = 31, .waves = 0};
    });
    for (const std::ptrdiff_t size : {5, 61, 3001, 50'000}) {
        const entries a = entries_of({shape::uniform, size});
        guarded first(a, 0), second(entries_of({shape::uniform, size * 3 / 5}, 1), 0);
        guarded<entry> out(a.size(), 0);
        auto end = out.begin();
        try {
            end = rill::set_difference(first.begin(), first.end(), second.begin(), second.end(), end, ascending);
        } catch (const rill::error& refusal) {
            BOOST_TEST(refusal.what() == "rill: set_difference: both ranges must be sorted by the comparator");
        }
        entries kept = out.values();
        kept.resize(static_cast<std::size_t>(end - out.begin()));
        auto next = a.begin();
        for (const entry& each : kept) {
            next = std::find(next, a.end(), each);
            BOOST_TEST_REQUIRE((next++ != a.end()), "the output is no subsequence of the input");
        }
    }
}

BOOST_AUTO_TEST_CASE(searches_of_a_long_range_for_many_needles) {
    for (const trial& each : {trial{shape::uniform, 65'536}, {shape::skewed, 69'631}, {shape::few_valued, 70'001}}) {
        BOOST_TEST_INFO_SCOPE(each);
        const auto host = sorted(keys_of<u32>(each));
        auto needles = host;
        for (std::size_t i = 0; i < needles.size(); i += 3) needles[i] += i % 2 ? 1 : -1;
        needles.insert(needles.end(), {0, ~0U, host.back()});
        std::vector<std::pair<u32, u32>> want;
        for (const u32 needle : needles) {
            const auto [first, last] = std::ranges::equal_range(host, needle);
            want.emplace_back(first - host.begin(), last - host.begin());
        }
        rill::vector<std::pair<u32, u32>> found(needles.size());
        rill::equal_range(guarded(host, 1).range(), rill::vector(needles), found.begin());
        BOOST_TEST(same(rill::to_host(found), want));
    }
}

BOOST_AUTO_TEST_CASE(includes_counts_duplicates) {
    for (const trial& each : usual_trials()) {
        BOOST_TEST_INFO_SCOPE(each);
        const auto whole = sorted(entries_of(each), ascending);
        entries some;
        std::copy_if(whole.begin(), whole.end(), std::back_inserter(some), [](entry x) { return x.tag % 3 == 0; });
        const rill::vector all(whole), part(some);
        BOOST_TEST(rill::includes(all, all, ascending));
        BOOST_TEST(rill::includes(all, part, ascending));
        BOOST_TEST(rill::includes(part, all, ascending) == (each.size < 2));
        if (each.size == 0) continue;

        // `greedy` is as long as `whole`, but has one more copy of the largest key.
        auto greedy = whole;
        greedy.front() = whole.back();
        std::rotate(greedy.begin(), greedy.begin() + 1, greedy.end());
        BOOST_TEST(rill::includes(all, rill::vector(greedy), ascending) == (whole.front().key == whole.back().key));
    }
}

BOOST_AUTO_TEST_CASE(searches_for_many_needles) {
    for (const trial& each : usual_trials()) {
        BOOST_TEST_INFO_SCOPE(each);
        const auto host = sorted(entries_of(each), descending), host_needles = needles_for(host);
        std::vector<std::size_t> lower, upper;
        std::vector<std::uint8_t> found;
        for (const entry& needle : host_needles) {
            const auto [first, last] = std::equal_range(host.begin(), host.end(), needle, descending);
            lower.push_back(first - host.begin());
            upper.push_back(last - host.begin());
            found.push_back(first != last);
        }

        guarded haystack(host, each.offset);
        const rill::vector needles(host_needles);
        const auto search = [&](const auto& algorithm, auto out) {
            return algorithm(haystack.begin(), haystack.end(), needles.begin(), needles.end(), out, descending) - out;
        };
        guarded<std::size_t> firsts(needles.size(), 0), lasts(needles.size(), 1);
        guarded<std::uint8_t> flags(needles.size(), 2);
        BOOST_TEST(search(rill::lower_bound, firsts.begin()) == std::ssize(needles));
        BOOST_TEST(search(rill::upper_bound, lasts.begin()) == std::ssize(needles));
        BOOST_TEST(search(rill::binary_search, flags.begin()) == std::ssize(needles));
        BOOST_TEST_REQUIRE(firsts.holds(lower));
        BOOST_TEST_REQUIRE(lasts.holds(upper));
        BOOST_TEST_REQUIRE(flags.holds(found));

        // The two outputs change roles, so that neither holds its answer already.
        const auto pairs = rill::views::zip(lasts.range(), firsts.range());
        BOOST_TEST(search(rill::equal_range, pairs.begin()) == std::ssize(needles));
        BOOST_TEST_REQUIRE(lasts.holds(lower));
        BOOST_TEST_REQUIRE(firsts.holds(upper));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(merging)

using namespace merge_support;

BOOST_AUTO_TEST_CASE(searches_for_one_needle) {
    const std::vector<int> host{99, -4, 1, 1, 1, 2, 5, 5, 8, -99};
    const rill::vector data(host);
    for (std::ptrdiff_t size = 0; size <= 8; ++size)
        for (int needle = -5; needle <= 9; ++needle) {
            BOOST_TEST_INFO_SCOPE(needle << " among " << size);
            const auto first = data.begin() + 1, last = first + size;
            const auto [low, high] = std::equal_range(host.begin() + 1, host.begin() + 1 + size, needle);
            const std::pair want(data.begin() + (low - host.begin()), data.begin() + (high - host.begin()));
            BOOST_TEST((rill::lower_bound(first, last, needle) == want.first));
            BOOST_TEST((rill::upper_bound(first, last, needle) == want.second));
            BOOST_TEST((rill::equal_range(first, last, needle) == want));
            BOOST_TEST(rill::binary_search(first, last, needle) == (low != high));
        }
}

BOOST_AUTO_TEST_CASE(set_operations_by_key) {
    struct label {
        char text[3];
        bool operator==(const label&) const = default;
    };
    using labels = std::vector<label>;
    const rill::vector<int> a{1, 3, 3, 3, 7}, b{0, 3, 3, 7, 7};
    const rill::vector a_labels(labels{{"a0"}, {"a1"}, {"a2"}, {"a3"}, {"a4"}});
    const rill::vector b_labels(labels{{"b0"}, {"b1"}, {"b2"}, {"b3"}, {"b4"}});
    rill::vector<int> keys(7);
    rill::vector<label> values(7);
    const auto wrote = [&](const auto& ends, const std::vector<int>& want_keys, const labels& want_labels) {
        return rill::to_host(keys.begin(), ends.first) == want_keys &&
               rill::to_host(values.begin(), ends.second) == want_labels;
    };
    const auto call = [&](const auto& algorithm) {
        return algorithm(a, b, a_labels.begin(), b_labels.begin(), keys.begin(), values.begin());
    };
    BOOST_TEST(wrote(call(rill::set_union_by_key), {0, 1, 3, 3, 3, 7, 7},
                     {{"b0"}, {"a0"}, {"a1"}, {"a2"}, {"a3"}, {"a4"}, {"b4"}}));
    BOOST_TEST(wrote(call(rill::set_difference_by_key), {1, 3}, {{"a0"}, {"a3"}}));
    BOOST_TEST(wrote(call(rill::set_symmetric_difference_by_key), {0, 1, 3, 7}, {{"b0"}, {"a0"}, {"a3"}, {"b4"}}));
    BOOST_TEST(wrote(rill::set_intersection_by_key(a, b, a_labels.begin(), keys.begin(), values.begin()), {3, 3, 7},
                     {{"a1"}, {"a2"}, {"a4"}}));

    const auto counted = rill::set_intersection_by_key(a, b, a_labels.begin(), rill::discard, values.begin() + 4);
    BOOST_TEST((counted == std::pair(rill::discard + 3, values.end())));
    BOOST_TEST(refuses("the output of values has 2 elements, but 3", [&] {
        rill::set_intersection_by_key(a, b, a_labels.begin(), keys.begin(), values.begin() + 5);
    }));
}

BOOST_AUTO_TEST_CASE(a_needle_keeps_its_type) {
    const rill::vector<int> data{1, 2, 2, 3};
    BOOST_TEST((rill::lower_bound(data, 2.5F) == data.begin() + 3));

    const rill::vector<entry> rows{{1, 0}, {4, 1}, {4, 2}, {6, 3}};
    BOOST_TEST((rill::upper_bound(rows, 4U, [](auto key, auto row) { return key < row.key; }) == rows.begin() + 3));
}

BOOST_AUTO_TEST_CASE(ranges_and_an_explicit_queue) {
    rill::command_queue queue(rill::system::default_context(), rill::system::default_device());
    const rill::vector<int> a{1, 3, 3}, b{2, 3};
    rill::vector<int> out{0, 0, 0, 0, 0};
    BOOST_TEST((rill::set_union(a, b, out.begin(), queue) == out.begin() + 4));
    BOOST_TEST(same(rill::to_host(out), std::vector{1, 2, 3, 3, 0}));
    rill::inplace_merge(out, out.begin() + 4, queue);
    BOOST_TEST(same(rill::to_host(out), std::vector{0, 1, 2, 3, 3}));
    BOOST_TEST((rill::merge(a, b, out.begin(), std::less<>{}, queue) == out.end()));
    BOOST_TEST(same(rill::to_host(out), std::vector{1, 2, 3, 3, 3}));
    BOOST_TEST(rill::binary_search(out, 2, queue));
}

BOOST_AUTO_TEST_CASE(short_outputs_are_refused) {
    const rill::vector<entry> a{{1, 0}, {3, 1}, {5, 2}, {7, 3}}, b{{1, 4}, {3, 5}, {4, 6}};
    rill::vector<entry> out(1);
    const auto combine = [&](const auto& algorithm) { return [&] { algorithm(a, b, out.begin(), ascending); }; };
    BOOST_TEST(refuses("has 1 elements, but 7", combine(rill::merge)));
    BOOST_TEST(refuses("has 1 elements, but 5", combine(rill::set_union)));
    BOOST_TEST(refuses("has 1 elements, but 2", combine(rill::set_intersection)));
    BOOST_TEST(refuses("has 1 elements, but 2", combine(rill::set_difference)));
    BOOST_TEST(refuses("has 1 elements, but 3", combine(rill::set_symmetric_difference)));

    rill::vector<std::size_t> indices(2);
    BOOST_TEST(refuses("has 2 elements, but 3", [&] { rill::lower_bound(a, b, indices.begin(), ascending); }));

    const rill::vector<u32> keys{1, 2}, lone{1};
    rill::vector<u32> four(4), other_four(4), three(3);
    const auto by_key = [&](const auto& values, auto& keys_out, auto& values_out) {
        return
            [&] { rill::merge_by_key(keys, keys, keys.begin(), values.begin(), keys_out.begin(), values_out.begin()); };
    };
    BOOST_TEST(refuses("second range of values", by_key(lone, four, other_four)));
    BOOST_TEST(refuses("output of keys", by_key(keys, three, four)));
    BOOST_TEST(refuses("output of values", by_key(keys, four, three)));
}

BOOST_AUTO_TEST_CASE(an_output_over_an_input_is_refused) {
    const auto host = entries_of({shape::sorted, 12});
    rill::vector data(host);
    const auto at = data.begin();
    const auto into = [&](const auto& algorithm, std::ptrdiff_t start) {
        return [&, start] { algorithm(at, at + 3, at + 8, at + 11, at + start, ascending); };
    };
    BOOST_TEST(refuses("overlap", into(rill::merge, 0)));
    BOOST_TEST(refuses("overlap", into(rill::merge, 3)));
    BOOST_TEST(refuses("overlap", into(rill::set_union, 2)));
    BOOST_TEST(refuses("overlap", into(rill::set_difference, 8)));
    BOOST_TEST(same(rill::to_host(data), host));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
