// The set engine: the four operations on sorted ranges, in one pass. The nth of several equal elements is the partner
// of the nth in the other range.
#pragma once

#include <rill/engine/operands.hpp>
#include <rill/engine/results.hpp>

namespace rill::detail {

/// Which elements an operation writes. Of two partners it writes the first.
struct kept_elements {
    bool lone_first, lone_second, partners;
};

struct set_job {
    traced_input first, second;
    traced_output out;
    traced_function first_is_less, second_is_less; ///< both take an element of `first` and one of `second`
    extent first_size, room;
    kept_elements kept;
    std::optional<traced_function> count{};
};

plan plan_set(tracer& traced, const set_job& job, const device_profile& device);

template <view First, view Second>
std::size_t most_set_outputs(kept_elements kept, const First& first, const Second& second) {
    return finite(capacity_of(first)) + (kept.lone_second ? finite(capacity_of(second)) : 0);
}

/// Gives the number of outputs, also if `out` is too short for them. `is_less(flip, a, b)` says whether an element of
/// `first` goes before one of `second` or, if `flip` is `std::true_type`, after it.
template <class Form, class T, view First, view Second, view Out, class IsLess>
typename Form::length run_set(const First& first, const Second& second, const Out& out, const IsLess& is_less,
                              kept_elements kept, optional_queue queue) {
    constexpr bool only_counts = std::same_as<value_t<Out>, anything>;
    const auto size = finite(length_of(first)) + finite(length_of(second));
    if (is_none(size)) return 0;
    const std::size_t most = most_set_outputs(kept, first, second);
    const std::size_t room = only_counts ? 0 : std::min(capacity_of(out), most_of(size));
    const auto room_beside = [&](const auto& in) {
        return room_before_overlap(accesses_of(in, out), capacity_of(in), room);
    };
    const std::size_t safe = std::min(room_beside(first), room_beside(second));
    tracer kernel(size);
    const set_job job{
        .first = kernel.input<T>(first),
        .second = kernel.input<T>(second),
        .out = kernel.output<T>(out),
        .first_is_less = kernel.function<bool, T, T>(std::bind_front(is_less, std::false_type{})),
        .second_is_less = kernel.function<bool, T, T>(std::bind_front(is_less, std::true_type{})),
        .first_size = length_of(first),
        .room = shorter(length_of(out), safe),
        .kept = kept,
    };
    const auto check = [&](const traced<std::size_t>& outputs) { check_short_of_input(outputs, room, safe); };
    const auto count =
        run_counting<Form>(kernel, plan_set, job, most, only_counts ? unbounded : job.room, queue, check);
    if constexpr (Form::waits) require_short_of_input(count, room, safe);
    return count;
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/set/set.ipp>
#endif
