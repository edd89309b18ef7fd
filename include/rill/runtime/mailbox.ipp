#pragma once

#include <rill/runtime/error_report.hpp>
#include <rill/runtime/mailbox.hpp>

namespace rill::detail {

RILL_BODY void mailbox::clear(std::size_t bytes) const {
    if (block_->mapped) std::memset(block_->mapped.get(), 0, bytes);
    else where_.zero(*block_, 0, bytes);
}

RILL_BODY void mailbox::collect(void* to, std::size_t bytes) const {
    if (!block_->mapped) return where_.read(*block_, 0, bytes, to);
    where_.queue().finish();
    std::memcpy(to, block_->mapped.get(), bytes);
}

RILL_BODY scratch_pool::lease mailbox::in_host_memory(std::size_t bytes) const {
    auto block = where_.home().scratch().borrow(bytes, scratch_kind::mailbox, where_.queue(), [&](std::size_t rounded) {
        return context_state::with_room([&] { return allocate(rounded); });
    });
    if (!block->mapped) keep_mapped(*block, CL_MAP_READ | CL_MAP_WRITE, where_.queue());
    return block;
}

RILL_BODY storage mailbox::allocate(std::size_t bytes) const {
    return {buffer_on_host(where_.queue(), bytes), bytes, &where_.home()};
}

} // namespace rill::detail
