// Scans that start anew at given offsets. Their time does not depend on the lengths of the segments.
#pragma once

#include <rill/algorithm/by_key.hpp>
#include <rill/algorithm/map.hpp>
#include <rill/range/span.hpp>

namespace rill {
namespace detail {

/// A flag for each of `size` elements: whether a segment starts there.
template <view Offsets>
buffer_view<bool> segment_starts(const Offsets& offsets, std::size_t size, const target& where) {
    const auto starts = scratch_view<bool>(where, size);
    if (size > 0) where.zero(*starts.window().memory, starts.window().offset, size);
    const auto mark = [&, flags = rill::unchecked(span(starts))](const auto& k) {
        const traced<std::size_t> begin(offsets.read({k})), end(offsets.read({rill::min(k + 1, offsets.size() - 1)}));
        check_segment(use_as<std::size_t>(begin), use_as<std::size_t>(end), size);
        expect(((k > 0) | (begin == 0)) & ((k < offsets.size() - 1) | (begin == size)),
               "the offsets of a scan must start at 0 and end at the size of its range");
        if (begin < size) flags[begin] = true;
    };
    run_for_each(views::iota(std::size_t{0}, offsets.size()), mark, where.queue());
    return starts;
}

template <class T, view In, view Offsets, device_output_iterator Out, class Operator>
Out scan_segments(const In& in, const Offsets& offsets, const Out& out, const T* init, const Operator& op,
                  optional_queue queue) {
    using checked [[maybe_unused]] = result_t<Operator, T, T>;
    const auto written = counted(out, in.size(), "the output");
    if (offsets.size() == 0) {
        if (in.size() > 0) refuse("there are no offsets for the ", in.size(), " elements of the range");
        return out;
    }
    const target where = target_among(queue, in, offsets, written);
    scan_groups(segment_starts(offsets, in.size(), where), in, written, init, op, where);
    return advanced(out, in.size());
}

struct segmented_inclusive_scan_function {
    template <sized_device_range R, sized_device_range Offsets, device_output_iterator Out,
              function_object Operator = std::plus<>>
        requires std::integral<value_t<Offsets>>
    Out operator()(R&& range, Offsets&& offsets, const Out& out, const Operator& op = {},
                   optional_queue queue = {}) const {
        const call_scope call("segmented_inclusive_scan");
        return scan_segments<value_t<R>>(view_of(range), view_of(offsets), out, nullptr, op, queue);
    }
};

struct segmented_exclusive_scan_function {
    template <sized_device_range R, sized_device_range Offsets, device_output_iterator Out, plain_value T,
              function_object Operator = std::plus<>>
        requires std::integral<value_t<Offsets>>
    Out operator()(R&& range, Offsets&& offsets, const Out& out, T init, const Operator& op = {},
                   optional_queue queue = {}) const {
        const call_scope call("segmented_exclusive_scan");
        return scan_segments(view_of(range), view_of(offsets), out, &init, op, queue);
    }
};

template <class Function>
using segmented_scan_algorithm = two_range_algorithm<with_defaults<Function, std::plus<>>>;

} // namespace detail

/// `segmented_inclusive_scan(range, offsets, out, op = std::plus<>{})` scans the elements between each two neighbouring
/// offsets, and gives the end of what it wrote. The offsets must ascend from 0 to the size, or the next wait throws.
/// The output may be the input.
inline constexpr detail::segmented_scan_algorithm<detail::segmented_inclusive_scan_function> segmented_inclusive_scan;

/// `segmented_exclusive_scan(range, offsets, out, init, op = std::plus<>{})` starts each segment from `init`, and
/// computes in its type.
inline constexpr detail::segmented_scan_algorithm<detail::segmented_exclusive_scan_function> segmented_exclusive_scan;

} // namespace rill
