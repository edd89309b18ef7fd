// The machine's platforms and devices, and the defaults that Rill picks from them.
#pragma once

#include <rill/core/function_ref.hpp>
#include <rill/runtime/context_state.hpp>

#include <atomic>

namespace rill {
namespace detail {

std::string lowercase(std::string text);

/// The first device that `wanted` names: "gpu", "cpu" or a part of its name. With none named, a GPU if there is one.
[[gnu::cold]] device choose_device(const std::vector<device>& all, const std::string& wanted);

/// The state of the default context.
struct process_default {
    /// Null until `state` has been called.
    static context_state* existing();

    /// The state that the first caller's `make` gave.
    static context_state& state(function_ref<std::shared_ptr<context_state>()> make);
};

} // namespace detail

/// All members are thread-safe, and the defaults last until the process ends.
class system {
public:
    /// Empty when no driver is installed.
    static std::vector<platform> platforms();

    /// Those of all platforms.
    static std::vector<device> devices();

    /// @name The sizes of those two lists
    /// @{
    static std::size_t platform_count();
    static std::size_t device_count();
    /// @}

    /// The first device with `name` in its name, in any case; "gpu" and "cpu" name the types.
    static device find_device(const std::string& name);

    /// The device that `RILL_DEVICE` names, else the first GPU, else the first device.
    static device default_device() { return default_state().first_device().id; }

    /// @name The context and the queue that Rill made for that device
    /// @{
    static const context& default_context() { return default_state().get_context(); }
    static command_queue& default_queue() { return default_state().default_queue(); }
    /// @}

    /// The queue of every call on data in `owner` that names no queue.
    static command_queue default_queue(const context& owner) {
        return detail::context_state::of(owner)->default_queue();
    }

    /// How the algorithms spread their work on `target`: "gpu", "gpu-portable" or "cpu". `RILL_SCHEDULE` forces one.
    static std::string schedule_name(const device& target);

    /// Waits for the default queue.
    static void finish() { default_queue().finish(); }

    /// Waits for the queues that Rill has lately used, and lets go of all that it keeps in memory between calls:
    /// scratch memory, programs, those queues, and the contexts in which no container lives. Later calls make what they
    /// need.
    static void trim();

    /// Deletes the compiled programs on disk that were used longest ago, until the rest take at most `bytes`.
    static void trim_disk_cache(std::size_t bytes = 0);

private:
    static detail::context_state& default_state();
};

} // namespace rill

#ifndef RILL_COMPILED
#include <rill/runtime/system.ipp>
#endif
