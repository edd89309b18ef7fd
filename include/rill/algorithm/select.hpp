// Selection: parts of the order that `sort` would give, for a few passes over the data.
//
// A sorted sample yields two pivots that almost surely enclose the rank wanted, and only what lies between them is
// sorted. An unlucky sample costs time, never the answer. These calls wait for the device.
#pragma once

#include <rill/algorithm/predicates.hpp>
#include <rill/algorithm/sort.hpp>
#include <rill/engine/compact/compact.hpp>
#include <rill/engine/restore.hpp>
#include <rill/trace/math.hpp>

namespace rill {
namespace detail {

/// Below this size, sorting everything takes less time than the launches of a selection.
inline constexpr std::size_t least_selected_size = std::size_t{1} << 16;

template <class T>
struct pivot {
    T value = zeroed<T>();
    std::size_t position = 0;
};

/// Two pivots, and about how many elements lie between them.
template <class T>
struct bracket {
    pivot<T> low, high;
    std::size_t expected_size;
};

/// Pivots between which the element of `rank` lies, but for a chance of four standard deviations.
template <view V, class Compare>
bracket<value_t<V>> bracket_rank(const V& range, std::size_t rank, const Compare& compare, const target& where) {
    using T = value_t<V>;
    const std::size_t size = std::min(range.size() / 16, std::size_t{1} << 16), stride = range.size() / size;
    const auto values = scratch_view<T>(where, size);
    const auto positions = scratch_view<std::size_t>(where, size);
    const auto draw = [&](const auto& k) {
        const auto at = k * stride + math::mul_hi(k * std::size_t{0x9e3779b97f4a7c15}, stride);
        return std::tuple(range.read({at}), at);
    };
    run_map(views::iota(std::size_t{0}, size) | views::transform(draw), views::zip(values, positions), where.queue());
    sort_by_key_function{}(values, positions.begin(), compare, where.queue());

    const auto pivot_at = [&](double sample_rank) {
        const auto at = static_cast<std::size_t>(std::clamp(sample_rank, 0.0, static_cast<double>(size - 1)));
        pivot<T> found;
        download(slice(values, at, 1), &found.value, where.queue());
        download(slice(positions, at, 1), &found.position, where.queue());
        return found;
    };
    const double share = static_cast<double>(rank) / static_cast<double>(range.size());
    const double middle = share * static_cast<double>(size), margin = 4 * std::sqrt(middle * (1 - share)) + 8;
    return {pivot_at(middle - margin), pivot_at(middle + margin), static_cast<std::size_t>(2 * margin) * stride};
}

/// The elements of `range`, in their order, that are before both pivots (`side` 0), after both (2), or neither (1).
template <view V, class Compare>
auto on_side(int side, const V& range, const bracket<value_t<V>>& around, const Compare& compare) {
    return range | views::filter([=, before = sort_order_of(compare)](const auto& x) {
               return 1 - before(x, lift(around.low.value)) + before(lift(around.high.value), x) == side;
           });
}

/// The elements of `range`, in their order, that a stable sort would not put after `last`.
template <view V, class Compare>
auto up_to(const pivot<value_t<V>>& last, const V& range, const Compare& compare) {
    const auto is_wanted = [=, before = sort_order_of(compare)](const auto& entry) {
        const auto& x = std::get<1>(entry);
        const auto bound = lift(last.value);
        return where(std::get<0>(entry) > last.position, before(x, bound), !before(bound, x));
    };
    return views::enumerate(range) | views::filter(is_wanted) | views::transform(member<1>);
}

struct nth_element_function {
    template <writable_device_range V, function_object Compare = std::less<>>
    void operator()(const V& range, std::size_t nth, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("nth_element");
        if (nth == range.size()) return;
        if (range.size() < least_selected_size) return sort_function{}(range, compare, queue);

        const target where = target_of(range, queue);
        require_distinct(range, queue);
        const auto copy = scratch_copy(range, where);
        const auto around = bracket_rank(copy, nth, compare, where);
        const auto wanted = advanced(range.begin(), nth);
        restoring_on_failure(range, copy, where, [&] {
            auto first = range.begin();
            for (int side = 0; side <= 2; ++side) {
                const auto last = run_compact(on_side(side, copy, around, compare), first, queue);
                if (first <= wanted && wanted < last) sort_function{}(between(first, last), compare, queue);
                first = last;
            }
        });
    }
};

struct partial_sort_function {
    template <writable_device_range V, function_object Compare = std::less<>>
    void operator()(const V& range, std::size_t middle, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("partial_sort");
        if (middle == 0) return;
        const bool selects = range.size() >= least_selected_size && middle < range.size() / 2;
        if (selects) nth_element_function{}(range, middle, compare, queue);
        sort_function{}(slice(range, 0, selects ? middle : range.size()), compare, queue);
    }
};

struct top_k_function {
    template <sized_device_range R, std::integral Count, device_output_iterator Out,
              function_object Compare = std::greater<>>
    Out operator()(R&& range, Count k, const Out& out, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("top_k");
        const auto in = view_of(range);
        const std::size_t count = std::min(finite(in.size()), checked_count(k, "the k of top_k"));
        const auto written = counted(out, count, "the output");
        if (count == 0) return out;

        const target where = target_among(queue, in, written);
        const auto kept = candidates(in, count, compare, where);
        sort_function{}(kept, compare, where.queue());
        copy_elements(slice(kept, 0, count), written, where.queue());
        return advanced(out, count);
    }

private:
    /// A copy of some of `in`, in order, that has the first `count` of its sorted elements among them.
    template <view V, class Compare>
    static buffer_view<value_t<V>> candidates(const V& in, std::size_t count, const Compare& compare,
                                              const target& where) {
        if (in.size() >= least_selected_size && count < in.size() / 2) {
            const auto around = bracket_rank(in, count, compare, where);
            const auto room = scratch_view<value_t<V>>(where, std::min(in.size(), count + 2 * around.expected_size));
            const std::size_t size = compact(up_to(around.high, in, compare), room, where.queue());
            if (size >= count && size <= room.size()) return slice(room, 0, size);
        }
        return scratch_copy(in, where);
    }
};

struct partial_sort_copy_function {
    template <sized_device_range R, writable_device_range Out, function_object Compare = std::less<>>
    auto operator()(R&& range, Out&& out, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("partial_sort_copy");
        return top_k_function{}(range, view_of(out).size(), view_of(out).begin(), compare, queue);
    }

