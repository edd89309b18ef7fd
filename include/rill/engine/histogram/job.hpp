// What the histogram engine's planner is given.
#pragma once

#include <rill/emit/filling.hpp>
#include <rill/ir/fold_analysis.hpp>
#include <rill/runtime/plan.hpp>

#include <optional>

namespace rill::detail {

/// Bins, and a few cells behind them, are numbered in 32 bits.
inline constexpr std::size_t most_bins = std::size_t{1} << 31;

/// For an input with any number of entries at each position: functions that fold them straight into `tables`.
struct tally_visits {
    traced_function visit;
    std::optional<traced_function> deposit; ///< on the GPU schedules
};

/// An entry is a pair of a bin and a sum, and the bin `bins` stands for none. Entries are folded into tables with
/// `combine`, from `identity`, and `finish` of each bin's total is written to `out`.
struct tally_job {
    std::optional<traced_input> in; ///< if each position has one entry
    traced_output out;
    traced_function combine, finish;
    traced_value identity, no_entry;
    std::size_t bins;
    fold_kind kind;
    std::shared_ptr<temporary> tables; ///< of sums. The planner sets their number
    std::optional<tally_visits> visits;

    const device_type* sum() const { return combine.type; }
    const device_type* entry() const { return no_entry.type; }
};

} // namespace rill::detail
