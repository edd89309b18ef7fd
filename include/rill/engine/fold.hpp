// The left fold, for operators whose answer would change if they were regrouped.
#pragma once

#include <rill/engine/map.hpp>
#include <rill/engine/reduce.hpp>

namespace rill::detail {

/// One work-item folds a tile from local memory while half of its group loads the next one.
inline constexpr engine_text fold_tile_text = R"(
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
            RILL_IN_ORDER for (uint k = 0; k < count; ++k)
                $states(first - TILE + k, state = $step(state, staged[side ^ 1][k]));
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); // The states may replace the input.
    }
    if (id == 0) $out(0, state);
}
)";

inline constexpr engine_text fold_chunk_text = R"(
__kernel void fold($parameters) {
    $state state = $init;
    RILL_IN_ORDER for (ulong i = 0; i < $size; ++i) $states(i, state = $step(state, $in(i)));
    $out(0, state);
}
)";

/// Fills the holes for `state = step(state, element)` from left to right, in which every state goes to `states`.
template <class State, view In, class Step, view States>
void describe_serial_fold(engine_kernel& kernel, const In& in, const State& init, const Step& step,
                          const States& states) {
    using item = value_t<In>;
    kernel.input("in", in).argument("init", init).template type<State>("state").template type<item>("item");
    kernel.traced_function<State, State, item>("step", step);
    kernel.traced_output<State>("states", states);
}

inline void launch_serial_fold(engine_kernel& kernel, std::size_t item_size) {
    if (!kernel.is_on(schedule::cpu)) kernel.use_tiles(engine::fold, {item_size, 2 * item_size});
    kernel.append(kernel.is_on(schedule::cpu) ? fold_chunk_text : fold_tile_text);
    kernel.launch_groups("fold", 1);
}

/// Writes every state of that fold to `out`, which is as long as `in`.
template <class State, view In, class Step, view Out>
void run_serial_scan(const In& in, const State& init, const Step& step, const Out& out, optional_queue queue) {
    if (in.size() == 0) return;
    write_in_place_or_apart(out, queue, [&](const auto& to) {
        engine_kernel kernel(in.size());
        describe_serial_fold(kernel, in, init, step, to);
        const overlap hazard = kernel.hazard();
        if (hazard == overlap::none)
            deliver(kernel, discard_view{}, init, queue, [&] { launch_serial_fold(kernel, sizeof(value_t<In>)); });
        return hazard;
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
    engine_kernel kernel(in.size());
    describe_serial_fold(kernel, in, init, traced_step, discard_view{});
    return deliver(kernel, to_caller{}, init, queue, [&] { launch_serial_fold(kernel, sizeof(value_t<In>)); });
}

} // namespace rill::detail
