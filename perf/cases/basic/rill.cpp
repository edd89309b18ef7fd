// Rill's maps, folds and compactions.
#include "backend/rill.hpp"
#include "cases.hpp"
#include "mix_record.hpp"

namespace perf {
namespace {

RILL_FUNCTION(bool, branching_in_c, (int x), {
    if (x < 0) return false;
    return x > 500000000 && x % 3 == 0;
});

RILL_FUNCTION(record, mix_record_in_c, (record r), {
    record mixed;
    mixed.a = r.a + r.b;
    mixed.b = r.b ^ r.c;
    mixed.c = 3 * r.c + r.d;
    mixed.d = r.d - r.a;
    return mixed;
});

std::int64_t query6(auto& days, auto& discounts, auto& quantities, auto& prices) {
    namespace views = rill::views;
    auto matches = [](auto row) {
        auto [day, discount, quantity, price] = row;
        return day >= q6::first_day && day < q6::end_day && discount >= q6::min_discount &&
               discount <= q6::max_discount && quantity < q6::end_quantity;
    };
    auto revenue = [](auto row) { return rill::cast<std::int64_t>(std::get<3>(row)) * std::get<1>(row); };
    return rill::reduce(views::zip(days, discounts, quantities, prices) | views::filter(matches) |
                            views::transform(revenue),
                        std::int64_t{0});
}

void add(roster& contenders) {
    column c(contenders, rill_column, rill_platform{});
    c.add(cases::copy, [](auto& in, auto& out) { return rill::copy(in, out.begin()); });
    c.add(cases::transform, [](auto& in, auto& out) { return rill::transform(in, out.begin(), affine); });
    c.add(cases::fill, [](auto& out) { rill::fill(out, fill_value); });
    c.add(cases::iota, [](auto& out) { rill::iota(out, first_index); });
    c.add(cases::reverse_copy, [](auto& in, auto& out) { return rill::reverse_copy(in, out.begin()); });
    c.add(cases::accumulate, [](auto& in) { return rill::accumulate(in, word{0}); });
    c.add(cases::reduce, [](auto& in) { return rill::reduce(in, 0.0F); });
    c.add(cases::count_if, [](auto& in) { return rill::count_if(in, is_even); });
    c.add(cases::exclusive_scan, [](auto& in, auto& out) { return rill::exclusive_scan(in, out.begin(), scan_start); });
    c.add(cases::inclusive_scan, [](auto& in, auto& out) { return rill::inclusive_scan(in, out.begin()); });
    c.add(cases::copy_if, [](auto& in, auto& out) { return rill::copy_if(in, out.begin(), is_even); });
    c.add(cases::transform_if,
          [](auto& in, auto& out) { return rill::transform_if(in, out.begin(), affine, is_even); });
    c.add(cases::query6, [](auto&... columns) { return query6(columns...); });
    c.add(cases::branching_count, [](auto& in) { return rill::count_if(in, branching); });
    c.add(cases::struct_transform, [](auto& in, auto& out) { return rill::transform(in, out.begin(), mix_record); });
    const auto gather = [](auto& map, auto& in, auto& out) { return rill::gather(map, in.begin(), out.begin()); };
    c.add(cases::gather, gather), c.add(cases::checked_gather, gather);

    column unchecked(contenders, "unchecked", rill_platform{});
    unchecked.add(cases::checked_gather, [](auto& map, auto& in, auto& out) {
        return rill::transform(map, out.begin(), [from = rill::unchecked(rill::span(in))](auto i) { return from[i]; });
    });

    column by_hand(contenders, "OpenCL C", rill_platform{});
    by_hand.add(cases::branching_count, [](auto& in) { return rill::count_if(in, branching_in_c); });
    by_hand.add(cases::struct_transform,
                [](auto& in, auto& out) { return rill::transform(in, out.begin(), mix_record_in_c); });
}

const entry entered("rill", add);

} // namespace
} // namespace perf
