// Asks what a fold means, and spells the folds that have a known identity.
#pragma once

#include <rill/ir/fold_analysis.hpp>
#include <rill/trace/control.hpp>

namespace rill::detail {

/// What `state = step(state, element)` amounts to. For a floating-point state, that is only up to rounding.
template <class State, class Element, class Step>
fold_kind kind_of_fold(const Step& step) {
    if constexpr (standard_number<State>) {
        using checked [[maybe_unused]] = result_t<Step, State, Element>;
        return fold_kind_of(probe_of<State, State, Element>(step));
    } else {
        return fold_kind::unknown;
    }
}

/// Whether `step` adds one term at most to a state that is a `float` or a `double`, and so rounds only once.
template <class State, class Element, class Step>
bool adds_reals(const Step& step) {
    if constexpr (std::floating_point<State>) return adds_once(probe_of<State, State, Element>(step));
    else return false;
}

template <class T>
T identity_of(fold_kind kind) {
    switch (kind) {
    case fold_kind::sum: return static_cast<T>(-T{}); // -0.0 keeps the sign of whatever is added to it
    case fold_kind::product: return T{1};
    case fold_kind::bit_and: return static_cast<T>(-1);
    case fold_kind::minimum: return std::numeric_limits<T>::max();
    case fold_kind::maximum: return std::numeric_limits<T>::lowest();
    default: return T{};
    }
}

/// The operator of a known kind.
template <class T>
traced<T> combine(fold_kind kind, const traced<T>& a, const traced<T>& b) {
    if constexpr (std::integral<T>) {
        if (kind == fold_kind::bit_and) return traced<T>(a & b);
        if (kind == fold_kind::bit_or) return traced<T>(a | b);
        if (kind == fold_kind::bit_xor) return traced<T>(a ^ b);
        if (kind == fold_kind::minimum) return rill::min(a, b);
        if (kind == fold_kind::maximum) return rill::max(a, b);
    }
    return traced<T>(kind == fold_kind::sum ? a + b : a * b);
}

} // namespace rill::detail
