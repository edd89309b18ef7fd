// Boost.Compute's OpenCL objects and exceptions. Each is Rill's class of that name, or derives from it and converts
// from it, so the two interfaces take each other's objects.
#pragma once

#include <rill/compat/core/config.hpp>
#include <rill/core/command_queue.hpp>
#include <rill/core/future.hpp>

#include <ostream>

namespace boost::compute::detail {

/// Boost.Compute's spelling of one word in the name of a status.
inline std::string spelled_out(std::string word, cl_int code) {
    if (word == "MEM") return "Memory";
    if (word == "PTR") return "Pointer";
    if (word == "ARG") return "Argument";
    if (word == "ARGS") return "Arguments";
    if (word == "OF") return "of";
    if (word == "INFO" && code == CL_PROFILING_INFO_NOT_AVAILABLE) return "Information";
    if (word == "GL" || word == "MIP") return word;
    for (std::size_t i = 1; i < word.size(); ++i) word[i] = static_cast<char>(word[i] - 'A' + 'a');
    return word;
}

} // namespace boost::compute::detail

inline std::string rill::detail::status_error::to_string(cl_int code) {
    if (code == CL_SUCCESS) return "Success";
    const std::string name = opencl_error::to_string(code);
    if (!name.starts_with("CL_")) return concat("Unknown OpenCL Error (", code, ')');
    std::string text;
    for (const std::string& word : parts_between(name.substr(3), '_'))
        text += concat(text.empty() ? "" : " ", boost::compute::detail::spelled_out(word, code));
    return text;
}

inline rill::detail::status_error::status_error(cl_int code) : status_error(code, to_string(code)) {}
inline std::string rill::detail::status_error::error_string() const { return to_string(code_); }

namespace boost::compute {

using std::size_t; // NOLINT(misc-unused-using-decls)

namespace detail {

/// Programs pass `&object.get()` to OpenCL and to other libraries, which take no pointer to const and may write.
template <class Raw>
Raw& writable(const Raw& handle) {
    return const_cast<Raw&>(handle);
}

} // namespace detail

/// @name Rill's own
/// @{
using context = rill::context;
using device = rill::device;
using image_format = rill::image_format;
using image_object = rill::image_object;
using image_sampler = rill::image_sampler;
using opencl_error = rill::detail::status_error;
using platform = rill::platform;
using program_build_failure = rill::program_build_failure;
using user_event = rill::user_event;
using wait_list = rill::wait_list;
using rill::future;       // NOLINT(misc-unused-using-decls)
using rill::local_buffer; // NOLINT(misc-unused-using-decls)
using rill::make_future;  // NOLINT(misc-unused-using-decls)
using rill::wait_for_all; // NOLINT(misc-unused-using-decls)
/// @}

/// There is no device, or none that the environment asks for.
class no_device_found : public rill::no_device_found {
public:
    no_device_found() : rill::no_device_found("No OpenCL device found") {}
    explicit no_device_found(const rill::no_device_found& cause) : rill::no_device_found(cause) {}
};

/// A queue was offered as the default one too late.
class set_default_queue_error : public rill::error {
public:
    set_default_queue_error()
        : rill::error("rill: this queue cannot become the default one, since another default is in use already") {}
};

/// The device lacks an extension.
class unsupported_extension_error : public rill::error {
public:
    explicit unsupported_extension_error(const char* extension)
        : rill::error(rill::detail::concat("OpenCL extension ", extension, " not supported")), name_(extension) {}

    std::string extension_name() const { return name_.what(); }

private:
    std::runtime_error name_; // a string that copies without throwing
};

/// What a driver reports to a context's callback.
class context_error : public rill::error {
public:
    context_error(const context* owner, const char* message, const void* details, size_t size)
        : rill::error(message), owner_(owner), details_(details), size_(size) {}

    const context* get_context_ptr() const noexcept { return owner_; }
    const void* get_private_info_ptr() const noexcept { return details_; }
    size_t get_private_info_size() const noexcept { return size_; }

private:
    const context* owner_;
    const void* details_;
    size_t size_;
};

/// Adds names for the types of commands.
class event : public rill::event {
public:
    enum command_type : unsigned {
        ndrange_kernel = CL_COMMAND_NDRANGE_KERNEL,
        // OpenCL numbers the rest consecutively.
        task,
        native_kernel,
        read_buffer,
        write_buffer,
        copy_buffer,
        read_image,
        write_image,
        copy_image,
        copy_image_to_buffer,
        copy_buffer_to_image,
        map_buffer,
        map_image,
        unmap_mem_object,
        marker,
        aquire_gl_objects,
        release_gl_object,
        read_buffer_rect,
        write_buffer_rect,
        copy_buffer_rect,
    };
    static_assert(copy_buffer_rect == CL_COMMAND_COPY_BUFFER_RECT);

    using rill::event::event;
    event() = default;
    event(rill::event own) : rill::event(std::move(own)) {}

    cl_event& get() const { return detail::writable(rill::event::get()); }

    /// Prints its handle.
    friend std::ostream& operator<<(std::ostream& stream, const event& shown) { return stream << shown.get(); }
};

/// Adds names for the address spaces.
class memory_object : public rill::memory_object {
public:
    enum address_space { global_memory, local_memory, private_memory, constant_memory };

    using rill::memory_object::memory_object;
    memory_object() = default;
    memory_object(rill::memory_object own) : rill::memory_object(std::move(own)) {}

    cl_mem& get() const { return detail::writable(rill::memory_object::get()); }
};

/// Its raw handle may be written.
class buffer : public rill::buffer {
public:
    using rill::buffer::buffer;
    buffer() = default;
    buffer(rill::buffer own) : rill::buffer(std::move(own)) {}

    cl_mem& get() const { return detail::writable(rill::buffer::get()); }
};

/// Waits for an event or a future at the end of its scope.
template <class Waitable>
class wait_guard {
public:
    wait_guard(const Waitable& work) : work_(work) {}
    wait_guard(const wait_guard&) = delete;
    wait_guard& operator=(const wait_guard&) = delete;
    ~wait_guard() {
        rill::detail::ignoring_errors([&] { work_.wait(); });
    }

private:
    Waitable work_;
};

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

/// Adds the constructors of `image1d`, and the older ones that take the flags second.
template <size_t N>
class image : public rill::basic_image<N> {
    using base = rill::basic_image<N>;

public:
    using base::base;
    image() = default;
    image(base own) : base(std::move(own)) {}

    image(const context& owner, size_t width, const image_format& format, cl_mem_flags flags = base::read_write,
          void* host_ptr = nullptr)
        requires(N == 1)
        : base(owner, rill::dim(width), format, flags, host_ptr) {}

    image(const context& owner, cl_mem_flags flags, const image_format& format, size_t width, size_t height,
          size_t row_pitch = 0, void* host_ptr = nullptr)
        requires(N == 2)
        : base(owner, rill::dim(width, height), format, flags, host_ptr, row_pitch) {}

    image(const context& owner, cl_mem_flags flags, const image_format& format, size_t width, size_t height,
          size_t depth, size_t row_pitch, size_t slice_pitch = 0, void* host_ptr = nullptr)
        requires(N == 3)
        : base(owner, rill::dim(width, height, depth), format, flags, host_ptr, row_pitch, slice_pitch) {}
};

} // namespace detail

/// @name Images
/// @{
using image1d = detail::image<1>;
using image2d = detail::image<2>;
using image3d = detail::image<3>;
/// @}

#if CL_TARGET_OPENCL_VERSION >= 200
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
