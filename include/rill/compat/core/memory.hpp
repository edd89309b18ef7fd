// Buffers, images and pipes.
#pragma once

#include <rill/compat/core/device.hpp>
#include <rill/compat/types/names.hpp>
#include <rill/core/command_queue.hpp>

#include <boost/preprocessor/seq/for_each.hpp>

namespace boost::compute {
namespace detail {

struct memory_names {
    enum mem_flags : cl_mem_flags {
        read_write = CL_MEM_READ_WRITE,
        read_only = CL_MEM_READ_ONLY,
        write_only = CL_MEM_WRITE_ONLY,
        use_host_ptr = CL_MEM_USE_HOST_PTR,
        alloc_host_ptr = CL_MEM_ALLOC_HOST_PTR,
        copy_host_ptr = CL_MEM_COPY_HOST_PTR,
        host_write_only = CL_MEM_HOST_WRITE_ONLY,
        host_read_only = CL_MEM_HOST_READ_ONLY,
        host_no_access = CL_MEM_HOST_NO_ACCESS,
    };

    enum address_space { global_memory, local_memory, private_memory, constant_memory };
};

/// The flags of all memory objects are of one type.
template <class Own>
class memory : public context_object<Own>, public memory_names {
public:
    using context_object<Own>::context_object;

    using memory_names::host_write_only, memory_names::host_read_only, memory_names::host_no_access;
    using memory_names::read_write, memory_names::read_only, memory_names::write_only;
    using memory_names::use_host_ptr, memory_names::alloc_host_ptr, memory_names::copy_host_ptr;
};

} // namespace detail

using rill::local_buffer; // NOLINT(misc-unused-using-decls)

/// @name As Rill's
/// @{
class memory_object : public detail::memory<rill::memory_object> {
public:
    using memory::memory;
};

class buffer : public detail::memory<rill::buffer> {
public:
    using memory::memory;

    buffer clone(const rill::command_queue& queue) const { return memory::clone(queue); }
    buffer create_subbuffer(cl_mem_flags flags, size_t origin, size_t bytes) const {
        return memory::create_subbuffer(flags, origin, bytes);
    }
};

class image_format : public rill::image_format {
public:
#define RILL_DETAIL_ENUMERATOR(unused, own, name) name = own::name,
    // clang-format off
    enum channel_order : cl_channel_order {
        BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_ENUMERATOR, rill::image_format,
            (r)(a)(intensity)(luminance)(rg)(ra)(rgb)(rgba)(argb)(bgra))
    };

    enum channel_data_type : cl_channel_type {
        BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_ENUMERATOR, rill::image_format,
            (snorm_int8)(snorm_int16)(unorm_int8)(unorm_int16)(unorm_short_565)(unorm_short_555)(unorm_int_101010)
            (signed_int8)(signed_int16)(signed_int32)(unsigned_int8)(unsigned_int16)(unsigned_int32)(float16)(float32))
    };
    // clang-format on
#undef RILL_DETAIL_ENUMERATOR

    using rill::image_format::image_format;
    constexpr image_format(rill::image_format own) : rill::image_format(own) {}
};

class image_sampler : public detail::context_object<rill::image_sampler> {
public:
    enum addressing_mode : cl_addressing_mode {
        none = CL_ADDRESS_NONE,
        clamp_to_edge = CL_ADDRESS_CLAMP_TO_EDGE,
        clamp = CL_ADDRESS_CLAMP,
        repeat = CL_ADDRESS_REPEAT,
        mirrored_repeat = CL_ADDRESS_MIRRORED_REPEAT,
    };

    enum filter_mode : cl_filter_mode { nearest = CL_FILTER_NEAREST, linear = CL_FILTER_LINEAR };

    using context_object::context_object;
};

class image_object : public detail::memory<rill::image_object> {
public:
    using memory::memory;
};
/// @}

/// A single number in parentheses sets every dimension.
template <size_t N>
struct extents : rill::extents<N> {
    using size_type = size_t;
    static constexpr size_t static_size = N;

