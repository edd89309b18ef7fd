// Gives the merge engine's kernels `$compare` and `$offset`.
#pragma once

#include <rill/engine/chain_writer.hpp>
#include <rill/engine/merge/jobs.hpp>
#include <rill/engine/plan_builder.hpp>

namespace rill::detail {

inline kernel_description& use_order(plan_builder& kernel, const merge_order& order) {
    traced_function compare = order.compare;
    if (order.keys.has_reals()) compare = {add_comparator(kernel.recorded(), order.keys), type_of<bool>()};
    return kernel.fill("compare", compare).fill("offset", order.offset);
}

} // namespace rill::detail
