// The compact engine, which writes the outputs of a view without a size side by side, in order.
#pragma once

#include <rill/engine/flat_map/flat_map.hpp>
#include <rill/engine/operands.hpp>
#include <rill/engine/reduce/reduce.hpp>

namespace rill::detail {

// The result of both jobs is the number of outputs, as a `std::uint64_t`. No more than `room` are written.

struct split_job {
    traced_input in;      ///< gives a pair of whether to keep a value, and that value
    traced_value padding; ///< such a pair that keeps none
    traced_output kept, rejected;
    std::size_t room, rejected_room;
    bool splits;           ///< whether `rejected` is written
    bool in_place = false; ///< `kept` is what `in` reads
};

struct expand_job {
    traced_input counts; ///< gives the number of a position's outputs
    /// Of a position, a place, the room and whether that is known to be enough: writes its outputs, and gives the place
    /// after them.
    traced_function write;
    std::size_t room;
};

plan plan_split(tracer& traced, const split_job& job, const device_profile& device);
plan plan_expand(tracer& traced, const expand_job& job, const device_profile& device);

bool may_pack_in_place(const target& where);
std::optional<std::size_t> try_split_in_place(tracer& kernel, split_job job, const target& where);

/// Runs one of those jobs, and stops its output short of its input.
template <class Job>
std::size_t run_packing(tracer& kernel, planner<Job> plan_of, Job job, optional_queue queue) {
    const std::size_t room = job.room;
    job.room = room_before_overlap(kernel.recorded(), kernel.size(), room);
    std::uint64_t count = 0;
    kernel.run(plan_of, job, queue, &count);
    require_short_of_input(count, room, job.room);
    return count;
}

/// `judge(position)` gives a pair of whether to keep a `Value`, and that value.
template <class Value, class Judge, view Kept, view Rejected>
split_job trace_split(tracer& kernel, const Judge& judge, const Kept& kept, const Rejected& rejected) {
    using item = std::pair<bool, Value>;
    return {
        .in = kernel.input_by<item>(judge),
        .padding = kernel.zero<item>(),
        .kept = kernel.output<Value>(kept),
        .rejected = kernel.output<Value>(rejected),
        .room = kept.size(),
        .rejected_room = rejected.size(),
        .splits = !std::same_as<value_t<Rejected>, anything>,
    };
}

/// Gives the number kept, also if an output is too short.
template <class Value, class Judge, view Kept, view Rejected>
std::size_t run_split(std::size_t size, const Judge& judge, const Kept& kept, const Rejected& rejected,
                      optional_queue queue) {
    if (size == 0) return 0;
    tracer kernel(size);
    return run_packing(kernel, plan_split, trace_split<Value>(kernel, judge, kept, rejected), queue);
}

/// The judge that keeps the outputs of `in`.
template <class Value, view In>
auto outputs_of(const In& in) {
    return [&in](const position& at) {
        const auto keep = [](const auto&, const auto& x) { return std::pair(fixed(true), x); };
        return fold_outputs<std::pair<bool, Value>>(in, at, {}, keep);
    };
}

/// Gives the number of outputs, also if `out` is too short for them.
template <view In, view Out>
std::size_t compact(const In& in, const Out& out, optional_queue queue) {
    return run_split<value_t<Out>>(source_size(in), outputs_of<value_t<Out>>(in), out, discard_view{}, queue);
}

/// Moves the outputs of `in`, a view of `data`, to the front of that, and gives their number. If that would take a
/// copy, it does nothing and gives none.
template <view In, view Data>
std::optional<std::size_t> try_compact_in_place(const In& in, const Data& data, const target& where) {
    if (!may_pack_in_place(where)) return {};
    tracer kernel(data.size());
    const auto job = trace_split<value_t<Data>>(kernel, outputs_of<value_t<Data>>(in), data, discard_view{});
    return try_split_in_place(kernel, job, where);
}

template <view In, view Out>
std::size_t expand_into(const In& in, const Out& out, optional_queue queue) {
    using count = std::uint64_t;
    const auto write = [&](const auto& i, const auto& start, const auto& room, const auto& all_fit) {
        return fold_outputs<count>(in, {i, position::walks::in_order}, start, [&](const auto& at, const auto& x) {
            if_then(all_fit | (at < room), [&] { write_converted(out, {at, position::walks::in_order}, x); });
            return at + fixed(count{1});
        });
    };
    tracer kernel(source_size(in));
    const expand_job job{
        .counts = kernel.input_by<count>([&](const position& at) { return count_outputs<count>(in, at); }),
        .write = kernel.function<count, count, count, count, bool>(write),
        .room = out.size(),
    };
    return run_packing(kernel, plan_expand, job, queue);
}

/// Gives the number of outputs, also if `out` is too short for them.
template <view In, view Out>
std::size_t pack_outputs(const In& in, const Out& out, optional_queue queue) {
    if constexpr (at_most_one_output<In>) return compact(in, out, queue);
    else if constexpr (numbered_outputs<In>) return run_flat_map(in, out, queue);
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
