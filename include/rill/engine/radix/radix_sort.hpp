// The radix sort engine: a stable sort of numbers that lie side by side, with values of any type or none.
#pragma once

#include <rill/engine/tracer.hpp>
#include <rill/trace/orders.hpp>

namespace rill::detail {

struct radix_job {
    const device_type* key;
    sort_order order;
    untyped_elements keys, values;
};

plan plan_radix_sort(tracer& traced, const radix_job& job, const device_profile& device);

void run_radix_sort(const device_type* key, sort_order order, const extent& size, const untyped_elements& keys,
                    const untyped_elements& values, optional_queue queue);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/radix/radix_sort.ipp>
#endif
