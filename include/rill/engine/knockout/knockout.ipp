#pragma once

#include <rill/engine/knockout/kernels.hpp>
#include <rill/engine/knockout/knockout.hpp>
#include <rill/engine/plan_builder.hpp>

namespace rill::detail {

RILL_BODY plan plan_knockout(tracer& traced, const knockout_job& job, const device_profile& device) {
    if (device.traits.max_group_size < 2 * most_in_knockout)
        refuse(device.traits.name, " allows too few work-items in a group for a GPU schedule's top_k");
    plan_builder kernel(traced, device);
    const device_type* const item = job.in.type;
    const std::size_t tiles = kernel.use_tiles(
        tuning_row::knockout, {.held_per_element = item->size,
                               .local_per_item = 2 * group_memory_per_item(device.traits, job.winner.type->size),
                               .local_per_group = most_in_knockout * item->size,
                               .layout = tile_layout::singles});
    const std::size_t most = std::max<std::size_t>(job.count.most(), 1);
    use_items(kernel, job.in);
    use_group_scan(kernel, device.traits, job.winner);
    kernel.append(knockout_text).fill("entrant", job.entrant).fill("out", job.out);
    kernel.count<std::uint32_t>("count", job.count);
    kernel.argument("most", static_cast<std::uint32_t>(most));
    kernel.argument("side_size", std::uint64_t{tiles * most});
    kernel.scratch("winners", item, 2 * tiles * most);

    // A later tile has the winners of whole earlier ones, so each stands for a `span` of the input.
    const number_argument round = kernel.argument("round", std::uint32_t{0});
    std::size_t before = 0, span = kernel.tile();
    for (std::uint32_t k = 0; before < kernel.size(); ++k) {
        kernel.set(round, k);
        kernel.launch("play_round", divide_up(kernel.length(), span) * one_if_below(before, kernel.length()));
        before = span;
        span *= kernel.tile() / most;
    }
    return kernel.finish();
}

} // namespace rill::detail
