#pragma once

#include <rill/runtime/process_state.hpp>

namespace rill::detail {

RILL_BODY std::vector<context_registry::shared_state> context_registry::all() {
    std::vector<shared_state> alive;
    const std::lock_guard lock(mutex_);
    for (const entry& each : known_)
        if (auto state = each.second.lock()) alive.push_back(std::move(state));
    return alive;
}

RILL_BODY void process_state::let_work_end(std::chrono::seconds patience) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (const command_queue& queue : used_queues.all()) {
        if (!queue) continue;
        ignoring_errors([&] {
            const event done = queue.enqueue_marker();
            queue.flush();
            wait_until(done, deadline);
        });
    }
}

RILL_BODY process_state& this_process() {
    process_state* known = rill_process_state_3;
    if (known) return *known;
    auto made = std::make_unique<process_state>();
    return rill_process_state_3.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
}

} // namespace rill::detail
