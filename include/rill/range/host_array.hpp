// Host memory that the device may go on using after a call has returned.
#pragma once

#include <iterator>

namespace rill::detail {

/// A contiguous host range whose elements outlive the expression that names it: a variable, or something like a span.
template <class R>
concept lasting_host_array = requires(R&& range) {
    { std::ranges::begin(std::forward<R>(range)) } -> std::contiguous_iterator;
    std::ranges::size(range);
};

/// The type of its elements, which is const if they are.
template <lasting_host_array R>
using host_element_t = std::remove_pointer_t<decltype(std::ranges::data(std::declval<R&>()))>;

} // namespace rill::detail
