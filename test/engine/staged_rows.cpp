// Folds of short uneven rows, whose terms a GPU schedule stages for a whole group.
#include "../support/plans.hpp"

#include <rill/engine/retuned.hpp>

#include <ranges>

namespace staged_rows_tests {

namespace views = rill::views;
using support::fails;
using support::random_values;
using support::same;
using ints = std::vector<int>;

/// Rows of a few elements, some empty, and among them one of each of the `long_rows`.
ints offsets_with(const ints& long_rows, std::size_t rows, int first = 0) {
    ints offsets = random_values<int>(rows + 1, 0, 9, static_cast<unsigned>(rows));
    for (std::size_t k = 0; k < long_rows.size(); ++k) offsets[rows - k * k * 7] = long_rows[k];
    offsets[0] = first;
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    return offsets;
}

struct matrix {
    explicit matrix(ints row_offsets) : offsets(std::move(row_offsets)) {}

    ints product() const {
        ints sums(offsets.size() - 1);
        for (std::size_t row = 0; row < sums.size(); ++row)
            for (int i = offsets[row]; i < offsets[row + 1]; ++i) sums[row] += values[i] * x[columns[i]];
        return sums;
    }

    /// `function` gets a row of values and columns, and `x`.
    ints map_rows(const auto& function) const {
        const rill::vector<int> own_offsets(offsets), own_values(values), own_columns(columns), own_x(x);
        rill::vector<int> y(offsets.size() - 1, -1);
        rill::transform(views::zip(own_values, own_columns) | views::segments(own_offsets), y,
                        [&, all = rill::span(own_x)](auto row) { return function(row, all); });
        return rill::to_host(y);
    }

    ints offsets, values = random_values<int>(offsets.back() + 5, -9, 9, 2);
    ints columns = random_values<int>(values.size(), 0, 99, 3), x = random_values<int>(100, -9, 9, 4);
};

constexpr auto row_product = [](auto row, auto x) {
    return rill::reduce(row | views::transform([x](auto value, auto column) { return value * x[column]; }));
};

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(staged_rows)

BOOST_AUTO_TEST_CASE(rows_of_any_length_lie_across_tiles) {
    const rill::detail::retuned early_pieces(
        [](rill::detail::tuning& each) { each[rill::detail::tuning_row::rows].least_chunk = 512; });
    for (const ints& offsets :
         {ints{0, 0}, ints{2, 3}, offsets_with({}, 1000, 3), offsets_with({64, 65, 97, 5000}, 777),
          offsets_with({9000, 512, 513, 1535, 1537, 40'000, 70}, 5000, 1)}) {
        const matrix m(offsets);
        BOOST_TEST(same(m.map_rows(row_product), m.product()));
    }
}

BOOST_AUTO_TEST_CASE(huge_rows_serve_each_step_of_a_loop_and_have_their_faults) {
    const rill::detail::retuned early_pieces(
        [](rill::detail::tuning& each) { each[rill::detail::tuning_row::rows].least_chunk = 512; });
    matrix m(offsets_with({9000, 40'000, 600}, 3000));
    const rill::vector<int> offsets(m.offsets), values(m.values), columns(m.columns);
    rill::vector<int> x(m.x), y(3000);
    rill::iterate(9, [&] {
        rill::transform(views::zip(values, columns) | views::segments(offsets), y,
                        [all = rill::span(x)](auto row) { return row_product(row, all); });
        rill::transform(y | views::drop(2900), x, rill::_1 % 10);
    });
    for (int step = 0; step < 9; ++step)
        std::ranges::transform(m.product() | std::views::drop(2900), m.x.begin(), [](int sum) { return sum % 10; });
    BOOST_TEST(same(rill::to_host(x), m.x));

    m.columns[m.offsets[2993] - 5000] = 777;
    BOOST_TEST(fails("777 is outside the 100 elements of a span or a row. The first position with an error is 2992",
                     [&] { return m.map_rows(row_product); }));
}

BOOST_AUTO_TEST_CASE(terms_may_depend_on_their_row_and_on_nothing) {
    const matrix m(offsets_with({300}, 2000));
    ints wanted = m.product();
    const rill::scalar<int> factor(2, rill::system::default_queue());
    const auto scaled = [&](auto row, auto x) {
        const auto twice = *factor + *factor;
        return rill::reduce(row |
                            views::transform([=](auto value, auto column) { return twice * value * x[column]; })) /
               4;
    };
    BOOST_TEST(same(m.map_rows(scaled), wanted));

    const auto by_length = [](auto row, auto x) {
        const auto length = rill::cast<int>(row.size());
        return rill::reduce(row |
                            views::transform([=](auto value, auto column) { return length * value * x[column]; }));
    };
    for (std::size_t row = 0; row < wanted.size(); ++row) wanted[row] *= m.offsets[row + 1] - m.offsets[row];
    BOOST_TEST(same(m.map_rows(by_length), wanted));
}

BOOST_AUTO_TEST_CASE(only_the_terms_of_rows_can_fail) {
    matrix m(offsets_with({200}, 900, 4));
    m.columns.front() = m.columns.back() = 100;
    BOOST_TEST(same(m.map_rows(row_product), m.product()));
    m.columns[m.offsets[900] - 1] = -1;
    m.columns[m.offsets[500]] = 123;
    const auto row = std::ranges::upper_bound(m.offsets, m.offsets[500]) - m.offsets.begin() - 1;
    BOOST_TEST(fails("the index 123 is outside the 100 elements", [&] { return m.map_rows(row_product); }));
    BOOST_TEST(fails("position with an error is " + std::to_string(row), [&] { return m.map_rows(row_product); }));
}

BOOST_AUTO_TEST_CASE(bad_offsets_are_named) {
    for (const std::size_t at : {0, 1, 17, 32, 256, 900}) {
        for (const int offset : {-1, 1 << 30}) {
            matrix m(offsets_with({}, 900, 1));
            m.offsets[at] = offset;
            BOOST_TEST(fails("is outside the range", [&] { return m.map_rows(row_product); }));
        }
    }
    matrix m(offsets_with({}, 900, 1));
    std::reverse(m.offsets.begin() + 300, m.offsets.end());
    BOOST_TEST(fails("the offsets must ascend", [&] { return m.map_rows(row_product); }));
}

BOOST_AUTO_TEST_CASE(work_is_staged_only_where_all_of_it_is_wanted) {
    const rill::vector<int> offsets(offsets_with({}, 100)), values(1000);
    rill::vector<int> out(100);
    const auto is_staged = [&](const auto& rows, const auto& function) {
        return support::plans_of([&] { rill::transform(rows, out, function); }).at(0).program.find("term") != nullptr;
    };
    const auto rows = values | views::segments(offsets);
    BOOST_TEST(is_staged(rows, rill::reduce) !=
               rill::detail::target({}, nullptr).traits().is_on(rill::detail::schedule::cpu));
    BOOST_TEST(!is_staged(rows | views::stride(2), rill::reduce));
    BOOST_TEST(!is_staged(rows, [](auto row) { return row.size() > 8 ? rill::reduce(row) : 0; }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace staged_rows_tests
