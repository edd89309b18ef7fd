// The iterator forms of algorithms that take more than `first, last`, and the forms that leave functions out before a
// queue.
#pragma once

#include <rill/algorithm/projection.hpp>

namespace rill::detail {

/// Adds the forms that take `first1, last1, first2, last2`.
template <class OnRanges>
struct two_range_algorithm : range_forms<OnRanges> {
    using on_ranges = range_forms<OnRanges>;
    using on_ranges::operator();

    template <device_iterator I, device_iterator J, class... Args>
    auto operator()(const I& first1, const I& last1, const J& first2, const J& last2, Args&&... args) const
        -> std::invoke_result_t<const on_ranges&, subrange<I>, subrange<J>, Args...> {
        return on_ranges::operator()(subrange(first1, last1), subrange(first2, last2), std::forward<Args>(args)...);
    }
};

/// `OnIndex` takes a view and the index of its middle, as a length. This gives it the forms `range, middle` and
/// `first, middle, last`. The middle of a range may also be a scalar with its index. A length that `OnIndex` gives
/// becomes a position.
template <class OnIndex>
struct middle_algorithm {
    template <device_iterator I, class... Args>
        requires std::invocable<OnIndex, view_t<subrange<I>>, std::size_t, Args...>
    auto operator()(const I& first, const I& middle, const I& last, Args&&... args) const {
        between(middle, last);
        return call(first, between(first, last), length_of(between(first, middle)), std::forward<Args>(args)...);
    }

    template <indexed_device_range R, class... Args>
        requires std::invocable<OnIndex, view_t<R>, length_t<R>, Args...>
    auto operator()(R&& range, const view_iterator<view_t<R>>& middle, Args&&... args) const {
        const auto whole = view_of(range);
        if constexpr (sized_device_range<R>) between(middle, whole.end());
        return call(whole.begin(), whole, length_of(between(whole.begin(), middle)), std::forward<Args>(args)...);
    }

    template <indexed_device_range R, class... Args>
        requires std::invocable<OnIndex, view_t<R>, extent, Args...>
    auto operator()(R&& range, const scalar<std::size_t>& middle, Args&&... args) const {
        const auto whole = view_of(range);
        const extent index = extent_of(middle, unbounded / 2);
        return call(whole.begin(), whole, length_of(counted(whole.begin(), index, "the range")),
                    std::forward<Args>(args)...);
    }

private:
    template <class I, class... Args>
    static auto call(const I& first, Args&&... args) {
        if constexpr (any_length<std::invoke_result_t<OnIndex, Args...>>) {
            optional_queue queue;
            const auto note = [&]<class Arg>(const Arg& arg) {
                if constexpr (std::convertible_to<Arg, optional_queue>) queue = arg;
            };
            (note(args), ...);
            return position_at(first, OnIndex{}(std::forward<Args>(args)...), queue);
        } else {
            return OnIndex{}(std::forward<Args>(args)...);
        }
    }
};

/// Completes a call that leaves out some of the optional arguments of `Function`, whose types are `Defaults`. `serves`
/// says whether that is possible, and `call` adds the missing ones before the queue.
template <class Function, class... Defaults>
struct completion {
    template <class...>
    static constexpr bool serves = false;
};

template <class Function, class Default, class... Later>
struct completion<Function, Default, Later...> {
    template <class... Args>
    static constexpr bool lacks_all = std::invocable<const Function&, Args..., Default, Later..., optional_queue>;

    template <class... Args>
    static constexpr bool serves = lacks_all<Args...> || completion<Function, Later...>::template serves<Args...>;

    template <class... Args>
    static auto call(const Function& function, optional_queue queue, Args&... args) {
        if constexpr (lacks_all<Args&...>) return function(args..., Default{}, Later{}..., queue);
        else return completion<Function, Later...>::call(function, queue, args...);
    }
};

/// Whether the last of `Args` is a queue, and `Completion` can complete the `Leading` ones.
template <class Completion, class Args, class Leading>
inline constexpr bool completes_before_queue = false;

template <class Completion, class... Args, std::size_t... I>
    requires(sizeof...(Args) > 0) &&
                queue_like<std::remove_cvref_t<std::tuple_element_t<sizeof...(I), std::tuple<Args...>>>>
inline constexpr bool completes_before_queue<Completion, std::tuple<Args...>, std::index_sequence<I...>> =
    Completion::template serves<std::tuple_element_t<I, std::tuple<Args...>>...>;

/// Lets a function that ends in optional functions and a queue be called with the queue but without some of those.
template <class Function, class... Defaults>
struct with_defaults : Function {
    using Function::operator();

    template <class... Args>
        requires completes_before_queue<completion<Function, Defaults...>, std::tuple<Args...>,
                                        std::make_index_sequence<std::max<std::size_t>(sizeof...(Args), 1) - 1>> &&
                 (!std::invocable<const Function&, Args...>)
    auto operator()(Args&&... args) const {
        const auto all = std::tie(args...);
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return completion<Function, Defaults...>::call(*this, std::get<sizeof...(I)>(all), std::get<I>(all)...);
        }(std::make_index_sequence<sizeof...(Args) - 1>{});
    }
};

/// A function that ends in an optional comparator, which may have a projection, and a queue.
template <class Function, class Compare = std::less<>>
using comparing = projecting<with_defaults<Function, Compare>>;

/// A function that ends in an optional test of equality and a queue.
template <class Function>
using equating = with_defaults<Function, std::equal_to<>>;

} // namespace rill::detail
