// Boost.Compute's namespace `experimental`.
#pragma once

#include <rill/compat/algorithm/map.hpp>
#include <rill/compat/algorithm/same.hpp>
#include <rill/compat/container/vector.hpp>

namespace boost::compute::experimental {

/// Writes each element, brought into the interval from `low` to `high`.
template <detail::device_iterator I, detail::device_iterator Out>
Out clamp_range(I first, I last, Out out, std::iter_value_t<I> low, std::iter_value_t<I> high,
                detail::optional_queue queue) {
    return compute::transform(first, last, out, lambda::clamp(lambda::_1, low, high), queue);
}

/// Sorts the elements by `function` of them.
template <detail::device_iterator I, class F, class Compare>
void sort_by_transform(I first, I last, const F& function, const Compare& compare, detail::optional_queue queue = {}) {
    const auto range = detail::range_of(first, last);
    const auto where = rill::detail::target_of(range, queue);
    const auto keys = rill::detail::scratch_copy(rill::views::transform(range, detail::native(function)), where);
    rill::sort_by_key(keys, range.begin(), detail::native(compare), where.queue());
}

/// Sets element `i` to `function(i)`.
template <detail::device_iterator I, class F>
void tabulate(I first, I last, const F& function, detail::optional_queue queue) {
    const counting_iterator<int_> start(0);
    compute::transform(start, detail::after(start, detail::iterator_range_size(first, last)), first, function, queue);
}

/// @name Memory that lasts until it is freed
/// @{
template <class T>
using device_ptr = buffer_iterator<T>;
template <class T = char>
device_ptr<T> malloc(size_t count, const context& owner = system::default_context()) {
    return buffer_allocator<T>(owner).allocate(count);
}
template <class T>
void free(const device_ptr<T>& memory) {
    clReleaseMemObject(memory.get_buffer());
}
/// @}

} // namespace boost::compute::experimental
