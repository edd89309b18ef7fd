// What turns an algorithm written once, on ranges, into the function object that users call.
#pragma once

#include <rill/algorithm/ranges_for_iterators.hpp>
#include <rill/engine/results.hpp>
#include <rill/range/bounds.hpp>
#include <rill/runtime/call_scope.hpp>
#include <rill/trace/invoke.hpp>

namespace rill::detail {

/// An initial value, as opposed to the other things that may stand in its place.
template <class T>
concept plain_value =
    std::copy_constructible<T> && !queue_like<T> && !device_iterator<T> && !device_range<T> && !is_scalar<T>;

/// A value to look for.
template <class T>
concept sought_value = plain_value<T> || is_scalar<T>;

/// A function, where an iterator or a range may stand in its place.
template <class F>
concept operation = function_object<F> && !device_iterator<std::decay_t<F>> && !device_range<F>;

/// The bounds of the segments of another range.
template <class R>
concept offsets_range = indexed_device_range<R> && std::integral<value_t<R>>;

template <class R>
using iterator_t = std::remove_cvref_t<decltype(std::declval<R&>().begin())>;

/// `first, last` as a range. It begins at `first`, so the iterators that an algorithm takes from it are the caller's.
template <device_iterator I>
class subrange {
public:
    subrange(const I& first, const I& last) : first_(first), elements_(between(first, last)) {}

    const I& begin() const { return first_; }

private:
    friend internals;
    const auto& as_view() const { return elements_; }

    const I& first_;
    decltype(between(first_, first_)) elements_;
};

/// The number of elements of a range, which must end.
template <indexed_device_range R>
length_t<R> size_of(R&& range) {
    return finite(length_of(view_of(range)));
}

/// What a search of `R` returns: an iterator if the call waits, and else the index, as a scalar on the device.
template <class Form, class R>
using found_t = std::conditional_t<Form::waits, iterator_t<R>, scalar<std::size_t>>;

/// What an algorithm returns for a position that follows from the size of `R`: a scalar if that size is on the device.
template <class R>
using position_t = std::conditional_t<sized_device_range<R>, iterator_t<R>, scalar<std::size_t>>;

/// What an algorithm returns after it has written one output for each element of the ranges `R`.
template <class Out, class... R>
using mapped_t = end_t<Out, length_t<R>...>;

/// What an algorithm returns if the number of its outputs depends on the data.
template <class Form, class Out>
using packed_t = end_t<Out, typename Form::length>;

/// The count of an `_n` algorithm, which does nothing if that is negative.
constexpr std::size_t count_or_none(std::integral auto count) {
    return count > 0 ? static_cast<std::size_t>(count) : 0;
}

/// Host data, as an argument after the first. A trivially copyable range, such as a `std::array`, counts as a value
/// there.
template <class T>
concept on_host = host_iterator<std::decay_t<T>> ||
                  (host_range<T> && !std::is_trivially_copy_constructible_v<std::remove_cvref_t<T>>);

struct streamed_base {};

/// What `rill::streamed` gives. An algorithm takes it if there is a `run_in_chunks` for its `OnRanges`.
template <class S>
concept streamed_input = std::derived_from<std::remove_cvref_t<S>, streamed_base>;

template <class OnRanges, class... Args>
concept nests = requires(Args&... args) { run_nested(OnRanges{}, args...); };

/// `OnRanges` with the forms of `ranges_for_iterators`, unless it has them already: adding them twice would hide them.
template <class OnRanges>
using taking_ranges =
    std::conditional_t<requires { typename OnRanges::on_ranges; }, OnRanges, ranges_for_iterators<OnRanges>>;

/// The forms that all algorithms on ranges have: a range may stand for an iterator, and an algorithm that has a
/// `run_nested` may be called inside a device function.
template <class OnRanges>
struct range_forms : taking_ranges<OnRanges> {
    using taking_ranges<OnRanges>::operator();

    template <inner_range R, class... Args>
    auto operator()(R&& range, Args&&... args) const -> decltype(run_nested(OnRanges{}, range, args...)) {
        return run_nested(OnRanges{}, range, args...);
    }

    template <inner_range R, class... Args>
        requires(!nests<OnRanges, R, Args...>)
    void operator()(R&&, Args&&...) const = delete; // rill: this call does not nest, or takes a vector for a span

    /// Any other form is a better match. Without this one, a compiler would list the advice of all that do not apply.
    void operator()(...) const = delete; // rill: these arguments do not fit, or a range to be written is read-only
};

/// Adds the forms that take `first, last` or a streamed range. The deleted overloads explain common mistakes, since a
/// compiler prints their lines.
template <class OnRanges, bool TakesHostData = false>
struct algorithm : range_forms<OnRanges> {
    using on_ranges = range_forms<OnRanges>;
    using on_ranges::operator();

    template <device_iterator I, class... Args>
    auto operator()(const I& first, const I& last, Args&&... args) const
        -> std::invoke_result_t<const on_ranges&, subrange<I>, Args...> {
        return on_ranges::operator()(subrange(first, last), std::forward<Args>(args)...);
    }

    template <streamed_input S, class... Args>
        requires requires(S& input) { run_in_chunks(OnRanges{}, input, std::declval<Args>()...); }
    auto operator()(S&& input, Args&&... args) const {
        return run_in_chunks(OnRanges{}, input, std::forward<Args>(args)...);
    }

    template <streamed_input S, class... Args>
    void operator()(S&&, Args&&...) const = delete; // rill: no streamed form takes this. Outputs are host data

    template <class First, class... Args>
        requires(!TakesHostData && !streamed_input<First> &&
                 (host_range<First> || on_host<First> || (on_host<Args> || ...)))
    void operator()(First&&, Args&&...) const = delete; // rill: this is host data. Copy it to a rill::vector

    template <unsized_range R, class... Args>
        requires(!std::invocable<const on_ranges&, R, Args...> && !(on_host<Args> || ...))
    void operator()(R&&, Args&&...) const = delete; // rill: filter and expand have no size. Use rill::to_vector first
};

} // namespace rill::detail
