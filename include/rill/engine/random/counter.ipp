#pragma once

#include <rill/engine/random/counter.hpp>
#include <rill/engine/random/counter_kernels.hpp>
#include <rill/engine/random/draw_text.hpp>

namespace rill::detail {

RILL_BODY plan plan_counter(tracer& traced, const counter_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    use_draw(kernel, job.values);
    kernel.append(counter_block_text).fill("make_block", job.make_block).type("block_array", job.make_block.type);
    kernel.argument("skipped", job.skipped);
    if (kernel.is_on(schedule::cpu)) {
        // Counting each word as one byte makes a `BLOCK` long enough for several vectors of cipher blocks.
        const std::size_t chunks = kernel.use_chunks(tuning_row::random, job.values.words());
        kernel.append(counter_chunk_text);
        kernel.launch("generate", chunks);
    } else {
        kernel.use_tiles(tuning_row::random, {job.values.out.type->size});
        const std::size_t span = std::max(kernel.runs.length, words_per_block / job.values.words());
        kernel.append(counter_tile_text).constant("span", span);
        kernel.launch("generate", divide_up(kernel.size(), kernel.group() * kernel.runs.count * span));
    }
    return kernel.finish();
}

} // namespace rill::detail
