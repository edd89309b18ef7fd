// The merge engine: stable merges and merge sorts of any elements under any comparator.
#pragma once

#include <rill/engine/merge/jobs.hpp>
#include <rill/trace/orders.hpp>

namespace rill::detail {

/// Where the segments of a sort begin and end: ascending offsets, from 0 to the size.
template <class Offsets>
struct segments {
    Offsets offsets;
    std::size_t longest;
};

inline auto one_segment(std::size_t size) {
    return segments<strided_view<iota_view<std::size_t>>>{
        {views::iota(std::size_t{0}), 0, static_cast<std::int64_t>(size), 2}, size};
}

/// Whether one group of a GPU schedule can hold that many elements, and that many offsets.
bool fits_one_group(std::size_t count, std::size_t item_size, const target& where);

plan plan_few_segments(tracer& traced, const few_segments_job& job, const device_profile& device);
plan plan_merge(tracer& traced, const merge_job& job, const device_profile& device);
plan plan_merge_sort(tracer& traced, const merge_sort_job& job, const device_profile& device);

template <class T, class Compare, class Offsets>
merge_order trace_order(tracer& kernel, const Compare& compare, const segments<Offsets>& parts) {
    return {
        .compare = kernel.function<bool, T, T>([&](const auto& a, const auto& b) { return holds(compare, a, b); }),
        .offset = kernel.function<std::size_t, std::size_t>([&](const auto& k) { return parts.offsets.read({k}); }),
        .segments = minus(length_of(parts.offsets), 1),
        .longest_segment = parts.longest,
    };
}

template <class T, class Compare, class Offsets>
merge_order trace_sort_order(tracer& kernel, const Compare& compare, const segments<Offsets>& parts) {
    merge_order order = trace_order<T>(kernel, compare, parts);
    order.keys = sort_keys_of<T>(compare);
    return order;
}

/// Merges two sorted views, as elements of type `T`, into `out`, which is no longer than both. Of equal elements, those
/// of `first` come first.
template <class T, view First, view Second, view Out, class Compare>
void run_merge(const First& first, const Second& second, const Out& out, const Compare& compare, optional_queue queue) {
    const auto size = length_of(out);
    if (is_none(size)) return;
    require_apart(first, out);
    require_apart(second, out);

    tracer kernel(size);
    const merge_job job{
        .first = kernel.input<T>(first),
        .second = kernel.input<T>(second),
        .out = kernel.output<T>(out),
        .first_size = shorter(length_of(first), size),
        .order = trace_order<T>(kernel, compare, one_segment(most_of(size))),
    };
    kernel.run(plan_merge, job, queue);
}

/// Sorts each segment of a short range and gives true, if the offsets ascend within it.
template <view V, class Compare, view Offsets>
bool try_sort_few_segments(const V& data, const Compare& compare, const Offsets& offsets, const target& where) {
    using T = value_t<V>;
    const extent size = length_of(data), ends = length_of(offsets);
    if (size.is_on_device() || ends.is_on_device() || size.most() < 2 ||
        !fits_one_group(std::max(size.most(), ends.most()), sizeof(T), where))
        return false;
    tracer kernel(size);
    delivery<to_caller, bool> is_sound(kernel, where.queue());
    const few_segments_job job{kernel.input<T>(data), kernel.output<T>(data),
                               trace_sort_order<T>(kernel, compare, segments<Offsets>{offsets, size.most()}),
                               is_sound.output()};
    require_columns_apart(kernel.recorded(), size.most());
    return is_sound.run(plan_few_segments, job);
}

/// Sorts each segment of `data`, stably.
template <view V, class Compare, class Offsets>
void run_merge_sort(const V& data, const Compare& compare, const segments<Offsets>& parts, optional_queue queue,
                    bool has_alike_ties = false) {
    const auto spare = spare_for(data);
    tracer kernel(length_of(data));
    merge_sort_job job{trace_sides(kernel, data, spare), trace_sort_order<value_t<V>>(kernel, compare, parts),
                       has_alike_ties};
    if constexpr (lies_in_buffer<V>) job.whole_data = elements_of(data), job.whole_spare = elements_of(spare);
    kernel.run(plan_merge_sort, job, queue);
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/merge/merge.ipp>
#endif
