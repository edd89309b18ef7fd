// Merges of two sorted ranges. Of equal elements those of the first come first. They give the end of what they wrote.
// As in `sort`, NaNs come last under `<` and `>`.
#pragma once

#include <rill/algorithm/sort.hpp>
#include <rill/engine/merge/either.hpp>

namespace rill {
namespace detail {

struct merge_function {
    template <indexed_device_range A, indexed_device_range B, device_output_iterator Out,
              function_object Compare = std::less<>>
    mapped_t<Out, A, B> operator()(A&& a, B&& b, const Out& out, const Compare& compare = {},
                                   optional_queue queue = {}) const {
        const call_scope call("merge");
        using checked [[maybe_unused]] = result_t<Compare, value_t<B>, value_t<A>>;
        const auto written = output_at(out, size_of(a) + size_of(b));
        const auto before = sort_order_of(compare);
        const auto merge = [&](const auto& first, const auto& second, const auto& to, auto of_first, auto of_second) {
            // The engine only ever asks whether an element of the second range goes before one of the first.
            const auto passes = [&](const auto& y, const auto& x) { return before(of_second(y), of_first(x)); };
            run_merge<value_t<decltype(first)>>(first, second, to, passes, queue);
        };
        in_one_type(view_of(a), view_of(b), written, merge);
        return end_after(out, size_of(a) + size_of(b));
    }
};

struct merge_by_key_function {
    template <indexed_device_range A, indexed_device_range B, device_iterator AValues, device_iterator BValues,
              device_output_iterator Keys, device_output_iterator Values, function_object Compare = std::less<>>
    std::pair<mapped_t<Keys, A, B>, mapped_t<Values, A, B>>
    operator()(A&& a, B&& b, const AValues& a_values, const BValues& b_values, const Keys& keys, const Values& values,
               const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("merge_by_key");
        const auto size = size_of(a) + size_of(b);
        const auto merge = [&](const auto& first, const auto& second, const auto& merged) {
            const auto out = views::zip(output_at(keys, size, "the output of keys"), merged);
            merge_function{}(views::zip(a, first), views::zip(b, second), out.begin(), by_key(sort_order_of(compare)),
                             queue);
        };
        with_moved(merge, counted(a_values, size_of(a), "the first range of values"),
                   counted(b_values, size_of(b), "the second range of values"),
                   output_at(values, size, "the output of values"));
        return {end_after(keys, size), end_after(values, size)};
    }
};

struct inplace_merge_function {
    template <writable_indexed_range V, any_length Length, function_object Compare = std::less<>>
    void operator()(const V& range, const Length& middle, const Compare& compare = {},
                    optional_queue queue = {}) const {
        const call_scope call("inplace_merge");
        if (is_none(middle) || is_none(minus(length_of(range), middle))) return;
        require_distinct(range, queue);
        const target where = target_of(range, queue);
        const auto copy = scratch_copy(range, where);
        merge_function{}(views::take(copy, middle), views::drop(copy, middle), range.begin(), compare, queue);
    }
};

} // namespace detail

/// `merge(first, second, out, compare = std::less<>{})`. The ranges may differ in type. Each element is then
/// compared as it is, and converted only to the output's type.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::merge_function>> merge;

/// `merge_by_key(first_keys, second_keys, first_values, second_values, keys_out, values_out, compare = std::less<>{})`
/// gives both ends.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::merge_by_key_function>> merge_by_key;

/// `inplace_merge(range, middle, compare = std::less<>{})` needs scratch memory for one copy of the range.
inline constexpr detail::middle_algorithm<detail::comparing<detail::inplace_merge_function>> inplace_merge;

} // namespace rill
