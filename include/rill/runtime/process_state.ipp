#pragma once

#include <rill/runtime/process_state.hpp>

namespace rill::detail {

RILL_BODY std::vector<context_registry::shared_context> context_registry::all() {
    std::vector<shared_context> alive;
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

RILL_BODY process_state& this_process() { return made_once(shared().process); }

} // namespace rill::detail
