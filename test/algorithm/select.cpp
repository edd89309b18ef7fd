// Selection and permutations against the standard library's.
#include "../support/ordering.hpp"

namespace select_support {

using namespace ordering;

/// Sizes that are simply sorted, and sizes that are sampled.
std::vector<trial> selection_trials() {
    constexpr auto edge = static_cast<std::ptrdiff_t>(rill::detail::least_selected_size);
    auto all = all_shapes({edge + 4001});
    for (const std::ptrdiff_t size : std::array<std::ptrdiff_t, 6>{0, 1, 2, 3001, edge - 1, edge})
        all.push_back({shape::few_valued, size, size % 3});
    return all;
}

std::set<std::ptrdiff_t> ranks_in(std::ptrdiff_t size) {
    return {0, std::min<std::ptrdiff_t>(size, 100), size / 3, std::max<std::ptrdiff_t>(size - 1, 0), size};
}

template <class T>
std::vector<T> first_of(std::vector<T> values, std::ptrdiff_t count) {
    values.resize(std::min(count, std::ssize(values)));
    return values;
}

/// Whether nothing before position `nth` comes after `pivot`, and nothing from there on comes before it.
template <class T>
bool is_split(const std::vector<T>& values, std::ptrdiff_t nth, const T& pivot, auto compare) {
    return std::none_of(values.begin(), values.begin() + nth + 1, [&](const T& x) { return compare(pivot, x); }) &&
           std::none_of(values.begin() + nth, values.end(), [&](const T& x) { return compare(x, pivot); });
}

/// Whether `got` has just the entries of `original`, whose tags are their positions.
bool rearranges(const std::vector<entry>& got, const std::vector<entry>& original) {
    std::vector<entry> restored(original.size(), entry{~0U, ~0U});
    for (const entry& each : got)
        if (each.tag < restored.size()) restored[each.tag] = each;
    return restored == original;
}

void check_step(std::vector<entry>& host, guarded<entry>& data, bool forward) {
    const bool want = forward ? std::next_permutation(host.begin(), host.end(), ascending)
                              : std::prev_permutation(host.begin(), host.end(), ascending);
    const bool got = forward ? rill::next_permutation(data.begin(), data.end(), ascending)
                             : rill::prev_permutation(data.range(), ascending);
    BOOST_TEST_INFO_SCOPE((forward ? "next" : "previous") << " of " << host.size());
    BOOST_TEST_REQUIRE(got == want);
    BOOST_TEST_REQUIRE(data.holds(host));
}

} // namespace select_support

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(selection)

using namespace select_support;

