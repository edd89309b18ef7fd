#pragma once

#include <rill/algorithm/events.hpp>

namespace rill::detail {

RILL_BODY event event_of(std::span<storage* const> memory) {
    command_queue queue = memory.empty() ? system::default_queue() : memory[0]->home->default_queue();
    if (!memory.empty()) {
        const std::lock_guard lock(memory[0]->home->launch_mutex());
        if (memory[0]->last_queue) queue = memory[0]->last_queue;
    }
    event done;
    target(queue, nullptr).submit(memory, 0, [&] { done = queue.enqueue_marker(); });
    queue.flush();
    return done;
}

RILL_BODY void start_after(const wait_list& events, std::span<storage* const> memory) {
    before_command();
    if (memory.empty() && !events.empty()) system::default_queue().enqueue_barrier(events);
    for (storage* each : memory) {
        for (const event& one : events)
            if (one.get_info<cl_context>(CL_EVENT_CONTEXT) != each->home->get_context().get())
                refuse("start_after: an event and the data belong to different OpenCL contexts");
        const std::lock_guard lock(each->home->launch_mutex());
        each->awaited.insert(each->awaited.end(), events.begin(), events.end());
    }
}

} // namespace rill::detail
