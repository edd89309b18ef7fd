#pragma once

#include <rill/runtime/pinned.hpp>
#include <rill/runtime/process_state.hpp>

namespace rill::detail {

/// Sets `block.mapped`, for as long as the block lives.
[[gnu::cold]] inline void keep_mapped(scratch_block& block, const command_queue& queue) {
    constexpr cl_map_flags flags = CL_MAP_READ | CL_MAP_WRITE;
    block.mapped = {
        context_state::with_room([&] { return queue.enqueue_map_buffer(block.memory, flags, 0, block.bytes); }),
        [queue, memory = block.memory](void* address) {
            clEnqueueUnmapMemObject(queue, memory, address, 0, nullptr, nullptr);
        }};
}

RILL_BODY scratch_pool::lease pinned_block(const target& where, std::size_t bytes) {
    context_state& home = where.home();
    auto block = home.scratch().borrow(bytes, scratch_kind::pinned, home.default_queue(), [&](std::size_t rounded) {
        const auto make = [&] { return buffer(home.get_context(), rounded, buffer::alloc_host_ptr); };
        return storage(home.with_room(make), rounded, &home);
    });
    if (!block->mapped) keep_mapped(*block, where.queue());
    return block;
}

RILL_BODY std::shared_ptr<void> note_as_pinned(const host_region& bytes, std::shared_ptr<void> owner) {
    const auto note = this_process().pinned.add(bytes, [](const host_region&) {});
    return std::make_shared<std::pair<std::shared_ptr<void>, std::shared_ptr<void>>>(std::move(owner), note);
}

} // namespace rill::detail
