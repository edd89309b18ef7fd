// The scan engine. It never swaps operands and needs no identity.
#pragma once

#include <rill/engine/map/map.hpp>
#include <rill/engine/sweep/job.hpp>

namespace rill::detail {

/// Each item adds its `term` to the running fold. What is written for it is the `outcome` of the item and of the folds
/// before and after it.
struct scan_job {
    sweep prefixes;
    traced_function term, outcome;
    traced_output out;
    tuning_row row;
};

plan plan_scan(tracer& traced, const scan_job& job, const device_profile& device);

/// Scans the elements of `in`, as `Item`s, into `out`, which is no longer. Without a `seed`, there is no fold before
/// the first item, and `outcome` must ignore what it is given for that.
template <class Item, class Sum, class Result, view In, view Out, class Term, class Combine, class Outcome>
void run_item_scan(tuning_row row, const In& in, const Out& out, const Sum* seed, const Term& term,
                   const Combine& combine, const Outcome& outcome, optional_queue queue) {
    const auto size = length_of(out);
    if (is_none(size)) return;
    write_in_place_or_apart(out, queue, [&](const auto& to) {
        tracer kernel(size);
        const auto items = kernel.input<Item>(in);
        const auto results = kernel.output<Result>(to);
        if (const overlap hazard = kernel.hazard(); hazard != overlap::none) return hazard;
        scan_job job{
            .prefixes =
                {
                    .in = items,
                    .combine = kernel.function<Sum, Sum, Sum>(combine),
                    .seed = kernel.value<Sum>([&] { return seed ? convert<Sum>(*seed) : traced_t<Sum>{}; }),
                    .is_seeded = seed != nullptr,
                    .padding = {},
                },
            .term = kernel.function<Sum, Item>(term),
            .outcome = kernel.function<Result, Item, Sum, Sum>(outcome),
            .out = results,
            .row = row,
        };
        const target where = kernel.target_for(queue);
        // An element of the input pads the last tile, since the operator may not be able to take any other value.
        if (!where.traits().is_on(schedule::cpu))
            job.prefixes.padding = kernel.value<Item>([&] { return in.read({value_of(minus(size, 1))}); });
        kernel.run(plan_scan, job, where);
        return overlap::none;
    });
}

enum class scan_kind : std::uint8_t { inclusive, exclusive };

/// Writes the running folds of `in`, computed as `T`, to `out`. Only an inclusive scan may have no `seed`.
template <class T, view In, device_output_iterator Out, class Operator>
end_t<Out, length_t<In>> run_scan(scan_kind kind, const In& in, const Out& out, const T* seed, const Operator& op,
                                  optional_queue queue) {
    const auto combine = [&](const auto& a, const auto& b) { return detail::invoke(op, a, b); };
    const auto outcome = [&](const auto&, const auto& before, const auto& after) {
        return kind == scan_kind::exclusive ? before : after;
    };
    run_item_scan<T, T, T>(tuning_row::scan, in, output_at(out, length_of(in)), seed, std::identity{}, combine, outcome,
                           queue);
    return end_after(out, length_of(in));
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/scan/scan.ipp>
#endif
