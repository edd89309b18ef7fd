// TPC-H query 6 on generated columns, as one pipeline that reads each column once:
//
//     select sum(l_extendedprice * l_discount) from lineitem
//     where l_shipdate >= date '1994-01-01' and l_shipdate < date '1995-01-01'
//       and l_discount between 0.05 and 0.07 and l_quantity < 24
#include "command_line.hpp"

#include <rill/rill.hpp>

#include <chrono>
#include <iostream>
#include <random>

namespace {

/// Days since 1992, percent, pieces and cents.
template <class Column>
struct lineitem {
    Column ship_date, discount, quantity, price;
};

lineitem<std::vector<int>> generate(std::size_t rows) {
    std::mt19937 random(6); // NOLINT(cert-msc51-cpp): the same table in every run
    const auto column = [&](int low, int high) {
        std::vector<int> values(rows);
        for (int& value : values) value = std::uniform_int_distribution(low, high)(random);
        return values;
    };
    return {column(1, 2526), column(0, 10), column(1, 50), column(90'000, 10'500'000)};
}

constexpr int start_of_1994 = 731, start_of_1995 = 1096;

// The same two lambdas serve the device and the check on the host.
constexpr auto qualifies = [](auto row) {
    const auto [date, discount, quantity, price] = row;
    return date >= start_of_1994 && date < start_of_1995 && discount >= 5 && discount <= 7 && quantity < 24;
};

constexpr auto revenue = [](auto row) {
    const auto [date, discount, quantity, price] = row;
    return rill::cast<std::int64_t>(price) * discount;
};

std::int64_t query(const lineitem<rill::vector<int>>& table) {
    namespace views = rill::views;
    return rill::reduce(views::zip(table.ship_date, table.discount, table.quantity, table.price) |
                        views::filter(qualifies) | views::transform(revenue));
}

std::int64_t query(const lineitem<std::vector<int>>& table) {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < table.price.size(); ++i) {
        const std::tuple row(table.ship_date[i], table.discount[i], table.quantity[i], table.price[i]);
        if (qualifies(row)) sum += revenue(row);
    }
    return sum;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc > 2) throw std::invalid_argument("usage: query [ROWS]");
    const std::size_t rows = argc == 2 ? parse_count(argv[1]) : 6'000'000;
    const auto host = generate(rows);
    const lineitem<rill::vector<int>> table{rill::vector(host.ship_date), rill::vector(host.discount),
                                            rill::vector(host.quantity), rill::vector(host.price)};

    query(table); // builds the kernel, which is not to be timed
    const auto start = std::chrono::steady_clock::now();
    const std::int64_t sum = query(table);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

    if (sum != query(host)) throw std::runtime_error("the device and the host disagree");
    std::cout << "revenue " << sum / 10'000 << " from " << rows << " rows in " << time.count() << " ms on "
              << rill::system::default_device().name() << '\n';
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
