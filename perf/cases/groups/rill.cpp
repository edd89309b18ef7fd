#include "backend/rill.hpp"
#include "cases.hpp"

namespace perf {
namespace {

void add(roster& contenders) {
    const auto reduce = [](auto& keys, auto& values, auto& keys_out, auto& sums) {
        return rill::reduce_by_key(keys, values.begin(), keys_out.begin(), sums.begin()).second;
    };
    column c(contenders, rill_column, rill_platform{});
    c.add(cases::reduce_by_key_1, reduce);
    c.add(cases::reduce_by_key_4, reduce);
    c.add(cases::reduce_by_key_500, reduce);
    c.add(cases::inclusive_scan_by_key, [](auto& keys, auto& values, auto& out) {
        return rill::inclusive_scan_by_key(keys, values.begin(), out.begin());
    });
}

const entry entered("rill", add);

} // namespace
} // namespace perf
