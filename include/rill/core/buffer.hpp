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
    buffer create_subbuffer(cl_mem_flags flags, std::size_t origin, std::size_t bytes) const;

private:
    static cl_mem allocate(const context& owner, std::size_t bytes, cl_mem_flags flags, void* host_ptr);
};

} // namespace rill

#ifndef RILL_COMPILED
#include <rill/core/buffer.ipp>
#endif
