// The facts about a device that shape a kernel, asked of the driver once.
#pragma once

#include <rill/core/device.hpp>
#include <rill/runtime/environment.hpp>

#include <array>

namespace rill::detail {

/// How an engine spreads its work.
enum class schedule : std::uint8_t {
    gpu,          ///< tiles; a work-group may wait for one that started earlier
    gpu_portable, ///< the same tiles in plain OpenCL C 1.2; no work-group waits for another
    cpu,          ///< one work-item for each large contiguous chunk
};

inline constexpr std::array<std::string_view, 3> schedule_names{"gpu", "gpu-portable", "cpu"};

/// How the work-items of a group exchange values.
enum class exchange : std::uint8_t { ptx, sub_groups, local_memory };

struct device_traits {
    explicit device_traits(const device& target)
        : name(target.name()), is_gpu((target.type() & device::gpu) != 0 && (target.type() & device::cpu) == 0),
          is_cpu((target.type() & device::cpu) != 0),
          has_double(target.get_info<std::uint64_t>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0),
          has_host_buffers(target.supports_extension("cl_nv_create_buffer")),
          shares_host_memory(target.get_info<bool>(CL_DEVICE_HOST_UNIFIED_MEMORY)),
          compute_units(target.compute_units()), max_group_size(target.max_work_group_size()),
          local_memory(target.local_memory_size()),
          cache_size(target.get_info<std::uint64_t>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)),
          max_allocation(target.max_memory_alloc_size()),
          max_parameter_bytes(target.get_info<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE)),
          nvidia_architecture(architecture_of(target)), chosen_schedule(choose_schedule(target)),
          chosen_exchange(choose_exchange(target)), build_options(choose_options(target)),
          identity(
              concat(target.platform().version(), '\n', name, '\n', target.version(), '\n', target.driver_version())) {}

    std::string name;
    bool is_gpu;
    bool is_cpu;
    bool has_double;
    bool has_host_buffers;
    bool shares_host_memory;
    std::size_t compute_units;
    std::size_t max_group_size;
    std::size_t local_memory;
    std::size_t cache_size;
    std::size_t max_allocation;
    std::size_t max_parameter_bytes;
    unsigned nvidia_architecture; ///< 9 for sm_90; 0 on other vendors' devices
    schedule chosen_schedule;
    exchange chosen_exchange;
    std::string build_options;
    std::string identity; ///< tells apart all devices and drivers whose binaries may differ

    bool has_prefetch() const { return chosen_exchange == exchange::ptx && nvidia_architecture >= 9; }

    /// Whether an atomic operation can put one group's stores before another's. OpenCL 1.2 does not promise that.
    bool orders_stores_between_groups() const {
        return chosen_exchange == exchange::ptx || (chosen_schedule == schedule::gpu && !is_gpu);
    }

private:
    static constexpr cl_device_info nvidia_compute_capability = 0x4000;
    static constexpr unsigned first_architecture_with_scoped_memory = 7;
    static constexpr unsigned amd_vendor_id = 0x1002;

    static unsigned architecture_of(const device& target) {
        if (!target.supports_extension("cl_nv_device_attribute_query")) return 0;
        return target.get_info<unsigned>(nvidia_compute_capability);
    }

    bool runs_ptx() const { return nvidia_architecture >= first_architecture_with_scoped_memory; }

    schedule choose_schedule(const device& target) const {
        const std::string forced = environment("RILL_SCHEDULE");
        for (std::size_t k = 0; k < schedule_names.size(); ++k)
            if (forced == schedule_names[k]) return static_cast<schedule>(k);
        if (!forced.empty()) refuse("RILL_SCHEDULE is '", forced, "', but it takes gpu, gpu-portable or cpu");

        if (target.type() & device::cpu) return schedule::cpu;
        const bool amd = target.get_info<unsigned>(CL_DEVICE_VENDOR_ID) == amd_vendor_id &&
                         target.supports_extension("cl_khr_int64_base_atomics");
        return runs_ptx() || amd ? schedule::gpu : schedule::gpu_portable;
    }

    exchange choose_exchange(const device& target) const {
        if (chosen_schedule != schedule::gpu) return exchange::local_memory;
        if (runs_ptx()) return exchange::ptx;
        return target.supports_extension("cl_khr_subgroup_shuffle") ? exchange::sub_groups : exchange::local_memory;
    }

    std::string choose_options(const device& target) const {
        std::string options = "-w";
        if (chosen_exchange == exchange::sub_groups)
            options += target.version().starts_with("OpenCL 2") ? " -cl-std=CL2.0" : " -cl-std=CL3.0";
        if (target.get_info<std::uint64_t>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
            options += " -cl-fp32-correctly-rounded-divide-sqrt";
        return options;
    }
};

} // namespace rill::detail
