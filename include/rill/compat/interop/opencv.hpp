// OpenCV's matrices in buffers and images. A matrix may be a part of a larger one.
#pragma once

#include <rill/compat/algorithm/copy.hpp>
#include <rill/compat/iterator/memory.hpp>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

namespace boost::compute {
namespace detail {

/// How many `T` the bytes of a matrix make.
template <class T>
size_t length_as(const cv::Mat& mat) {
    const size_t bytes = mat.empty() ? 0 : mat.total() * mat.elemSize();
    if (bytes % sizeof(T) != 0) refuse("a cv::Mat of ", bytes, " bytes is not made of elements of ", sizeof(T));
    return bytes / sizeof(T);
}

inline size_t pixel_size(const image_object& image) { return image.get_image_info<size_t>(CL_IMAGE_ELEMENT_SIZE); }

inline void require_same_shape(const cv::Mat& mat, const image_object& image) {
    const size_t mat_pixel = mat.empty() ? 0 : mat.elemSize();
    if (std::cmp_not_equal(mat.cols, image.width()) || std::cmp_not_equal(mat.rows, image.height()) ||
        mat_pixel != pixel_size(image))
        refuse("the cv::Mat has ", mat.cols, " by ", mat.rows, " pixels of ", mat_pixel, " bytes, but the image has ",
               image.width(), " by ", image.height(), " of ", pixel_size(image));
}

/// The type of a matrix that holds the bytes of an image's pixels.
inline int mat_type_for(const image_object& image) {
    const auto channels_of = [&](int depth) {
        return CV_MAKETYPE(depth, static_cast<int>(pixel_size(image)) / CV_ELEM_SIZE1(depth));
    };
    switch (const cl_channel_type type = image.format().get_format_ptr()->image_channel_data_type) {
    case CL_UNORM_INT8:
    case CL_UNSIGNED_INT8: return channels_of(CV_8U);
    case CL_SNORM_INT8:
    case CL_SIGNED_INT8: return channels_of(CV_8S);
    case CL_UNORM_INT16:
    case CL_UNSIGNED_INT16: return channels_of(CV_16U);
    case CL_SNORM_INT16:
    case CL_SIGNED_INT16: return channels_of(CV_16S);
    case CL_SIGNED_INT32: return channels_of(CV_32S);
    case CL_FLOAT: return channels_of(CV_32F);
    default:
        throw rill::opencl_error(CL_IMAGE_FORMAT_NOT_SUPPORTED,
                                 concat("rill: no cv::Mat holds pixels of OpenCL's channel type ", type));
    }
}

} // namespace detail

/// @name Copy all the bytes of a matrix, row after row. `T` is its pixel or its channel
/// @{
template <class T>
void opencv_copy_mat_to_buffer(const cv::Mat& mat, const buffer_iterator<T>& out, detail::optional_queue queue = {}) {
    const cv::Mat flat = mat.isContinuous() ? mat : mat.clone();
    compute::copy_n(reinterpret_cast<const T*>(flat.data), detail::length_as<T>(flat), out, queue);
}
template <class T>
void opencv_copy_buffer_to_mat(const buffer_iterator<T>& first, cv::Mat& mat, detail::optional_queue queue = {}) {
    const cv::Mat flat = mat.isContinuous() ? mat : mat.clone();
    compute::copy_n(first, detail::length_as<T>(flat), reinterpret_cast<T*>(flat.data), queue);
    if (flat.data != mat.data) flat.copyTo(mat);
}
/// @}

/// @name Copy between a matrix and an image that have one shape and one size of pixel
/// @{
inline void opencv_copy_mat_to_image(const cv::Mat& mat, const image2d& image,
                                     const rill::command_queue& queue = system::default_queue()) {
    detail::require_same_shape(mat, image);
    queue.enqueue_write_image(image, image.origin(), image.size(), mat.data, mat.step).wait();
}
inline void opencv_copy_image_to_mat(const image2d& image, cv::Mat& mat,
                                     const rill::command_queue& queue = system::default_queue()) {
    detail::require_same_shape(mat, image);
    queue.enqueue_read_image(image, image.origin(), image.size(), mat.data, mat.step);
}
/// @}

/// The format of an image for the pixels of `mat`. Throws `opencl_error` if there is none.
inline image_format opencv_get_mat_image_format(const cv::Mat& mat) {
    switch (mat.type()) {
    case CV_8UC1: return image_format(CL_INTENSITY, CL_UNORM_INT8);
    case CV_8UC4: return image_format(CL_BGRA, CL_UNORM_INT8);
    case CV_16UC4: return image_format(CL_BGRA, CL_UNORM_INT16);
    case CV_32FC1: return image_format(CL_INTENSITY, CL_FLOAT);
    case CV_32FC4: return image_format(CL_RGBA, CL_FLOAT);
    default:
        throw rill::opencl_error(CL_IMAGE_FORMAT_NOT_SUPPORTED,
                                 "rill: no image format holds the pixels of a " + cv::typeToString(mat.type()));
    }
}

/// @name A new matrix or image with the other's pixels
/// @{
inline cv::Mat opencv_create_mat_with_image2d(const image2d& image,
                                              const rill::command_queue& queue = system::default_queue()) {
    cv::Mat mat(static_cast<int>(image.height()), static_cast<int>(image.width()), detail::mat_type_for(image));
    opencv_copy_image_to_mat(image, mat, queue);
    return mat;
}
inline image2d opencv_create_image2d_with_mat(const cv::Mat& mat, cl_mem_flags flags,
                                              const rill::command_queue& queue = system::default_queue()) {
    image2d image(queue.get_context(), dim(mat.cols, mat.rows), opencv_get_mat_image_format(mat), flags);
    opencv_copy_mat_to_image(mat, image, queue);
    return image;
}
/// @}

/// Shows an image in a window. Only a program that calls it needs OpenCV's highgui.
template <std::convertible_to<std::string> Name>
void opencv_imshow(const Name& window, const image2d& image,
                   const rill::command_queue& queue = system::default_queue()) {
    imshow(window, opencv_create_mat_with_image2d(image, queue));
}

/// @name OpenCV's own context and queue, which are null if it uses no OpenCL, and the buffer that a matrix is in
/// @{
inline context opencv_ocl_get_context() {
    return context(static_cast<cl_context>(cv::ocl::Context::getDefault().ptr()));
}
inline command_queue opencv_ocl_get_command_queue() {
    return command_queue(static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr()));
}
inline buffer opencv_ocl_get_buffer(const cv::UMat& mat) {
    return buffer(static_cast<cl_mem>(mat.handle(cv::ACCESS_RW)));
}
/// @}

} // namespace boost::compute