BOOST_AUTO_TEST_CASE(nth_element) {
    const auto check = [](const trial& each, const std::set<std::ptrdiff_t>& ranks) {
        const auto entries = entries_of(each), want = sorted(entries, ascending);
        for (const std::ptrdiff_t nth : ranks) {
            BOOST_TEST_INFO_SCOPE(each << ", rank " << nth);
            guarded data(entries, each.offset);
            rill::nth_element(data.begin(), data.begin() + nth, data.end(), ascending);
            const auto got = data.values();
            BOOST_TEST_REQUIRE(rearranges(got, entries));
            if (nth < each.size) BOOST_TEST_REQUIRE(is_split(got, nth, want[nth], ascending));
        }
    };
    for (const trial& each : selection_trials()) check(each, ranks_in(each.size));
    check({shape::uniform, scaled(1'500'001)}, {scaled(750'000)});
}

BOOST_AUTO_TEST_CASE(partial_sort) {
    for (const trial& each : selection_trials()) {
        const auto entries = entries_of(each), want = sorted(entries, descending);
        for (const std::ptrdiff_t middle : ranks_in(each.size)) {
            BOOST_TEST_INFO_SCOPE(each << ", the first " << middle);
            guarded data(entries, each.offset);
            rill::partial_sort(data.begin(), data.begin() + middle, data.end(), descending);
            const auto got = data.values();
            BOOST_TEST_REQUIRE(rearranges(got, entries));
            BOOST_TEST_REQUIRE(same(first_of(got, middle), first_of(want, middle)));
        }
    }
}

BOOST_AUTO_TEST_CASE(top_k_breaks_ties_by_position) {
    const auto check = [](const trial& each, const std::set<std::ptrdiff_t>& counts) {
        const auto entries = entries_of(each), want = sorted(entries, descending);
        guarded in(entries, each.offset);
        for (const std::ptrdiff_t k : counts) {
            BOOST_TEST_INFO_SCOPE(each << ", k = " << k);
            guarded<entry> out(std::min(k, each.size), 1);
            BOOST_TEST_REQUIRE((rill::top_k(in.begin(), in.end(), k, out.begin(), descending) == out.end()));
            BOOST_TEST_REQUIRE(out.holds(first_of(want, k)));
        }
        BOOST_TEST_REQUIRE(in.holds(entries), each);
    };
    for (const trial& each : selection_trials()) check(each, {0, 1, 16, 1000, each.size / 3, each.size + 1});
    check({shape::skewed, scaled(1'500'001)}, {1000});
}

BOOST_AUTO_TEST_CASE(partial_sort_copy_fills_the_shorter_range) {
    for (const trial& each : {trial{shape::uniform, 0}, {shape::few_valued, 61, 1}, {shape::skewed, 70'001, 2}}) {
        const auto entries = entries_of(each), want = sorted(entries, ascending);
        guarded in(entries, each.offset);
        for (const std::ptrdiff_t room : {0, 40, 500}) {
            BOOST_TEST_INFO_SCOPE(each << " into " << room);
            guarded<entry> out(room, 0);
            const auto end = rill::partial_sort_copy(in.begin(), in.end(), out.begin(), out.end(), ascending);
            BOOST_TEST((end == out.begin() + std::min(room, each.size)));
            BOOST_TEST(out.holds(first_of(want, room)));
        }
    }
}

BOOST_AUTO_TEST_CASE(nans_are_selected_last) {
    const auto keys = keys_of<float>({shape::uniform, 70'001});
    const auto want = sorted(keys, nans_last(std::less<>{}));
    rill::vector<float> in(keys), out(30'000);
    BOOST_TEST((rill::partial_sort_copy(in, out) == out.end()));
    BOOST_TEST(same_bits(rill::to_host(out), first_of(want, 30'000)));

    // The first is among the zeros, and the last among the NaNs.
    for (const std::ptrdiff_t nth : {33'000, 60'000, 69'000}) {
        rill::vector data(keys);
        rill::nth_element(data, data.begin() + nth);
        BOOST_TEST(is_split(rill::to_host(data), nth, want[nth], nans_last(std::less<>{})), nth);
    }
}

BOOST_AUTO_TEST_CASE(a_broken_comparator_loses_no_element) {
    const auto entries = entries_of({shape::uniform, 70'001});
    for (const auto& order : broken_orders) {
        BOOST_TEST_INFO_SCOPE("order " << &order - broken_orders.data());
        guarded data(entries, 1);
        rill::nth_element(data.begin(), data.begin() + 35'000, data.end(), order);
        BOOST_TEST(rearranges(data.values(), entries));

        guarded<entry> out(500, 0);
        guarded in(entries, 1);
        rill::top_k(in.begin(), in.end(), 500, out.begin(), order);
        const auto all = sorted(entries), chosen = sorted(out.values());
        BOOST_TEST(std::includes(all.begin(), all.end(), chosen.begin(), chosen.end()));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(selection)

using namespace select_support;

BOOST_AUTO_TEST_CASE(default_orders_and_an_explicit_queue) {
    rill::command_queue queue(rill::system::default_context(), rill::system::default_device());
    rill::vector<u32> data{5, 9, 1, 7, 3}, out(2);
    BOOST_TEST((rill::top_k(data, 2, out.begin(), queue) == out.end()));
    BOOST_TEST(same(rill::to_host(out), std::vector<u32>{9, 7}));
    rill::partial_sort_copy(data, out, queue);
    BOOST_TEST(same(rill::to_host(out), std::vector<u32>{1, 3}));
    rill::nth_element(data, data.begin() + 3, queue);
    BOOST_TEST(rill::to_host(data)[3] == 7U);
    rill::partial_sort(data, data.begin() + 2, std::greater<>{}, queue);
    BOOST_TEST(same(first_of(rill::to_host(data), 2), std::vector<u32>{9, 7}));
}

BOOST_AUTO_TEST_CASE(misuse_is_refused) {
    rill::vector<u32> data{5, 9, 1, 7, 3}, out{0, 0};
    BOOST_TEST(refuses("has 2 elements, but 3", [&] { rill::top_k(data, 3, out.begin()); }));
    BOOST_TEST(refuses("must not be negative", [&] { rill::top_k(data, -1, out.begin()); }));
    BOOST_TEST(refuses("different ranges", [&] { rill::nth_element(data, out.begin()); }));
    BOOST_TEST(refuses("after last", [&] { rill::nth_element(data.begin() + 1, data.begin(), data.end()); }));
    BOOST_TEST(refuses("after last", [&] { rill::partial_sort(data.begin(), data.end(), data.end() - 1); }));
    BOOST_TEST(refuses("has 2 elements, but 5", [&] { return rill::is_permutation(data, out.begin()); }));
    BOOST_TEST(same(rill::to_host(data), std::vector<u32>{5, 9, 1, 7, 3}));
    BOOST_TEST(same(rill::to_host(out), std::vector<u32>{0, 0}));
}

BOOST_AUTO_TEST_CASE(is_permutation_counts_each_value) {
    for (const trial& each : all_shapes({1, 61, 70'001})) {
        BOOST_TEST_INFO_SCOPE(each);
        const auto keys = keys_of<u32>(each);
        auto others = keys;
        std::shuffle(others.begin(), others.end(), std::mt19937(each.size));
        const rill::vector a(keys), b(others);
        BOOST_TEST(rill::is_permutation(a, b));
        BOOST_TEST(rill::is_permutation(a.begin(), a.end(), b.begin()));
        BOOST_TEST(!rill::is_permutation(a.begin(), a.end(), b.begin(), b.end() - 1));
        BOOST_TEST(same(rill::to_host(b), others));

        // Where it can, the change keeps the set of values.
        others.front() = others.front() != others.back() ? others.back() : others.back() + 1;
        BOOST_TEST(!rill::is_permutation(a, rill::vector(others)));
    }
    BOOST_TEST(rill::is_permutation(rill::vector<u32>(), rill::vector<u32>()));
}

BOOST_AUTO_TEST_CASE(permutations_step_through_a_whole_cycle) {
    for (const bool forward : {true, false}) {
        std::vector<entry> host{{2, 0}, {1, 1}, {3, 2}, {2, 3}, {1, 4}};
        guarded data(host, 1);
        for (int step = 0; step < 31; ++step) check_step(host, data, forward);
    }
}

BOOST_AUTO_TEST_CASE(permutations_of_any_size) {
    for (const trial& each : all_shapes({0, 1, 2, 70'001}))
        for (const bool forward : {true, false}) {
            BOOST_TEST_INFO_SCOPE(each);
            auto host = entries_of(each);
            if (each.offset % 2 && each.size > 0) std::swap(host.front(), host[each.size / 2]);
            guarded data(host, each.offset);
            check_step(host, data, forward);
        }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
