// The machine's platforms and devices, and the defaults that Rill picks from them.
#pragma once

#include <rill/runtime/context_state.hpp>

#include <cctype>

namespace rill {
namespace detail {

inline std::string lowercase(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

[[noreturn, gnu::cold]] inline void throw_no_device(const std::vector<platform>& drivers) {
    if (drivers.empty())
        throw no_device_found(
            "rill: no OpenCL device was found. Install your GPU's OpenCL driver (on Debian and Ubuntu: "
            "nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd), or pocl-opencl-icd to run on the CPU");
    std::string listing;
    for (const platform& each : drivers) listing += concat("\n    ", each.name());
    throw no_device_found(
        concat("rill: no OpenCL device was found, though these drivers are installed:", listing,
               "\nPoCL offers none if it cannot write its cache folder, which is under HOME unless POCL_CACHE_DIR "
               "names another. A GPU's driver offers none without its GPU, or without the right to open it"));
}

/// The first device that `wanted` names: "gpu", "cpu" or a part of its name. With none named, a GPU if there is one.
[[gnu::cold]] inline device choose_device(const std::vector<device>& all, const std::string& wanted) {
    const std::string key = wanted.empty() ? "gpu" : lowercase(wanted);
    const cl_device_type type = key == "gpu" ? device::gpu : key == "cpu" ? device::cpu : 0;
    std::string listing;
    for (const device& each : all) {
        if (type ? (each.type() & type) != 0 : lowercase(each.name()).find(key) != std::string::npos) return each;
        listing += concat("\n    ", each.name(), " (", each.platform().name(), ')');
    }
    if (wanted.empty()) return all.front();
    throw no_device_found(concat("rill: no OpenCL device matches '", wanted, "'. The devices are:", listing));
}

/// The state of the default context.
struct process_default {
    /// Picks the default device in the place of `RILL_DEVICE`, if it is set.
    static inline std::atomic<device (*)()> chooser = nullptr;

    /// Null until `state` has been called.
    static context_state* existing() { return this_process().default_state; }

    /// The state that the first caller's `make` gave.
    template <class Make>
    static context_state& state(const Make& make) {
        if (context_state* known = existing()) return *known;
        process_state& process = this_process();
        const std::lock_guard lock(process.default_mutex);
        if (!existing()) process.default_state = (process.default_owner = make()).get();
        return *existing();
    }
};

} // namespace detail

/// All members are thread-safe, and the defaults last until the process ends.
class system {
public:
    /// Empty when no driver is installed.
    static std::vector<platform> platforms() {
        detail::require_own_driver();
        detail::driver_lifetime::watch();
        cl_uint count = 0;
        const cl_int status = clGetPlatformIDs(0, nullptr, &count);
        if (status != CL_PLATFORM_NOT_FOUND_KHR) detail::check(status, "clGetPlatformIDs");
        std::vector<cl_platform_id> ids(count);
        if (count > 0) detail::check(clGetPlatformIDs(count, ids.data(), nullptr), "clGetPlatformIDs");
        return {ids.begin(), ids.end()};
    }

    /// Those of all platforms.
    static std::vector<device> devices() {
        std::vector<device> all;
        for (const platform& each : platforms())
            for (device& found : each.devices()) all.push_back(std::move(found));
        return all;
    }

    /// @name The sizes of those two lists
    /// @{
    static std::size_t platform_count() { return platforms().size(); }
    static std::size_t device_count() { return devices().size(); }
    /// @}

    /// The first device with `name` in its name, in any case; "gpu" and "cpu" name the types.
    static device find_device(const std::string& name) {
        const std::vector<device> all = devices();
        if (all.empty()) detail::throw_no_device(platforms());
        return detail::choose_device(all, name);
    }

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
    static std::string schedule_name(const device& target) {
        const detail::schedule chosen = detail::traits_of(target).chosen_schedule;
        return std::string(detail::schedule_names[static_cast<std::size_t>(chosen)]);
    }

    /// Waits for the default queue.
    static void finish() { default_queue().finish(); }

    /// Waits for the queues that Rill has lately used, and lets go of all that it keeps in memory between calls:
    /// scratch memory, programs, those queues, and the contexts in which no container lives. Later calls make what they
    /// need.
    static void trim() {
        detail::require_own_driver();
        detail::process_state& process = detail::this_process();
        for (const command_queue& each : process.used_queues.take_all())
            if (each) each.finish();
        process.contexts.forget_idle();
        for (const auto& each : process.contexts.all()) each->trim();
    }

    /// Deletes the compiled programs on disk that were used longest ago, until the rest take at most `bytes`.
    static void trim_disk_cache(std::size_t bytes = 0) { detail::disk_cache::from_environment().trim(bytes); }

private:
    static detail::context_state& default_state() {
        detail::require_own_driver();
        return detail::process_default::state([] {
            const auto choose = detail::process_default::chooser.load();
            return detail::context_state::of(
                context(choose ? choose() : find_device(detail::environment("RILL_DEVICE"))));
        });
    }
};

} // namespace rill
