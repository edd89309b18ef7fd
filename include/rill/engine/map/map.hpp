// The map engine: `out(i, in(i))` for every `i`, with `in` evaluated exactly once.
#pragma once

#include <rill/engine/operands.hpp>
#include <rill/engine/tracer.hpp>
#include <rill/range/bounds.hpp>
#include <rill/range/gather.hpp>

namespace rill::detail {

struct map_job {
    traced_input in;
    traced_output out;
    bool has_crossed_changes = false; ///< `in` changes elements that other positions may read

    void add_to(call_signature& signature) const {
        const auto& [in, out, has_crossed_changes] = *this;
        signature.add_holes({in, out}), signature.add_words(has_crossed_changes);
    }
};

plan plan_map(tracer& traced, const map_job& job, const device_profile& device);

/// Evaluates `work` once at each position, for what it writes. Its value is dropped.
void run_for_effects(tracer& kernel, const traced_input& work, optional_queue queue);

/// As `run_for_effects`, for `work` that changes the elements that it reads.
void run_changes(tracer& kernel, const traced_input& work, optional_queue queue);

/// Writes what `read(position)` gives to each position of `out`. If `out` overlaps what is read, other than element for
/// element, it does nothing and gives that overlap.
template <class Read, view Out>
overlap try_map_reading(const Read& read, const Out& out, optional_queue queue) {
    using item = value_t<Out>;
    if constexpr (!std::same_as<item, anything>) {
        tracer kernel(length_of(out));
        const map_job job{.in = kernel.input_by<item>(read), .out = kernel.output<item>(out)};
        if (const overlap hazard = kernel.hazard(); hazard != overlap::none) return hazard;
        if (kernel.size() > 0) kernel.run(plan_map, job, queue);
    }
    return overlap::none;
}

/// As `try_map_reading`, for the elements of `in`, which is at least as long as `out`.
template <view In, view Out>
overlap try_map(const In& in, const Out& out, optional_queue queue) {
    if constexpr (moves_as_words<In, Out>) return try_map(raw_of(in), raw_of(out), queue);
    else return try_map_reading([&](const position& at) { return in.read(at); }, out, queue);
}

/// Reads `in` and writes `out` only at the positions where `mask` holds.
template <view Mask, view In, view Out>
void run_masked_map(const Mask& mask, const In& in, const Out& out, optional_queue queue) {
    if constexpr (moves_as_words<In, Out>) {
        run_masked_map(mask, raw_of(in), raw_of(out), queue);
    } else {
        tracer kernel(shorter(length_of(mask), length_of(in), length_of(out)));
        const auto work = kernel.input_by<bool>([&](const position& at) {
            const position unfetched{at.i, position::walks::in_order};
            if_then(mask.read(at), [&] { write_converted(out, unfetched, in.read(unfetched)); });
            return traced<bool>();
        });
        if (const overlap hazard = kernel.hazard(); hazard != overlap::none) refuse_overlap(hazard);
        run_for_effects(kernel, work, queue);
    }
}

/// Calls `function` once for each output of `in`, and stores what it changes in an element that it takes by reference.
template <view In, class F>
void run_for_each(const In& in, const F& function, optional_queue queue) {
    using element = traced_t<value_t<In>>;
    using checked [[maybe_unused]] = typename checked_call<F, in_place_t<element>&>::type;
    bool changed = false;
    looped_changes looped;
    const auto visit = [&](const position& at, const element& before) {
        in_function<void, F>({.writes = true}, [&] {
            in_place_t<element> given(before); // NOLINT(performance-unnecessary-copy-initialization): it may change
            detail::call(function, given);
            element& after = given;
            looped.mark(after);
            changed = changed || !same_symbols(before, after);
            write_back(in, at, before, after);
        });
    };

    for (;;) {
        tracer kernel(source_size(in));
        const auto work = kernel.input_by<bool>([&](const position& at) {
            for_each_output(in, at, [&](const element& x) { visit(at, x); });
            return traced<bool>();
        });
        if (looped.learn()) continue;
        if (!changed && !kernel.tape().has_effects() && !kernel.tape().has_dead_branches())
            refuse("for_each's function writes nothing on the device. Take the element as `auto&` to change it, or "
                   "write through a rill::span; host variables that it captures cannot be written from there");
        return run_changes(kernel, work, queue);
    }
}

/// Makes it an error of the device if two positions of `range`, which is about to be changed, are one element.
template <view V>
void require_distinct(const V& range, optional_queue queue) {
    if constexpr (may_repeat<V> && V::writable) {
        const auto rewrite = [](auto& x) { x = select<value_t<raw_t<V>>>(fixed(true), x, x); };
        run_for_each(raw_of(range), rewrite, queue);
    }
}

/// The view of a range whose elements are about to change places, once it has passed `require_distinct`.
template <writable_indexed_range R>
view_t<R> to_rearrange(R&& range, optional_queue queue) {
    auto elements = view_of(range);
    require_distinct(elements, queue);
    return elements;
}

/// `attempt(view)` fills a view, or gives the hazard that keeps it from that. An output that may be the very elements
/// of an input, as a gather may, is filled by way of scratch memory.
template <view Out, class Attempt>
void write_in_place_or_apart(const Out& out, optional_queue queue, const Attempt& attempt) {
    const overlap hazard = attempt(out);
    if constexpr (!lies_in_buffer<Out> && !std::same_as<value_t<Out>, anything>) {
        if (hazard == overlap::possible) {
            trace written;
            add_accesses<access::uses::write>(out, written);
            const target where(queue, written.first_memory());
            const auto staged = scratch_view<value_t<Out>>(where, length_of(out));
            require_distinct(out, queue);
            if (attempt(staged) == overlap::none && try_map(staged, out, queue) == overlap::none) return;
        }
    }
    if (hazard != overlap::none) refuse_overlap(hazard);
}

template <view In, view Out>
void run_map(const In& in, const Out& out, optional_queue queue) {
    if constexpr (moves_as_words<In, Out>) run_map(raw_of(in), raw_of(out), queue);
    else write_in_place_or_apart(out, queue, [&](const auto& to) { return try_map(in, to, queue); });
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/map/map.ipp>
#endif
