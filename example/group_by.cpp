// TPC-H query 1 on generated columns. The filter, the arithmetic and the grouping fuse into one pass, with no sort:
//
//     select l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
//            sum(l_extendedprice * (1 - l_discount)), sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
//            avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
//     from lineitem where l_shipdate <= date '1998-12-01' - interval '90' day
//     group by l_returnflag, l_linestatus order by l_returnflag, l_linestatus
#include "command_line.hpp"

#include <rill/rill.hpp>

#include <chrono>
#include <cstdio>
#include <iostream>
#include <random>

namespace {

/// Money is exact: `price` is in cents, and each percentage that it is multiplied by adds two decimals.
struct totals {
    std::int64_t quantity, price, discounted_price, charge, discount, rows;

    bool operator==(const totals&) const = default;
};
RILL_ADAPT_STRUCT(totals, (quantity, price, discounted_price, charge, discount, rows))

constexpr std::size_t most_rows = 400'000'000; // the charges of more would not fit
constexpr std::string_view return_flags = "ANR", line_statuses = "FO";
constexpr std::size_t groups = return_flags.size() * line_statuses.size();

/// Days since 1992.
constexpr int last_order_date = 2405, today = 1263, last_counted_date = 2526 - 90;

template <template <class> class Column>
struct lineitem {
    Column<int> ship_date, price;
    Column<std::uint8_t> return_flag, line_status, quantity, discount, tax;
};

template <class T>
using host_column = std::vector<T>;
template <class T>
using device_column = rill::vector<T>;

/// With the distributions of the benchmark's specification.
lineitem<host_column> generate(std::size_t rows) {
    std::mt19937 random(1); // NOLINT(cert-msc51-cpp): the same table in every run
    const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
    const auto small = [&](int low, int high) { return static_cast<std::uint8_t>(between(low, high)); };
    lineitem<host_column> table;
    for (std::size_t i = 0; i < rows; ++i) {
        const int shipped = between(0, last_order_date) + between(1, 121), received = shipped + between(1, 30);
        const char flag = received > today ? 'N' : between(0, 1) == 0 ? 'A' : 'R';
        table.ship_date.push_back(shipped);
        table.return_flag.push_back(static_cast<std::uint8_t>(return_flags.find(flag)));
        table.line_status.push_back(static_cast<std::uint8_t>(line_statuses.find(shipped > today ? 'O' : 'F')));
        table.quantity.push_back(small(1, 50));
        table.price.push_back(table.quantity.back() * between(90'000, 209'900));
        table.discount.push_back(small(0, 10));
        table.tax.push_back(small(0, 8));
    }
    return table;
}

// The same three lambdas serve the device and the check on the host.
constexpr auto has_shipped = [](auto row) { return std::get<0>(row) <= last_counted_date; };

constexpr auto group_and_totals = [](auto row) {
    const auto [date, price, flag, status, quantity, discount, tax] = row;
    const auto discounted = rill::cast<std::int64_t>(price) * (100 - discount);
    return std::tuple(flag * int{line_statuses.size()} + status,
                      rill::make<totals>(quantity, price, discounted, discounted * (100 + tax), discount, 1));
};

constexpr auto add = [](auto a, auto b) {
    return rill::make<totals>(a.quantity + b.quantity, a.price + b.price, a.discounted_price + b.discounted_price,
                              a.charge + b.charge, a.discount + b.discount, a.rows + b.rows);
};

std::vector<totals> query(const lineitem<device_column>& t) {
    namespace views = rill::views;
    const auto rows = views::zip(t.ship_date, t.price, t.return_flag, t.line_status, t.quantity, t.discount, t.tax);
    rill::vector<totals> result(groups);
    rill::reduce_by_index(rows | views::filter(has_shipped) | views::transform(group_and_totals), result.begin(),
                          groups, totals{}, add);
    return rill::to_host(result);
}

std::vector<totals> query(const lineitem<host_column>& t) {
    std::vector<totals> result(groups);
    for (std::size_t i = 0; i < t.price.size(); ++i) {
        const std::tuple row(t.ship_date[i], t.price[i], t.return_flag[i], t.line_status[i], t.quantity[i],
                             t.discount[i], t.tax[i]);
        if (!has_shipped(row)) continue;
        const auto [group, own] = group_and_totals(row);
        totals& sum = result[static_cast<std::size_t>(group)];
        sum = add(sum, own);
    }
    return result;
}

void print(const std::vector<totals>& result) {
    std::printf("flag status %12s %18s %18s %18s %8s %10s %8s %10s\n", "sum_qty", "sum_base_price", "sum_disc_price",
                "sum_charge", "avg_qty", "avg_price", "avg_disc", "count");
    const auto over = [](std::int64_t sum, std::int64_t unit) {
        return static_cast<double>(sum) / static_cast<double>(unit);
    };
    for (std::size_t group = 0; group < groups; ++group) {
        const totals& t = result[group];
        if (t.rows == 0) continue;
        std::printf("%4c %6c %12.0f %18.2f %18.2f %18.2f %8.2f %10.2f %8.2f %10.0f\n",
                    return_flags[group / line_statuses.size()], line_statuses[group % line_statuses.size()],
                    over(t.quantity, 1), over(t.price, 100), over(t.discounted_price, 10'000),
                    over(t.charge, 1'000'000), over(t.quantity, t.rows), over(t.price, 100 * t.rows),
                    over(t.discount, 100 * t.rows), over(t.rows, 1));
    }
}

} // namespace

int main(int argc, char** argv) try {
    if (argc > 2) throw std::invalid_argument("usage: group_by [ROWS]");
    const std::size_t rows = argc == 2 ? parse_count(argv[1]) : 6'000'000;
    if (rows > most_rows) throw std::invalid_argument("the sums hold at most " + std::to_string(most_rows) + " rows");
    const auto host = generate(rows);
    const lineitem<device_column> table{rill::vector(host.ship_date),   rill::vector(host.price),
                                        rill::vector(host.return_flag), rill::vector(host.line_status),
                                        rill::vector(host.quantity),    rill::vector(host.discount),
                                        rill::vector(host.tax)};

    query(table); // builds the kernels, which is not to be timed
    const auto start = std::chrono::steady_clock::now();
    const std::vector<totals> result = query(table);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

    if (result != query(host)) throw std::runtime_error("the device and the host disagree");
    print(result);
    std::cout << rows << " rows in " << time.count() << " ms on " << rill::system::default_device().name() << '\n';
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
