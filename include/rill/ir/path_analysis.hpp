// Tells when a branch can go only one way.
//
// Every path of a function runs on the host, so one that no value takes may do real harm there: a search that ends at a
// sentinel would read past its table, and so would `std::sort`.
#pragma once

#include <rill/ir/interval_analysis.hpp>

#include <cmath>
#include <optional>
#include <span>

namespace rill::detail {

/// A fork on the way to the current node, and the side that was taken.
struct path_fact {
    node condition;
    bool holds;
};

class path_analysis {
public:
    explicit path_analysis(const trace& traced) : trace_(traced) {}

    /// Whether `condition` holds, if it is a comparison that its operands' types and the `facts` decide.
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

std::optional<bool> decided_outcome(const trace& traced, node condition, std::span<const path_fact> facts);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/ir/path_analysis.ipp>
#endif
