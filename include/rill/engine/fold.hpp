// The left fold, for operators whose answer would change if they were regrouped.
#pragma once

#include <rill/engine/reduce.hpp>

namespace rill::detail {

/// One work-item folds a tile from local memory while half of its group loads the next one.
inline constexpr kernel_text fold_tile_text = R"(
KERNEL fold($parameters) {
    __local $item staged[2][TILE];
    const uint id = get_local_id(0);
    $state state = $init;
    uint side = 0;
    for (ulong first = 0; first < $size + TILE; first += TILE, side ^= 1) {
        if (id >= GROUP / 2) {
            const uint count = min((ulong)TILE, sub_sat($size, first));
            for (uint k = id - GROUP / 2; k < count; k += GROUP / 2) staged[side][k] = $in(first + k);
        } else if (id == 0 && first > 0) {
            const uint count = min((ulong)TILE, $size - (first - TILE));
            for (uint k = 0; k < count; ++k) $states(first - TILE + k, state = $step(state, staged[side ^ 1][k]));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id == 0) $out(0, state);
}
)";

inline constexpr kernel_text fold_chunk_text = R"(
__kernel void fold($parameters) {
    $state state = $init;
    for (ulong i = 0; i < $size; ++i) $states(i, state = $step(state, $in(i)));
    $out(0, state);
}
)";

/// `state = step(state, element)` from left to right, on one work-item. Every state goes to `states`, and the last to
/// `out`.
template <class State, view In, class Step, view States, class Out>
auto run_serial_fold(const In& in, const State& init, const Step& step, const States& states, const Out& out,
                     optional_queue queue) {
    using item = value_t<In>;
    engine_kernel kernel(in.size());
    kernel.input("in", in).argument("init", init).template type<State>("state").template type<item>("item");
    kernel.traced_function<State, State, item>("step", {}, step);
    kernel.traced_output<State>("states", states);
    require_in_place_or_apart(kernel.recorded(), in.size());
    return deliver(kernel, out, init, queue, [&] {
        if (!kernel.is_on(schedule::cpu)) kernel.use_tiles(engine::fold, {sizeof(item), 2 * sizeof(item)});
        kernel.append(kernel.is_on(schedule::cpu) ? fold_chunk_text : fold_tile_text);
        kernel.launch_groups("fold", 1);
    });
}

/// The last state of that fold, found in parallel where that is sure to give the same.
template <class State, view In, class Step>
State run_fold(const In& in, const State& init, const Step& step, optional_queue queue) {
    const auto traced_step = [&](const auto& state, const auto& x) { return detail::invoke(step, state, x); };
    if (in.size() == 0) return init;
    if constexpr (std::integral<State>) {
        const fold_kind kind = kind_of_fold<State, value_t<In>>(step);
        if (kind != fold_kind::unknown) return run_known_fold(kind, in, init, traced_step, to_caller{}, queue);
    }
    return run_serial_fold(in, init, traced_step, discard_view{}, to_caller{}, queue);
}

} // namespace rill::detail
