// Device memory that kernels read and write as pixels.
#pragma once

#include <rill/core/extents.hpp>
#include <rill/core/image_format.hpp>
#include <rill/core/lists.hpp>
#include <rill/core/memory_object.hpp>

namespace rill {

/// An image of any kind. Copies share it.
class image_object : public memory_object {
public:
    using memory_object::memory_object;

    /// The answer of `clGetImageInfo`.
    template <detail::info_answer T>
    T get_image_info(cl_image_info name) const {
        return detail::info<T>("clGetImageInfo", clGetImageInfo, get(), name);
    }

    /// @name What its pixels hold
    /// @{
    image_format format() const { return get_image_info<cl_image_format>(CL_IMAGE_FORMAT); }
    image_format get_format() const { return format(); }
    /// @}

    /// @name In pixels. A dimension that the image lacks is 1
    /// @{
    std::size_t width() const { return pixels(CL_IMAGE_WIDTH); }
    std::size_t height() const { return pixels(CL_IMAGE_HEIGHT); }
    std::size_t depth() const { return pixels(CL_IMAGE_DEPTH); }
    /// @}

protected:
    static std::vector<image_format> formats_for(cl_mem_object_type kind, const context& owner, cl_mem_flags flags);

private:
    std::size_t pixels(cl_image_info along) const;
};

/// An image of `N` dimensions, known as `image1d`, `image2d` and `image3d`.
///
/// In the constructors, `host_ptr` goes with the flags `use_host_ptr` and `copy_host_ptr`. Its pitches are the bytes
/// from one row or slice to the next, or zero if there are no gaps.
template <std::size_t N>
    requires(N >= 1 && N <= 3)
class basic_image : public image_object {
public:
    using image_object::image_object;
    basic_image() = default;

    /// A new image of `size` pixels.
    basic_image(const context& owner, const extents<N>& size, const image_format& format,
                cl_mem_flags flags = read_write, void* host_ptr = nullptr, std::size_t row_pitch = 0,
                std::size_t slice_pitch = 0)
        : image_object(create(owner, size, format, flags, host_ptr, row_pitch, slice_pitch), false) {}

    /// A new `image2d`.
    basic_image(const context& owner, std::size_t width, std::size_t height, const image_format& format,
                cl_mem_flags flags = read_write, void* host_ptr = nullptr, std::size_t row_pitch = 0)
        requires(N == 2)
        : basic_image(owner, dim(width, height), format, flags, host_ptr, row_pitch) {}

    /// A new `image3d`.
    basic_image(const context& owner, std::size_t width, std::size_t height, std::size_t depth,
                const image_format& format, cl_mem_flags flags = read_write, void* host_ptr = nullptr,
                std::size_t row_pitch = 0, std::size_t slice_pitch = 0)
        requires(N == 3)
        : basic_image(owner, dim(width, height, depth), format, flags, host_ptr, row_pitch, slice_pitch) {}

    /// The answer of `clGetImageInfo`.
    template <detail::info_answer T>
    T get_info(cl_image_info name) const {
        return get_image_info<T>(name);
    }

    /// The same, in the type that OpenCL gives for `Name`.
    template <unsigned Name>
    detail::info_t<Name> get_info() const {
        return get_info<detail::info_t<Name>>(Name);
    }

    /// In pixels.
    extents<N> size() const {
        if constexpr (N == 1) return {width()};
        else if constexpr (N == 2) return {width(), height()};
        else return {width(), height(), depth()};
    }

    /// The first pixel, so that `origin(), size()` is the whole image.
    extents<N> origin() const { return {}; }

    /// A new image, into which a copy of this one is enqueued.
    basic_image clone(const command_queue& queue) const;

    /// The formats that such an image can have in `owner`.
    static std::vector<image_format> get_supported_formats(const context& owner, cl_mem_flags flags = read_write) {
        return formats_for(kind, owner, flags);
    }

    /// Whether `format` is one of them.
    static bool is_supported_format(const image_format& format, const context& owner, cl_mem_flags flags = read_write) {
        const auto formats = get_supported_formats(owner, flags);
        return detail::contains(formats, format);
    }

private:
    static constexpr cl_mem_object_type kind = N == 1   ? CL_MEM_OBJECT_IMAGE1D
                                               : N == 2 ? CL_MEM_OBJECT_IMAGE2D
                                                        : CL_MEM_OBJECT_IMAGE3D;

    /// NVIDIA's driver makes an image of any size without complaint.
    static void require_fit(const extents<N>& size, const device& target) {
        constexpr std::array<cl_device_info, 3> limits{
            N == 3 ? CL_DEVICE_IMAGE3D_MAX_WIDTH : CL_DEVICE_IMAGE2D_MAX_WIDTH,
            N == 3 ? CL_DEVICE_IMAGE3D_MAX_HEIGHT : CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH};
        constexpr std::array names{"width", "height", "depth"};
        for (std::size_t i = 0; i < N; ++i)
            if (const auto limit = target.get_info<std::size_t>(limits[i]); size[i] == 0 || size[i] > limit)
                detail::refuse("the image's ", names[i], " is ", size[i], " pixels, but ", target.name(),
                               " takes 1 to ", limit);
    }

    static cl_mem create(const context& owner, const extents<N>& size, const image_format& format, cl_mem_flags flags,
                         void* host_ptr, std::size_t row_pitch, std::size_t slice_pitch) {
        require_fit(size, owner.get_device());
        const detail::box_size box(size);
        cl_image_desc shape{};
        shape.image_type = kind;
        shape.image_width = box.data()[0];
        shape.image_height = box.data()[1];
        shape.image_depth = box.data()[2];
        shape.image_row_pitch = row_pitch;
        shape.image_slice_pitch = slice_pitch;
        return detail::create("clCreateImage", clCreateImage, owner.get(), flags, format.get_format_ptr(), &shape,
                              host_ptr);
    }
};

using image1d = basic_image<1>; ///< A row of pixels.
using image2d = basic_image<2>; ///< Rows of pixels.
using image3d = basic_image<3>; ///< Slices of rows of pixels.

} // namespace rill

#ifndef RILL_COMPILED
#include <rill/core/image.ipp>
#endif
