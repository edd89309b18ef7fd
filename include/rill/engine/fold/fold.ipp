#pragma once

#include <rill/engine/fold/exact_sum.hpp>
#include <rill/engine/fold/fold.hpp>
#include <rill/engine/plan_builder.hpp>

namespace rill::detail {

/// One work-item folds a tile from local memory while half of its group loads the next one.
inline constexpr library_text fold_tile_text = R"(
KERNEL fold($parameters) {
    __local $item staged[2][TILE];
    $state state = $init;
    uint side = 0;
    for (ulong first = 0; first < $size + TILE; first += TILE, side ^= 1) {
        if (ID >= GROUP / 2) {
            const uint count = min((ulong)TILE, sub_sat($size, first));
            for (uint k = ID - GROUP / 2; k < count; k += GROUP / 2) staged[side][k] = $in(first + k);
        } else if (ID == 0 && first > 0) {
            const uint count = min((ulong)TILE, $size - (first - TILE));
            RILL_IN_ORDER for (uint k = 0; k < count; ++k)
                $states(first - TILE + k, state = $step(state, staged[side ^ 1][k]));
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); // The states may replace the input.
    }
    if (ID == 0) $out(0, state);
}
)";

inline constexpr library_text fold_chunk_text = R"(
KERNEL fold($parameters) {
    $state state = $init;
    RILL_IN_ORDER for (ulong i = 0; i < $size; ++i) $states(i, state = $step(state, $in(i)));
    $out(0, state);
}
)";

RILL_BODY plan plan_fold(tracer& traced, const fold_job& job, const device_profile& device) {
    plan_builder kernel(traced, device);
    use_items(kernel, job.in);
    kernel.fill("init", job.init).fill("step", job.step).fill("states", job.states).fill("out", job.out);
    kernel.type("state", job.init.type);
    if (job.is_real_sum && suits_exact_sum(kernel)) return plan_exact_sum(kernel, job), kernel.finish();
    if (kernel.is_on(schedule::cpu)) kernel.use_chunks(tuning_row::fold, job.in.type->size, 1);
    else
        kernel.use_tiles(tuning_row::fold,
                         {.held_per_element = job.in.type->size, .local_per_element = 2 * job.in.type->size});
    kernel.append(kernel.is_on(schedule::cpu) ? fold_chunk_text : fold_tile_text);
    kernel.launch("fold", 1);
    return kernel.finish();
}

} // namespace rill::detail
