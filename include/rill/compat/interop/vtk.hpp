// VTK's arrays, points and matrices in device memory.
#pragma once

#include <rill/compat/algorithm/fold.hpp>
#include <rill/compat/iterator/memory.hpp>

#include <vtkAOSDataArrayTemplate.h>
#include <vtkMatrix4x4.h>
#include <vtkPoints.h>

namespace boost::compute {

/// Copies all components of all tuples.
template <class T>
void vtk_copy_data_array_to_buffer(const vtkAOSDataArrayTemplate<T>* from, const buffer_iterator<T>& out,
                                   detail::optional_queue queue = {}) {
    compute::copy_n(const_cast<vtkAOSDataArrayTemplate<T>*>(from)->GetPointer(0), from->GetNumberOfValues(), out,
                    queue);
}

/// Copies to the start of an array, which must have room.
template <class T>
void vtk_copy_buffer_to_data_array(const buffer_iterator<T>& first, const buffer_iterator<T>& last,
                                   vtkAOSDataArrayTemplate<T>* to, detail::optional_queue queue = {}) {
    if (last - first > to->GetSize())
        detail::refuse("the VTK array has room for ", to->GetSize(), " values, but ", last - first, " are needed");
    compute::copy(first, last, to->GetPointer(0), queue);
    to->Modified();
}

/// Each `Point` has four lanes, and gets a 1 in the last.
template <class Point>
void vtk_copy_points_to_buffer(const vtkPoints* from, const buffer_iterator<Point>& out,
                               detail::optional_queue queue = {}) {
    using lane = typename scalar_type<Point>::type;
    auto* const points = const_cast<vtkPoints*>(from);
    std::vector<Point> staged;
    for (vtkIdType k = 0; k < points->GetNumberOfPoints(); ++k) {
        double at[3];
        points->GetPoint(k, at);
        staged.emplace_back(static_cast<lane>(at[0]), static_cast<lane>(at[1]), static_cast<lane>(at[2]), lane{1});
    }
    compute::copy(staged.begin(), staged.end(), out, queue);
}

/// The least and the greatest x, then y, then z. Those of no points are VTK's: from 1 to -1.
template <detail::device_iterator I>
void vtk_compute_bounds(I first, I last, double bounds[6], detail::optional_queue queue = {}) {
    using point = std::iter_value_t<I>;
    point least(1), greatest(-1);
    compute::reduce(first, last, &least, min<point>(), queue);
    compute::reduce(first, last, &greatest, max<point>(), queue);
    for (size_t axis = 0; axis < 3; ++axis) bounds[2 * axis] = least[axis], bounds[2 * axis + 1] = greatest[axis];
}

/// @name The elements, row after row
/// @{
inline float16_ vtk_matrix4x4_to_float16(const vtkMatrix4x4* matrix) {
    return detail::with_indices<16>(
        [&](auto... i) { return float16_(static_cast<float>(matrix->Element[i / 4][i % 4])...); });
}
inline double16_ vtk_matrix4x4_to_double16(const vtkMatrix4x4* matrix) {
    return detail::with_indices<16>([&](auto... i) { return double16_(matrix->Element[i / 4][i % 4]...); });
}
/// @}

} // namespace boost::compute
