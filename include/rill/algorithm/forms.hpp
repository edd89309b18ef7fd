// The iterator forms of algorithms that take more than `first, last`, or that give iterators into their input.
#pragma once

#include <rill/algorithm/algorithm.hpp>

namespace rill::detail {

/// Adds the forms that take `first1, last1, first2, last2`.
template <class OnRanges>
struct two_range_algorithm : OnRanges {
    using OnRanges::operator();

    template <device_iterator I, device_iterator J, class... Args>
    auto operator()(const I& first1, const I& last1, const J& first2, const J& last2, Args&&... args) const
        -> std::invoke_result_t<const OnRanges&, decltype(between(first1, last1)), decltype(between(first2, last2)),
                                Args...> {
        return OnRanges::operator()(between(first1, last1), between(first2, last2), std::forward<Args>(args)...);
    }
};

/// `OnIndex` takes a view and the index of its middle. This gives it the forms `range, middle` and
/// `first, middle, last`.
template <class OnIndex>
struct middle_algorithm {
    template <device_iterator I, class... Args>
    auto operator()(const I& first, const I& middle, const I& last, Args&&... args) const
        -> std::invoke_result_t<OnIndex, decltype(between(first, last)), std::size_t, Args...> {
        between(middle, last);
        return OnIndex{}(between(first, last), between(first, middle).size(), std::forward<Args>(args)...);
    }

    template <sized_device_range R, class... Args>
    auto operator()(R&& range, const view_iterator<view_t<R>>& middle, Args&&... args) const
        -> std::invoke_result_t<OnIndex, view_t<R>, std::size_t, Args...> {
        const auto whole = view_of(range);
        between(middle, whole.end());
        return OnIndex{}(whole, between(whole.begin(), middle).size(), std::forward<Args>(args)...);
    }
};

template <class Function, class Default, class Leading, class Last>
inline constexpr bool compares_before = false;
template <class Function, class Default, class... Args, std::size_t... I>
    requires queue_like<std::remove_cvref_t<std::tuple_element_t<sizeof...(I), std::tuple<Args...>>>>
inline constexpr bool compares_before<Function, Default, std::tuple<Args...>, std::index_sequence<I...>> =
    std::invocable<const Function&, std::tuple_element_t<I, std::tuple<Args...>>..., Default, optional_queue>;

/// Lets a function that ends in `compare, queue` be called with a queue but no comparator.
template <class Function, class Default = std::less<>>
struct comparing : Function {
    using Function::operator();

    template <class... Args>
        requires compares_before<Function, Default, std::tuple<Args...>,
                                 std::make_index_sequence<std::max<std::size_t>(sizeof...(Args), 1) - 1>>
    auto operator()(Args&&... args) const {
        const auto all = std::tie(args...);
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return this->Function::operator()(std::get<I>(all)..., Default{}, std::get<sizeof...(I)>(all));
        }(std::make_index_sequence<sizeof...(Args) - 1>{});
    }
};

} // namespace rill::detail
