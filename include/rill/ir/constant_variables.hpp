// While a loop is traced, any value from before it may yet be changed, so each is read from a variable. Afterwards most
// turn out to be constant, and the analyses should see them as the values that they are.
#pragma once

#include <rill/ir/trace.hpp>

#include <numeric>

namespace rill::detail {

inline bool is_same_variable(const instruction& a, const instruction& b) { return a.a == b.a && a.detail == b.detail; }

/// Replaces each load of a `carried` variable that is never stored to by the value that the variable starts with.
inline void drop_constant_variables(trace& traced) {
    std::vector<instruction> changed;
    const auto is_constant = [&](const instruction& place) {
        return place.code == op::carried &&
               !has_any(changed, [&](const instruction& each) { return is_same_variable(each, place); });
    };
    for (const instruction& in : traced.instructions)
        if (in.code == op::store && is_constant(traced[in.a])) changed.push_back(traced[in.a]);

    std::vector<node> stands_for(traced.instructions.size());
    std::iota(stands_for.begin(), stands_for.end(), node{0});
    for (node at = 0; at < stands_for.size(); ++at) {
        instruction& in = traced.instructions[at];
        for (node* operand : {&in.a, &in.b, &in.c})
            if (*operand != no_node) *operand = stands_for[*operand];
        if (in.code != op::load || !is_constant(traced[in.a])) continue;
        stands_for[at] = traced[in.a].b;
        traced.instructions[in.a] = {op::operand};
        in = {op::operand};
    }
}

} // namespace rill::detail
