#pragma once

#include <rill/core/command_queue.hpp>
#include <rill/ir/memory_handle.hpp>

#include <functional>
#include <memory>

namespace rill::detail {

class context_state;
struct doubtful_work;

[[noreturn, gnu::cold]] void refuse_stale_view();

/// Device memory, and the queue that Rill last used it on. That is all it takes to order work across queues.
struct storage : memory_handle {
    storage() = default;

    storage(buffer whole, std::size_t size, context_state* owner)
        : memory_handle{size, whole.get()}, memory(std::move(whole)), home(owner) {}

    buffer memory; ///< null when there are no bytes
    context_state* home = nullptr;
    std::shared_ptr<context_state> keep_home; ///< null in scratch memory, which its home owns
    command_queue last_queue;                 ///< guarded by the home's launch lock
    std::uint64_t serial = 0;  ///< tells it from all others of its home, once a kernel has used it. Guarded likewise
    bool lent_to_host = false; ///< is mapped for writing, so the device must leave it alone
    const void* constant_original = nullptr; ///< host memory with the same bytes, if neither side may change them
    bool is_abandoned = false;               ///< its container has moved to other memory
    std::size_t spare_bytes = 0;             ///< at its end, where its container has no elements
    bool guards_spare_bytes = false;         ///< a view that reaches into them is refused

    /// The work whose results it holds, while an error of that is possible or known. Guarded by the launch lock.
    std::shared_ptr<doubtful_work> doubt = nullptr;

    /// The program's events that the next command on it follows. Guarded by the launch lock.
    std::vector<event> awaited{};

    /// If it is set, it is called before each command on this memory.
    std::function<void(const command_queue&)> before_use = nullptr;

    void require_elements_up_to(std::size_t end) const;

    /// Makes what is enqueued on `queue` from now on wait for Rill's earlier work on this memory.
    void hand_to(const command_queue& queue);
};

using shared_storage = std::shared_ptr<storage>;

/// Marks `memory` as `lent_to_host` until the result is gone.
std::shared_ptr<void> lend_to_host(const shared_storage& memory);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/storage.ipp>
#endif
