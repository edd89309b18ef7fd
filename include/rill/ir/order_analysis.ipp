#pragma once

#include <rill/ir/order_analysis.hpp>
#include <rill/ir/term_graph.hpp>

#include <string_view>

namespace rill::detail {

/// Evaluates a comparator in three-valued logic, supposing for each key that the first element's is less, equal,
/// greater or unknown. A key comes next in the chain if, while the earlier keys are equal, it alone decides the answer.
class chain_finder {
public:
    chain_finder(const term_graph& graph, const std::vector<number>& numbers)
        : graph_(graph), numbers_(numbers), truths_(graph.terms().size()) {
        for (const instruction& each : graph.terms()) {
            const comparison found = comparison_of(each);
            if (found.key != no_node && !find(found.key)) keys_.push_back({found.key});
        }
        for (const instruction& each : graph.terms())
            if (supposed* const tested = find(tested_for_nan(each))) tested->is_tested = true;
    }

    /// Empty if the comparator is no chain.
    std::vector<key_chain::key> chain() {
        std::vector<key_chain::key> found;
        while (answer() != no) {
            const std::size_t known = found.size();
            for (std::size_t k = 0; k < keys_.size() && found.size() == known; ++k) {
                if (keys_[k].state != relation::open) continue;
                const truth if_less = answer_if(keys_[k], relation::less);
                if (if_less == unknown || answer_if(keys_[k], relation::greater) != negated(if_less)) continue;
                found.push_back({keys_[k].key, if_less == yes ? sort_order::ascending : sort_order::descending});
                keys_[k].state = relation::equal;
            }
            if (found.size() == known) return {};
        }
        constexpr std::size_t most_tested = 8; // each doubles the cases
        const auto tested = count_where(keys_, [](const auto& each) { return each.is_tested; });
        for (supposed& each : keys_) each.state = relation::open;
        if (tested > 0 && (tested > most_tested || !puts_nans_last(found, 0))) return {};
        return found;
    }

private:
    enum truth : std::uint8_t { no, yes, unknown };

    /// Between a key of the first element and the same key of the second.
    enum class relation : std::uint8_t { open, less, equal, greater, first_is_nan, second_is_nan, both_are_nan };

    struct supposed {
        node key; ///< of the first element
        relation state = relation::open;
        bool is_tested = false; ///< for NaN
    };

    struct comparison {
        node key = no_node;
        bool is_reversed = false; ///< the second element's key is on the left
    };

    static truth negated(truth value) { return value == unknown ? unknown : static_cast<truth>(value == no); }

    /// The term that `at` is an order-preserving copy of. Parameters of two types may be rounded to a real one, as `<`
    /// itself does.
    node original(node at) const {
        for (; graph_[at].code == op::cast; at = graph_[at].a) {
            const device_type *to = graph_[at].type, *from = graph_[graph_[at].a].type;
            const bool are_mixed = graph_[0].type != graph_[1].type;
            if (to->kind == device_type::kinds::floating &&
                (from->is_short_real() || (are_mixed && from->is_integer())))
                continue;
            const bool may_widen = to->kind == from->kind || from->is_boolean() ||
                                   (to->kind == device_type::kinds::signed_integer && from->is_integer());
            if (!may_widen || to->size < from->size + (to->kind != from->kind)) break;
        }
        return at;
    }

    comparison comparison_of(const instruction& in) const {
        if (in.code < op::less || in.code > op::not_equal) return {};
        const node left = original(in.a), right = original(in.b);
        if (graph_.sides_of(left) == term_graph::neither) return {};
        if (graph_.mirrors(left, right)) return {left, false};
        return graph_.mirrors(right, left) ? comparison{right, true} : comparison{};
    }

    /// The real number that `in` compares with itself or gives to `isnan`, or `no_node`.
    node tested_for_nan(const instruction& in) const {
        node tested = no_node;
        if ((in.code == op::equal || in.code == op::not_equal) && in.a == in.b) tested = original(in.a);
        if (in.code == op::builtin && in.detail_as<char>() == std::string_view("isnan"))
            tested = original(graph_[in.a].a);
        return tested != no_node && graph_[tested].type->is_real() ? tested : no_node;
    }

    /// What is supposed of a key of either element.
    supposed* find(node key) {
        for (supposed& each : keys_)
            if (each.key == key || graph_.mirrors(each.key, key)) return &each;
        return nullptr;
    }

    truth answer() {
        for (node at = 0; at <= graph_.result(); ++at) truths_[at] = truth_of(graph_[at]);
        return truths_[graph_.result()];
    }

