// The left fold, for operators whose answer would change if they were regrouped.
#pragma once

#include <rill/engine/fold/job.hpp>
#include <rill/engine/map/map.hpp>
#include <rill/engine/reduce/reduce.hpp>

namespace rill::detail {

plan plan_fold(tracer& traced, const fold_job& job, const device_profile& device);

template <class State, view In, class Step, view States, class Output>
fold_job trace_fold(tracer& kernel, const In& in, const State& init, const Step& step, bool is_real_sum,
                    const States& states, const Output& output) {
    return {
        .in = kernel.input<value_t<In>>(in),
        .init = kernel.value<State>([&]() -> const State& { return init; }),
        .step = kernel.function<State, State, value_t<In>>(step),
        .states = kernel.output<State>(states),
        .out = output(),
        .is_real_sum = is_real_sum,
        .has_states = !std::same_as<States, discard_view>,
    };
}

/// Folds `in` from left to right, and writes every state to `out`, which is no longer than `in`.
template <class State, view In, class Step, view Out>
void run_left_scan(const In& in, const State& init, const Step& step, bool is_real_sum, const Out& out,
                   optional_queue queue) {
    if (is_none(length_of(out))) return;
    write_in_place_or_apart(out, queue, [&](const auto& to) {
        tracer kernel(length_of(out));
        const fold_job job =
            trace_fold(kernel, in, init, step, is_real_sum, to, [&] { return kernel.output<State>(discard_view{}); });
        const overlap hazard = kernel.hazard();
        if (hazard == overlap::none) kernel.run(plan_fold, job, queue);
        return hazard;
    });
}

/// The result of folding `in` from left to right. It is found in parallel where that is sure to give the same bits.
template <class Form, class State, view In, class Step>
result_in<Form, State> run_fold(const In& in, const State& init, const Step& step, optional_queue queue) {
    const auto traced_step = [&](const auto& state, const auto& x) { return detail::invoke(step, state, x); };
    if (is_none(length_of(in))) return init;
    if constexpr (std::integral<State>) {
        const fold_kind kind = kind_of_fold<State, value_t<In>>(step);
        if (kind != fold_kind::unknown) return run_known_fold<State>(kind, in, init, traced_step, Form{}, queue);
    }
    tracer kernel(length_of(in));
    delivery<Form, State> last(kernel, queue);
    return last.run(plan_fold, trace_fold(kernel, in, init, traced_step, adds_reals<State, value_t<In>>(step),
                                          discard_view{}, [&] { return last.output(); }));
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/fold/fold.ipp>
#endif
