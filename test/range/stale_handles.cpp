// Views, iterators and element references stay with their elements, or are refused.
#include "../support/support.hpp"

namespace handle_tests {

using support::refuses;
using support::same;
namespace views = rill::views;

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(handles)

BOOST_AUTO_TEST_CASE(a_handle_from_before_a_growth_is_refused) {
    const std::function<void(rill::vector<int>&)> growths[] = {
        [](auto& v) { v.reserve(100); },
        [](auto& v) { v.resize(100); },
        [](auto& v) { v.insert(v.begin(), 100, 0); },
        [](auto& v) { v.assign(100, 0); },
        [](auto& v) { v = rill::vector<int>(100); },
    };
    for (const auto& grow : growths) {
        BOOST_TEST_INFO_SCOPE("growth " << &grow - growths);
        rill::vector<int> v{1, 2, 3}, out(3);
        const auto backwards = v | views::reverse;
        const rill::span cells(v);
        const auto first = v.begin();
        grow(v);
        BOOST_TEST(refuses("new memory", [&] { rill::fill(backwards, 0); }));
        BOOST_TEST(refuses("new memory", [&] { rill::tabulate(out, [=](auto i) { return cells[i]; }); }));
        BOOST_TEST(refuses("new memory", [&] { return int{*first}; }));
        BOOST_TEST(refuses("new memory", [&] { rill::copy_n(first, 3, out.begin()); }));
    }
}

BOOST_AUTO_TEST_CASE(handles_stay_with_the_elements) {
    rill::vector<int> a{1, 2, 3}, b{7, 8};
    const auto backwards = a | views::reverse;
    const auto second = a.begin() + 1;
    const rill::vector<int> others{4, 5, 6};
    a = others;
    BOOST_TEST(same(rill::to_host(backwards), std::vector{6, 5, 4}));
    a.swap(b);
    *second = 50;
    const rill::vector<int> moved(std::move(b));
    rill::transform(backwards, backwards.begin(), rill::_1 + 1);
    BOOST_TEST(same(rill::to_host(moved), std::vector{5, 51, 7}));
    BOOST_TEST(same(rill::to_host(a), std::vector{7, 8}));
}

BOOST_AUTO_TEST_CASE(an_iterator_of_a_slice_is_a_place_in_its_range) {
    rill::vector<int> v{5, 1, 2, 3, 5, 9};
    BOOST_TEST((rill::find(v | views::drop(2), 5) - v.begin()) == 4);
    BOOST_TEST((rill::find(v | views::drop(2), 77) == v.end()));
    BOOST_TEST(((v | views::drop(2)).begin() > v.begin() + 1));
    BOOST_TEST(((v | views::drop(1) | views::take(3)).end() - (v | views::drop(3)).begin()) == 1);
    v.erase(rill::find(v | views::drop(2), 5));
    BOOST_TEST(same(rill::to_host(v), std::vector{5, 1, 2, 3, 9}));
}

BOOST_AUTO_TEST_CASE(a_copy_of_an_element_keeps_its_value) {
    rill::vector<int> v{1, 2, 3};
    auto first = v[0];
    v[0] = v[1];
    v[1] = first;
    BOOST_TEST(same(rill::to_host(v), std::vector{2, 1, 3}));
    std::iter_swap(v.begin(), v.begin() + 2);
    BOOST_TEST(same(rill::to_host(v), std::vector{3, 1, 2}));
}

BOOST_AUTO_TEST_CASE(work_through_a_view_of_a_dead_mapped_view_reaches_the_host) {
    std::vector<int> numbers(1 << 20, 1);
    const auto tail = rill::mapped_view(numbers) | views::drop(1);
    for (int round = 2; round < 6; ++round) {
        rill::transform(tail, tail.begin(), rill::_1 + 1);
        BOOST_TEST(numbers.back() == round);
    }
    BOOST_TEST(numbers.front() == 1);
}

BOOST_AUTO_TEST_CASE(elements_that_are_gone_cannot_be_reached) {
    rill::vector<int> a{1, 2, 3, 4, 5};
    const rill::vector<int> shorter{9, 9};
    const auto doubled = a | rill::views::transform(rill::_1 * 2);
    const auto front = a | rill::views::take(2);
    const rill::span all(a);
    const auto fourth = a.begin() + 3;
    a = shorter;
    BOOST_TEST(support::refuses("shrank", [&] { return rill::to_host(doubled); }));
    BOOST_TEST(support::refuses("shrank", [&] { rill::for_each(shorter, [all](auto x) { all[x - 6] = x; }); }));
    BOOST_TEST(support::refuses("no element 3", [&] { *fourth = 7; }));
    BOOST_TEST(rill::reduce(front) == 18);
}

BOOST_AUTO_TEST_CASE(an_iterator_stays_valid_while_its_vector_changes_within_its_capacity) {
    rill::vector<int> v{3, 1};
    v.reserve(8);
    const auto first = v.begin();
    v.push_back(2);
    rill::reverse(first, v.end());
    v.pop_back();
    BOOST_TEST(support::same(rill::to_host(v), std::vector{2, 1}));
    BOOST_TEST(rill::reduce(first, v.end()) == 3);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace handle_tests
