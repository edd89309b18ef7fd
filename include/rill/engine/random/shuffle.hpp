// Gathers elements in the order of a keyed permutation.
#pragma once

#include <rill/engine/map/map.hpp>
#include <rill/engine/random/permutation.hpp>

namespace rill::detail {

/// On the `cpu` schedule. Elsewhere a shuffle is a map.
struct shuffle_job {
    traced_output out;
    traced_function origin; ///< the index in `in` of each output
    untyped_elements in;
};

plan plan_shuffle(tracer& traced, const shuffle_job& job, const device_profile& device);

/// Sets element `i` of `out` to element `order(i)` of `in`, which is as long and lies elsewhere.
/// `Order` is a parameter so that only the programs that shuffle compile its rounds.
template <class T, view Out, class Order>
void run_shuffle(const buffer_view<T>& in, const Out& out, const Order& order, const target& where) {
    tracer kernel(length_of(out));
    const auto shuffled = kernel.output<T>(out);
    require_columns_apart(kernel.recorded(), kernel.size());
    if (where.traits().is_on(schedule::cpu)) {
        const auto origin = kernel.function<std::size_t, std::size_t>(order);
        kernel.run(plan_shuffle, {shuffled, origin, untyped_elements(in.window())}, where);
    } else {
        const auto picked = kernel.input_by<T>([&](const position& at) { return in.read({order(at.i)}); });
        kernel.run(plan_map, {picked, shuffled}, where);
    }
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/random/shuffle.ipp>
#endif
