#pragma once

#include <rill/core/memory_object.hpp>

namespace rill {

/// Untyped device memory. Copies share it.
class buffer : public memory_object {
public:
    using memory_object::memory_object;
    buffer() = default;

    /// New memory. `host_ptr` goes with the flags `use_host_ptr` and `copy_host_ptr`.
    buffer(const context& owner, std::size_t bytes, cl_mem_flags flags = read_write, void* host_ptr = nullptr)
        : memory_object(allocate(owner, bytes, flags, host_ptr), false) {}

    /// In bytes.
    std::size_t size() const { return get_memory_size(); }

    /// The most bytes that a buffer of this one's context may have.
    std::size_t max_size() const { return get_context().get_device().max_memory_alloc_size(); }

    /// New memory, into which a copy of these bytes is enqueued.
    buffer clone(const command_queue& queue) const;

    /// `bytes` of this memory from `origin`, which must be a multiple of the device's `base_address_alignment()`.
    /// With `flags` of zero it has this buffer's. It keeps this memory alive, and may itself be divided.
    buffer create_subbuffer(cl_mem_flags flags, std::size_t origin, std::size_t bytes) const {
        if (origin > size() || bytes > size() - origin)
            detail::refuse("a buffer of ", size(), " bytes has no ", bytes, " bytes from byte ", origin);
        const std::size_t alignment = get_context().get_device().base_address_alignment();
        if (origin % alignment != 0) // some drivers would let it pass
            detail::refuse("a sub-buffer cannot start at byte ", origin, ", which is no multiple of ", alignment);

        cl_mem parent = get_info<cl_mem>(CL_MEM_ASSOCIATED_MEMOBJECT);
        if (parent && flags == 0) flags = flags_of_clone() & ~alloc_host_ptr;
        const cl_buffer_region region{get_info<std::size_t>(CL_MEM_OFFSET) + origin, bytes};
        return buffer(detail::create("clCreateSubBuffer", clCreateSubBuffer, parent ? parent : get(), flags,
                                     cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region),
                      false);
    }

private:
    static cl_mem allocate(const context& owner, std::size_t bytes, cl_mem_flags flags, void* host_ptr) {
        cl_int status = CL_SUCCESS;
        cl_mem made = clCreateBuffer(owner, flags, bytes, host_ptr, &status);
        if (status != CL_SUCCESS)
            detail::throw_status(status, detail::concat("clCreateBuffer for ", bytes, " bytes").c_str());
        return made;
    }
};

} // namespace rill
