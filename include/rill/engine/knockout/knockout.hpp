// The knockout engine: the first few elements of a short input's sorted order, on the GPU schedules.
#pragma once

#include <rill/engine/tracer.hpp>
#include <rill/trace/control.hpp>
#include <rill/trace/orders.hpp>

namespace rill::detail {

/// The most elements that a knockout picks, and their largest size in bytes. On any device, a tile holds at least twice
/// as many as are picked.
inline constexpr std::size_t most_in_knockout = 16, widest_in_knockout = 64;

struct knockout_job {
    traced_input in;
    traced_output out;
    traced_function entrant; ///< pairs a number, which is zero for one that takes no part, with an element
    traced_function winner;  ///< gives the better of two entrants. The first wins a tie
    extent count;

    void add_to(call_signature& signature) const {
        const auto& [in, out, entrant, winner, count] = *this;
        signature.add_holes({in, out, entrant, winner}), count.add_to(signature);
    }
};

plan plan_knockout(tracer& traced, const knockout_job& job, const device_profile& device);

/// Fills `out`, which is no longer than `in`, with the first elements of a stable sort. The two may overlap.
template <view In, view Out, class Compare>
void run_knockout(const In& in, const Out& out, const Compare& before, const target& where) {
    using T = value_t<In>;
    using entrant = std::pair<std::uint32_t, T>;
    const auto winner = [&](const auto& a, const auto& b) {
        const traced<bool> overtakes(holds(before, b.second, a.second));
        return rill::where((b.first != fixed(0U)) & ((a.first == fixed(0U)) | overtakes), b, a);
    };
    const extent size = length_of(in), count = length_of(out);
    tracer kernel(count.has_checks() ? size.at_least(count) : size);
    const knockout_job job{
        .in = kernel.input<T>(in),
        .out = kernel.output<T>(out),
        .entrant =
            kernel.function<entrant, std::uint32_t, T>([](const auto& k, const auto& x) { return std::pair(k, x); }),
        .winner = kernel.function<entrant, entrant, entrant>(winner),
        .count = count,
    };
    kernel.run(plan_knockout, job, where);
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/knockout/knockout.ipp>
#endif
