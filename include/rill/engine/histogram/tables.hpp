// What all schedules of the histogram engine share. The kernel `tally` folds the entries into tables, and
// `merge_tables` writes the totals.
#pragma once

#include <rill/engine/histogram/job.hpp>
#include <rill/engine/plan_builder.hpp>

namespace rill::detail {

/// Gives `$tables`, which is `$table_count` tables of `$table_size` cells.
inline void use_tables(plan_builder& kernel, const tally_job& job, std::size_t count, std::size_t size) {
    job.tables->count = count * size;
    kernel.fill("tables", kernel.pointer(job.sum(), job.tables));
    kernel.argument("table_count", static_cast<std::uint32_t>(count));
    kernel.argument("table_size", std::uint64_t{size});
}

} // namespace rill::detail
