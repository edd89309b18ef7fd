// The standard library's sorts, merges and selections.
#include "backend/std.hpp"
#include "cases.hpp"

namespace perf {
namespace {

template <const auto& policy>
void add(roster& contenders, const char* heading) {
    const auto sort = [](auto& keys) { std::sort(policy, keys.begin(), keys.end()); };
    const auto segmented_sort = [](auto& offsets, auto& keys) {
        std::for_each(policy, counter<std::size_t>(1), counter<std::size_t>(offsets.size()), [&](std::size_t i) {
            std::sort(keys.begin() + offsets.begin()[i - 1], keys.begin() + offsets.begin()[i]);
        });
    };

    column c(contenders, heading, host_platform{}, host_sort_limit);
    c.add(cases::sort, sort);
    // The standard library sorts one range, so keys and values are joined into pairs and split again.
    c.add(cases::sort_by_key, [](auto& keys, auto& values) {
        struct pair {
            word key, value;
        };
        const host_array<pair> pairs(keys.size());
        std::transform(policy, keys.begin(), keys.end(), values.begin(), pairs.begin(), [](word key, word value) {
            return pair{key, value};
        });
        std::sort(policy, pairs.begin(), pairs.end(), [](pair x, pair y) { return x.key < y.key; });
        std::transform(policy, pairs.begin(), pairs.end(), keys.begin(), [](pair x) { return x.key; });
        std::transform(policy, pairs.begin(), pairs.end(), values.begin(), [](pair x) { return x.value; });
    });
    c.add(cases::top_k, [](auto& in, auto& out) {
        return std::partial_sort_copy(policy, in.begin(), in.end(), out.begin(), end_of_top(out), std::greater<>{});
    });
    c.add(cases::nth_element, [](auto& keys) {
        std::nth_element(policy, keys.begin(), middle_of(keys), keys.end());
        return *middle_of(keys);
    });
    c.add(cases::sort_short_keys, sort);
    std::apply([&](const auto&... each) { (c.add(each, sort), ...); }, cases::other_keys);
    c.add(cases::sort_structs, [](auto& rows) { std::sort(policy, rows.begin(), rows.end(), by_a_then_b); });
    c.add(cases::sort_by_member, [](auto& rows) { std::sort(policy, rows.begin(), rows.end(), by_a); });
    c.add(cases::merge, [](auto& in, auto& out) {
        return std::merge(policy, in.begin(), middle_of(in), middle_of(in), in.end(), out.begin());
    });
    c.add(cases::segmented_sort_tiny, segmented_sort);
    c.add(cases::segmented_sort_short, segmented_sort);
    c.add(cases::segmented_sort_huge, [sort](auto&, auto& keys) { sort(keys); });
    c.add(cases::segmented_sort_mixed, segmented_sort);
}

const entry sequential("std", [](roster& contenders) { add<std::execution::seq>(contenders, "std"); });
const entry parallel("par", [](roster& contenders) { add<std::execution::par_unseq>(contenders, "par_unseq"); });

} // namespace
} // namespace perf
