// One way to walk all views. A view without a size, such as a filter, has a *source* that has one. Each position of
// that source gives any number of *outputs*. Such a view has `source_size()`, `emit(position, sink)`, and the constant
// `at_most_one`, which says whether no position has several. A view with a size is its own source.
#pragma once

#include <rill/range/view.hpp>

namespace rill::detail {

template <view V>
auto source_size(const V& range) {
    if constexpr (indexed_device_range<V>) return length_of(range);
    else return range.source_size();
}

template <class V>
concept at_most_one_output = indexed_device_range<V> || V::at_most_one;

/// A view that can make any one of a position's outputs alone. It has `count_at(position)`, which gives a
/// `std::uint64_t`, and `emit_one(position, k, sink)`.
template <class V>
concept numbered_outputs = V::has_numbered_outputs;

/// Calls `sink` with each output of the position `at`, under the conditions and inside the loops that give it.
template <view V, class Sink>
void for_each_output(const V& range, const position& at, const Sink& sink) {
    if constexpr (indexed_device_range<V>) sink(range.read(at));
    else range.emit(at, sink);
}

/// `state = step(state, output)` over the outputs of the position `at`.
template <class State, view V, class Step>
traced_t<State> fold_outputs(const V& range, const position& at, const traced_t<State>& start, const Step& step) {
    recorder& tape = recorder::active();
    const node state = tape.emit(op::variable, type_of<State>(), pack<State>(start));
    const auto current = [&] { return unpack<State>(tape.emit(op::load, type_of<State>(), state)); };
    for_each_output(range, at, [&](const auto& output) {
        const node next = pack<State>(step(current(), output));
        tape.emit(op::store, nullptr, state, next);
    });
    return current();
}

template <class Count, view V>
traced<Count> count_outputs(const V& range, const position& at) {
    return fold_outputs<Count>(range, at, {},
                               [](const traced<Count>& count, const auto&) { return count + fixed(Count{1}); });
}

} // namespace rill::detail
