// What turns an algorithm written once, on ranges, into the function object that users call.
#pragma once

#include <rill/codegen/invoke.hpp>
#include <rill/range/slice.hpp>

namespace rill::detail {

template <class I>
concept host_iterator = std::input_or_output_iterator<I> && !device_iterator<I>;

template <class R>
concept host_range = !device_range<R> && requires(R& range) {
    { std::begin(range) } -> host_iterator;
    std::end(range);
};

/// An initial value, as opposed to the other things that may stand in its place.
template <class T>
concept plain_value = std::copy_constructible<T> && !queue_like<T> && !device_iterator<T> && !device_range<T>;

template <class T>
concept on_host =
    host_iterator<std::decay_t<T>> || (host_range<T> && !std::is_trivially_copyable_v<std::remove_cvref_t<T>>);

/// Adds to the range forms of `OnRanges` the forms that take `first, last`.
template <class OnRanges, bool TakesHostData = false>
struct algorithm : OnRanges {
    using OnRanges::operator();

    template <device_iterator I, class... Args>
    auto operator()(const I& first, const I& last, Args&&... args) const
        -> std::invoke_result_t<const OnRanges&, decltype(between(first, last)), Args...> {
        return OnRanges::operator()(between(first, last), std::forward<Args>(args)...);
    }

    template <class... Args>
        requires(!TakesHostData && (on_host<Args> || ...))
    void
    operator()(Args&&...) const = delete; // rill: host iterators and ranges do not work here. Copy to a rill::vector
};

} // namespace rill::detail
