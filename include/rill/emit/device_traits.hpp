// The facts about a device that shape a kernel. They are plain data, so a program can be written for a device that
// is not there.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace rill::detail {

/// How an engine spreads its work.
enum class schedule : std::uint8_t {
    gpu,          ///< tiles; a work-group may wait for one that started earlier
    gpu_portable, ///< the same tiles, with 32-bit atomics; no work-group waits long for another
    cpu,          ///< one work-item for each large contiguous chunk
};

inline constexpr std::array<std::string_view, 3> schedule_names{"gpu", "gpu-portable", "cpu"};

/// How the work-items of a group exchange values. `device/` has a form of each primitive for each.
enum class exchange : std::uint8_t { ptx, khr_shuffle, intel_shuffle, amd_permute, local_memory };

struct device_traits {
    std::string name;
    bool is_gpu = false;
    bool is_cpu = false;
    bool has_double = false;
    bool has_long_atomics = true, has_long_bit_atomics = true; ///< OpenCL's base set for 64 bits, and the extended one
    bool flushes_denormals = false;                            ///< of `float`s
    bool has_host_buffers =
        false; ///< its kernels can write to a buffer in the host's memory, with `cl_nv_create_buffer`
    bool shares_host_memory = false;
    std::size_t compute_units = 1;
    std::size_t max_group_size = 1;
    std::size_t local_memory = 0;
    std::size_t cache_size = 0;
    std::size_t max_allocation = 0;
    std::size_t max_parameter_bytes = 1024;
    unsigned nvidia_architecture = 0; ///< 9 for sm_90; 0 on other vendors' devices
    schedule chosen_schedule = schedule::gpu_portable;
    exchange chosen_exchange = exchange::local_memory;
    bool vectorises_unasked = true;       ///< otherwise only the loops that are marked for it
    bool overlooks_struct_copies = false; ///< see `with_volatile_members`
    bool rounds_local_addresses = false;  ///< see `aligned_copies.hpp`
    std::string build_options = {};
    std::string identity = {};  ///< tells apart all devices and drivers whose binaries may differ
    std::string objection = {}; ///< if it is not empty: why no kernel may be built

    bool is_on(schedule which) const { return chosen_schedule == which; }
    bool runs_ptx() const { return chosen_exchange == exchange::ptx; }
    bool has_sub_groups() const { return !runs_ptx() && chosen_exchange != exchange::local_memory; }
    bool has_prefetch() const { return runs_ptx() && nvidia_architecture >= 9; }

    /// Whether a kernel may allow fewer work-items in a group than the device does. NVIDIA's driver fits a kernel to
    /// its group, and names 256 for any.
    bool limits_groups_by_kernel() const { return !is_on(schedule::cpu) && nvidia_architecture == 0; }

    /// Whether one group may do the work of several in turn. PoCL garbles a loop around a kernel's barriers, and on a
    /// CPU a group that has nothing to do costs little.
    bool lets_groups_take_turns() const { return !is_cpu || is_on(schedule::cpu); }

    /// Whether an atomic operation can put one group's stores before another's. OpenCL 1.2 does not promise that.
    bool orders_stores_between_groups() const { return runs_ptx() || (is_on(schedule::gpu) && !is_gpu); }
};

} // namespace rill::detail
