// Sorting. Every sort is stable.
//
// A comparator that comes down to `<` or `>` on keys that are numbers, one after the other, takes a radix sort unless
// the keys are very long. In such keys, -0.0 equals +0.0, and NaNs go last in both directions. All else takes a merge
// sort. If its comparator is no strict weak order, the elements end in some order, and none is lost. Both need scratch
// memory for one copy of the data.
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

/// Whether a sort can be skipped. It cannot if the size is on the device and has checks, since only a kernel makes
/// those.
template <view V>
bool needs_no_sort(const V& range) {
    return capacity_of(range) < 2 && !extent(length_of(range)).has_checks();
}

template <view V, class Compare>
void run_sort(const V& data, const Compare& compare, const target& where) {
    const key_chain chain = sort_keys_of<value_t<V>>(compare);
    if constexpr (!standard_order<Compare, value_t<V>>)
        if (!suits_radix_sort(chain, capacity_of(data), where))
            return run_merge_sort(data, compare, one_segment(capacity_of(data)), where.queue());
    run_radix_sort(chain, data, where);
}

struct sort_function {
    template <writable_indexed_range R, function_object Compare = std::less<>>
    void operator()(R&& range, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("sort");
        const auto data = to_rearrange(range, queue);
        if (!needs_no_sort(data)) run_sort(data, compare, target_of(data, queue));
    }
};

struct sort_by_key_function {
    template <writable_indexed_range R, device_output_iterator Values, function_object Compare = std::less<>>
    void operator()(R&& range, const Values& first_value, const Compare& compare = {},
                    optional_queue queue = {}) const {
        const call_scope call("sort_by_key");
        const auto keys = to_rearrange(range, queue);
        const auto values = to_rearrange(raw_of(counted(first_value, length_of(keys), "the range of values")), queue);
        if (needs_no_sort(values)) return;
        require_apart(keys, values, "the keys overlap the values");
        sort_columns(keys, values, compare, target_of(keys, queue));
    }

private:
    template <view Keys, view Values, class Compare>
    static void sort_columns(const Keys& keys, const Values& values, const Compare& compare, const target& where) {
        if constexpr (lies_in_buffer<Keys> && lies_in_buffer<Values>) {
            const key_chain chain = sort_keys_of<value_t<Keys>>(compare);
            if constexpr (!standard_order<Compare, value_t<Keys>>)
                if (!suits_radix_sort(chain, capacity_of(keys), where))
                    return run_merge_sort(views::zip(keys, values), by_key(compare), one_segment(capacity_of(keys)),
                                          where.queue());
            run_radix_sort(chain, length_of(values), elements_of(keys), elements_of(values), where);
        } else if constexpr (sizeof(std::tuple<value_t<Keys>, value_t<Values>>) <= widest_radix_element) {
            run_sort(views::zip(keys, values), by_key(compare), where);
        } else { // one command writes both back, so that no failure can part a key from its value
            const auto flat_keys = scratch_copy(keys, where);
            const auto flat_values = scratch_copy(values, where);
            sort_columns(flat_keys, flat_values, compare, where);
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
