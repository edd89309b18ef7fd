// What the radix sort's planner is asked for.
#pragma once

#include <rill/engine/spare.hpp>
#include <rill/ir/order_analysis.hpp>

namespace rill::detail {

/// The elements either lie side by side at `elements`, with or without `values` of any type, or are `viewed`.
struct radix_job {
    const key_chain& chain;
    untyped_elements elements = {}, values = {};
    std::optional<traced_sides> viewed = {};

    void add_to(call_signature& signature) const {
        const auto& [chain, elements, values, viewed] = *this;
        if (viewed) signature.add_holes({viewed->data, viewed->spare, viewed->data_out, viewed->spare_out});
        signature.add(chain.terms);
        for (const key_chain::key& each : chain.keys) signature.add_words(each.value, each.order);
        for (const untyped_elements* each : {&elements, &values}) {
            signature.add_words(each->offset, each->element_size);
            signature.add(each->memory.get());
        }
    }
};

} // namespace rill::detail
