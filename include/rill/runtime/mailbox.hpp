// Where a kernel leaves a small result for the host.
#pragma once

#include <rill/runtime/pinned.hpp>

#include <cstring>

namespace rill::detail {

/// NVIDIA's driver can place a buffer in the host's memory, where a kernel writes to it directly. That saves the
/// command that would read it back, which is a third of the time of a small call. The buffer stays mapped meanwhile,
/// which only that driver is known to allow. Elsewhere it is plain scratch.
class mailbox {
public:
    mailbox(const target& where, std::size_t bytes)
        : where_(where), block_(where.traits().has_host_buffers ? in_host_memory(bytes) : where.scratch(bytes, 1)) {}

    const scratch_pool::lease& memory() const { return block_; }

    /// No kernel may be using it.
    void clear(std::size_t bytes) const {
        if (block_->mapped) std::memset(block_->mapped.get(), 0, bytes);
        else where_.zero(*block_, 0, bytes);
    }

    /// Waits for the work enqueued so far.
    void collect(void* to, std::size_t bytes) const {
        if (!block_->mapped) return where_.read(*block_, 0, bytes, to);
        where_.queue().finish();
        std::memcpy(to, block_->mapped.get(), bytes);
    }

private:
    scratch_pool::lease in_host_memory(std::size_t bytes) const {
        auto block =
            where_.home().scratch().borrow(bytes, scratch_kind::mailbox, where_.queue(), [&](std::size_t rounded) {
                return context_state::with_room([&] { return allocate(rounded); });
            });
        if (!block->mapped) keep_mapped(*block, CL_MAP_READ | CL_MAP_WRITE, where_.queue());
        return block;
    }

    [[gnu::cold]] storage allocate(std::size_t bytes) const {
        return {buffer_on_host(where_.queue(), bytes), bytes, &where_.home()};
    }

    const target& where_;
    scratch_pool::lease block_;
};

} // namespace rill::detail
