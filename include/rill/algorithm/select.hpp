// Selection: parts of the order that `sort` would give, for a few passes over the data.
//
// A sorted sample yields two pivots that almost surely enclose the rank wanted, and only what lies between them is
// sorted. An unlucky sample costs time, never the answer.
#pragma once

#include <rill/algorithm/predicates.hpp>
#include <rill/algorithm/sort.hpp>
#include <rill/engine/compact/compact.hpp>
#include <rill/engine/knockout/knockout.hpp>
#include <rill/engine/restore.hpp>
#include <rill/trace/math.hpp>

namespace rill {
namespace detail {

/// Below this size, sorting everything takes less time than the launches of a selection.
inline constexpr std::size_t least_selected_size = std::size_t{1} << 16;

/// A sorted sample with two pivots that enclose the element of some rank. Each lies four standard deviations from where
/// that element is expected, so they rarely miss it.
template <class T, any_length Length>
struct bracket {
    buffer_view<T> values;
    buffer_view<std::size_t> positions;
    Length low, high;          ///< the places of the pivots in the sample
    std::size_t expected_size; ///< about how many elements lie between them, at most

    scalar<T> value_at(const Length& place, optional_queue queue) const {
        return evaluate<to_scalar, T>([&] { return values.read({value_of(place)}); }, queue);
    }
};

template <view V, any_length Length, class Compare>
auto bracket_rank(const V& range, const Length& rank, const Compare& compare, const target& where) {
    using T = value_t<V>;
    constexpr std::size_t least_stride = 16, most_samples = std::size_t{1} << 16;
    const auto size = shorter(divide_up(length_of(range), least_stride), most_samples);
    const auto stride = longer(length_of(range) / longer(size, 1), 1);
    const auto values = scratch_view<T>(where, size);
    const auto positions = scratch_view<std::size_t>(where, size);
    const auto draw = [&](const auto& k) {
        const auto apart = value_of(stride);
        const auto at = k * apart + math::mul_hi(k * std::size_t{0x9e3779b97f4a7c15}, apart);
        return std::tuple(range.read({at}), at);
    };
    run_map(views::iota(std::size_t{0}) | views::transform(draw), views::zip(values, positions), where.queue());
    sort_by_key_function{}(values, positions.begin(), compare, where.queue());

    const auto middle = rank * size / longer(length_of(range), 1);
    const std::size_t variance = std::min({most_of(middle), most_of(rank) / least_stride + 1, most_of(size) / 4});
    const auto margin = static_cast<std::size_t>(4 * std::sqrt(variance)) + 8;
    const auto last = minus(size, 1);
    return bracket<T, std::remove_const_t<decltype(middle)>>{
        whole_of(values), whole_of(positions), shorter(minus(middle, margin), last), shorter(middle + margin, last),
        2 * margin * most_of(stride)};
}

/// The elements of `range`, in their order, that are before both pivots (`side` 0), after both (2), or neither (1).
template <view V, class Compare>
auto on_side(int side, const V& range, const scalar<value_t<V>>& low, const scalar<value_t<V>>& high,
             const Compare& compare) {
    return range | views::filter([=, before = sort_order_of(compare)](const auto& x) {
               return 1 - before(x, *low) + before(*high, x) == side;
           });
}

/// The elements of `range`, in their order, that a stable sort would not put after the higher pivot.
template <view V, class Bracket, class Compare>
auto up_to(const Bracket& around, const V& range, const Compare& compare, optional_queue queue) {
    const auto pivot = [&] { return views::zip(around.values, around.positions).read({value_of(around.high)}); };
    const auto last = evaluate<to_scalar, std::tuple<value_t<V>, std::size_t>>(pivot, queue);
    const auto is_wanted = [=, before = sort_order_of(compare)](const auto& entry) {
        const auto& x = std::get<1>(entry);
        const auto [bound, position] = *last;
        return where(std::get<0>(entry) > position, before(x, bound), !before(bound, x));
    };
    return views::enumerate(range) | views::filter(is_wanted) | views::transform(member<1>);
}

template <class Form = to_caller>
struct nth_element_function {
    template <writable_indexed_range V, any_length Length, function_object Compare = std::less<>>
    void operator()(const V& range, const Length& nth, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("nth_element");
        if (is_none(minus(length_of(range), nth))) return;
        if (capacity_of(range) < least_selected_size) return sort_function{}(range, compare, queue);

        const target where = target_of(range, queue);
        require_distinct(range, queue);
        const auto copy = scratch_copy(range, where);
        const auto around = bracket_rank(copy, nth, compare, where);
        const auto low = around.value_at(around.low, where.queue()), high = around.value_at(around.high, where.queue());
        const auto wanted = usable_in<Form>(nth, queue);
        restoring_on_failure(range, copy, where, [&] {
            typename Form::length first = 0;
            for (int side = 0; side <= 2; ++side) {
                const auto rest = views::drop(range, first);
                const auto count = compact<Form>(on_side(side, copy, low, high, compare), rest, where.queue());
                const auto has_it = one_if_below(first, wanted + 1) * one_if_below(wanted, first + count);
                sort_function{}(views::take(rest, count * has_it), compare, where.queue());
                first = first + count;
            }
        });
    }
};

template <class Form = to_caller>
struct partial_sort_function {
    template <writable_indexed_range V, any_length Length, function_object Compare = std::less<>>
    void operator()(const V& range, const Length& middle, const Compare& compare = {},
                    optional_queue queue = {}) const {
        const call_scope call("partial_sort");
        if (is_none(middle)) return;
        if (capacity_of(range) < least_selected_size || most_of(middle) >= capacity_of(range) / 2)
            return sort_function{}(range, compare, queue);
        nth_element_function<Form>{}(range, middle, compare, queue);
        sort_function{}(slice(range, 0, middle), compare, queue);
    }
};

template <class Form = to_caller>
struct top_k_function {
    template <indexed_device_range R, any_count Count, device_output_iterator Out,
              function_object Compare = std::greater<>>
    packed_t<Form, Out> operator()(R&& range, const Count& k, const Out& out, const Compare& compare = {},
                                   optional_queue queue = {}) const {
        const call_scope call("top_k");
        const auto in = view_of(range);
        const typename Form::length count =
            usable_in<Form>(shorter(size_of(in), length_from(k, "the k of top_k")), queue);
        const auto written = output_at(out, count);
        if (is_none(count)) return end_after(out, count);

        const target where = target_among(queue, in, written);
        const bool is_short = capacity_of(in) <= profile_of(where).tuned.most_short_size;
        if (is_short && most_of(count) <= most_in_knockout && sizeof(value_t<R>) <= widest_in_knockout &&
            !where.traits().is_on(schedule::cpu)) {
            run_knockout(in, written, sort_order_of(compare), where);
        } else {
            const auto kept = candidates(in, count, compare, where);
            sort_function{}(kept, compare, where.queue());
            copy_elements(slice(kept, 0, count), written, where.queue());
        }
        return end_after(out, count);
    }

private:
    /// A copy of some elements of `in`, in their order, among which are the `count` that a sort would put first.
    template <view V, class Compare>
    static auto candidates(const V& in, const typename Form::length& count, const Compare& compare,
                           const target& where) {
        using T = value_t<V>;
        const typename Form::length size = usable_in<Form>(length_of(in), where.queue());
        const std::size_t most = most_of(size);
        if (most < least_selected_size || most_of(count) >= most / 2) return scratch_copy(slice(in, 0, size), where);

        const auto around = bracket_rank(in, count, compare, where);
        const auto room =
            scratch_view<T>(where, Form::waits ? std::min(most, most_of(count) + 2 * around.expected_size) : most);
        const auto found = compact<Form>(up_to(around, in, compare, where.queue()), room, where.queue());
        if constexpr (Form::waits) {
            return found >= count && found <= room.size() ? slice(room, 0, found)
                                                          : scratch_copy(slice(in, 0, size), where);
        } else {
            const extent if_too_few = size * one_if_below(found, count);
            copy_elements(in, slice(room, 0, if_too_few), where.queue());
            return slice(room, 0, longer(found, if_too_few));
        }
    }
};

template <class Form = to_caller>
struct partial_sort_copy_function {
    template <indexed_device_range R, writable_indexed_range Out, function_object Compare = std::less<>>
    auto operator()(R&& range, Out&& out, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("partial_sort_copy");
        return top_k_function<Form>{}(range, length_of(view_of(out)), view_of(out).begin(), compare, queue);
    }

    template <device_iterator I, device_output_iterator Out, function_object Compare = std::less<>>
    packed_t<Form, Out> operator()(const I& first, const I& last, const Out& out, const Out& out_last,
                                   const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("partial_sort_copy");
        return top_k_function<Form>{}(between(first, last), length_of(between(out, out_last)), out, compare, queue);
    }
};

} // namespace detail

/// `nth_element(range, nth, compare = std::less<>{})` needs scratch memory for one copy of the range.
inline constexpr detail::middle_algorithm<detail::comparing<detail::nth_element_function<>>> nth_element;

/// `partial_sort(range, middle, compare = std::less<>{})`.
inline constexpr detail::middle_algorithm<detail::comparing<detail::partial_sort_function<>>> partial_sort;

/// `partial_sort_copy(range, out_range, compare = std::less<>{})` gives the end of what it wrote.
inline constexpr detail::comparing<detail::partial_sort_copy_function<>> partial_sort_copy;

/// `top_k(range, k, out, compare = std::greater<>{})` writes the first `k` elements of the sorted range, or all if
/// there are fewer, and gives the end. By default those are the largest. Ties go by position.
inline constexpr detail::algorithm<detail::comparing<detail::top_k_function<>, std::greater<>>> top_k;

} // namespace rill
