// The grid engine: a map that gives its views the coordinates of each position, so that they need not divide.
#pragma once

#include <rill/engine/tracer.hpp>

namespace rill::detail {

/// Both functions take a position and its three coordinates.
struct grid_job {
    traced_function_at read;  ///< also takes whether they are in the interior, where no clamp is needed
    traced_function_at write; ///< also takes the element
    std::array<std::size_t, 3> extents;
};

plan plan_grid(tracer& traced, const grid_job& job, const device_profile& device);

/// Neighbouring work-items take neighbouring columns, and each takes several rows.
constexpr bool suits_grid(const std::array<std::size_t, 3>& extents) {
    return extents[0] > 0 && extents[1] >= 4 && extents[2] >= 16;
}

/// Writes each element of `in` to `out`, unless there is a hazard. Both have these `extents`.
template <view In, view Out>
overlap try_grid_map(const In& in, const Out& out, const std::array<std::size_t, 3>& extents, optional_queue queue) {
    using item = value_t<Out>;
    using index = std::size_t;
    tracer kernel(out.size());
    const auto read = [&](const auto& i, const auto& plane, const auto& row, const auto& column, const auto&) {
        kernel.bound_index(i);
        const grid_place place{{plane, row, column}, extents};
        return in.read({.i = i, .walk = position::walks::in_order, .place = &place});
    };
    const auto write = [&](const auto& i, const auto& plane, const auto& row, const auto& column, const auto& x) {
        const grid_place place{{plane, row, column}, extents};
        write_converted(out, {.i = i, .walk = position::walks::in_order, .place = &place}, x);
    };
    const grid_job job{
        .read = kernel.function_at<item, index, index, index, bool>(read),
        .write = kernel.function_at<void, index, index, index, item>(write),
        .extents = extents,
    };
    if (const overlap hazard = kernel.hazard(); hazard != overlap::none) return hazard;
    kernel.run(plan_grid, job, queue);
    return overlap::none;
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/grid/grid.ipp>
#endif
