// Records the four forms of nested algorithm that `nest_kind` lists. How their indices are spread is not part of the
// trace: one work-item may take them all, or a team may share them.
#pragma once

#include <rill/trace/invoke.hpp>

namespace rill::detail {

const nest_support& support_for_nests();

/// The parts of one nest, in the order in which they are added.
class nest_recording {
public:
    /// `operand` is the type that a fold or a scan computes in.
    explicit nest_recording(node count, const device_type* operand = nullptr)
        : count_(count), index_(tape_.emit(op::given, type_of<std::size_t>(), count)) {
        tape_.note_nest(support_for_nests());
        for (int k = 0; operand && k < 2; ++k) tape_.emit(op::given, operand);
    }

    traced<std::size_t> index() const { return unpack<std::size_t>(index_); }

    template <class T>
    std::pair<traced_t<T>, traced_t<T>> operands() const {
        return {unpack<T>(index_ + 1), unpack<T>(index_ + 2)};
    }

    template <class T, class Body>
    node add_block(const Body& body) const {
        return tape_.repeated_block(type_of<T>(), giving<T>(body));
    }

    template <class T, class Join>
    node add_join(const Join& join) const {
        return add_block<T>([&] { return std::apply(join, operands<T>()); });
    }

    node finish(const device_type* result, nest_form form, node first, node second = no_node) const {
        const node last = tape_.emit({op::nest, count_, first, second, result, bits_of(form)});
        return result ? last : no_node;
    }

private:
    recorder& tape_ = recorder::active();
    node count_, index_;
};

/// `record(count)` adds the parts of a nest that gives a `T`.
template <class T, class Record>
auto in_nest(const traced<std::size_t>& count, const Record& record) {
    recorder& tape = recorder::active();
    const node positions = use_as<std::size_t>(count);
    return result_of_block<T>(tape.block(type_of<T>(), tape.permitted(), [&] { return record(positions); }));
}

/// `body(i)` for each `i` below `count`.
template <class Body>
void nested_each(const traced<std::size_t>& count, const Body& body) {
    in_nest<void>(count, [&](node positions) {
        const nest_recording nest(positions);
        const node visit = nest.add_block<void>([&] { body(nest.index()); });
        const recorder& tape = recorder::active();
        const trace& traced = tape.recorded();
        if (!traced.has(visit, traced.after(visit), {op::store, op::atomic, op::check, op::print}) &&
            !tape.has_dead_branches())
            refuse(
                "a nested for_each writes nothing on the device. Take the element as `auto&` to change it. To change "
                "a variable, write a `for` loop over the row");
        return nest.finish(nullptr, {nest_kind::each}, visit);
    });
}

/// The first `i` for which `test(i)` holds, or `count`.
template <class Test>
traced<std::size_t> nested_find(const traced<std::size_t>& count, const Test& test) {
    return in_nest<std::size_t>(count, [&](node positions) {
        const nest_recording nest(positions);
        const node tests = nest.add_block<bool>([&] { return test(nest.index()); });
        return nest.finish(type_of<std::size_t>(), {nest_kind::find}, tests);
    });
}

/// `term(i)` for each `i` below `count`, which is not zero, joined in any order.
template <class T, class Term, class Join>
traced_t<T> nested_fold(const traced<std::size_t>& count, const Term& term, const Join& join) {
    return in_nest<T>(count, [&](node positions) {
        const nest_recording nest(positions, type_of<T>());
        const node terms = nest.add_block<T>([&] { return term(nest.index()); });
        return nest.finish(type_of<T>(), {nest_kind::fold}, terms, nest.add_join<T>(join));
    });
}

/// `store(i, before, through)` with the folds of the terms before `i`, if there are any, and through it.
template <class T, class Term, class Join, class Store>
void nested_scan(const traced<std::size_t>& count, const Term& term, const Join& join, const Store& store,
                 bool is_in_order = false) {
    in_nest<void>(count, [&](node positions) {
        const nest_recording nest(positions, type_of<T>());
        const node terms = nest.add_block<T>([&] { return term(nest.index()); }), joins = nest.add_join<T>(join);
        nest.add_block<void>([&] {
            const auto [before, through] = nest.operands<T>();
            store(nest.index(), before, through);
        });
        return nest.finish(nullptr, {nest_kind::scan, is_in_order}, terms, joins);
    });
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/rows/nests.ipp>
#endif
