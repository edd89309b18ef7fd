#pragma once

#include <rill/ir/fold_analysis.hpp>

namespace rill::detail {

RILL_BODY fold_kind fold_analysis::kind() {
    if (!state_->is_integer() && state_->kind != device_type::kinds::floating) return fold_kind::unknown;
    roles_.assign(trace_.instructions.size(), role::free);
    std::vector<bool> has_yielded(trace_.instructions.size());
    bool steers = false, has_effects = false;
    for (node at = state_node; at < trace_.instructions.size(); ++at) {
        const instruction& in = trace_[at];
        if (in.code == op::yield) {
            roles_[in.a] = has_yielded[in.a] && roles_[in.a] != role_of(in.b) ? role::other : role_of(in.b);
            has_yielded[in.a] = true;
        } else {
            roles_[at] = at == state_node ? role::folded : classify(in);
            if (in.type || roles_[at] == role::free || in.code == op::operand) continue;
            (in.code == op::fork ? steers : has_effects) = true;
        }
    }
    // What is loaded from a variable would look free of the state that was stored there.
    if (has_effects) return fold_kind::unknown;
    if (!steers && roles_[0] == role::folded) return kind_;
    return state_->is_integer() ? extremum() : fold_kind::unknown;
}

RILL_BODY std::size_t fold_analysis::depth() const {
    std::vector<std::size_t> depths(roles_.size());
    const auto depth_of = [&](node at) { return role_of(at) == role::folded ? depths[at] : 0; };
    for (node at = state_node + 1; at < roles_.size(); ++at) {
        const instruction& in = trace_[at];
        if (in.code == op::yield) depths[in.a] = std::max(depths[in.a], depth_of(in.b));
        else depths[at] = std::max({depth_of(in.a), depth_of(in.b), depth_of(in.c)}) + (kind_of(in.code) == kind_);
    }
    return depths[0];
}

RILL_BODY fold_kind fold_analysis::kind_of(op code) {
    switch (code) {
    case op::add:
    case op::subtract: return fold_kind::sum;
    case op::multiply: return fold_kind::product;
    case op::bit_and: return fold_kind::bit_and;
    case op::bit_or: return fold_kind::bit_or;
    case op::bit_xor: return fold_kind::bit_xor;
    default: return fold_kind::unknown;
    }
}

RILL_BODY fold_analysis::role fold_analysis::classify(const instruction& in) {
    const role a = role_of(in.a), b = role_of(in.b), c = role_of(in.c);
    if (a == role::free && b == role::free && c == role::free) return role::free;
    if (!in.type) return role::other;
    const bool keeps_state =
        state_->is_integer() ? in.type->is_integer() && in.type->size >= state_->size : in.type == state_;
    if (!keeps_state) return role::other;
    if (in.code == op::cast) return a;
    if (in.code == op::select) return a == role::free && b == role::folded && c == role::folded ? b : role::other;

    const fold_kind kind = kind_of(in.code);
    const bool once =
        (a == role::folded && b == role::free) || (a == role::free && b == role::folded && in.code != op::subtract);
    if (kind == fold_kind::unknown || !once || (kind_ != fold_kind::unknown && kind_ != kind)) return role::other;
    kind_ = kind;
    return role::folded;
}

RILL_BODY bool fold_analysis::holds_all_of(const device_type* to, const device_type* from) {
    if (!to->is_integer() || !from->is_integer()) return false;
    if (to->kind == from->kind) return to->size >= from->size;
    return to->kind == device_type::kinds::signed_integer && to->size > from->size;
}

RILL_BODY node fold_analysis::original(node at) const {
    while (trace_[at].code == op::cast && holds_all_of(trace_[at].type, trace_[trace_[at].a].type)) at = trace_[at].a;
    return at;
}

RILL_BODY bool fold_analysis::same_value(node a, node b) const {
    const instruction &x = trace_[original(a)], &y = trace_[original(b)];
    return &x == &y || (x.code == op::cast && y.code == op::cast && x.type == y.type && same_value(x.a, y.a));
}

RILL_BODY node fold_analysis::chosen(node result) const {
    if (trace_[result].code != op::cast) return result;
    const instruction& choice = trace_[trace_[result].a];
    const auto fits = [&](node side) { return holds_all_of(state_, trace_[original(side)].type); };
    return choice.code == op::select && fits(choice.b) && fits(choice.c) ? trace_[result].a : result;
}

RILL_BODY fold_kind fold_analysis::extremum() const {
    std::vector<node> forks, results;
    for (const instruction& in : trace_.instructions) {
        if (in.code == op::fork) forks.push_back(in.a);
        if (in.code == op::yield) results.push_back(in.b);
    }
    if (forks.empty() && results.size() == 1 && trace_[chosen(results[0])].code == op::select) {
        const instruction& choice = trace_[chosen(results[0])];
        forks = {choice.a};
        results = {choice.b, choice.c};
    }
    if (forks.size() != 1 || results.size() != 2) return fold_kind::unknown;

    const instruction& test = trace_[forks[0]];
    const bool is_less = test.code == op::less || test.code == op::less_equal;
    if (!is_less && test.code != op::greater && test.code != op::greater_equal) return fold_kind::unknown;
    const node left = original(test.a), right = original(test.b), other = left == state_node ? right : left;
    if ((left != state_node && right != state_node) || roles_[other] != role::free) return fold_kind::unknown;

    const auto gives = [&](node if_true, node if_false) {
        return same_value(results[0], if_true) && same_value(results[1], if_false);
    };
    if (gives(left, right)) return is_less ? fold_kind::minimum : fold_kind::maximum;
    if (gives(right, left)) return is_less ? fold_kind::maximum : fold_kind::minimum;
    return fold_kind::unknown;
}

RILL_BODY fold_kind fold_kind_of(const trace& step) { return fold_analysis(step).kind(); }

RILL_BODY bool adds_once(const trace& step) {
    fold_analysis analysis(step);
    return analysis.kind() == fold_kind::sum && analysis.depth() == 1;
}

} // namespace rill::detail
