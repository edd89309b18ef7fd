// The compact engine, which writes the outputs of a view without a size side by side, in order.
#pragma once

#include <rill/engine/operands.hpp>
#include <rill/engine/reduce/reduce.hpp>

namespace rill::detail {

// The result of both jobs is the number of outputs, as a `std::uint64_t`. No more than `room` are written.

struct split_job {
    traced_input in;      ///< gives a pair of whether to keep a value, and that value
    traced_value padding; ///< such a pair that keeps none
    traced_output kept, rejected;
    std::size_t room, rejected_room;
    bool splits; ///< whether `rejected` is written
};

struct expand_job {
    traced_input counts;   ///< gives the number of a position's outputs
    traced_function write; ///< of a position, a place and the room: writes its outputs, and gives the place after them
    std::size_t room;
};

plan plan_split(tracer& traced, const split_job& job, const device_profile& device);
plan plan_expand(tracer& traced, const expand_job& job, const device_profile& device);

/// Runs one of those jobs, and stops its output short of its input.
template <class Job>
std::size_t run_packing(tracer& kernel, planner<Job> plan_of, Job job, optional_queue queue) {
    const std::size_t room = job.room;
    job.room = room_before_overlap(kernel.recorded(), kernel.size(), room);
    std::uint64_t count = 0;
    kernel.run(plan_of, job, queue, &count);
    if (std::min(count, room) > job.room)
        refuse("the output overlaps the input after ", job.room, " of its ", count, " elements");
    return count;
}

/// `judge(position)` gives a pair of whether to keep a `Value`, and that value. Gives the number kept, also if an
/// output is too short.
template <class Value, class Judge, view Kept, view Rejected>
std::size_t run_split(std::size_t size, const Judge& judge, const Kept& kept, const Rejected& rejected,
                      optional_queue queue) {
    using item = std::pair<bool, Value>;
    if (size == 0) return 0;
    tracer kernel(size);
    const split_job job{
        .in = kernel.input_by<item>(judge),
        .padding = kernel.zero<item>(),
        .kept = kernel.output<Value>(kept),
        .rejected = kernel.output<Value>(rejected),
        .room = kept.size(),
        .rejected_room = rejected.size(),
        .splits = !std::same_as<value_t<Rejected>, anything>,
    };
    return run_packing(kernel, plan_split, job, queue);
}

/// Gives the number of outputs, also if `out` is too short for them.
template <view In, view Out>
std::size_t compact(const In& in, const Out& out, optional_queue queue) {
    const auto judge = [&](const position& at) {
        const auto keep = [](const auto&, const auto& x) { return std::pair(fixed(true), x); };
        return fold_outputs<std::pair<bool, value_t<Out>>>(in, at, {}, keep);
    };
    return run_split<value_t<Out>>(source_size(in), judge, out, discard_view{}, queue);
}

template <view In, view Out>
std::size_t expand_into(const In& in, const Out& out, optional_queue queue) {
    using count = std::uint64_t;
    const auto write = [&](const auto& i, const auto& start, const auto& room) {
        return fold_outputs<count>(in, {i, position::walks::in_order}, start, [&](const auto& at, const auto& x) {
            if_then(at < room, [&] { write_converted(out, {at, position::walks::in_order}, x); });
            return at + fixed(count{1});
        });
    };
    tracer kernel(source_size(in));
    const expand_job job{
        .counts = kernel.input_by<count>([&](const position& at) { return count_outputs<count>(in, at); }),
        .write = kernel.function<count, count, count, count>(write),
        .room = out.size(),
    };
    return run_packing(kernel, plan_expand, job, queue);
}

/// `compact` or `expand_into`, whichever serves `in`.
template <view In, view Out>
std::size_t pack_outputs(const In& in, const Out& out, optional_queue queue) {
    if constexpr (at_most_one_output<In>) return compact(in, out, queue);
    else return expand_into(in, out, queue);
}

/// Writes the outputs of `in` from `out` on, and gives their end. If they do not fit, those that do are written
/// before the error.
template <view In, device_output_iterator Out>
Out run_compact(const In& in, const Out& out, optional_queue queue) {
    const auto room = onward(out);
    if (source_size(in) == 0) return out;
    std::size_t count = 0;
    if constexpr (std::same_as<typename Out::value_type, anything>) count = run_count(in, queue);
    else count = pack_outputs(in, room, queue);
    Out end = end_of_written(out, count);
    require_columns_apart(room, count);
    return end;
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/compact/compact.ipp>
#endif
