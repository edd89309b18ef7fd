// The radix sort engine: a stable sort of any elements by a chain of keys.
#pragma once

#include <rill/engine/radix/job.hpp>
#include <rill/trace/orders.hpp>

namespace rill::detail {

/// Whether `chain` has keys, and this engine is the quicker one for it.
bool suits_radix_sort(const key_chain& chain, std::size_t size, const target& where);

plan plan_radix_sort(tracer& traced, const radix_job& job, const device_profile& device);

void run_radix_sort(const key_chain& chain, const extent& size, const untyped_elements& elements,
                    const untyped_elements& values, const target& where);

template <view V>
void run_radix_sort(const key_chain& chain, const V& data, const target& where) {
    if constexpr (lies_in_buffer<V>) {
        run_radix_sort(chain, length_of(data), elements_of(data), {}, where);
    } else {
        tracer kernel(length_of(data));
        kernel.run(plan_radix_sort, {.chain = chain, .viewed = trace_sides(kernel, data, spare_for(data))}, where);
    }
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/radix/radix_sort.ipp>
#endif
