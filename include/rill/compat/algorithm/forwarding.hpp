// Hands a call in Boost.Compute's style to one of Rill's algorithms.
#pragma once

#include <rill/compat/iterator/sources.hpp>

#include <rill/algorithm/algorithm.hpp>

namespace boost::compute::detail {

template <class I>
concept device_iterator = is_device_iterator<I>::value;

/// A host iterator whose range can be read only once.
template <class I>
concept is_single_pass = std::same_as<typename std::iterator_traits<I>::iterator_category, std::input_iterator_tag> &&
                         !device_iterator<I> && !std::forward_iterator<I>;

/// Anything but the queue, which may stand in the place of an optional argument.
template <class T>
concept not_queue = !rill::detail::queue_like<T> && !std::same_as<T, optional_queue>;

/// An argument as Rill takes it. Most pass as they are, and are not copied.
template <class T>
decltype(auto) native(const T& argument) {
    if constexpr (std::is_array_v<T>) return +argument;
    else if constexpr (std::same_as<T, discard_iterator>) return discarder(argument.get_index());
    else if constexpr (foreign_iterator<T>) return adopted_iterator<T>(argument);
    else if constexpr (requires { argument.fetch(); }) return argument.fetch();
    else if constexpr (writes_text<T> && !own_function<T>) return adopted_function<T>{{}, argument};
    else return argument;
}

/// A result in the caller's own types.
template <class T>
auto restored(const T& result) {
    if constexpr (std::same_as<T, discarder>) return discard_iterator(result.get_index());
    else if constexpr (own_iterator<T> && requires { result.original(); }) return result.original();
    else if constexpr (is_pair<T>) return std::pair(detail::restored(result.first), detail::restored(result.second));
    else return result;
}

template <class Algorithm, class... Args>
auto call(const Algorithm& algorithm, const Args&... args) {
    if constexpr (std::is_void_v<decltype(algorithm(detail::native(args)...))>) algorithm(detail::native(args)...);
    else return detail::restored(algorithm(detail::native(args)...));
}

/// The elements from `first` to `last`, as one of Rill's views.
template <device_iterator I>
auto range_of(const I& first, const I& last) {
    using rill::detail::between;
    return between(detail::native(first), detail::native(last));
}

/// `at + count`, where a negative count is none.
template <class I>
I after(I at, std::integral auto count) {
    std::advance(at, static_cast<std::ptrdiff_t>(rill::detail::count_or_none(count)));
    return at;
}

} // namespace boost::compute::detail
