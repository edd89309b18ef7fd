// Tells when a branch can go only one way.
//
// Every path of a function runs on the host, so one that no value takes may do real harm there: a search that ends at a
// sentinel would read past its table, and so would `std::sort`.
#pragma once

#include <rill/ir/interval_analysis.hpp>

#include <cmath>
#include <optional>
#include <span>

namespace rill::detail {

/// A fork on the way to the current node, and the side that was taken.
struct path_fact {
    node condition;
    bool holds;
};

/// Whether `condition` holds, if it is a comparison that its operands' types and the `facts` decide.
std::optional<bool> decided_outcome(const trace& traced, node condition, std::span<const path_fact> facts);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/ir/path_analysis.ipp>
#endif
