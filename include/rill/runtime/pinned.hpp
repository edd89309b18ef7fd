// Host memory that the driver has locked in place, which a device reaches at the full speed of its bus.
#pragma once

#include <rill/runtime/target.hpp>

namespace rill::detail {

/// Sets `block.mapped`, for as long as the block lives.
[[gnu::cold]] inline void keep_mapped(scratch_block& block, cl_map_flags flags, const command_queue& queue) {
    block.mapped = {
        context_state::with_room([&] { return queue.enqueue_map_buffer(block.memory, flags, 0, block.bytes); }),
        [queue, memory = block.memory](void* address) {
            clEnqueueUnmapMemObject(queue, memory, address, 0, nullptr, nullptr);
        }};
}

/// Mapped scratch memory. Its borrower waits for the commands that use it, so all queues share these blocks, which are
/// slow to make.
inline scratch_pool::lease pinned_block(const target& where, std::size_t bytes) {
    context_state& home = where.home();
    auto block = home.scratch().borrow(bytes, scratch_kind::pinned, home.default_queue(), [&](std::size_t rounded) {
        const auto make = [&] { return buffer(home.get_context(), rounded, buffer::alloc_host_ptr); };
        return storage(home.with_room(make), rounded, &home);
    });
    if (!block->mapped) keep_mapped(*block, CL_MAP_READ | CL_MAP_WRITE, where.queue());
    return block;
}

/// The bytes count as pinned until the result, which keeps `owner` alive, is gone.
inline std::shared_ptr<void> note_as_pinned(const host_region& bytes, std::shared_ptr<void> owner) {
    const auto note = this_process().pinned.add(bytes, [](const host_region&) {});
    return std::make_shared<std::pair<std::shared_ptr<void>, std::shared_ptr<void>>>(std::move(owner), note);
}

} // namespace rill::detail
