#pragma once

#include <rill/core/command_queue.hpp>

namespace rill {

RILL_BODY event command_queue::enqueue_nd_range_kernel(const kernel& work, std::size_t dimensions,
                                                       const std::size_t* global_offset, const std::size_t* global_size,
                                                       const std::size_t* local_size, const wait_list& after) const {
    return enqueue("clEnqueueNDRangeKernel", clEnqueueNDRangeKernel, after, work.get(),
                   static_cast<cl_uint>(dimensions), global_offset, global_size, local_size);
}

RILL_BODY event command_queue::enqueue_1d_range_kernel(const kernel& work, std::size_t global_offset,
                                                       std::size_t global_size, std::size_t local_size,
                                                       const wait_list& after) const {
    return enqueue_nd_range_kernel(work, 1, &global_offset, &global_size, local_size ? &local_size : nullptr, after);
}

RILL_BODY event command_queue::enqueue_native_kernel(void(CL_CALLBACK* function)(void*), void* arguments,
                                                     std::size_t size, unsigned count, const cl_mem* buffers,
                                                     const void** places, const wait_list& after) const {
    return enqueue("clEnqueueNativeKernel", clEnqueueNativeKernel, after, function, arguments, size, count, buffers,
                   places);
}

RILL_BODY void command_queue::finish() const {
    detail::require_own_driver();
    const detail::observed_span waiting("wait");
    detail::check(clFinish(get()), "clFinish");
    detail::after_wait();
}

RILL_BODY buffer buffer::clone(const command_queue& queue) const {
    buffer made(get_context(), size(), flags_of_clone());
    queue.enqueue_copy_buffer(*this, made, 0, 0, size());
    return made;
}

} // namespace rill
