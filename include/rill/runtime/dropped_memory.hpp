// Bounds the memory of containers that are gone, but that enqueued work still keeps alive.
#pragma once

#include <rill/core/command_queue.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

namespace rill::detail {

/// Waits for `done`, but not past `deadline`. The work may wait for a user event that only the caller can complete.
void wait_until(const event& done, std::chrono::steady_clock::time_point deadline);

/// Dropped memory is counted in batches. When a batch is full, the next allocation waits for the work on the previous
/// batch. The work on the current batch keeps the device busy meanwhile. It is thread-safe.
class dropped_memory {
public:
    explicit dropped_memory(std::size_t batch_bytes) : batch_bytes_(batch_bytes) {}

    void add(std::size_t bytes, const command_queue& last_queue);

    void before_allocating() {
        if (bytes_ >= batch_bytes_) end_batch();
    }

    void clear();

private:
    static constexpr std::size_t most_queues = 16;

    [[gnu::cold]] void end_batch();

    std::size_t batch_bytes_;
    std::atomic<std::size_t> bytes_ = 0;
    std::mutex mutex_;
    std::vector<command_queue> queues_; ///< that last used the memory of this batch
    std::vector<event> batch_ends_;     ///< of the one before
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/dropped_memory.ipp>
#endif
