#pragma once

#include <rill/core/context.hpp>

namespace rill {

/// Untyped device memory. Copies share it.
class buffer : public detail::handle<cl_mem, clRetainMemObject, clReleaseMemObject> {
public:
    static constexpr cl_mem_flags read_write = CL_MEM_READ_WRITE;
    static constexpr cl_mem_flags read_only = CL_MEM_READ_ONLY;
    static constexpr cl_mem_flags write_only = CL_MEM_WRITE_ONLY;
    static constexpr cl_mem_flags use_host_ptr = CL_MEM_USE_HOST_PTR;
    static constexpr cl_mem_flags alloc_host_ptr = CL_MEM_ALLOC_HOST_PTR;
    static constexpr cl_mem_flags copy_host_ptr = CL_MEM_COPY_HOST_PTR;

    using handle::handle;
    buffer() = default;

    buffer(const context& owner, std::size_t bytes, cl_mem_flags flags = read_write, void* host_ptr = nullptr)
        : handle(detail::create("clCreateBuffer", clCreateBuffer, owner.get(), flags, bytes, host_ptr), false) {}

    template <class T>
    T get_info(cl_mem_info name) const {
        return detail::info<T>("clGetMemObjectInfo", clGetMemObjectInfo, get(), name);
    }

    /// In bytes.
    std::size_t size() const { return get() ? get_info<std::size_t>(CL_MEM_SIZE) : 0; }
    context get_context() const { return context(get_info<cl_context>(CL_MEM_CONTEXT)); }
    cl_mem_flags get_memory_flags() const { return get_info<cl_mem_flags>(CL_MEM_FLAGS); }
    void* get_host_ptr() const { return get_info<void*>(CL_MEM_HOST_PTR); }
};

} // namespace rill
