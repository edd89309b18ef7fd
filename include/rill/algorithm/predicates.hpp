// The predicates that make `find` of `find_if`, `remove_if` of `copy_if`, and so on. Those that wrap a function hold it
// by reference.
#pragma once

#include <rill/range/iterator.hpp>
#include <rill/trace/control.hpp>

namespace rill::detail {

template <class T>
const T& fetched(const T& value) {
    return value;
}

/// The value of an element that was named on the host, as in `count(v, v[0])`.
template <class View>
typename View::value_type fetched(const element_reference<View>& element) {
    return element;
}

/// The traced form of a value from `fetched`, for use in a device function.
template <class T>
auto lifted(const T& value) {
    if constexpr (is_scalar<T>) return *value;
    else return lift(value);
}

template <class T>
auto equal_to_value(const T& value) {
    return [wanted = fetched(value)](const auto& x) {
        static_assert(
            requires { x == lifted(wanted); },
            "rill: these have no == on the device. Use the _if algorithm, and compare their members");
        return x == lifted(wanted);
    };
}

template <class Predicate>
auto negated(const Predicate& predicate) {
    return [&predicate](const auto&... x) { return !holds(predicate, x...); };
}

/// Applies `predicate` to the two members of a tuple.
template <class Predicate>
auto on_both(const Predicate& predicate) {
    return [&predicate](const auto& pair) { return holds(predicate, std::get<0>(pair), std::get<1>(pair)); };
}

} // namespace rill::detail
