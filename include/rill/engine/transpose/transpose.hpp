// The transpose engine: a copy that walks its input's axes in another order.
#pragma once

#include <rill/engine/tracer.hpp>

namespace rill::detail {

/// One axis of the output.
struct moved_axis {
    std::size_t extent = 1;
    std::size_t stride = 0; ///< in the input
};

struct transpose_job {
    traced_input in;
    traced_output out;
    std::array<moved_axis, 4> axes; ///< outermost first
};

plan plan_transpose(tracer& traced, const transpose_job& job, const device_profile& device);

/// Whether the two axes along which it would read and write span enough elements for a group.
bool suits_patches(const std::array<moved_axis, 4>& axes);

/// Copies `in` to `out`, which must not overlap it. `suits_patches` must hold for the axes.
template <view In, view Out>
void run_transpose(const In& in, const Out& out, const std::array<moved_axis, 4>& axes, optional_queue queue) {
    tracer kernel(out.size());
    const transpose_job job{kernel.input<value_t<Out>>(in), kernel.output<value_t<Out>>(out), axes};
    require_columns_apart(kernel.recorded(), out.size());
    kernel.run(plan_transpose, job, queue);
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/transpose/transpose.ipp>
#endif
