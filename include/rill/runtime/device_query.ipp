#pragma once

#include <rill/runtime/device_query.hpp>

namespace rill::detail {

/// From sm_70 on, PTX has scoped memory accesses.
inline bool has_scoped_ptx(const device_traits& traits) { return traits.nvidia_architecture >= 7; }

inline schedule schedule_for(const device& target, const device_traits& traits) {
    constexpr unsigned amd_vendor_id = 0x1002;
    const std::string forced = environment("RILL_SCHEDULE");
    for (std::size_t k = 0; k < schedule_names.size(); ++k)
        if (forced == schedule_names[k]) return static_cast<schedule>(k);
    if (!forced.empty()) refuse("RILL_SCHEDULE is '", forced, "', but it takes gpu, gpu-portable or cpu");

    if (traits.is_cpu) return schedule::cpu;
    const bool amd = target.get_info<unsigned>(CL_DEVICE_VENDOR_ID) == amd_vendor_id &&
                     target.supports_extension("cl_khr_int64_base_atomics");
    return has_scoped_ptx(traits) || amd ? schedule::gpu : schedule::gpu_portable;
}

inline exchange exchange_for(const device& target, const device_traits& traits) {
    if (!traits.is_on(schedule::gpu)) return exchange::local_memory;
    if (has_scoped_ptx(traits)) return exchange::ptx;
    return target.supports_extension("cl_khr_subgroup_shuffle") ? exchange::sub_groups : exchange::local_memory;
}

/// PoCL 5 and 6 were released with their vectorisers switched off, but they heed a loop's own pragma.
inline bool has_idle_vectoriser(const device& target) {
    const std::string version = target.driver_version();
    return target.platform().name() == "Portable Computing Language" &&
           (version.starts_with("5.") || version.starts_with("6."));
}

inline std::string build_options_for(const device& target, const device_traits& traits) {
    std::string options = "-w";
    if (traits.chosen_exchange == exchange::sub_groups)
        options += target.version().starts_with("OpenCL 2") ? " -cl-std=CL2.0" : " -cl-std=CL3.0";
    if (target.get_info<std::uint64_t>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
        options += " -cl-fp32-correctly-rounded-divide-sqrt";
    return options;
}

RILL_BODY device_traits traits_of(const device& target) {
    constexpr cl_device_info nvidia_compute_capability = 0x4000;
    const bool is_cpu = (target.type() & device::cpu) != 0;
    device_traits traits{
        .name = target.name(),
        .is_gpu = (target.type() & device::gpu) != 0 && !is_cpu,
        .is_cpu = is_cpu,
        .has_double = target.get_info<std::uint64_t>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
        .has_host_buffers = target.supports_extension("cl_nv_create_buffer"),
        .shares_host_memory = target.get_info<bool>(CL_DEVICE_HOST_UNIFIED_MEMORY),
        .compute_units = target.compute_units(),
        .max_group_size = target.max_work_group_size(),
        .local_memory = target.local_memory_size(),
        .cache_size = target.get_info<std::uint64_t>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
        .max_allocation = target.max_memory_alloc_size(),
        .max_parameter_bytes = target.get_info<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE),
    };
    if (target.supports_extension("cl_nv_device_attribute_query"))
        traits.nvidia_architecture = target.get_info<unsigned>(nvidia_compute_capability);
    traits.chosen_schedule = schedule_for(target, traits);
    traits.chosen_exchange = exchange_for(target, traits);
    traits.vectorises_unasked = !has_idle_vectoriser(target);
    traits.build_options = build_options_for(target, traits);
    traits.identity =
        concat(target.platform().version(), '\n', traits.name, '\n', target.version(), '\n', target.driver_version());
    return traits;
}

} // namespace rill::detail
