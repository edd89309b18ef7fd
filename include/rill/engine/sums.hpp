// The two kinds of pair in which engines carry a fold, so that its operator needs no identity.
#pragma once

#include <rill/trace/control.hpp>
#include <rill/trace/invoke.hpp>

namespace rill::detail {

/// Whether it holds anything yet, and if so the fold.
template <class T>
using maybe_sum = std::pair<bool, T>;

template <class T>
traced_t<maybe_sum<T>> just(const auto& value) {
    return {fixed(true), convert<T>(value)};
}

/// The operator sees only folds that exist.
template <class T, class Operator>
traced_t<maybe_sum<T>> join_present(const Operator& op, const traced_t<maybe_sum<T>>& a,
                                    const traced_t<maybe_sum<T>>& b) {
    return in_block<maybe_sum<T>>({}, [&] {
        if (!a.first) return b;
        return b.first ? just<T>(detail::invoke(op, a.second, b.second)) : a;
    });
}

/// Joins pairs of the groups that start in a stretch, which `Tally` joins, and the fold from the last start on. The
/// operator sees only values of one group.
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
