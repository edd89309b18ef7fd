#pragma once

#include <rill/core/buffer.hpp>

namespace rill {

RILL_BODY buffer buffer::create_subbuffer(cl_mem_flags flags, std::size_t origin, std::size_t bytes) const {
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

RILL_BODY cl_mem buffer::allocate(const context& owner, std::size_t bytes, cl_mem_flags flags, void* host_ptr) {
    cl_int status = CL_SUCCESS;
    cl_mem made = clCreateBuffer(owner, flags, bytes, host_ptr, &status);
    if (status != CL_SUCCESS)
        detail::throw_status(status, detail::concat("clCreateBuffer for ", bytes, " bytes").c_str());
    return made;
}

} // namespace rill
