// Temporary device memory, kept so that a repeated call allocates none.
#pragma once

#include <rill/core/function_ref.hpp>
#include <rill/runtime/storage.hpp>

#include <algorithm>
#include <mutex>

namespace rill::detail {

enum class scratch_kind : std::uint8_t {
    plain,
    status,   ///< holds only words whose epochs a later launch can tell from its own
    mailbox,  ///< lies in the host's memory
    counters, ///< is all zeros between launches
    cell,     ///< holds a `scalar`
    pinned,   ///< host memory through which large transfers pass
};

struct scratch_block : storage {
    scratch_kind kind = scratch_kind::plain;
    std::uint32_t epoch = 0;                ///< of a status block: the highest that any word in it may carry
    std::shared_ptr<void> mapped = nullptr; ///< of a pinned block: where the host sees it
};

/// A block is lent for as long as a copy of its pointer lives. It is only lent again for the queue that used it,
/// so a borrower may let go as soon as its work is enqueued, and queues never wait for each other.
class scratch_pool {
public:
    using lease = std::shared_ptr<scratch_block>;

    /// Free blocks are dropped, oldest first, beyond this many or beyond `max_bytes` in all.
    static constexpr std::size_t max_blocks = 64;

    explicit scratch_pool(std::size_t max_bytes) : max_bytes_(max_bytes) {}

    /// The smallest free block that fits, or else a new one from `allocate(bytes)`.
    lease borrow(std::size_t bytes, scratch_kind kind, const command_queue& queue,
                 function_ref<storage(std::size_t)> allocate);

    void clear();

    /// The size of all blocks that are not lent.
    std::size_t free_bytes();

private:
    /// Rounds up to a multiple of 256 bytes, or a large size by at most a sixty-fourth, so that inputs of nearly the
    /// same size share a block.
    static std::size_t rounded(std::size_t bytes);

    std::unique_ptr<scratch_block> take(std::size_t bytes, scratch_kind kind, const command_queue& queue);

    void give_back(std::unique_ptr<scratch_block> block);

    /// Each call searches these several times, so the size and the kind are copied here, where a search follows no
    /// pointer.
    struct free_block {
        std::size_t bytes;
        scratch_kind kind;
        std::unique_ptr<scratch_block> block;
    };

    std::unique_ptr<scratch_block> remove(std::vector<free_block>::iterator at);

    std::size_t max_bytes_, free_bytes_ = 0;
    std::mutex mutex_;
    std::vector<free_block> free_; ///< the oldest first
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/scratch_pool.ipp>
#endif
