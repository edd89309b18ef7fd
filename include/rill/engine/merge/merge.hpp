// The merge engine: stable merges and merge sorts of any elements under any comparator.
#pragma once

#include <rill/engine/transfer.hpp>
#include <rill/range/zip.hpp>

#include <optional>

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

/// How elements are ordered, and which of them may pass each other.
struct merge_order {
    traced_function compare;
    traced_function offset; ///< of a segment
    extent segments;
    std::size_t longest_segment;
};

struct merge_job {
    traced_input first, second;
    traced_output out;
    extent first_size;
    merge_order order;
};

/// The data moves between its own place and a spare one.
struct merge_sort_job {
    traced_input data, spare;
    traced_output data_out, spare_out;
    merge_order order;
    untyped_elements whole_data = {}, whole_spare = {}; ///< the same two places, if the elements lie side by side
};

/// On the GPU schedules: sorts each tile of `in` alone, into `out`.
struct tile_sort_job {
    traced_input in;
    traced_output out;
    merge_order order;
    std::size_t* tile; ///< the planner sets it to their size
};

plan plan_tile_sort(tracer& traced, const tile_sort_job& job, const device_profile& device);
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

/// Gives the size of the tiles. `out` has room for all of `in`, and lies elsewhere.
template <view In, view Out, class Compare>
std::size_t run_tile_sort(const In& in, const Out& out, const Compare& compare, const target& where) {
    using T = value_t<In>;
    std::size_t tile = 0;
    tracer kernel(length_of(in));
    const tile_sort_job job{kernel.input<T>(in), kernel.output<T>(out),
                            trace_order<T>(kernel, compare, one_segment(kernel.size())), &tile};
    kernel.run(plan_tile_sort, job, where);
    return tile;
}

/// Room for `size` elements that wastes nothing on padding: the members of a padded tuple get a column each.
template <class T>
struct unpadded {
    static constexpr std::size_t element_size = sizeof(T);
    static auto room(std::size_t size) { return temporary_view<T>(size); }
};

/// Each column takes four of a kernel's parameters, of which a device may allow as few as 128.
inline constexpr std::size_t most_spare_columns = 8;

template <class... Members>
    requires(sizeof...(Members) > 0 && sizeof...(Members) <= most_spare_columns &&
             (unpadded<Members>::element_size + ... + 0) < sizeof(std::tuple<Members...>))
struct unpadded<std::tuple<Members...>> {
    static constexpr std::size_t element_size = (unpadded<Members>::element_size + ...);
    static auto room(std::size_t size) { return views::zip(unpadded<Members>::room(size)...); }
};

/// Room for a copy of `data` that is no larger than the data, which may be a zip of columns.
template <view V>
auto spare_for(const V& data) {
    if constexpr (lies_in_buffer<V>) return temporary_view<value_t<V>>(capacity_of(data));
    else return unpadded<value_t<V>>::room(capacity_of(data));
}

/// Sorts each segment of `data`, stably.
template <view V, class Compare, class Offsets>
void run_merge_sort(const V& data, const Compare& compare, const segments<Offsets>& parts, optional_queue queue) {
    using T = value_t<V>;
    const auto spare = spare_for(data);
    tracer kernel(length_of(data));
    merge_sort_job job{
        .data = kernel.input<T>(data),
        .spare = kernel.input<T>(spare),
        .data_out = kernel.output<T>(data),
        .spare_out = kernel.output<T>(spare),
        .order = trace_order<T>(kernel, compare, parts),
    };
    require_columns_apart(kernel.recorded(), capacity_of(data));
    if constexpr (lies_in_buffer<V>)
        job.whole_data = untyped_elements(whole_of(data).window()), job.whole_spare = untyped_elements(spare.window());
    kernel.run(plan_merge_sort, job, queue);
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/merge/merge.ipp>
#endif
