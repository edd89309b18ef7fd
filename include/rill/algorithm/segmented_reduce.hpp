// One fold for each segment of a range.
#pragma once

#include <rill/algorithm/forms.hpp>
#include <rill/engine/segmented_reduce/segmented_reduce.hpp>
#include <rill/engine/transfer.hpp>

namespace rill {
namespace detail {

struct segmented_reduce_function {
    template <indexed_device_range R, offsets_range Offsets, device_output_iterator Out, plain_value T,
              function_object Operator = std::plus<>>
    mapped_t<Out, Offsets> operator()(R&& range, Offsets&& offsets, const Out& out, T init, const Operator& op = {},
                                      optional_queue queue = {}) const {
        const call_scope call("segmented_reduce");
        using checked [[maybe_unused]] = result_t<Operator, T, T>;
        const auto in = view_of(range);
        const auto ends = view_of(offsets);
        const auto segments = minus(size_of(ends), 1);
        if (is_none(segments)) return end_after(out, segments);
        const auto folds = output_at(out, segments);
        require_apart(in, folds);
        require_apart(ends, folds, "the output overlaps the offsets");
        run_segmented_reduce(in, ends, folds, init, op, queue);
        return end_after(out, segments);
    }
};

} // namespace detail

/// `segmented_reduce(range, offsets, out, init, op = std::plus<>{})` writes `init` folded with the elements between
/// each two neighbouring offsets, and gives the end of what it wrote. It computes in the type of `init`. It regroups
/// but never swaps operands, so `op` need only be associative, and the grouping is the same from run to run on one
/// device. The time depends on the numbers of elements and segments, not on the lengths.
///
/// The offsets must ascend within the range. If they do not, the output gets unspecified values, and the next wait
/// throws. The output must not overlap an input.
inline constexpr detail::two_range_algorithm<detail::with_defaults<detail::segmented_reduce_function, std::plus<>>>
    segmented_reduce;

} // namespace rill
