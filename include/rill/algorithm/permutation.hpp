// Algorithms on the orders that a range's elements can have.
#pragma once

#include <rill/algorithm/reduce.hpp>
#include <rill/algorithm/sort.hpp>
#include <rill/range/gather.hpp>

namespace rill {
namespace detail {

struct is_permutation_function {
    template <sized_device_range A, sized_device_range B>
    [[nodiscard]] bool operator()(A&& a, B&& b, optional_queue queue = {}) const {
        const call_scope call("is_permutation");
        if (size_of(a) != view_of(b).size()) return false;
        if (view_of(a).size() == 0) return true;
        const target where = target_among(queue, view_of(a), view_of(b));
        const auto sorted = [&](const auto& range) {
            auto copy = scratch_view<common_t<value_t<A>, value_t<B>>>(where, range.size());
            copy_elements(range, copy, where.queue());
            sort_function{}(copy, std::less<>{}, where.queue());
            return copy;
        };
        const auto differ = [](const auto& pair) { return !(std::get<0>(pair) == std::get<1>(pair)); };
        return rill::count_if(views::zip(sorted(view_of(a)), sorted(view_of(b))), differ, where.queue()) == 0;
    }

    template <sized_device_range A, device_iterator B>
    [[nodiscard]] bool operator()(A&& a, const B& b, optional_queue queue = {}) const {
        return (*this)(a, counted(b, view_of(a).size(), "the second input"), queue);
    }

    template <device_iterator I, device_iterator J>
    [[nodiscard]] bool operator()(const I& first, const I& last, const J& second, optional_queue queue = {}) const {
        return (*this)(between(first, last), second, queue);
    }
};

template <bool Forward>
struct step_permutation_function {
    template <writable_device_range R, function_object Compare = std::less<>>
    bool operator()(R&& range, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call(Forward ? "next_permutation" : "prev_permutation");
        const auto all = to_rearrange(range, queue);
        const std::size_t size = all.size();
        if (size < 2) return false;
        const target where = target_of(all, queue);

        // The last index from `first` on whose element comes after the one at `earlier(index)`, or zero.
        const auto last_rise = [&](std::size_t first, const auto& earlier) {
            const auto index_if_rising = [&](const auto& i) {
                const auto low = all.read({earlier(i)}), high = all.read({i});
                return rill::where(Forward ? holds(compare, low, high) : holds(compare, high, low), i, std::size_t{0});
            };
            return rill::reduce(views::iota(first, size) | views::transform(index_if_rising), std::size_t{0},
                                rill::max(_1, _2), queue);
        };
        const std::size_t tail = last_rise(1, [](const auto& i) { return i - 1; });

        // The element before the tail changes places with its successor there, and then the tail is reversed.
        const std::size_t pivot = std::max<std::size_t>(tail, 1) - 1;
        const std::size_t successor = tail ? last_rise(tail, [&](const auto&) { return lift(pivot); }) : pivot;
        const auto origin = [&](const auto& i) {
            const auto unreversed = rill::where(i < tail, i, size - 1 + tail - i);
            return rill::where(unreversed == pivot, successor, rill::where(unreversed == successor, pivot, unreversed));
        };
        const auto moved =
            scratch_copy(trusted_gather(all, views::iota(pivot, size) | views::transform(origin)), where);
        copy_elements(moved, views::drop(all, pivot), queue);
        return tail != 0;
    }
};

} // namespace detail

/// `is_permutation(range, other)` sorts copies of both, so their elements need `<` besides `==`. `other` is a range
/// or an iterator.
inline constexpr detail::two_range_algorithm<detail::is_permutation_function> is_permutation;

/// `next_permutation(range, compare = std::less<>{})` is false if it wrapped around to the first one.
inline constexpr detail::algorithm<detail::comparing<detail::step_permutation_function<true>>> next_permutation;

/// `prev_permutation(range, compare = std::less<>{})` is false if it wrapped around to the last one.
inline constexpr detail::algorithm<detail::comparing<detail::step_permutation_function<false>>> prev_permutation;

} // namespace rill
