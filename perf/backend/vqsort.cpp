// Highway's vectorised quicksort, on one core.
#include "backend/backends.hpp"
#include "backend/host_platform.hpp"
#include "harness/column.hpp"
#include "sorting_cases.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace perf {

void add_vqsort(roster& contenders) {
    const auto sort = [sorter = std::make_shared<hwy::Sorter>()](auto& keys) {
        (*sorter)(keys.begin(), keys.size(), hwy::SortAscending{});
    };
    column c(contenders, "vqsort", host_platform{}, host_sort_limit);
    c.add(cases::sort, sort);
    c.add(cases::sort_64_bit, sort);
    c.add(cases::sort_short_keys, sort);
}

} // namespace perf
