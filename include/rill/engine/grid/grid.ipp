#pragma once

#include <rill/engine/grid/grid.hpp>
#include <rill/engine/grid/kernels.hpp>
#include <rill/engine/plan_builder.hpp>
#include <rill/ir/stencil_analysis.hpp>

namespace rill::detail {

inline void use_interior(plan_builder& kernel, const grid_job& job) {
    const auto interior = stencil_analysis(kernel.recorded(), job.read.block()).skip_clamps(job.extents);
    constexpr std::array firsts{"first_plane", "first_row", "first_column"}, ends{"end_plane", "end_row", "end_column"};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto [low, high] = interior[axis];
        kernel.argument(firsts[axis], static_cast<std::uint64_t>(low <= high ? low : 0));
        kernel.argument(ends[axis], static_cast<std::uint64_t>(low <= high ? high + 1 : 0));
    }
    kernel.append(grid_interior_text);
}

inline std::size_t use_grid_tiles(plan_builder& kernel, const grid_job& job) {
    const auto [planes, rows, columns] = job.extents;
    kernel.use_tiles(tuning_row::grid, {.held_per_element = job.read.type->size, .layout = tile_layout::singles});
    const std::size_t work_items = planes * divide_up(rows, kernel.tile() / kernel.group()) * columns;
    const std::size_t groups = divide_up(work_items, kernel.group());
    kernel.append(grid_tile_text).constant("has_planes", planes > 1);
    kernel.type("count", counter_type(groups * kernel.group()));
    return groups;
}

RILL_BODY plan plan_grid(tracer& traced, const grid_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    kernel.fill("read", job.read).fill("write", job.write).type("item", job.read.type);
    kernel.argument("rows_in_plane", std::uint64_t{job.extents[1]});
    kernel.argument("columns", std::uint64_t{job.extents[2]});
    use_interior(kernel, job);
    if (kernel.is_on(schedule::cpu)) {
        const std::size_t chunks = kernel.use_chunks(tuning_row::grid, job.read.type->size);
        kernel.append(grid_chunk_text).constant("is_long_function", kernel.recorded().instructions.size() > 256);
        kernel.launch_once("map_grid", chunks);
    } else {
        kernel.launch_once("map_grid", use_grid_tiles(kernel, job));
    }
    return kernel.finish();
}

} // namespace rill::detail
