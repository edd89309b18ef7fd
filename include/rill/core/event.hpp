#pragma once

#include <rill/core/handle.hpp>

#include <chrono>
#include <initializer_list>

namespace rill {

/// The progress of one enqueued command.
class event : public detail::handle<cl_event, clRetainEvent, clReleaseEvent> {
public:
    static constexpr int complete = CL_COMPLETE;
    static constexpr int running = CL_RUNNING;
    static constexpr int submitted = CL_SUBMITTED;
    static constexpr int queued = CL_QUEUED;

    using handle::handle;

    template <class T>
    T get_info(cl_event_info name) const {
        return detail::info<T>("clGetEventInfo", clGetEventInfo, get(), name);
    }

    template <class T>
    T get_profiling_info(cl_profiling_info name) const {
        return detail::info<T>("clGetEventProfilingInfo", clGetEventProfilingInfo, get(), name);
    }

    int status() const { return get_info<int>(CL_EVENT_COMMAND_EXECUTION_STATUS); }
    void wait() const { detail::check(clWaitForEvents(1, &get()), "clWaitForEvents"); }

    /// How long a finished command ran on the device. Its queue must have profiling on.
    template <class Duration>
    Duration duration(cl_profiling_info start = CL_PROFILING_COMMAND_START,
                      cl_profiling_info end = CL_PROFILING_COMMAND_END) const {
        const auto elapsed = get_profiling_info<std::uint64_t>(end) - get_profiling_info<std::uint64_t>(start);
        return std::chrono::duration_cast<Duration>(std::chrono::nanoseconds(elapsed));
    }
};

/// The events that a command waits for.
class wait_list {
public:
    wait_list() = default;
    wait_list(const event& one) { insert(one); }
    wait_list(std::initializer_list<event> several) {
        for (const event& each : several) insert(each);
    }

    void insert(const event& one) {
        events_.push_back(one);
        handles_.push_back(one.get());
    }

    bool empty() const noexcept { return handles_.empty(); }
    cl_uint size() const noexcept { return static_cast<cl_uint>(handles_.size()); }
    const cl_event* get_event_ptr() const noexcept { return empty() ? nullptr : handles_.data(); }

    void wait() const {
        if (!empty()) detail::check(clWaitForEvents(size(), get_event_ptr()), "clWaitForEvents");
    }

private:
    std::vector<event> events_;
    std::vector<cl_event> handles_;
};

} // namespace rill
