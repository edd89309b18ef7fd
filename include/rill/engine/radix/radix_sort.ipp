#pragma once

#include <rill/engine/radix/chunks.hpp>
#include <rill/engine/radix/lone.hpp>
#include <rill/engine/radix/radix_sort.hpp>
#include <rill/engine/radix/small.hpp>
#include <rill/engine/radix/tiles.hpp>

namespace rill::detail {

RILL_BODY bool suits_radix_sort(const key_chain& chain, std::size_t size, const target& where) {
    if (chain.keys.empty() || chain.terms[0].type->size > widest_radix_element) return false;
    const std::size_t words = key_words(chain).count();
    return words == 1 || (words <= most_key_words && size >= profile_of(where).tuned.least_size_for_long_keys);
}

inline void sort_in_passes(plan_builder& kernel, radix_data& data) {
    radix_passes passes(kernel, data);
    if (kernel.may_join_launches()) small_sort(kernel, data).sort_if_in_one_merge();
    data.for_each_word([&] { passes.sort_by_word(); });
}

RILL_BODY plan plan_radix_sort(tracer& traced, const radix_job& job, const device_profile& device) {
    const device_traits& traits = device.traits;
    if (!traits.is_on(schedule::cpu) && traits.max_group_size < 32)
        refuse(traits.name, " allows too few work-items in a group for a GPU schedule's sort");

    const std::size_t most_counted = traced.size() + (std::size_t{1} << 16); // with the padding of the last tile
    const traced_function add = with_counter(
        most_counted, [&]<class Count>(Count) { return traced.function<Count, Count, Count>(std::plus<>{}); });
    plan_builder kernel(traced, device);
    radix_data data(kernel, job, add);
    if (kernel.is_on(schedule::cpu)) radix_sort_chunks(kernel, data);
    else if (fits_lone_tile(kernel, data)) sort_alone(kernel, data);
    else if (is_small_sort(kernel, data)) sort_small(kernel, data);
    else sort_in_passes(kernel, data);
    return kernel.finish();
}

RILL_BODY void run_radix_sort(const key_chain& chain, const extent& size, const untyped_elements& elements,
                              const untyped_elements& values, const target& where) {
    tracer kernel(size);
    kernel.run(plan_radix_sort, {chain, elements, values}, where);
}

} // namespace rill::detail
