// Recognises folds that are, whatever their spelling, one of the operators with a known identity.
#pragma once

#include <rill/ir/trace.hpp>

namespace rill::detail {

enum class fold_kind : std::uint8_t { unknown, sum, product, bit_and, bit_or, bit_xor, minimum, maximum };

/// Examines the trace of `step(state, element)`, one block whose first node is the state.
///
/// The step is a sum if every path gives `state + g(element)` or `state`, and no branch looks at the state; the same
/// goes for the other arithmetic kinds. Integer conversions on the way do not matter while they keep the state's bits.
class fold_analysis {
public:
    explicit fold_analysis(const trace& traced) : trace_(traced), state_(traced[state_node].type) {}

    fold_kind kind();

    /// Once `kind` has found one: the most operators that a path applies to the state.
    std::size_t depth() const;

private:
    static constexpr node state_node = 1;

    enum class role : std::uint8_t {
        free,   ///< does not depend on the state
        folded, ///< the state, combined with free values by the operator `kind_`
        other,
    };

    role role_of(node at) const { return at == no_node ? role::free : roles_[at]; }

    static fold_kind kind_of(op code);

    role classify(const instruction& in);

    static bool holds_all_of(const device_type* to, const device_type* from);

    /// `at` without the casts around it that keep every value.
    node original(node at) const;

    /// Whether two nodes are one value, though each use may have converted it anew.
    bool same_value(node a, node b) const;

    /// If `result` is a cast of a `select`, and keeps the value of both choices, that `select`. Otherwise `result`.
    node chosen(node result) const;

    /// A minimum or a maximum, if the step compares the state with one free value and gives one of the two, by a
    /// `select` or by its only fork. Otherwise `unknown`.
    fold_kind extremum() const;

    const trace& trace_;
    const device_type* state_;
    std::vector<role> roles_;
    fold_kind kind_ = fold_kind::unknown;
};

fold_kind fold_kind_of(const trace& step);

/// Whether `step` is a sum in which each path makes one addition or subtraction at most.
bool adds_once(const trace& step);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/ir/fold_analysis.ipp>
#endif
