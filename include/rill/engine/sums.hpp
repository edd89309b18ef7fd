// The two kinds of pair in which engines carry a fold, so that its operator needs no identity.
#pragma once

#include <rill/trace/control.hpp>
#include <rill/trace/invoke.hpp>

namespace rill::detail {

/// A fold that may be empty: whether it has a term yet, and if so its value.
template <class T>
using maybe_sum = std::pair<bool, T>;

template <class T>
traced_t<maybe_sum<T>> just(const auto& value) {
    return {fixed(true), convert<T>(value)};
}

/// Joins two of those. `op` is called only if neither is empty.
template <class T, class Operator>
traced_t<maybe_sum<T>> join_present(const Operator& op, const traced_t<maybe_sum<T>>& a,
                                    const traced_t<maybe_sum<T>>& b) {
    return in_block<maybe_sum<T>>({}, [&] {
        if (!a.first) return b;
        return b.first ? just<T>(detail::invoke(op, a.second, b.second)) : a;
    });
}

/// The operator of a fold that restarts at each group of elements. Its operands stand for stretches of the input. Each
/// is a pair of a tally of the groups that start in it, which `Tally` joins, and the fold from the last start on. `op`
/// sees only values of one group.
template <class T, class Tally, class Operator>
auto restarting(const Operator& op) {
    using checked [[maybe_unused]] = result_t<Operator, T, T>;
    return [&op](const auto& a, const auto& b) {
        const auto fold = in_block<T>(
            {}, [&] { return b.first ? convert<T>(b.second) : convert<T>(detail::invoke(op, a.second, b.second)); });
        return std::pair(Tally{}(a.first, b.first), fold);
    };
}

} // namespace rill::detail
