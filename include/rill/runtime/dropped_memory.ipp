#pragma once

#include <rill/core/lists.hpp>
#include <rill/runtime/dropped_memory.hpp>

namespace rill::detail {

RILL_BODY void wait_until(const event& done, std::chrono::steady_clock::time_point deadline) {
    while (done.status() > event::complete && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(std::chrono::microseconds(100));
}

RILL_BODY void dropped_memory::add(std::size_t bytes, const command_queue& last_queue) {
    constexpr std::size_t least_cost = std::size_t{16} << 10; // of a buffer and the commands that use it
    const std::lock_guard lock(mutex_);
    if (!contains(queues_, last_queue)) queues_.push_back(last_queue);
    if (queues_.size() > most_queues) queues_.erase(queues_.begin());
    bytes_ += std::max(bytes, least_cost);
}

RILL_BODY void dropped_memory::clear() {
    const std::lock_guard lock(mutex_);
    queues_.clear(), batch_ends_.clear();
}

RILL_BODY void dropped_memory::end_batch() {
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

} // namespace rill::detail
