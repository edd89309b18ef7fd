// Writes the keys of a `key_chain`, which `order_analysis` has found in a comparator, into another trace.
#pragma once

#include <rill/ir/order_analysis.hpp>
#include <rill/ir/trace_appender.hpp>
#include <rill/trace/layout.hpp>

namespace rill::detail {

/// Computes the keys of one element, in the block that is being added.
class key_reader {
public:
    key_reader(const key_chain& chain, trace_appender& tape, node element)
        : terms_(chain.terms), tape_(tape), copies_(chain.terms.instructions.size(), no_node) {
        copies_[0] = element;
    }

    node operator()(const key_chain::key& key) { return copy(key.value); }

private:
    node copy(node term) {
        if (term == no_node) return no_node;
        if (copies_[term] != no_node) return copies_[term];
        const instruction& in = terms_[term];
        const node a = copy(in.a), b = copy(in.b), c = copy(in.c);
        switch (in.code) {
        case op::number: return copies_[term] = tape_.emit_number(terms_.numbers[in.number_index()]);
        case op::check: return copies_[term] = tape_.emit_check(a, static_cast<fault>(in.detail), b, c);
        case op::scalar:
        case op::element: return copies_[term] = tape_.emit_access(in.code, a, terms_.accesses[in.detail], b);
        default: return copies_[term] = tape_.emit({in.code, a, b, c, in.type, in.detail});
        }
    }

    const trace& terms_;
    trace_appender& tape_;
    std::vector<node> copies_;
};

/// Adds the comparator of a chain that has keys. Unlike the one that the chain came from, it gives NaNs their place.
inline node add_comparator(trace& traced, const key_chain& chain) {
    const device_type* const boolean = type_of<bool>();
    trace_appender tape(traced);
    traced.authors ^= chain.terms.authors;
    traced.has_spans = traced.has_spans || chain.terms.has_spans;
    const auto comes_first = [&](node a, node b, sort_order order) {
        if (traced[a].type->is_short_real())
            a = tape.emit(op::cast, type_of<float>(), a), b = tape.emit(op::cast, type_of<float>(), b);
        const node strictly = tape.emit(order == sort_order::ascending ? op::less : op::greater, boolean, a, b);
        if (!traced[a].type->is_real()) return strictly;
        const node is_number = tape.emit(op::equal, boolean, a, a), meets_nan = tape.emit(op::not_equal, boolean, b, b);
        return tape.emit(op::bit_and, boolean, is_number, tape.emit(op::bit_or, boolean, strictly, meets_nan));
    };
    return tape.block(boolean, [&] {
        const device_type* const element = chain.terms[0].type;
        key_reader of_first(chain, tape, tape.emit({.code = op::parameter, .type = element, .detail = 0}));
        key_reader of_second(chain, tape, tape.emit({.code = op::parameter, .type = element, .detail = 1}));
        node before = no_node;
        for (std::size_t k = chain.keys.size(); k-- > 0;) {
            const key_chain::key& key = chain.keys[k];
            const node a = of_first(key), b = of_second(key), wins = comes_first(a, b, key.order);
            if (before != no_node) {
                const node does_not_lose = tape.emit(op::logical_not, boolean, comes_first(b, a, key.order));
                before = tape.emit(op::bit_and, boolean, does_not_lose, before);
            }
            before = before == no_node ? wins : tape.emit(op::bit_or, boolean, wins, before);
        }
        return before;
    });
}

} // namespace rill::detail
