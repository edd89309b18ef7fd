// Mistakes that Boost.Compute passes over in silence.
#include "common.hpp"

#include <sstream>

namespace compat_errors {

using bc::lambda::_1, bc::lambda::_2;
using support::fails, support::has, support::ints;

BOOST_AUTO_TEST_SUITE(device)

BOOST_AUTO_TEST_CASE(a_bad_index_or_divisor_is_thrown_by_the_next_wait) {
    bc::vector<int> table(ints{10, 20, 30}), map(ints{2, -1, 0}), out(3);
    BOOST_TEST(fails("the index -1 is", [&] { bc::gather(map.begin(), map.end(), table.begin(), out.begin()); }));
    BOOST_TEST(fails("the index -1 is", [&] { bc::scatter(table.begin(), table.end(), map.begin(), out.begin()); }));
    table.reserve(100);
    map[1] = 3;
    BOOST_TEST(fails("outside the 3", [&] { bc::gather(map.begin(), map.end(), table.begin(), out.begin()); }));
    BOOST_TEST(fails("outside the 3", [&] { bc::scatter(out.begin(), out.end(), map.begin(), table.begin()); }));
    BOOST_TEST(fails("divided by zero",
                     [&] { bc::transform(table.begin(), table.end(), map.begin(), out.begin(), _1 / _2); }));
}

BOOST_AUTO_TEST_CASE(an_assignment_through_a_permutation_is_checked) {
    bc::vector<int> table(ints{10, 20, 30}), map(ints{2, 0, 2}), out(3);
    const auto first = bc::make_permutation_iterator(table.begin() + 1, map.begin());
    BOOST_TEST(fails("for_each: the index 2 is outside the 2", [&] { bc::for_each_n(first, 2, _1 = _1 + 1); }));
    BOOST_TEST(has(table, {10, 21, 30}));

    const auto repeating = bc::make_permutation_iterator(table.begin(), map.begin());
    const auto rows = bc::make_zip_iterator(boost::make_tuple(repeating, out.begin()));
    using bc::lambda::get;
    bc::for_each_n(rows, 3, get<1>(_1) = get<0>(_1));
    BOOST_TEST(has(out, {30, 10, 30}));
    BOOST_TEST(fails("the index 2 repeats", [&] { bc::for_each_n(rows, 3, get<0>(_1) = get<0>(_1) + 1); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(host)

BOOST_AUTO_TEST_CASE(a_swap_through_a_copy_loses_no_element) {
    bc::vector<int> v(ints{1, 2});
    auto first = v[0];
    v[0] = v[1];
    v[1] = first;
    BOOST_TEST(has(v, {2, 1}));
}

BOOST_AUTO_TEST_CASE(copy_n_takes_exactly_n_from_a_stream) {
    std::istringstream text("1 2 3 4");
    bc::vector<int> v(2);
    bc::copy_n(std::istream_iterator<int>(text), 2, v.begin());
    BOOST_TEST(has(v, {1, 2}));
    BOOST_TEST(*std::istream_iterator<int>(text) == 3);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace compat_errors
