#pragma once

#include <rill/runtime/error_report.hpp>
#include <rill/runtime/mailbox.hpp>

namespace rill::detail {

// If the map fails, a read takes its place and nothing is thrown: a compaction in place has moved its elements already,
// and they would be lost without their count.
RILL_BODY void mailbox::collect(void* to, std::size_t bytes) const {
    const command_queue& queue = where_.queue();
    void* const seen =
        where_.traits().has_host_buffers
            ? clEnqueueMapBuffer(queue, block_->memory, CL_FALSE, CL_MAP_READ, 0, bytes, 0, nullptr, nullptr, nullptr)
            : nullptr;
    if (!seen) return where_.read(*block_, 0, bytes, to);
    const std::shared_ptr<void> mapping(seen, [block = block_](void* address) {
        clEnqueueUnmapMemObject(block->last_queue, block->memory, address, 0, nullptr, nullptr);
    });
    where_.home().put_off_unmapping(mapping);
    queue.finish();
    std::memcpy(to, seen, bytes);
}

RILL_BODY scratch_pool::lease mailbox::in_host_memory(std::size_t bytes) const {
    return where_.home().scratch().borrow(bytes, scratch_kind::mailbox, where_.queue(), [&](std::size_t rounded) {
        return context_state::with_room([&] { return allocate(rounded); });
    });
}

RILL_BODY storage mailbox::allocate(std::size_t bytes) const {
    return {buffer_on_host(where_.queue(), bytes), bytes, &where_.home()};
}

} // namespace rill::detail
