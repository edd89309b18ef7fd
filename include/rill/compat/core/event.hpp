// Events, and what waits for them.
#pragma once

#include <rill/compat/core/device.hpp>
#include <rill/core/future.hpp>

namespace boost::compute {

/// Adds names for the types of commands.
class event : public detail::object<rill::event> {
public:
    enum execution_status {
        complete = CL_COMPLETE,
        running = CL_RUNNING,
        submitted = CL_SUBMITTED,
        queued = CL_QUEUED
    };

    enum profiling_info {
        profiling_command_queued = CL_PROFILING_COMMAND_QUEUED,
        profiling_command_submit = CL_PROFILING_COMMAND_SUBMIT,
        profiling_command_start = CL_PROFILING_COMMAND_START,
        profiling_command_end = CL_PROFILING_COMMAND_END,
    };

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
        aquire_gl_objects, // misspelt, as in Boost.Compute
        release_gl_object,
        read_buffer_rect,
        write_buffer_rect,
        copy_buffer_rect,
    };
    static_assert(copy_buffer_rect == CL_COMMAND_COPY_BUFFER_RECT);

    using object::object;
};

/// @name As Rill's
/// @{
class user_event : public event {
public:
    explicit user_event(const rill::context& owner) : event(rill::user_event(owner)) {}

    void set_status(cl_int outcome) const { rill::user_event(get()).set_status(outcome); }
};

class wait_list : public rill::wait_list {
public:
    using rill::wait_list::wait_list;
    wait_list(rill::wait_list own) : rill::wait_list(std::move(own)) {}
};

template <class T>
class future : public rill::future<T> {
public:
    using rill::future<T>::future;
    future(rill::future<T> own) : rill::future<T>(std::move(own)) {}

    template <class Other>
        requires std::is_void_v<T>
    future(const future<Other>& other) : rill::future<T>(other) {}

    event get_event() const { return rill::future<T>::get_event(); }
};

template <class T>
future<T> make_future(const T& result, const event& done) {
    return {result, done};
}

using rill::wait_for_all; // NOLINT(misc-unused-using-decls)
/// @}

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

} // namespace boost::compute
