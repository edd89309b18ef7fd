// Bounds the memory of containers that are gone, but that enqueued work still keeps alive.
#pragma once

#include <rill/core/command_queue.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

namespace rill::detail {

/// Waits for `done`, but not past `deadline`, since it may be waiting for the caller.
inline void wait_until(const event& done, std::chrono::steady_clock::time_point deadline) {
    while (done.status() > event::complete && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(std::chrono::microseconds(100));
}

/// Dropped memory is counted in batches. When one is full, the next allocation waits for the work on the one before,
/// so the device still has the work on this one to do. It is thread-safe.
class dropped_memory {
public:
    explicit dropped_memory(std::size_t batch_bytes) : batch_bytes_(batch_bytes) {}

    void add(std::size_t bytes, const command_queue& last_queue) {
        constexpr std::size_t least_cost = std::size_t{16} << 10; // of a buffer and the commands that use it
        const std::lock_guard lock(mutex_);
        if (std::find(queues_.begin(), queues_.end(), last_queue) == queues_.end()) queues_.push_back(last_queue);
        if (queues_.size() > most_queues) queues_.erase(queues_.begin());
        bytes_ += std::max(bytes, least_cost);
    }

    void before_allocating() {
        if (bytes_ >= batch_bytes_) end_batch();
    }

    void clear() {
        const std::lock_guard lock(mutex_);
        queues_.clear(), batch_ends_.clear();
    }

private:
    static constexpr std::size_t most_queues = 16;

    [[gnu::cold]] void end_batch() {
        std::vector<event> ends;
        {
            const std::lock_guard lock(mutex_);
            for (const command_queue& each : std::exchange(queues_, {})) {
                ends.push_back(each.enqueue_marker());
                each.flush();
            }
            ends.swap(batch_ends_);
            bytes_ = 0;
        }
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
        for (const event& each : ends) wait_until(each, deadline);
    }

    std::size_t batch_bytes_;
    std::atomic<std::size_t> bytes_ = 0;
    std::mutex mutex_;
    std::vector<command_queue> queues_; ///< that last used the memory of this batch
    std::vector<event> batch_ends_;     ///< of the one before
};

} // namespace rill::detail
