// Copies that wait for events, and that the host does not wait for.
#pragma once

#include <rill/algorithm/copy.hpp>
#include <rill/core/future.hpp>
#include <rill/range/host_array.hpp>

#include <span>

namespace rill {
namespace detail {

template <class I>
concept writable_host_array = std::contiguous_iterator<I> && std::indirectly_writable<I, std::iter_value_t<I>>;

template <class R, class Out>
concept async_copyable = (sized_device_range<R> && (device_output_iterator<Out> || writable_host_array<Out>)) ||
                         (lasting_host_array<R> && device_output_iterator<Out>);

template <device_iterator I>
auto range_from(const I& first, const I& last) {
    return between(first, last);
}

template <std::contiguous_iterator I>
auto range_from(const I& first, const I& last) {
    if (last < first) refuse("copy_async: first is ", first - last, " elements after last");
    return std::span(first, last);
}

/// Calls `start` so that its commands wait for `after`, and flushes them. `start` may give the event of its last
/// command; if it gives none, a marker takes its place.
template <class Start>
event started_after(const wait_list& after, const target& on, const Start& start) {
    if (!after.empty()) on.submit({}, 0, [&] { on.queue().enqueue_barrier(after); });
    event done = start();
    if (!done) done = on.queue().enqueue_marker();
    on.queue().flush();
    return done;
}

struct copy_async_function {
    template <class R, class Out>
        requires async_copyable<R, Out>
    future<Out> operator()(R&& range, Out out, const wait_list& after, optional_queue queue = {}) const {
        const call_scope call("copy_async");
        if constexpr (lasting_host_array<R>) {
            const auto to = output_at(out, std::ranges::size(range));
            const target on = target_of(to, queue);
            return {advanced(out, to.size()),
                    started_after(after, on, [&] { return start_upload(std::ranges::data(range), to, on); })};
        } else if constexpr (writable_host_array<Out>) {
            const auto from = view_of(range);
            const target on = target_of(from, queue);
            return {advanced(out, finite(from.size())),
                    started_after(after, on, [&] { return start_download(from, std::to_address(out), on); })};
        } else {
            const auto from = view_of(range);
            const auto to = output_at(out, from.size());
            const target on = target_of(to, queue);
            return {advanced(out, to.size()),
                    started_after(after, on, [&] { return copy_elements(from, to, on.queue()), event(); })};
        }
    }

    template <class R, class Out>
        requires async_copyable<R, Out>
    future<Out> operator()(R&& range, Out out, optional_queue queue = {}) const {
        return (*this)(range, out, wait_list(), queue);
    }

    template <class I, class Out>
    auto operator()(I first, I last, Out out, const wait_list& after, optional_queue queue = {}) const -> future<Out>
        requires async_copyable<decltype(range_from(first, last)), Out>
    {
        return (*this)(range_from(first, last), out, after, queue);
    }

    template <class I, class Out>
    auto operator()(I first, I last, Out out, optional_queue queue = {}) const -> future<Out>
        requires async_copyable<decltype(range_from(first, last)), Out>
    {
        return (*this)(range_from(first, last), out, wait_list(), queue);
    }
};

} // namespace detail

/// `copy_async(range, out)` and `copy_async(range, out, after)` start a `copy` once the events of the `wait_list`
/// `after` are complete, and give a `future` of the end of what it writes. Later work on the same containers follows
/// the copy, on any queue.
///
/// One side may be contiguous host memory, which must stay alive and be left alone until the future is ready.
inline constexpr detail::copy_async_function copy_async;

} // namespace rill
