// Where a kernel leaves a small result for the host.
#pragma once

#include <rill/runtime/target.hpp>

#include <cstring>

namespace rill::detail {

/// NVIDIA's driver can place a buffer in the host's memory, where a kernel writes to it directly. Mapping that copies
/// nothing, while a read would be a third of the time of a small call. Elsewhere it is plain scratch.
class mailbox {
public:
    mailbox(const target& where, std::size_t bytes)
        : where_(where), block_(where.traits().has_host_buffers ? in_host_memory(bytes) : where.scratch(bytes, 1)) {}

    const scratch_pool::lease& memory() const { return block_; }

    /// Waits for the work enqueued so far.
    void collect(void* to, std::size_t bytes) const;

private:
    scratch_pool::lease in_host_memory(std::size_t bytes) const;

    [[gnu::cold]] storage allocate(std::size_t bytes) const;

    const target& where_;
    scratch_pool::lease block_;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/mailbox.ipp>
#endif