    truth answer_if(supposed& key, relation state) {
        key.state = state;
        const truth result = answer();
        key.state = relation::open;
        return result;
    }

    /// Whether the chain holds from its key `k` on, with NaNs too.
    bool puts_nans_last(const std::vector<key_chain::key>& chain, std::size_t k) {
        if (k == chain.size()) return answer() == no;
        supposed& key = *find(chain[k].value);
        const auto if_less = static_cast<truth>(chain[k].order == sort_order::ascending);
        bool holds = answer_if(key, relation::less) == if_less && answer_if(key, relation::greater) == negated(if_less);
        if (key.is_tested) {
            holds =
                holds && answer_if(key, relation::first_is_nan) == no && answer_if(key, relation::second_is_nan) == yes;
            key.state = relation::both_are_nan;
            holds = holds && puts_nans_last(chain, k + 1);
        }
        key.state = relation::equal;
        holds = holds && puts_nans_last(chain, k + 1);
        key.state = relation::open;
        return holds;
    }

    /// Whether it can only be 0 or 1.
    bool is_bit(node at) const {
        const instruction& in = graph_[at];
        if (in.type->is_boolean() || truths_[at] != unknown) return true;
        if (in.code == op::cast) return in.type->is_integer() && is_bit(in.a);
        return in.code >= op::bit_and && in.code <= op::bit_xor && is_bit(in.a) && is_bit(in.b);
    }

    truth truth_of(const instruction& in) {
        if (!in.type || (!in.type->is_boolean() && !in.type->is_integer())) return unknown;
        if (const node tested = tested_for_nan(in); tested != no_node)
            return in.code == op::equal ? negated(is_nan(tested)) : is_nan(tested);
        if (const comparison found = comparison_of(in); found.key != no_node) return outcome(in.code, found);

        const truth a = in.a == no_node ? unknown : truths_[in.a], b = in.b == no_node ? unknown : truths_[in.b];
        const bool are_known = a != unknown && b != unknown;
        switch (in.code) {
        case op::number: return static_cast<truth>(std::min<std::uint64_t>(numbers_[in.number_index()].bits, unknown));
        case op::cast: return a;
        case op::logical_not: return negated(a);
        case op::select: return a == yes || b == truths_[in.c] ? b : a == no ? truths_[in.c] : unknown;
        case op::bit_and: return a == no || b == no ? no : are_known ? yes : unknown;
        case op::bit_or:
            return (a == yes && is_bit(in.b)) || (b == yes && is_bit(in.a)) ? yes : are_known ? no : unknown;
        case op::bit_xor:
        case op::not_equal: return are_known ? static_cast<truth>(a != b) : unknown;
        case op::equal: return are_known ? static_cast<truth>(a == b) : unknown;
        default: return unknown;
        }
    }

    truth is_nan(node tested) {
        const supposed* const key = find(tested);
        if (!key || key->state == relation::open) return unknown;
        const relation own = key->key == tested ? relation::first_is_nan : relation::second_is_nan;
        return static_cast<truth>(key->state == own || key->state == relation::both_are_nan);
    }

    truth outcome(op code, const comparison& compared) {
        const relation state = find(compared.key)->state;
        if (state == relation::open) return unknown;
        const bool is_less = state == (compared.is_reversed ? relation::greater : relation::less);
        const bool is_greater = state == (compared.is_reversed ? relation::less : relation::greater);
        const bool is_equal = state == relation::equal;
        switch (code) {
        case op::less: return static_cast<truth>(is_less);
        case op::greater: return static_cast<truth>(is_greater);
        case op::less_equal: return static_cast<truth>(is_less || is_equal);
        case op::greater_equal: return static_cast<truth>(is_greater || is_equal);
        default: return static_cast<truth>(is_equal == (code == op::equal));
        }
    }

    const term_graph& graph_;
    const std::vector<number>& numbers_;
    std::vector<truth> truths_; ///< of each term, under what is supposed
    std::vector<supposed> keys_;
};

RILL_BODY key_chain plain_chain(const device_type* number, sort_order order) {
    key_chain chain{{}, {{0, order}}};
    chain.terms.instructions.push_back({.code = op::parameter, .type = number});
    return chain;
}

RILL_BODY key_chain key_chain_of(const trace& compare) {
    const term_graph graph(compare);
    if (graph.result() == no_node) return {};
    key_chain chain{compare, chain_finder(graph, compare.numbers).chain()};
    chain.terms.instructions = graph.terms();
    return chain;
}

} // namespace rill::detail
