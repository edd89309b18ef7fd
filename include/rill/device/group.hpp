// A work-group on the GPU schedules: its size, the number of each work-item, and its barriers.
#pragma once

#include <rill/emit/device_traits.hpp>
#include <rill/emit/kernel_description.hpp>

namespace rill::detail {

inline constexpr library_text group_text = R"(
#define GROUP $group
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

// Put it at the end of a kernel from which a whole group may return before a barrier. Without it, PoCL makes all
// work-items take the first one's branches after the last barrier.
#define LAST_BARRIER barrier(CLK_LOCAL_MEM_FENCE)
)";

/// PoCL 7 moves loads across barriers, and garbles the code that follows conditional ones. It compiles a kernel by
/// another, sound method if a loop with a barrier has two exits, so `barrier` is made such a loop. Launches have one
/// dimension, so the loop ends in its first turn.
inline constexpr library_text work_item_text = R"(
#define EACH(index, count) RILL_UNROLL for (uint index = 0; index < (count); ++index)

#if defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ >= 18
#define RILL_OWN_BARRIER
#define barrier(fence)                    \
    do {                                  \
        barrier(fence);                   \
        if (get_work_dim() == 1) break;   \
        barrier(fence);                   \
    } while (get_work_dim() != 2)
#endif
)";

// `ID` numbers the work-items of a group, so that those of one sub-group are neighbours.

inline constexpr library_text local_id_text = R"(
#define ID ((uint)get_local_id(0))
)";

/// Where NVIDIA's assembler sees that only one work-item takes a branch, it moves values to the registers that a warp
/// shares. That of driver 580 can then take the wrong half of a word for a struct's narrow member. So with such types,
/// `ID` is spelled in a way that it does not see through.
inline constexpr library_text ptx_id_text = R"(
#ifdef RILL_HAS_UPPER_HALVES
RILL_INLINE uint lane_in_warp(void) {
    uint lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}
#define ID ((uint)get_local_id(0) & ~31u | lane_in_warp())
#else
#define ID ((uint)get_local_id(0))
#endif
)";

inline constexpr library_text sub_group_id_text = R"(
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#define ID (get_sub_group_id() * min((uint)GROUP, get_max_sub_group_size()) + get_sub_group_local_id())
)";

/// Gives `GROUP`, `ID`, `EACH` and `KERNEL`. All other primitives of the GPU schedules follow it.
inline void use_groups(kernel_description& kernel, const device_traits& traits, std::size_t group_size) {
    kernel.append(group_text).append(work_item_text).constant("group", group_size);
    kernel.append(traits.runs_ptx() ? ptx_id_text : traits.has_sub_groups() ? sub_group_id_text : local_id_text);
}

} // namespace rill::detail
