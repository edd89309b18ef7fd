#pragma once

#include <rill/core/event.hpp>
#include <rill/core/program.hpp>

namespace rill {

/// A sequence of commands for one device. Copies share it.
class command_queue : public detail::handle<cl_command_queue, clRetainCommandQueue, clReleaseCommandQueue> {
public:
    static constexpr cl_command_queue_properties enable_profiling = CL_QUEUE_PROFILING_ENABLE;
    static constexpr cl_command_queue_properties enable_out_of_order_execution = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

    using handle::handle;
    command_queue() = default;

// The replacement of clCreateCommandQueue is missing from OpenCL 1.2 drivers.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    command_queue(const context& owner, const device& target, cl_command_queue_properties properties = 0)
        : handle(detail::create("clCreateCommandQueue", clCreateCommandQueue, owner.get(), target.get(), properties),
                 false) {}
#pragma GCC diagnostic pop

    template <class T>
    T get_info(cl_command_queue_info name) const {
        return detail::info<T>("clGetCommandQueueInfo", clGetCommandQueueInfo, get(), name);
    }

    device get_device() const { return device(get_info<cl_device_id>(CL_QUEUE_DEVICE)); }
    context get_context() const { return context(get_info<cl_context>(CL_QUEUE_CONTEXT)); }
    cl_command_queue_properties get_properties() const { return get_info<std::uint64_t>(CL_QUEUE_PROPERTIES); }

    /// Returns when the bytes have arrived. Offsets and sizes are in bytes, here and below.
    event enqueue_read_buffer(const buffer& from, std::size_t offset, std::size_t size, void* to,
                              const wait_list& after = {}) const {
        return enqueue("clEnqueueReadBuffer", clEnqueueReadBuffer, after, from.get(), blocking, offset, size, to);
    }

    event enqueue_read_buffer_async(const buffer& from, std::size_t offset, std::size_t size, void* to,
                                    const wait_list& after = {}) const {
        return enqueue("clEnqueueReadBuffer", clEnqueueReadBuffer, after, from.get(), at_once, offset, size, to);
    }

    /// Returns when `from` may be reused.
    event enqueue_write_buffer(const buffer& to, std::size_t offset, std::size_t size, const void* from,
                               const wait_list& after = {}) const {
        return enqueue("clEnqueueWriteBuffer", clEnqueueWriteBuffer, after, to.get(), blocking, offset, size, from);
    }

    event enqueue_write_buffer_async(const buffer& to, std::size_t offset, std::size_t size, const void* from,
                                     const wait_list& after = {}) const {
        return enqueue("clEnqueueWriteBuffer", clEnqueueWriteBuffer, after, to.get(), at_once, offset, size, from);
    }

    event enqueue_copy_buffer(const buffer& from, const buffer& to, std::size_t from_offset, std::size_t to_offset,
                              std::size_t size, const wait_list& after = {}) const {
        return enqueue("clEnqueueCopyBuffer", clEnqueueCopyBuffer, after, from.get(), to.get(), from_offset, to_offset,
                       size);
    }

    event enqueue_fill_buffer(const buffer& to, const void* pattern, std::size_t pattern_size, std::size_t offset,
                              std::size_t size, const wait_list& after = {}) const {
        return enqueue("clEnqueueFillBuffer", clEnqueueFillBuffer, after, to.get(), pattern, pattern_size, offset,
                       size);
    }

    event enqueue_nd_range_kernel(const kernel& work, std::size_t dimensions, const std::size_t* global_offset,
                                  const std::size_t* global_size, const std::size_t* local_size,
                                  const wait_list& after = {}) const {
        return enqueue("clEnqueueNDRangeKernel", clEnqueueNDRangeKernel, after, work.get(),
                       static_cast<cl_uint>(dimensions), global_offset, global_size, local_size);
    }

    /// A `local_size` of zero leaves the choice to the driver.
    event enqueue_1d_range_kernel(const kernel& work, std::size_t global_offset, std::size_t global_size,
                                  std::size_t local_size, const wait_list& after = {}) const {
        return enqueue_nd_range_kernel(work, 1, &global_offset, &global_size, local_size ? &local_size : nullptr,
                                       after);
    }

    /// Runs `work` on a single work-item.
    event enqueue_task(const kernel& work, const wait_list& after = {}) const {
        return enqueue_1d_range_kernel(work, 0, 1, 1, after);
    }

    /// Completes when `after` has, or with an empty list, when all earlier commands have.
    event enqueue_marker(const wait_list& after = {}) const {
        return enqueue("clEnqueueMarkerWithWaitList", clEnqueueMarkerWithWaitList, after);
    }

    /// A marker that also holds back all later commands.
    event enqueue_barrier(const wait_list& after = {}) const {
        return enqueue("clEnqueueBarrierWithWaitList", clEnqueueBarrierWithWaitList, after);
    }

    void flush() const { detail::check(clFlush(get()), "clFlush"); }
    void finish() const { detail::check(clFinish(get()), "clFinish"); }

private:
    static constexpr cl_bool blocking = CL_TRUE, at_once = CL_FALSE;

    template <class Command, class... Args>
    event enqueue(const char* call, Command command, const wait_list& after, Args... args) const {
        cl_event done = nullptr;
        detail::check(command(get(), args..., after.size(), after.get_event_ptr(), &done), call);
        return event(done, false);
    }
};

} // namespace rill
