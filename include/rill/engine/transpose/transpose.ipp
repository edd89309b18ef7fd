#pragma once

#include <rill/engine/plan_builder.hpp>
#include <rill/engine/transpose/kernels.hpp>
#include <rill/engine/transpose/transpose.hpp>

namespace rill::detail {

struct patch_axis {
    std::size_t extent = 1, in = unbounded, out = 0;
};

/// The output's innermost axis, and then the others by their strides in the input. Axes of one element are left out,
/// and those that stay neighbours are joined.
inline std::array<patch_axis, 4> patch_axes(const std::array<moved_axis, 4>& moved) {
    std::array<patch_axis, 4> axes{};
    std::size_t count = 0, stride = 1;
    for (auto each = moved.rbegin(); each != moved.rend(); stride *= each++->extent) {
        if (each->extent == 1) continue;
        if (count > 0 && each->stride == axes[count - 1].in * axes[count - 1].extent)
            axes[count - 1].extent *= each->extent;
        else axes[count++] = {each->extent, each->stride, stride};
    }
    std::sort(axes.begin() + 1, axes.end(), [](const patch_axis& a, const patch_axis& b) { return a.in < b.in; });
    return axes;
}

RILL_BODY bool suits_patches(const std::array<moved_axis, 4>& axes) {
    constexpr std::size_t least_area = 256;
    const auto [x, y, inner, outer] = patch_axes(axes);
    return x.extent * y.extent >= least_area && inner.extent * outer.extent > 0;
}

/// Chooses the tile, and gives the most elements in a patch, which is a power of two.
inline std::size_t use_patch_tiles(plan_builder& kernel, std::size_t item_size) {
    const std::size_t padded = item_size + divide_up(item_size, 2);
    kernel.use_tiles(tuning_row::transpose,
                     {.held_per_element = item_size, .local_per_element = padded, .layout = tile_layout::singles});
    return std::bit_floor(kernel.tile());
}

RILL_BODY plan plan_transpose(tracer& traced, const transpose_job& job, const device_profile& device) {
    constexpr std::size_t cpu_patch_bytes = std::size_t{16} << 10;
    plan_builder kernel(traced, device);
    use_items(kernel, job.in);
    const bool is_cpu = kernel.is_on(schedule::cpu);
    const std::size_t item_size = job.in.type->size;
    const std::size_t chunks = is_cpu ? kernel.use_chunks(tuning_row::transpose, item_size) : 0;
    const std::size_t most =
        is_cpu ? std::bit_floor(divide_up(cpu_patch_bytes, item_size)) : use_patch_tiles(kernel, item_size);

    // A patch is square, unless an axis is too short for that.
    const auto [x, y, inner, outer] = patch_axes(job.axes);
    const std::size_t area = std::clamp(std::bit_ceil(x.extent) * std::bit_ceil(y.extent), kernel.group(), most);
    const std::size_t side = std::size_t{1} << std::countr_zero(area) / 2;
    const std::size_t width = std::min(std::bit_ceil(x.extent), area / std::min(std::bit_ceil(y.extent), side));
    const std::size_t height = area / width;
    const std::size_t patches = divide_up(x.extent, width) * divide_up(y.extent, height) * inner.extent * outer.extent;

    kernel.fill("out", job.out).constant("width", width).constant("height", height).constant("turns", y.in == 1);
    kernel.type("count", counter_type(patches));
    kernel.argument("patches", std::uint64_t{patches});
    for (const auto& [name, axis] : {std::pair("x", x), {"y", y}, {"inner", inner}, {"outer", outer}}) {
        kernel.argument(concat(name, "_extent"), std::uint64_t{axis.extent});
        kernel.argument(concat(name, "_in"), std::uint64_t{axis.in});
        kernel.argument(concat(name, "_out"), std::uint64_t{axis.out});
    }
    kernel.append(patch_text).append(is_cpu ? transpose_chunk_text : transpose_tile_text);
    kernel.launch_once("transpose", is_cpu ? chunks : patches);
    return kernel.finish();
}

} // namespace rill::detail
