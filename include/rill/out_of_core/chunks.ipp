#pragma once

#include <rill/out_of_core/chunks.hpp>

namespace rill::detail {

RILL_BODY std::size_t chunk_size_for(std::size_t element_size, bool in_place, chunk_needs work,
                                     std::optional<std::size_t> given_budget, const target& where) {
    // A staged upload takes a while to reach its speed. Without one, it is better to stay near the caches.
    const std::size_t enough_bytes = std::size_t{in_place && !where.traits().shares_host_memory ? 256U : 16U} << 20;
    const std::size_t enough =
        std::min(enough_bytes, where.traits().max_allocation) / std::max(element_size, work.per_element);

    // The pool rounds each of the few blocks up, by 256 bytes or by a sixty-fourth.
    const chunk_needs all = work + chunk_needs{2 * element_size, 2048};
    const std::size_t budget = given_budget.value_or(where.queue().get_device().global_memory_size() / 8);
    const std::size_t usable = budget - budget / 64, least = all.fixed + all.per_element;
    if (usable < least)
        refuse_call("a budget of ", budget, " bytes of device memory is too small for one element: this call needs ",
                    least + (least - 1) / 63);
    return std::min((usable - all.fixed) / all.per_element, std::max<std::size_t>(enough, 1));
}

} // namespace rill::detail
