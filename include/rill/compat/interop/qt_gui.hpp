// Qt's images in device memory.
#pragma once

#include <rill/compat/core/system.hpp>

#include <QImage>

namespace boost::compute {

/// @name `QImage::Format_RGB32` is `bgra` in `unorm_int8`. No other format has a counterpart
/// @{
inline image_format qt_qimage_format_to_image_format(QImage::Format format) {
    if (format != QImage::Format_RGB32)
        throw rill::opencl_error(CL_IMAGE_FORMAT_NOT_SUPPORTED, "rill: convert this QImage to Format_RGB32 first");
    return image_format(image_format::bgra, image_format::unorm_int8);
}
inline QImage::Format qt_image_format_to_qimage_format(const rill::image_format& format) {
    return format == qt_qimage_format_to_image_format(QImage::Format_RGB32) ? QImage::Format_RGB32
                                                                            : QImage::Format_Invalid;
}
inline image_format qt_qimage_get_format(const QImage& picture) {
    return qt_qimage_format_to_image_format(picture.format());
}
/// @}

namespace detail {

/// The size of `inner`, which must lie within `outer` and have pixels as large.
inline extents<2> size_within(const extents<2>& inner, const extents<2>& outer, const QImage& picture,
                              const rill::image2d& image) {
    const auto pixel = image.get_image_info<size_t>(CL_IMAGE_ELEMENT_SIZE);
    if (inner[0] > outer[0] || inner[1] > outer[1] || std::cmp_not_equal(picture.depth(), 8 * pixel))
        refuse("a QImage of ", picture.width(), " by ", picture.height(), " pixels of ", picture.depth(),
               " bits does not suit an image of ", image.width(), " by ", image.height(), " pixels of ", 8 * pixel);
    return inner;
}

} // namespace detail

/// @name Fill the target from the source's top left corner, and wait. The source must be at least as large
/// @{
inline void qt_copy_qimage_to_image2d(const QImage& from, const rill::image2d& to, const rill::command_queue& queue) {
    const auto size = detail::size_within(to.size(), dim(from.width(), from.height()), from, to);
    queue.enqueue_write_image(to, to.origin(), size, from.constBits(), static_cast<size_t>(from.bytesPerLine()));
}
inline void qt_copy_image2d_to_qimage(const rill::image2d& from, QImage& to, const rill::command_queue& queue) {
    const auto size = detail::size_within(dim(to.width(), to.height()), from.size(), to, from);
    queue.enqueue_read_image(from, from.origin(), size, to.bits(), static_cast<size_t>(to.bytesPerLine()));
}
/// @}

} // namespace boost::compute
