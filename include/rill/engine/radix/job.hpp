// What the radix sort's planner is asked for.
#pragma once

#include <rill/engine/spare.hpp>
#include <rill/ir/order_analysis.hpp>

namespace rill::detail {

/// Its elements either lie side by side, with values of any type or none, or are those of a view.
struct radix_job {
    const key_chain& chain;
    untyped_elements elements = {}, values = {};
    std::optional<traced_sides> viewed = {};
};

} // namespace rill::detail
