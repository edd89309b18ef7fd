// Rill's sorts, merges and selections.
#include "backend/rill.hpp"
#include "cases.hpp"

namespace perf {
namespace {

void add(roster& contenders) {
    const auto sort = [](auto& keys) { rill::sort(keys); };
    const auto segmented_sort = [](auto& offsets, auto& keys) { rill::segmented_sort(keys, offsets); };

    column c(contenders, rill_column, rill_platform{});
    c.add(cases::sort, sort);
    c.add(cases::sort_by_key, [](auto& keys, auto& values) { rill::sort_by_key(keys, values.begin()); });
    c.add(cases::top_k, [](auto& in, auto& out) { return rill::top_k(in, top_count(in.size()), out.begin()); });
    c.add(cases::nth_element, [](auto& keys) -> word {
        rill::nth_element(keys, middle_of(keys));
        return *middle_of(keys);
    });
    c.add(cases::sort_short_keys, sort);
    std::apply([&](const auto&... each) { (c.add(each, sort), ...); }, cases::other_keys);
    c.add(cases::sort_structs, [](auto& rows) { rill::sort(rows, by_a_then_b); });
    c.add(cases::sort_by_member, [](auto& rows) { rill::sort(rows, by_a); });
    c.add(cases::merge, [](auto& in, auto& out) {
        return rill::merge(in.begin(), middle_of(in), middle_of(in), in.end(), out.begin());
    });
    c.add(cases::segmented_sort_tiny, segmented_sort);
    c.add(cases::segmented_sort_short, segmented_sort);
    c.add(cases::segmented_sort_huge, segmented_sort);
    c.add(cases::segmented_sort_mixed, segmented_sort);

    column full_sort(contenders, "Full sort", rill_platform{});
    full_sort.add(cases::top_k, [](auto&, auto& keys) {
        rill::sort(keys, std::greater<>{});
        return end_of_top(keys);
    });
    full_sort.add(cases::nth_element, [](auto& keys) -> word {
        rill::sort(keys);
        return *middle_of(keys);
    });
}

const entry entered("rill", add);

} // namespace
} // namespace perf
