// What all schedules of the histogram engine share.
//
// An `$entry` is a pair of a bin and a `$sum`, and the bin `$bins` stands for none. The kernel `tally` folds the
// entries into tables with `$combine`, from `$identity`, and `merge_tables` writes `$finish` of each total to `$out`.
#pragma once

#include <rill/codegen/fold_analysis.hpp>
#include <rill/engine/engine_kernel.hpp>

#include <functional>

namespace rill::detail {

/// Bins, and a few cells behind them, are numbered in 32 bits.
inline constexpr std::size_t most_bins = std::size_t{1} << 31;

struct tally_plan {
    std::size_t bins;
    fold_kind kind;
    const device_type *sum, *entry;

    /// Empty if `$in` gives each position's one entry. Otherwise a position has any number, and this makes the function
    /// `$visit`, which folds them straight into the tables that it is given.
    std::function<void(const shared_storage& tables, std::size_t cells)> trace_visit;

    bool expands() const { return trace_visit != nullptr; }
};

/// Gives `$tables`, which is `$table_count` tables of `$table_size` cells.
inline void use_tables(engine_kernel& kernel, const tally_plan& plan, std::size_t count, std::size_t size) {
    const scratch_pool::lease tables = kernel.where().scratch(count * size, plan.sum->size);
    kernel.bind("tables", plan.sum, tables);
    kernel.argument("table_count", static_cast<std::uint32_t>(count)).argument("table_size", std::uint64_t{size});
    if (plan.expands()) plan.trace_visit(tables, count * size);
}

} // namespace rill::detail
