// Highway's vectorised quicksort, on one core.
#include "backend/backends.hpp"
#include "backend/host_platform.hpp"
#include "cases.hpp"
#include "harness/column.hpp"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

namespace perf {
namespace {

void add_column(roster& contenders, const char* heading, std::int64_t disabled_targets) {
    const auto sort = [disabled_targets, sorter = std::make_shared<hwy::Sorter>()](auto& keys) {
        hwy::DisableTargets(disabled_targets);
        (*sorter)(keys.begin(), keys.size(), hwy::SortAscending{});
    };
    column c(contenders, heading, host_platform{}, host_sort_limit);
    c.add(cases::sort, sort);
    c.add(cases::sort_short_keys, sort);
}

// On some processors that have AVX-512, Highway is several times faster without it.
void add(roster& contenders) {
    add_column(contenders, "vqsort", 0);
    add_column(contenders, "vqsort AVX2", HWY_AVX3 | HWY_AVX3_DL);
}

const entry entered("vqsort", add);

} // namespace
} // namespace perf
