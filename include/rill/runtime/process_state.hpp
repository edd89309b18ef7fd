// What Rill keeps for the whole process, once for the program and all of its shared libraries.
#pragma once

#include <rill/core/command_queue.hpp>
#include <rill/core/lists.hpp>
#include <rill/runtime/dropped_memory.hpp>
#include <rill/runtime/error_log.hpp>
#include <rill/runtime/host_regions.hpp>
#include <rill/runtime/last_few.hpp>
#include <rill/runtime/timeline.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <thread>

namespace rill::detail {

class context_state;

/// Finds the state of a context. A state lives while a container does, and while it is among the last few looked up.
class context_registry {
public:
    using shared_context = std::shared_ptr<context_state>;

    template <class Make>
    shared_context find_or(cl_context owner, const Make& make) {
        shared_context state = locked_find_or(owner, make);
        recent_.keep(state);
        return state;
    }

    std::vector<shared_context> all();

    void forget_idle() { recent_.take_all(); }

private:
    using entry = std::pair<cl_context, std::weak_ptr<context_state>>;

    template <class Make>
    shared_context locked_find_or(cl_context owner, const Make& make) {
        const std::lock_guard lock(mutex_);
        for (const entry& each : known_)
            if (auto state = each.first == owner ? each.second.lock() : nullptr) return state;
        erase_where(known_, [](const entry& each) { return each.second.expired(); });
        shared_context made = make();
        known_.emplace_back(owner, made);
        return made;
    }

    std::mutex mutex_;
    std::vector<entry> known_;
    last_few<shared_context, 8> recent_;
};

struct process_state {
    context_registry contexts;
    last_few<command_queue, 16> used_queues;
    error_log errors;
    timeline trace_file;

    host_regions pinned; ///< that Rill has mapped for the program
    host_regions lent;   ///< to `mapped_view`s

    std::mutex default_mutex;
    std::shared_ptr<context_state> default_owner;
    std::atomic<context_state*> default_state = nullptr;

    /// Lets the work on the used queues end. It gives up after `patience`, since a queue may wait for this thread.
    [[gnu::cold]] void let_work_end(std::chrono::seconds patience);
};

process_state& this_process();

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/process_state.ipp>
#endif
