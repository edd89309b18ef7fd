#pragma once

#include <rill/ir/order_analysis.hpp>

namespace rill::detail {

/// Runs the trace of `compare(a, b)` for one relation between `a` and `b`. That gives no answer if the function does
/// more than compare the two with each other and branch on the results.
class relation_interpreter {
public:
    /// Parameters that are `mixed` in type may be rounded to a real type, as `<` itself does.
    relation_interpreter(const trace& traced, bool mixed) : trace_(traced), mixed_(mixed) {}

    /// `sign` is that of `a - b`. Gives 0 or 1, or -1 for no answer.
    int result(int sign) {
        truth_.assign(trace_.instructions.size(), unknown);
        for (node at = 1; at < trace_.instructions.size(); ++at) {
            const instruction& in = trace_[at];
            if (in.code == op::yield) return truth_[in.b];
            if (in.code == op::block || in.code == op::loop || (in.code == op::fork && truth_[in.a] == unknown)) break;
            if (in.code == op::fork && truth_[in.a] == 0) at = static_cast<node>(in.detail);
            else truth_[at] = truth_of(in, sign);
        }
        return unknown;
    }

private:
    static constexpr int unknown = -1;

    /// The parameter that `at` is an order-preserving copy of, or `no_node`.
    node parameter_under(node at) const {
        for (; trace_[at].code == op::cast; at = trace_[at].a) {
            const device_type *to = trace_[at].type, *from = trace_[trace_[at].a].type;
            if (mixed_ && to->kind == device_type::kinds::floating && from->is_integer()) continue;
            if (to->kind == device_type::kinds::floating && from->is_short_real()) continue;
            const bool may_widen = to->kind == from->kind || from->kind == device_type::kinds::boolean ||
                                   (to->kind == device_type::kinds::signed_integer && from->is_integer());
            if (!may_widen || to->size < from->size + (to->kind != from->kind)) return no_node;
        }
        return trace_[at].code == op::parameter ? at : no_node;
    }

    int truth_of(const instruction& in, int sign) const {
        if (in.code == op::number && in.type->is_boolean()) return trace_.numbers[in.number_index()].bits != 0;
        if (in.code == op::cast && !in.type->is_short_real()) return truth_[in.a];
        if (in.code == op::logical_not && truth_[in.a] != unknown) return !truth_[in.a];
        if (in.code == op::select && truth_[in.a] != unknown) return truth_[truth_[in.a] ? in.b : in.c];
        if (in.code < op::less || in.code > op::not_equal) return unknown;

        const node left = parameter_under(in.a), right = parameter_under(in.b);
        if (left == no_node || right == no_node || left == right) return unknown;
        if (left > right) sign = -sign;
        switch (in.code) {
        case op::less: return sign < 0;
        case op::greater: return sign > 0;
        case op::less_equal: return sign <= 0;
        case op::greater_equal: return sign >= 0;
        case op::equal: return sign == 0;
        default: return sign != 0;
        }
    }

    const trace& trace_;
    bool mixed_;
    std::vector<int> truth_;
};

RILL_BODY sort_order traced_order(const trace& compare, bool has_mixed_types) {
    relation_interpreter interpreter(compare, has_mixed_types);
    const std::array answers{interpreter.result(-1), interpreter.result(0), interpreter.result(1)};
    if (answers == std::array{1, 0, 0}) return sort_order::ascending;
    return answers == std::array{0, 0, 1} ? sort_order::descending : sort_order::unknown;
}

} // namespace rill::detail
