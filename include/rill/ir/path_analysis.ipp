#pragma once

#include <rill/ir/path_analysis.hpp>

namespace rill::detail {

class path_analysis {
public:
    explicit path_analysis(const trace& traced) : trace_(traced) {}

    std::optional<bool> operator()(node condition, std::span<const path_fact> facts) const {
        const auto [test, accepted] = comparison_in(condition);
        if (!test) return {};
        relations possible = allowed_by_types(*test);
        for (const path_fact& each : facts) {
            const auto [earlier, its_own] = comparison_in(each.condition);
            if (!earlier) continue;
            const relations known = each.holds ? its_own : ~its_own;
            if (are_same(earlier->a, test->a) && are_same(earlier->b, test->b)) possible &= known;
            else if (are_same(earlier->a, test->b) && are_same(earlier->b, test->a)) possible &= mirrored(known);
        }
        if ((possible & accepted) == 0) return false;
        return (possible & ~accepted) == 0 ? std::optional(true) : std::nullopt;
    }

private:
    /// A set of the ways in which the left operand can stand to the right one.
    using relations = unsigned;
    static constexpr relations below = 1, level = 2, above = 4, unordered = 8;

    static relations mirrored(relations each) {
        return (each & (level | unordered)) | (each & below ? above : 0) | (each & above ? below : 0);
    }

    /// The comparison that `at` is or negates, and the relations for which `at` holds.
    std::pair<const instruction*, relations> comparison_in(node at) const;

    /// Whether two nodes are sure to have one value. Equal host numbers count only inside an expression, as in
    /// `x % 5`, so that two limits which happen to be equal do not give another program.
    bool are_same(node a, node b, int depth = 0) const;

    relations allowed_by_types(const instruction& test) const;

    /// Nothing lies beyond an end of the type that `value` has been widened from.
    relations against_number(node value, node number) const;

    const trace& trace_;
};

RILL_BODY std::pair<const instruction*, path_analysis::relations> path_analysis::comparison_in(node at) const {
    const instruction& in = trace_[at];
    switch (in.code) {
    case op::less: return {&in, below};
    case op::greater: return {&in, above};
    case op::less_equal: return {&in, below | level};
    case op::greater_equal: return {&in, above | level};
    case op::equal: return {&in, level};
    case op::not_equal: return {&in, ~level};
    case op::logical_not: {
        const auto [test, accepted] = comparison_in(in.a);
        return {test, ~accepted};
    }
    default: return {};
    }
}

RILL_BODY bool path_analysis::are_same(node a, node b, int depth) const {
    if (a == b) return true;
    constexpr int deepest = 10;
    if (a == no_node || b == no_node || depth == deepest) return false;
    const instruction &x = trace_[a], &y = trace_[b];
    if (x.code != y.code || x.type != y.type) return false;
    if (x.code == op::number)
        return depth > 0 && trace_.numbers[x.number_index()].bits == trace_.numbers[y.number_index()].bits;
    return x.code >= op::scalar && x.code <= op::builtin && x.detail == y.detail && are_same(x.a, y.a, depth + 1) &&
           are_same(x.b, y.b, depth + 1) && are_same(x.c, y.c, depth + 1);
}

RILL_BODY path_analysis::relations path_analysis::allowed_by_types(const instruction& test) const {
    const bool is_real = trace_[test.a].type->kind == device_type::kinds::floating;
    const relations all = below | level | above | (is_real ? unordered : 0);
    if (test.a == test.b) return all & (level | unordered);
    if (trace_[test.b].code == op::number) return all & against_number(test.a, test.b);
    return trace_[test.a].code == op::number ? all & mirrored(against_number(test.b, test.a)) : all;
}

RILL_BODY path_analysis::relations path_analysis::against_number(node value, node number) const {
    const device_type* type = trace_[number].type;
    const std::uint64_t bits = trace_.numbers[trace_[number].number_index()].bits;
    if (type->kind == device_type::kinds::floating) {
        const double real = type->size == 4 ? from_bits<float>(bits) : from_bits<double>(bits);
        return !std::isinf(real) ? ~0U : real > 0 ? ~above : ~below;
    }
    interval range = interval::of(type);
    const int128 bound = range.value_with(bits);
    if (trace_[value].code == op::cast) {
        const device_type* from = trace_[trace_[value].a].type;
        if (from->is_integer() && range.holds(interval::of(from))) range = interval::of(from);
    }
    return (range.low < bound ? below : 0) | (range.holds(bound) ? level : 0) | (range.high > bound ? above : 0);
}

RILL_BODY std::optional<bool> decided_outcome(const trace& traced, node condition, std::span<const path_fact> facts) {
    return path_analysis(traced)(condition, facts);
}

} // namespace rill::detail
