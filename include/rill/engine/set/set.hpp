// The set engine: the four operations on sorted ranges, in one pass. The nth of several equal elements is the partner
// of the nth in the other range.
#pragma once

#include <rill/engine/operands.hpp>
#include <rill/engine/tracer.hpp>

namespace rill::detail {

/// Which elements an operation writes. Of two partners it writes the first.
struct kept_elements {
    bool lone_first, lone_second, partners;
};

struct set_job {
    traced_input first, second;
    traced_output out;
    traced_function first_is_less, second_is_less; ///< of an element of each range, in that order
    std::size_t first_size, room;
    kept_elements kept;
};

/// The result for the host.
struct set_outcome {
    std::uint64_t count, is_unsorted;
};

plan plan_set(tracer& traced, const set_job& job, const device_profile& device);

/// Gives the number of outputs, also if `out` is too short for them. `is_less(flip, a, b)` says whether an element of
/// `first` goes before one of `second` or, if `flip` is `std::true_type`, after it.
template <class T, view First, view Second, view Out, class IsLess>
std::size_t run_set(const First& first, const Second& second, const Out& out, const IsLess& is_less, kept_elements kept,
                    optional_queue queue) {
    const std::size_t size = finite(first.size()) + finite(second.size());
    if (size == 0) return 0;
    const std::size_t room = std::same_as<value_t<Out>, anything> ? 0 : std::min(out.size(), size);
    const auto room_beside = [&](const auto& in) { return room_before_overlap(accesses_of(in, out), in.size(), room); };
    tracer kernel(size);
    const set_job job{
        .first = kernel.input<T>(first),
        .second = kernel.input<T>(second),
        .out = kernel.output<T>(out),
        .first_is_less = kernel.function<bool, T, T>(std::bind_front(is_less, std::false_type{})),
        .second_is_less = kernel.function<bool, T, T>(std::bind_front(is_less, std::true_type{})),
        .first_size = first.size(),
        .room = std::min(room_beside(first), room_beside(second)),
        .kept = kept,
    };
    set_outcome outcome{};
    kernel.run(plan_set, job, queue, &outcome);
    if (outcome.is_unsorted) refuse(call_scope::current_name(), ": both ranges must be sorted by the comparator");
    require_short_of_input(outcome.count, room, job.room);
    return outcome.count;
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/set/set.ipp>
#endif
