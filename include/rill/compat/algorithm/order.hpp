// The algorithms on order that differ from Rill's.
#pragma once

#include <rill/compat/algorithm/same.hpp>

#include <rill/algorithm/shuffle.hpp>
#include <rill/container/mapped_view.hpp>

namespace boost::compute {

/// @name Sort contiguous memory of the host's on the device
/// @{
template <std::contiguous_iterator I, detail::not_queue Compare>
void sort(I first, I last, const Compare& compare, detail::optional_queue queue = {}) {
    rill::sort(rill::mapped_view(std::to_address(first), detail::iterator_range_size(first, last), queue),
               detail::native(compare), queue);
}
template <std::contiguous_iterator I>
void sort(I first, I last, detail::optional_queue queue = {}) {
    compute::sort(first, last, std::less<>{}, queue);
}
/// @}

/// `min_element` and `max_element`, so unlike `std::minmax_element` it gives the first of the greatest.
template <detail::device_iterator I, class... Args>
std::pair<I, I> minmax_element(const I& first, const I& last, const Args&... args) {
    return {compute::min_element(first, last, args...), compute::max_element(first, last, args...)};
}

/// Puts the elements in an order that follows from `std::rand`.
template <detail::device_iterator I>
void random_shuffle(I first, I last, detail::optional_queue queue = {}) {
    detail::call(rill::shuffle, first, last, std::rand(), queue);
}

} // namespace boost::compute