    extents() = default;
    extents(const rill::extents<N>& own) : rill::extents<N>(own) {}
    explicit extents(size_t each) { this->fill(each); }
    extents(std::initializer_list<size_t> numbers) {
        if (numbers.size() != N) rill::detail::refuse("extents of ", N, " dimensions were given ", numbers.size());
        std::copy(numbers.begin(), numbers.end(), this->begin());
    }
};

/// @name `dim(640, 480)` is an `extents<2>`, and `dim<2>()` is one of zeros
/// @{
template <class... Numbers>
extents<sizeof...(Numbers)> dim(Numbers... numbers) {
    return {static_cast<size_t>(numbers)...};
}
template <size_t N>
extents<N> dim() {
    return {};
}
/// @}

namespace detail {

template <class Image, size_t N>
class image : public memory<rill::basic_image<N>> {
    using own = rill::basic_image<N>;

public:
    using memory<own>::memory;

    image_format format() const { return own::format(); }
    image_format get_format() const { return format(); }
    Image clone(const rill::command_queue& queue) const { return own::clone(queue); }

    static std::vector<image_format> get_supported_formats(const context& owner, cl_mem_flags flags = own::read_write) {
        return each_as<image_format>(own::get_supported_formats(owner, flags));
    }
};

} // namespace detail

/// @name Images. They add a constructor from one number, and the older ones that take the flags second
/// @{
class image1d : public detail::image<image1d, 1> {
public:
    using image::image;
    image1d() = default;
    image1d(const rill::context& owner, size_t width, const rill::image_format& format, cl_mem_flags flags = read_write,
            void* host_ptr = nullptr)
        : image(owner, rill::dim(width), format, flags, host_ptr) {}
};

class image2d : public detail::image<image2d, 2> {
public:
    using image::image;
    image2d() = default;
    image2d(const rill::context& owner, cl_mem_flags flags, const rill::image_format& format, size_t width,
            size_t height, size_t row_pitch = 0, void* host_ptr = nullptr)
        : image(owner, rill::dim(width, height), format, flags, host_ptr, row_pitch) {}
};

class image3d : public detail::image<image3d, 3> {
public:
    using image::image;
    image3d() = default;
    image3d(const rill::context& owner, cl_mem_flags flags, const rill::image_format& format, size_t width,
            size_t height, size_t depth, size_t row_pitch, size_t slice_pitch = 0, void* host_ptr = nullptr)
        : image(owner, rill::dim(width, height, depth), format, flags, host_ptr, row_pitch, slice_pitch) {}
};
/// @}

#ifdef CL_VERSION_2_0
/// A queue of packets between kernels.
class pipe : public memory_object {
public:
    using memory_object::memory_object;
    pipe() = default;
    pipe(const context& owner, cl_uint packet_size, cl_uint max_packets, cl_mem_flags flags = read_write,
         const cl_pipe_properties* properties = nullptr)
        : memory_object(rill::detail::create("clCreatePipe", clCreatePipe, owner.get(), flags, packet_size, max_packets,
                                             properties),
                        false) {}

    /// @name The answers of `clGetPipeInfo`
    /// @{
    template <class T>
    T get_info(cl_pipe_info name) const {
        return rill::detail::info<T>("clGetPipeInfo", clGetPipeInfo, get(), name);
    }
    template <unsigned Name>
    auto get_info() const {
        return get_info<rill::detail::info_t<Name>>(Name);
    }
    unsigned packet_size() const { return get_info<CL_PIPE_PACKET_SIZE>(); }
    unsigned max_packets() const { return get_info<CL_PIPE_MAX_PACKETS>(); }
    /// @}
};
#endif

} // namespace boost::compute

BOOST_COMPUTE_TYPE_NAME(boost::compute::image1d, image1d_t)
BOOST_COMPUTE_TYPE_NAME(boost::compute::image2d, image2d_t)
BOOST_COMPUTE_TYPE_NAME(boost::compute::image3d, image3d_t)
BOOST_COMPUTE_TYPE_NAME(boost::compute::image_sampler, sampler_t)
