// Eigen's matrices in device memory.
#pragma once

#include <rill/compat/algorithm/copy.hpp>
#include <rill/compat/iterator/memory.hpp>

#include <Eigen/Core>

namespace boost::compute {

/// @name Copy all the coefficients, in the order in which the matrix stores them
/// @{
template <class Matrix>
void eigen_copy_matrix_to_buffer(const Eigen::PlainObjectBase<Matrix>& matrix,
                                 const buffer_iterator<typename Matrix::Scalar>& out,
                                 detail::optional_queue queue = {}) {
    compute::copy_n(matrix.data(), matrix.size(), out, queue);
}
template <class Matrix>
void eigen_copy_buffer_to_matrix(const buffer_iterator<typename Matrix::Scalar>& first,
                                 Eigen::PlainObjectBase<Matrix>& matrix, detail::optional_queue queue = {}) {
    compute::copy_n(first, matrix.size(), matrix.data(), queue);
}
/// @}

/// @name The coefficients, column after column
/// @{
inline float16_ eigen_matrix4f_to_float16(const Eigen::Matrix4f& matrix) {
    return detail::with_indices<16>([&](auto... i) { return float16_(matrix.data()[i]...); });
}
inline double16_ eigen_matrix4d_to_double16(const Eigen::Matrix4d& matrix) {
    return detail::with_indices<16>([&](auto... i) { return double16_(matrix.data()[i]...); });
}
/// @}

} // namespace boost::compute

BOOST_COMPUTE_TYPE_NAME(Eigen::Vector2i, int2)
BOOST_COMPUTE_TYPE_NAME(Eigen::Vector4i, int4)
BOOST_COMPUTE_TYPE_NAME(Eigen::Vector2f, float2)
BOOST_COMPUTE_TYPE_NAME(Eigen::Vector4f, float4)
BOOST_COMPUTE_TYPE_NAME(Eigen::Matrix2f, float4)
BOOST_COMPUTE_TYPE_NAME(Eigen::Matrix4f, float16)
BOOST_COMPUTE_TYPE_NAME(Eigen::Vector2d, double2)
BOOST_COMPUTE_TYPE_NAME(Eigen::Vector4d, double4)
BOOST_COMPUTE_TYPE_NAME(Eigen::Matrix2d, double4)
BOOST_COMPUTE_TYPE_NAME(Eigen::Matrix4d, double16)
