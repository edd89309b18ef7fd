// The compact engine, which writes the outputs of a view without a size side by side, in order.
#pragma once

#include <rill/engine/flat_map/flat_map.hpp>
#include <rill/engine/operands.hpp>
#include <rill/engine/reduce/reduce.hpp>

namespace rill::detail {

// Both jobs are for `run_counting`. No more than `room` outputs are written.

struct split_job {
    traced_input in;      ///< gives a pair of whether to keep a value, and that value
    traced_value padding; ///< such a pair that keeps none
    traced_output kept, rejected;
    extent room, rejected_room;
    bool splits;           ///< whether `rejected` is written
    bool in_place = false; ///< `kept` is what `in` reads
    std::optional<traced_function> count{};

    void add_to(call_signature& signature) const {
        const auto& [in, padding, kept, rejected, room, rejected_room, splits, in_place, count] = *this;
        signature.add_holes({in, padding, kept, rejected, count});
        room.add_to(signature), rejected_room.add_to(signature);
        signature.add_words(splits, in_place);
    }
};

struct expand_job {
    traced_input counts; ///< gives the number of a position's outputs
    /// Writes the outputs of a position, and gives the place after them. It takes the position, the place of its first
    /// output, the room, and whether that is known to be enough.
    traced_function write;
    extent room;
    std::optional<traced_function> count{};
};

plan plan_split(tracer& traced, const split_job& job, const device_profile& device);
plan plan_expand(tracer& traced, const expand_job& job, const device_profile& device);

/// Whether this device compacts in place. See `tuning::packs_in_place_anywhere`.
bool may_pack_in_place(const target& where);
/// Whether the traced `split_job` can write over its own input.
bool can_split_in_place(const tracer& kernel);

/// Runs a `split_job` or an `expand_job` that has at most `most` outputs. It writes none where that would overwrite its
/// input.
template <class Form, class Job>
typename Form::length run_packing(tracer& kernel, planner<Job> plan_of, Job job, std::size_t most,
                                  optional_queue queue) {
    const std::size_t room = job.room.most(), safe = room_before_overlap(kernel.recorded(), kernel.size(), room);
    job.room = shorter(job.room, safe);
    const auto check = [&](const traced<std::size_t>& count) {
        check_short_of_input(count, room, safe);
        if constexpr (std::same_as<Job, split_job>)
            if (job.splits) fitting(value_of(kernel.length()) - count, most, job.rejected_room);
    };
    const auto count = run_counting<Form>(kernel, plan_of, job, most, job.room, queue, check);
    if constexpr (Form::waits) require_short_of_input(count, room, safe);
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
        .room = length_of(kept),
        .rejected_room = length_of(rejected),
        .splits = !std::same_as<value_t<Rejected>, anything>,
    };
}

/// Gives the number kept, also if an output is too short.
template <class Form, class Value, class Judge, view Kept, view Rejected>
typename Form::length run_split(const extent& size, const Judge& judge, const Kept& kept, const Rejected& rejected,
                                optional_queue queue) {
    if (is_none(size)) return 0;
    tracer kernel(size);
    return run_packing<Form>(kernel, plan_split, trace_split<Value>(kernel, judge, kept, rejected), size.most(), queue);
}

/// A judge for `trace_split` that keeps the output of each position of `in` that has one.
template <class Value, view In>
auto outputs_of(const In& in) {
    return [&in](const position& at) {
        const auto keep = [](const auto&, const auto& x) { return std::pair(fixed(true), x); };
        return fold_outputs<std::pair<bool, Value>>(in, at, {}, keep);
    };
}

/// Gives the number of outputs, also if `out` is too short for them.
template <class Form, view In, view Out>
typename Form::length compact(const In& in, const Out& out, optional_queue queue) {
    return run_split<Form, value_t<Out>>(source_size(in), outputs_of<value_t<Out>>(in), out, discard_view{}, queue);
}

/// Moves the outputs of `in`, a view of `data`, to the front of that, and gives their number. If that would take a
/// copy, it does nothing and gives none.
template <class Form, view In, view Data>
std::optional<typename Form::length> try_compact_in_place(const In& in, const Data& data, const target& where) {
    if (!may_pack_in_place(where)) return {};
    tracer kernel(length_of(data));
    auto job = trace_split<value_t<Data>>(kernel, outputs_of<value_t<Data>>(in), data, discard_view{});
    if (!can_split_in_place(kernel)) return {};
    job.in_place = true;
    return run_counting<Form>(kernel, plan_split, job, capacity_of(data), unbounded, where.queue());
}

template <class Form, view In, view Out>
typename Form::length expand_into(const In& in, const Out& out, optional_queue queue) {
    using count = std::size_t;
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
        .room = length_of(out),
    };
    return run_packing<Form>(kernel, plan_expand, job, unbounded, queue);
}

/// Gives the number of outputs, also if `out` is too short for them.
template <class Form = to_caller, view In, view Out>
typename Form::length pack_outputs(const In& in, const Out& out, optional_queue queue) {
    if constexpr (at_most_one_output<In>) return compact<Form>(in, out, queue);
    else if constexpr (numbered_outputs<In>) return run_flat_map<Form>(in, out, queue);
    else return expand_into<Form>(in, out, queue);
}

/// Writes the outputs of `in` from `out` on, and gives their end. If they do not fit, those that do are written
/// before the error.
template <class Form = to_caller, view In, device_output_iterator Out>
end_t<Out, typename Form::length> run_compact(const In& in, const Out& out, optional_queue queue) {
    const auto room = onward(out);
    typename Form::length count = 0;
    if (is_none(source_size(in))) return end_after(out, count);
    if constexpr (!Form::waits) require_columns_apart(room, most_outputs(in));
    if constexpr (std::same_as<typename Out::value_type, anything>)
        count = as_length(run_count<Form>(in, queue), most_outputs(in));
    else count = pack_outputs<Form>(in, room, queue);
    auto end = end_of_written(out, count);
    if constexpr (Form::waits) require_columns_apart(room, count);
    return end;
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/compact/compact.ipp>
#endif
