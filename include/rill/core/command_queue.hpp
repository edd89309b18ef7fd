#pragma once

#include <rill/core/commands/svm_commands.hpp>
#include <rill/core/program.hpp>

namespace rill {

/// A sequence of commands for one device. Copies share it.
///
/// Each `enqueue_` member ends in a list of events that its command waits for. Those for buffers, images and shared
/// virtual memory are in the folder `commands`.
class command_queue : public detail::svm_commands {
public:
    /// @name Properties, which combine with `|`
    /// @{
    static constexpr cl_command_queue_properties enable_profiling = CL_QUEUE_PROFILING_ENABLE;
    static constexpr cl_command_queue_properties enable_out_of_order_execution = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    /// @}

    using svm_commands::svm_commands;
    command_queue() = default;

// The replacement of clCreateCommandQueue is missing from OpenCL 1.2 drivers.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    /// A new queue for `target`, which is one of `owner`'s devices.
    command_queue(const context& owner, const device& target, cl_command_queue_properties properties = 0)
        : svm_commands(
              detail::create("clCreateCommandQueue", clCreateCommandQueue, owner.get(), target.get(), properties),
              false),
          owner_(owner) {}
#pragma GCC diagnostic pop

    /// The answer of `clGetCommandQueueInfo`.
    template <detail::info_answer T>
    T get_info(cl_command_queue_info name) const {
        return detail::info<T>("clGetCommandQueueInfo", clGetCommandQueueInfo, get(), name);
    }

    /// The same, in the type that OpenCL gives for `Name`.
    template <unsigned Name>
    detail::info_t<Name> get_info() const {
        return get_info<detail::info_t<Name>>(Name);
    }

    /// @name What it was made with
    /// @{
    device get_device() const { return device(get_info<cl_device_id>(CL_QUEUE_DEVICE)); }
    context get_context() const { return context(get_info<cl_context>(CL_QUEUE_CONTEXT)); }
    cl_command_queue_properties get_properties() const { return get_info<std::uint64_t>(CL_QUEUE_PROPERTIES); }
    /// @}

    /// Whether its device has at least this version of OpenCL.
    bool check_device_version(int major, int minor) const { return get_device().check_version(major, minor); }

    /// Runs `work` on a grid of `dimensions` dimensions. The offset may be null for zeros, and the local size to leave
    /// the choice to the driver.
    event enqueue_nd_range_kernel(const kernel& work, std::size_t dimensions, const std::size_t* global_offset,
                                  const std::size_t* global_size, const std::size_t* local_size,
                                  const wait_list& after = {}) const;

    /// A `local_size` of zeros leaves the choice to the driver.
    template <std::size_t N>
    event enqueue_nd_range_kernel(const kernel& work, const std::type_identity_t<extents<N>>& global_offset,
                                  const extents<N>& global_size, const std::type_identity_t<extents<N>>& local_size,
                                  const wait_list& after = {}) const {
        return enqueue_nd_range_kernel(work, N, global_offset.data(), global_size.data(),
                                       local_size == extents<N>() ? nullptr : local_size.data(), after);
    }

    /// A `local_size` of zero leaves the choice to the driver.
    event enqueue_1d_range_kernel(const kernel& work, std::size_t global_offset, std::size_t global_size,
                                  std::size_t local_size, const wait_list& after = {}) const;

    /// Runs `work` on a single work-item.
    event enqueue_task(const kernel& work, const wait_list& after = {}) const {
        return enqueue_1d_range_kernel(work, 0, 1, 1, after);
    }

    /// Runs a host function on a device that has `CL_EXEC_NATIVE_KERNEL`. It gets a copy of the `size` bytes of
    /// `arguments`, in which each of the `count` handles at `places` has become the address of its buffer.
    event enqueue_native_kernel(void(CL_CALLBACK* function)(void*), void* arguments, std::size_t size,
                                unsigned count = 0, const cl_mem* buffers = nullptr, const void** places = nullptr,
                                const wait_list& after = {}) const;

    /// Completes when `after` has, or with an empty list, when all earlier commands have.
    event enqueue_marker(const wait_list& after = {}) const {
        return enqueue("clEnqueueMarkerWithWaitList", clEnqueueMarkerWithWaitList, after);
    }

    /// A marker that also holds back all later commands.
    event enqueue_barrier(const wait_list& after = {}) const {
        return enqueue("clEnqueueBarrierWithWaitList", clEnqueueBarrierWithWaitList, after);
    }

    /// Sends all commands so far to the device.
    void flush() const { detail::check(clFlush(get()), "clFlush"); }

    /// Returns when all commands so far are complete, and throws if a kernel has met an error.
    void finish() const;

private:
    context owner_; // On Intel's runtime a queue does not keep its context's handle valid.
};

template <std::size_t N>
    requires(N >= 1 && N <= 3)
basic_image<N> basic_image<N>::clone(const command_queue& queue) const {
    basic_image made(get_context(), size(), format(), flags_of_clone());
    queue.enqueue_copy_image(*this, made, origin(), origin(), size());
    return made;
}

} // namespace rill

#ifndef RILL_COMPILED
#include <rill/core/command_queue.ipp>
#endif