    template <device_iterator I, device_output_iterator Out, function_object Compare = std::less<>>
    Out operator()(const I& first, const I& last, const Out& out, const Out& out_last, const Compare& compare = {},
                   optional_queue queue = {}) const {
        const call_scope call("partial_sort_copy");
        return top_k_function{}(between(first, last), between(out, out_last).size(), out, compare, queue);
    }
};

} // namespace detail

/// `nth_element(range, nth, compare = std::less<>{})` needs scratch memory for one copy of the range.
inline constexpr detail::middle_algorithm<detail::comparing<detail::nth_element_function>> nth_element;

/// `partial_sort(range, middle, compare = std::less<>{})`.
inline constexpr detail::middle_algorithm<detail::comparing<detail::partial_sort_function>> partial_sort;

/// `partial_sort_copy(range, out_range, compare = std::less<>{})` gives the end of what it wrote.
inline constexpr detail::comparing<detail::partial_sort_copy_function> partial_sort_copy;

/// `top_k(range, k, out, compare = std::greater<>{})` writes the first `k` elements of the sorted range, or all if
/// there are fewer, and gives the end. By default those are the largest. Ties go by position.
inline constexpr detail::algorithm<detail::comparing<detail::top_k_function, std::greater<>>> top_k;

} // namespace rill
