// The progress of commands, and how one waits for another.
#pragma once

#include <rill/core/callback.hpp>
#include <rill/core/context.hpp>

#include <chrono>
#include <initializer_list>

namespace rill {

/// The progress of one enqueued command.
class event : public detail::handle<cl_event, clRetainEvent, clReleaseEvent> {
public:
    /// @name Values of `status()`
    /// @{
    static constexpr int complete = CL_COMPLETE;
    static constexpr int running = CL_RUNNING;
    static constexpr int submitted = CL_SUBMITTED;
    static constexpr int queued = CL_QUEUED;
    /// @}

    /// @name The moments that profiling records
    /// @{
    static constexpr cl_profiling_info profiling_command_queued = CL_PROFILING_COMMAND_QUEUED;
    static constexpr cl_profiling_info profiling_command_submit = CL_PROFILING_COMMAND_SUBMIT;
    static constexpr cl_profiling_info profiling_command_start = CL_PROFILING_COMMAND_START;
    static constexpr cl_profiling_info profiling_command_end = CL_PROFILING_COMMAND_END;
    /// @}

    using handle::handle;

    /// The answer of `clGetEventInfo`.
    template <detail::info_answer T>
    T get_info(cl_event_info name) const {
        return detail::info<T>("clGetEventInfo", clGetEventInfo, get(), name);
    }

    /// The same, in the type that OpenCL gives for `Name`.
    template <unsigned Name>
    detail::info_t<Name> get_info() const {
        return get_info<detail::info_t<Name>>(Name);
    }

    /// One of the moments of a finished command, in nanoseconds. Its queue must have profiling on.
    template <detail::info_answer T>
    T get_profiling_info(cl_profiling_info name) const {
        if (status() != complete) // NVIDIA's driver would answer all the same
            throw opencl_error(CL_PROFILING_INFO_NOT_AVAILABLE,
                               "rill: only a complete command has times. Wait for its event first");
        return detail::info<T>("clGetEventProfilingInfo", clGetEventProfilingInfo, get(), name);
    }

    /// @name How far the command is. After a failure it is the negative error code
    /// @{
    int status() const { return get_info<int>(CL_EVENT_COMMAND_EXECUTION_STATUS); }
    int get_status() const { return status(); }
    /// @}

    /// Such as `CL_COMMAND_READ_BUFFER`.
    cl_command_type get_command_type() const { return get_info<unsigned>(CL_EVENT_COMMAND_TYPE); }

    /// Returns when the command is complete, and throws if it failed, or if a kernel has met an error.
    void wait() const;

    /// How long a finished command ran on the device. Its queue must have profiling on.
    template <detail::duration_like Duration>
    Duration duration(cl_profiling_info start = profiling_command_start,
                      cl_profiling_info end = profiling_command_end) const {
        const auto elapsed = get_profiling_info<std::uint64_t>(end) - get_profiling_info<std::uint64_t>(start);
        return detail::from_nanoseconds<Duration>(elapsed);
    }

    /// Has the driver call `function(handle, status, data)` once, on any thread, when the command has reached the
    /// status `when` or has failed. The function must not wait for the device.
    void set_callback(void(CL_CALLBACK* function)(cl_event, cl_int, void*), int when = complete,
                      void* data = nullptr) const;

    /// The same for a function without parameters, which must not throw.
    template <detail::callback F>
    void set_callback(F function, int when = complete) const {
        detail::call_back_once<cl_event, cl_int>(std::move(function),
                                                 [&](auto call, void* data) { set_callback(call, when, data); });
    }
};

/// An event that the program completes itself. Commands that wait for it are held back until then.
class user_event : public event {
public:
    using event::event;
    user_event() = default;

    /// Its status starts as `submitted`.
    explicit user_event(const context& owner)
        : event(detail::create("clCreateUserEvent", clCreateUserEvent, owner.get()), false) {}

    /// Once only: `complete`, or a negative number, which fails the commands that wait.
    void set_status(int outcome) const { detail::check(clSetUserEventStatus(get(), outcome), "clSetUserEventStatus"); }
};

/// The events that a command waits for. A `future` and a `cl::Event` count as events.
class wait_list {
public:
    using const_iterator = std::vector<event>::const_iterator;

    /// @name From no event, one, or several
    /// @{
    wait_list() = default;

    template <std::convertible_to<event> Event>
    wait_list(const Event& one) {
        insert(one);
    }

    wait_list(std::initializer_list<event> several) {
        for (const event& each : several) insert(each);
    }
    /// @}

    /// Adds an event at the end.
    void insert(const event& one);

    /// @name As for a `std::vector`
    /// @{
    bool empty() const noexcept { return handles_.empty(); }
    cl_uint size() const noexcept { return static_cast<cl_uint>(handles_.size()); }
    const event& operator[](std::size_t index) const { return events_[index]; }
    const_iterator begin() const noexcept { return events_.begin(); }
    const_iterator end() const noexcept { return events_.end(); }
    void reserve(std::size_t count);
    void clear() noexcept { events_.clear(), handles_.clear(); }
    /// @}

    /// The raw handles as the C API takes them, so null if there are none.
    const cl_event* get_event_ptr() const noexcept { return empty() ? nullptr : handles_.data(); }

    /// Returns when all are complete, and throws if one failed.
    void wait() const;

private:
    std::vector<event> events_;
    std::vector<cl_event> handles_;
};

/// Waits for any number of events and futures, which may belong to different contexts.
template <std::convertible_to<event>... Events>
void wait_for_all(const Events&... events) {
    wait_list{events...}.wait();
}

} // namespace rill

#ifndef RILL_COMPILED
#include <rill/core/event.ipp>
#endif
