// Sorting. Every sort is stable.
//
// Numbers under `<` or `>`, however the comparator spells that, take a radix sort, in which -0.0 equals +0.0 and NaNs
// go last in both directions. All else takes a merge sort. If its comparator is no strict weak order, the elements
// end in some order, and none is lost. Both need scratch memory for one copy of the data.
#pragma once

#include <rill/algorithm/forms.hpp>
#include <rill/algorithm/map.hpp>
#include <rill/engine/merge/merge.hpp>
#include <rill/engine/radix/radix_sort.hpp>

namespace rill {
namespace detail {

/// Compares tuples by their first members.
template <class Compare>
auto by_key(const Compare& compare) {
    return [&compare](const auto& a, const auto& b) { return holds(compare, std::get<0>(a), std::get<0>(b)); };
}

/// Only a kernel makes the checks of a size on the device.
template <view V>
bool needs_no_sort(const V& range) {
    return capacity_of(range) < 2 && !extent(length_of(range)).has_checks();
}

template <lies_in_buffer V>
untyped_elements elements_of(const V& range) {
    return untyped_elements(whole_of(range).window());
}

struct sort_function {
    template <writable_indexed_range R, function_object Compare = std::less<>>
    void operator()(R&& range, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("sort");
        using key = value_t<R>;
        const auto keys = to_rearrange(range, queue);
        const sort_order order = order_of<key>(compare);
        if (needs_no_sort(keys)) return;
        if constexpr (!standard_order<Compare, key>)
            if (order == sort_order::unknown)
                return run_merge_sort(keys, compare, one_segment(capacity_of(keys)), queue);
        change_contiguous(keys, target_of(keys, queue), [&](const auto& flat) {
            run_radix_sort(type_of<key>(), order, length_of(flat), elements_of(flat), {}, queue);
        });
    }
};

struct sort_by_key_function {
    template <writable_indexed_range R, device_output_iterator Values, function_object Compare = std::less<>>
    void operator()(R&& range, const Values& first_value, const Compare& compare = {},
                    optional_queue queue = {}) const {
        const call_scope call("sort_by_key");
        using key = value_t<R>;
        const auto keys = to_rearrange(range, queue);
        const auto values = to_rearrange(raw_of(counted(first_value, length_of(keys), "the range of values")), queue);
        const sort_order order = order_of<key>(compare);
        if (needs_no_sort(values)) return;
        require_apart(keys, values, "the keys overlap the values");
        if constexpr (!standard_order<Compare, key>)
            if (order == sort_order::unknown)
                return run_merge_sort(views::zip(keys, values), by_key(compare), one_segment(capacity_of(keys)), queue);
        const auto sort_flat = [&](const auto& flat_keys, const auto& flat_values) {
            run_radix_sort(type_of<key>(), order, length_of(flat_values), elements_of(flat_keys),
                           elements_of(flat_values), queue);
        };
        if constexpr (lies_in_buffer<view_t<R>> && lies_in_buffer<view_t<decltype(values)>>) {
            sort_flat(keys, values);
        } else { // one command writes both back, so that no failure can part a key from its value
            const target where = target_of(keys, queue);
            const auto flat_keys = scratch_copy(keys, where);
            const auto flat_values = scratch_copy(values, where);
            sort_flat(flat_keys, flat_values);
            run_map(views::zip(flat_keys, flat_values), views::zip(keys, values), where.queue());
        }
    }
};

} // namespace detail

/// `sort(range, compare = std::less<>{})`.
inline constexpr detail::algorithm<detail::comparing<detail::sort_function>> sort;

/// The same as `sort`, which is stable.
inline constexpr auto stable_sort = sort;

/// `sort_by_key(keys, values, compare = std::less<>{})` sorts the keys, and moves each value with its key.
inline constexpr detail::algorithm<detail::comparing<detail::sort_by_key_function>> sort_by_key;

/// The same as `sort_by_key`, which is stable.
inline constexpr auto stable_sort_by_key = sort_by_key;

} // namespace rill
