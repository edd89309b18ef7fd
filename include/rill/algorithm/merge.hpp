// Merges of two sorted ranges. Of equal elements those of the first come first. They give the end of what they wrote.
#pragma once

#include <rill/algorithm/sort.hpp>

namespace rill {
namespace detail {

template <class A, class B>
using merged_t = common_t<value_t<A>, value_t<B>>;

struct merge_function {
    template <sized_device_range A, sized_device_range B, device_output_iterator Out,
              function_object Compare = std::less<>>
    Out operator()(A&& a, B&& b, const Out& out, const Compare& compare = {}, optional_queue queue = {}) const {
        using checked [[maybe_unused]] = result_t<Compare, merged_t<A, B>, merged_t<A, B>>;
        const std::size_t size = size_of(a) + size_of(b);
        run_merge<merged_t<A, B>>(view_of(a), view_of(b), counted(out, size, "the output"), compare, queue);
        return advanced(out, size);
    }
};

struct merge_by_key_function {
    template <sized_device_range A, sized_device_range B, device_iterator AValues, device_iterator BValues,
              device_output_iterator Keys, device_output_iterator Values, function_object Compare = std::less<>>
    std::pair<Keys, Values> operator()(A&& a, B&& b, const AValues& a_values, const BValues& b_values, const Keys& keys,
                                       const Values& values, const Compare& compare = {},
                                       optional_queue queue = {}) const {
        const std::size_t a_size = view_of(a).size(), b_size = view_of(b).size();
        const auto first = views::zip(a, counted(a_values, a_size, "the first range of values"));
        const auto second = views::zip(b, counted(b_values, b_size, "the second range of values"));
        const std::size_t size = a_size + b_size;
        const auto out =
            views::zip(counted(keys, size, "the output of keys"), counted(values, size, "the output of values"));
        merge_function{}(first, second, out.begin(), by_key(compare), queue);
        return {advanced(keys, size), advanced(values, size)};
    }
};

struct inplace_merge_function {
    template <writable_device_range V, function_object Compare = std::less<>>
    void operator()(const V& range, std::size_t middle, const Compare& compare = {}, optional_queue queue = {}) const {
        if (middle == 0 || middle == range.size()) return;
        const target where = target_of(range, queue);
        const auto copy = scratch_copy(range, where);
        merge_function{}(views::take(copy, middle), views::drop(copy, middle), range.begin(), compare, queue);
    }
};

} // namespace detail

/// `merge(first, second, out, compare = std::less<>{})`. Elements are compared in the common type of both ranges.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::merge_function>> merge;

/// `merge_by_key(first_keys, second_keys, first_values, second_values, keys_out, values_out, compare = std::less<>{})`
/// gives both ends.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::merge_by_key_function>> merge_by_key;

/// `inplace_merge(range, middle, compare = std::less<>{})` needs scratch memory for one copy of the range.
inline constexpr detail::middle_algorithm<detail::comparing<detail::inplace_merge_function>> inplace_merge;

} // namespace rill
