// A warp: 32 neighbouring work-items. With PTX they run in step and can vote; elsewhere the whole group takes part
// in each of their barriers.
#pragma once

#include <rill/emit/device_traits.hpp>
#include <rill/emit/kernel_description.hpp>

namespace rill::detail {

inline constexpr library_text warps_text = R"(
#define WARPS (GROUP / 32)
#define WARP (ID / 32)
#define LANE (ID % 32)
)";

inline constexpr library_text ptx_warp_barrier_text = R"(
#define WARP_BARRIER asm volatile("bar.warp.sync -1;" ::: "memory")
)";

inline constexpr library_text local_warp_barrier_text = R"(
#define WARP_BARRIER barrier(CLK_LOCAL_MEM_FENCE)
)";

inline void use_warps(kernel_description& kernel, const device_traits& traits) {
    if (kernel.append_once(warps_text))
        kernel.append(traits.runs_ptx() ? ptx_warp_barrier_text : local_warp_barrier_text);
}

} // namespace rill::detail
