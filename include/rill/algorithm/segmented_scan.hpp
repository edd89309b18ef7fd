// Scans that start anew at given offsets. Their time does not depend on the lengths of the segments.
#pragma once

#include <rill/algorithm/by_key.hpp>
#include <rill/algorithm/map.hpp>
#include <rill/range/span.hpp>

namespace rill {
namespace detail {

/// A flag for each of `size` elements: whether a segment starts there.
template <view Offsets, any_length Length>
auto segment_starts(const Offsets& offsets, const Length& size, const target& where) {
    auto starts = scratch_view<bool>(where, size);
    run_map(views::repeat(false), starts, where.queue());
    const auto count = size_of(offsets);
    const auto mark = [&, flags = rill::unchecked(span(whole_of(starts)))](const auto& k) {
        const auto last = value_of(count) - 1;
        const traced<std::size_t> begin(offsets.read({k})), end(offsets.read({rill::min(k + 1, last)}));
        check_segment(use_as<std::size_t>(begin), use_as<std::size_t>(end), use_as<std::size_t>(value_of(size)));
        expect(((k > 0) | (begin == 0)) & ((k < last) | (begin == value_of(size))),
               "the offsets of a scan must start at 0 and end at the size of its range");
        if (begin < value_of(size)) flags[begin] = true;
    };
    run_for_each(views::take(views::iota(std::size_t{0}, most_of(count)), count), mark, where.queue());
    return starts;
}

template <class T, view In, view Offsets, device_output_iterator Out, class Operator>
mapped_t<Out, In> scan_segments(const In& in, const Offsets& offsets, const Out& out, const T* init, const Operator& op,
                                optional_queue queue) {
    using checked [[maybe_unused]] = result_t<Operator, T, T>;
    const auto size = length_of(in);
    const auto written = output_at(out, size);
    if (is_none(length_of(offsets)) && extent(size).least() > 0)
        refuse_call("there are no offsets for the ", most_of(size), " elements of the range");
    if (is_none(length_of(offsets)) && is_none(size)) return end_after(out, size);
    const target where = target_among(queue, in, offsets, written);
    scan_groups(segment_starts(offsets, size, where), in, written, init, op, where);
    return end_after(out, size);
}

struct segmented_inclusive_scan_function {
    template <indexed_device_range R, offsets_range Offsets, device_output_iterator Out,
              function_object Operator = std::plus<>>
    mapped_t<Out, R> operator()(R&& range, Offsets&& offsets, const Out& out, const Operator& op = {},
                                optional_queue queue = {}) const {
        const call_scope call("segmented_inclusive_scan");
        return scan_segments<value_t<R>>(view_of(range), view_of(offsets), out, nullptr, op, queue);
    }
};

struct segmented_exclusive_scan_function {
    template <indexed_device_range R, offsets_range Offsets, device_output_iterator Out, plain_value T,
              function_object Operator = std::plus<>>
    mapped_t<Out, R> operator()(R&& range, Offsets&& offsets, const Out& out, T init, const Operator& op = {},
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
