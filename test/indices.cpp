// What RILL_CHECK=1 catches. The suite `checked` runs with it set.
#include "support.hpp"

namespace index_tests {

using support::refuses;
using support::same;
namespace views = rill::views;

/// A map of many tiles and chunks that reverses, and a table with room around it that no bad index may reach.
struct lookup {
    lookup() {
        rill::copy(views::reverse(views::iota(0, size)), map.begin());
        rill::iota(table, 0);
    }

    void spoil() {
        rill::fill(views::drop(map, 70'001), -2);
        map[54'321] = size + 7;
    }

    bool margins_are_intact() const {
        const std::vector<int> all = rill::to_host(padded);
        return std::count(all.begin(), all.begin() + margin, -5) + std::count(all.end() - margin, all.end(), -5) ==
               2L * margin;
    }

    static constexpr int size = 100'000, margin = 16;
    rill::vector<int> map = rill::vector<int>(size), out = rill::vector<int>(size);
    rill::vector<int> padded = rill::vector<int>(size + 2 * margin, -5);
    rill::buffer_view<int> table = views::take(views::drop(padded, margin), size);

    static constexpr std::string_view first_bad = "It is the first bad one, and comes from position 54321";
};

BOOST_FIXTURE_TEST_SUITE(checked, lookup)

BOOST_AUTO_TEST_CASE(a_gather_names_its_first_bad_index) {
    const auto gather = [&] { rill::gather(map, table.begin(), out.begin()); };
    gather();
    BOOST_TEST(same(rill::to_host(out), rill::to_host(map)));
    spoil();
    BOOST_TEST(refuses("the index 100007 is outside the 100000 elements of a gather", gather));
    BOOST_TEST(refuses(first_bad, gather));
    map[54'321] = 0;
    BOOST_TEST(refuses("the index -2 is", gather));
    BOOST_TEST(refuses(first_bad.substr(0, 20), [&] { return rill::reduce(views::gather(table, map)); }));

    const rill::vector<int> nothing;
    BOOST_TEST(refuses("outside the 0 elements", [&] { rill::gather(map, nothing.begin(), out.begin()); }));
}

BOOST_AUTO_TEST_CASE(a_scatter_writes_nothing_for_a_bad_index) {
    spoil();
    rill::fill(out, 1);
    BOOST_TEST(refuses(first_bad, [&] { rill::scatter(out, map.begin(), table.begin()); }));
    BOOST_TEST(margins_are_intact());
    BOOST_TEST(table[0] == 0);
}

BOOST_AUTO_TEST_CASE(an_index_that_is_not_used_is_not_bad) {
    spoil();
    const auto is_inside = [](auto index) { return index >= 0 && index < size; };
    rill::gather_if(map, map.begin(), table.begin(), out.begin(), is_inside);
    BOOST_TEST(out[1] == size - 2);
    const rill::span cells(table);
    BOOST_TEST(rill::count_if(map, [=](auto index) { return is_inside(index) && cells[index] >= 0; }) == 70'000U);
}

BOOST_AUTO_TEST_CASE(a_span_checks_reads_writes_and_atomics) {
    const rill::span cells(table);
    const auto change = [&] {
        rill::for_each(map, [cells](auto index) {
            cells[index] = cells[index] * 2;
            rill::atomic_add(cells[index], 1);
        });
    };
    change();
    BOOST_TEST(table[21] == 43);
    spoil();
    BOOST_TEST(refuses("100000 elements of a span. " + std::string(first_bad), change));
    BOOST_TEST(margins_are_intact());
    BOOST_TEST(table[0] == 1);
}

BOOST_AUTO_TEST_CASE(a_bad_index_ends_the_loop_that_follows_it) {
    const rill::span parent(table);
    table[9] = -3;
    const auto root_of = [parent](auto start) {
        return rill::while_loop(
            start, [&](auto at) { return parent[at] != at; }, [&](auto at) { return parent[at] - 1; });
    };
    BOOST_TEST(refuses("the index -4 is", [&] { rill::transform(map, out.begin(), root_of); }));
}

BOOST_AUTO_TEST_CASE(a_function_of_two_elements_is_checked_too) {
    const rill::span cells(table);
    map[7] = size;
    const auto by_cell = [cells](auto a, auto b) { return cells[a] < cells[b]; };
    BOOST_TEST(refuses("the index 100000 is outside", [&] { return rill::max_element(map, by_cell); }));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace index_tests
