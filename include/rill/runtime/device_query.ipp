#pragma once

#include <rill/runtime/device_query.hpp>

namespace rill::detail {

/// From sm_70 on, PTX has scoped memory accesses.
inline bool has_scoped_ptx(const device_traits& traits) { return traits.nvidia_architecture >= 7; }

inline bool is_from_amd(const device& target) { return target.get_info<unsigned>(CL_DEVICE_VENDOR_ID) == 0x1002; }

inline schedule schedule_for(const device& target, const device_traits& traits) {
    const std::string forced = environment("RILL_SCHEDULE");
    for (std::size_t k = 0; k < schedule_names.size(); ++k)
        if (forced == schedule_names[k]) return static_cast<schedule>(k);
    if (!forced.empty()) refuse("RILL_SCHEDULE is '", forced, "', but it takes gpu, gpu-portable or cpu");

    if (traits.is_cpu) return schedule::cpu;
    const bool may_wait = has_scoped_ptx(traits) || (is_from_amd(target) && traits.has_long_atomics);
    return may_wait ? schedule::gpu : schedule::gpu_portable;
}

/// AMD's drivers name a device "gfx..." where their compiler is LLVM's own.
inline exchange exchange_for(const device& target, const device_traits& traits) {
    if (traits.is_on(schedule::cpu)) return exchange::local_memory;
    if (has_scoped_ptx(traits) && traits.is_on(schedule::gpu)) return exchange::ptx;
    if (target.supports_extension("cl_khr_subgroup_shuffle")) return exchange::khr_shuffle;
    if (target.supports_extension("cl_intel_subgroups")) return exchange::intel_shuffle;
    const bool has_permute = is_from_amd(target) && traits.name.starts_with("gfx");
    return has_permute && target.supports_extension("cl_khr_subgroups") ? exchange::amd_permute
                                                                        : exchange::local_memory;
}

inline bool runs_on_rusticl(const device& target) { return target.platform().name() == "rusticl"; }

inline std::string objection_to(const device& target, const device_traits& traits) {
    if (runs_on_rusticl(target) && target.driver_version().starts_with("22."))
        return concat("the driver, Mesa's rusticl ", target.driver_version(),
                      ", gives wrong results. Use Mesa 25 or later");
    if (target.get_info<std::string>(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE" &&
        !target.supports_extension("cles_khr_int64"))
        return "it has no 64-bit integers (cles_khr_int64)";
    if (!target.get_info<bool>(CL_DEVICE_ENDIAN_LITTLE)) return "it is big-endian";
    if (traits.is_on(schedule::gpu) && !traits.has_long_atomics)
        return "it has no 64-bit atomics (cl_khr_int64_base_atomics), which RILL_SCHEDULE=gpu needs";
    return {};
}

/// PoCL 5 and 6 were released with their vectorisers switched off, but they heed a loop's own pragma.
inline bool has_idle_vectoriser(const device& target) {
    const std::string version = target.driver_version();
    return target.platform().name() == "Portable Computing Language" &&
           (version.starts_with("5.") || version.starts_with("6."));
}

inline std::string build_options_for(const device& target, const device_traits& traits) {
    // The unions of `aligned_copies.hpp` take a level of braces, so an initialiser must not lose values unnoticed.
    std::string options = traits.rounds_local_addresses ? "-Wno-everything -Werror=excess-initializers" : "-w";
    if (traits.has_sub_groups() && !target.version().starts_with("OpenCL 1"))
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
        .has_long_atomics = target.supports_extension("cl_khr_int64_base_atomics"),
        .has_long_bit_atomics = target.supports_extension("cl_khr_int64_extended_atomics"),
        .flushes_denormals = (target.get_info<std::uint64_t>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM) == 0,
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
    traits.rounds_local_addresses = runs_on_rusticl(target) && traits.name.starts_with("llvmpipe");
    traits.build_options = build_options_for(target, traits);
    traits.identity =
        concat(target.platform().version(), '\n', traits.name, '\n', target.version(), '\n', target.driver_version());
    traits.overlooks_struct_copies = runs_on_rusticl(target);
    traits.objection = objection_to(target, traits);
    return traits;
}

} // namespace rill::detail
