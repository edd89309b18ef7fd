#pragma once

#include <rill/core/callback.hpp>
#include <rill/core/context.hpp>

namespace rill {

class command_queue;

/// What buffers and images have in common. Copies share the memory.
class memory_object : public detail::handle<cl_mem, clRetainMemObject, clReleaseMemObject> {
public:
    /// @name Flags for creation, which combine with `|`
    /// @{
    static constexpr cl_mem_flags read_write = CL_MEM_READ_WRITE;
    static constexpr cl_mem_flags read_only = CL_MEM_READ_ONLY;
    static constexpr cl_mem_flags write_only = CL_MEM_WRITE_ONLY;
    static constexpr cl_mem_flags use_host_ptr = CL_MEM_USE_HOST_PTR;
    static constexpr cl_mem_flags alloc_host_ptr = CL_MEM_ALLOC_HOST_PTR;
    static constexpr cl_mem_flags copy_host_ptr = CL_MEM_COPY_HOST_PTR;
    static constexpr cl_mem_flags host_write_only = CL_MEM_HOST_WRITE_ONLY;
    static constexpr cl_mem_flags host_read_only = CL_MEM_HOST_READ_ONLY;
    static constexpr cl_mem_flags host_no_access = CL_MEM_HOST_NO_ACCESS;
    /// @}

    using handle::handle;

    /// The answer of `clGetMemObjectInfo`.
    template <detail::info_answer T>
    T get_info(cl_mem_info name) const {
        return detail::info<T>("clGetMemObjectInfo", clGetMemObjectInfo, get(), name);
    }

    /// The same, in the type that OpenCL gives for `Name`.
    template <unsigned Name>
    detail::info_t<Name> get_info() const {
        return get_info<detail::info_t<Name>>(Name);
    }

    /// The answer of `clGetMemObjectInfo` for an image too, whose `get_info` asks `clGetImageInfo` instead.
    template <detail::info_answer T>
    T get_memory_info(cl_mem_info name) const {
        return get_info<T>(name);
    }

    /// In bytes, and zero for a null object.
    std::size_t get_memory_size() const { return get() ? get_info<std::size_t>(CL_MEM_SIZE) : 0; }

    /// @name Single answers of `get_info`
    /// @{
    cl_mem_object_type get_memory_type() const { return get_info<unsigned>(CL_MEM_TYPE); }
    cl_mem_flags get_memory_flags() const { return get_info<std::uint64_t>(CL_MEM_FLAGS); }
    context get_context() const { return context(get_info<cl_context>(CL_MEM_CONTEXT)); }
    void* get_host_ptr() const { return get_info<void*>(CL_MEM_HOST_PTR); }
    unsigned reference_count() const { return get_info<unsigned>(CL_MEM_REFERENCE_COUNT); }
    /// @}

    /// Has the driver call `function(handle, data)`, on any thread, just before it frees the memory.
    void set_destructor_callback(void(CL_CALLBACK* function)(cl_mem, void*), void* data = nullptr) const {
        detail::check(clSetMemObjectDestructorCallback(get(), function, data), "clSetMemObjectDestructorCallback");
    }

    /// The same for a function without parameters, which must not throw.
    template <detail::callback F>
    void set_destructor_callback(F function) const {
        detail::call_back_once<cl_mem>(std::move(function),
                                       [&](auto call, void* data) { set_destructor_callback(call, data); });
    }

protected:
    /// Its flags, without those that need a host pointer.
    cl_mem_flags flags_of_clone() const { return get_memory_flags() & ~(use_host_ptr | copy_host_ptr); }
};

} // namespace rill
