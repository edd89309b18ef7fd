// Algorithms on the orders that a range's elements can have.
#pragma once

#include <rill/algorithm/compare.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/algorithm/sort.hpp>
#include <rill/range/gather.hpp>

namespace rill {
namespace detail {

template <class Form = to_caller>
struct is_permutation_function {
    template <indexed_device_range A, indexed_device_range B>
    [[nodiscard]] result_in<Form, bool> operator()(A&& a, B&& b, optional_queue queue = {}) const {
        const call_scope call("is_permutation");
        if constexpr (sized_device_range<A> && sized_device_range<B>)
            if (size_of(a) != view_of(b).size() || size_of(a) == 0) return size_of(a) == view_of(b).size();
        const target where = target_among(queue, view_of(a), view_of(b));
        const auto sorted = [&](const auto& range) {
            auto copy = scratch_view<common_t<value_t<A>, value_t<B>>>(where, size_of(range));
            copy_elements(range, copy, where.queue());
            sort_function{}(copy, std::less<>{}, where.queue());
            return copy;
        };
        return equal_function<Form>{}(sorted(view_of(a)), sorted(view_of(b)), std::equal_to<>{}, where.queue());
    }

    template <indexed_device_range A, device_iterator B>
    [[nodiscard]] result_in<Form, bool> operator()(A&& a, const B& b, optional_queue queue = {}) const {
        return (*this)(a, counted(b, size_of(a), "the second input"), queue);
    }

    template <device_iterator I, device_iterator J>
    [[nodiscard]] result_in<Form, bool> operator()(const I& first, const I& last, const J& second,
                                                   optional_queue queue = {}) const {
        return (*this)(between(first, last), second, queue);
    }
};

template <bool Forward, class Form = to_caller>
struct step_permutation_function {
    template <writable_indexed_range R, function_object Compare = std::less<>>
    result_in<Form, bool> operator()(R&& range, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call(Forward ? "next_permutation" : "prev_permutation");
        const auto all = to_rearrange(range, queue);
        const auto size = usable_in<Form>(length_of(all), queue);
        if (most_of(size) < 2) return false;
        const target where = target_of(all, queue);

        const auto indices = views::take(views::iota(std::size_t{0}, most_of(size)), size);

        // The last index from `first` on whose element comes after the one at `earlier(index)`, or zero.
        const auto last_rise = [&](const auto& first, const auto& earlier) {
            const auto index_if_rising = [&](const auto& i) {
                const auto low = all.read({earlier(i)}), high = all.read({i});
                return rill::where(Forward ? holds(compare, low, high) : holds(compare, high, low), i, std::size_t{0});
            };
            const auto rises = views::drop(indices, first) | views::transform(index_if_rising);
            return as_length(reduce_function<Form>{}(rises, std::size_t{0}, rill::max(_1, _2), where.queue()),
                             most_of(size));
        };
        const auto tail = last_rise(1, [](const auto& i) { return i - 1; });

        // The element before the tail changes places with its successor there, and then the tail is reversed.
        const auto pivot = minus(tail, 1);
        const auto successor =
            last_rise(tail + size * one_if_below(tail, 1), [&](const auto&) { return lift(value_of(pivot)); });
        const auto origin = [&](const auto& i) {
            const auto low = value_of(pivot), high = value_of(successor), first = value_of(tail);
            const auto unreversed = rill::where(i < first, i, value_of(size) - 1 + first - i);
            return rill::where(unreversed == low, high, rill::where(unreversed == high, low, unreversed));
        };
        const auto moved =
            scratch_copy(trusted_gather(all, views::drop(indices, pivot) | views::transform(origin)), where);
        copy_elements(moved, views::drop(all, pivot), where.queue());
        return derive<Form, bool>([&] { return value_of(tail) != 0U; }, where.queue());
    }
};

} // namespace detail

/// `is_permutation(range, other)` sorts copies of both, so their elements need `<` besides `==`. `other` is a range
/// or an iterator.
inline constexpr detail::two_range_algorithm<detail::is_permutation_function<>> is_permutation;

/// `next_permutation(range, compare = std::less<>{})` is false if it wrapped around to the first one.
inline constexpr detail::algorithm<detail::comparing<detail::step_permutation_function<true>>> next_permutation;

/// `prev_permutation(range, compare = std::less<>{})` is false if it wrapped around to the last one.
inline constexpr detail::algorithm<detail::comparing<detail::step_permutation_function<false>>> prev_permutation;

} // namespace rill
