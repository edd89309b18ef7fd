#pragma once

#include <rill/runtime/device_query.hpp>
#include <rill/runtime/disk_cache.hpp>
#include <rill/runtime/driver_lifetime.hpp>
#include <rill/runtime/process_state.hpp>
#include <rill/runtime/system.hpp>

#include <cctype>

namespace rill::detail {

RILL_BODY std::string lowercase(std::string text) {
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

RILL_BODY device choose_device(const std::vector<device>& all, const std::string& wanted) {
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

RILL_BODY context_state* process_default::existing() { return this_process().default_state; }

RILL_BODY context_state& process_default::state(function_ref<std::shared_ptr<context_state>()> make) {
    if (context_state* known = existing()) return *known;
    process_state& process = this_process();
    const std::lock_guard lock(process.default_mutex);
    if (!existing()) process.default_state = (process.default_owner = make()).get();
    return *existing();
}

} // namespace rill::detail

namespace rill {

RILL_BODY std::vector<platform> system::platforms() {
    detail::require_own_driver();
    detail::driver_lifetime::watch();
    cl_uint count = 0;
    const cl_int status = clGetPlatformIDs(0, nullptr, &count);
    constexpr cl_int no_platform = -1001; // from a loader, which Apple's header does not know
    if (status != no_platform) detail::check(status, "clGetPlatformIDs");
    std::vector<cl_platform_id> ids(count);
    if (count > 0) detail::check(clGetPlatformIDs(count, ids.data(), nullptr), "clGetPlatformIDs");
    return {ids.begin(), ids.end()};
}

RILL_BODY std::vector<device> system::devices() {
    std::vector<device> all;
    for (const platform& each : platforms())
        for (device& found : each.devices()) all.push_back(std::move(found));
    return all;
}

RILL_BODY std::size_t system::platform_count() { return platforms().size(); }
RILL_BODY std::size_t system::device_count() { return devices().size(); }

RILL_BODY device system::find_device(const std::string& name) {
    const std::vector<device> all = devices();
    if (all.empty()) detail::throw_no_device(platforms());
    return detail::choose_device(all, name);
}

RILL_BODY std::string system::schedule_name(const device& target) {
    const detail::schedule chosen = detail::traits_of(target).chosen_schedule;
    return std::string(detail::schedule_names[static_cast<std::size_t>(chosen)]);
}

RILL_BODY void system::trim() {
    detail::require_own_driver();
    detail::process_state& process = detail::this_process();
    for (const command_queue& each : process.used_queues.take_all())
        if (each) each.finish();
    process.contexts.forget_idle();
    for (const auto& each : process.contexts.all()) each->trim();
}

RILL_BODY void system::trim_disk_cache(std::size_t bytes) { detail::disk_cache::from_environment().trim(bytes); }

RILL_BODY detail::context_state& system::default_state() {
    detail::require_own_driver();
    return detail::process_default::state([] {
        const auto choose = detail::shared().device_chooser.load();
        return detail::context_state::of(context(choose ? choose() : find_device(detail::environment("RILL_DEVICE"))));
    });
}

} // namespace rill
