// Recognises comparators that are, whatever their spelling, `<` or `>` on numbers.
#pragma once

#include <rill/ir/trace.hpp>

namespace rill::detail {

enum class sort_order : std::uint8_t { unknown, ascending, descending };

/// What the trace of `compare(a, b)` amounts to, NaNs aside.
sort_order traced_order(const trace& compare, bool has_mixed_types);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/ir/order_analysis.ipp>
#endif
