// Algorithms on two sorted ranges. They treat equal elements as `std::` does, and give the end of what they wrote.
#pragma once

#include <rill/algorithm/search.hpp>
#include <rill/algorithm/sort.hpp>
#include <rill/engine/compact.hpp>

namespace rill {
namespace detail {

template <class A, class B>
using merged_t = common_t<value_t<A>, value_t<B>>;

struct merge_function {
    template <sized_device_range A, sized_device_range B, device_output_iterator Out,
              function_object Compare = std::less<>>
    Out operator()(A&& a, B&& b, const Out& out, const Compare& compare = {}, optional_queue queue = {}) const {
        using checked [[maybe_unused]] = result_t<Compare, merged_t<A, B>, merged_t<A, B>>;
        const std::size_t size = finite(view_of(a).size()) + finite(view_of(b).size());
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

/// The elements of `a` that have a partner in `b`, or those that have none. The nth of several equal elements is
/// the partner of the nth in the other range.
template <view A, view B, class Compare>
auto with_partner(bool wanted, const A& a, const B& b, const Compare& compare) {
    finite(b.size());
    const auto is_wanted = [wanted, a, b, &compare](const auto& entry) {
        const auto& i = std::get<0>(entry);
        const auto& x = std::get<1>(entry);
        const auto is_before = [&](const auto& y) { return holds(compare, y, x); };
        const auto first_equal = in_block<std::size_t>(
            {}, [&] { return i == 0 || is_before(a.read({i - 1})) ? i : partition_index(a, i, is_before); });
        const auto partner = partition_index(b, b.size(), is_before) + (i - first_equal);
        return in_block<bool>({}, [&] { return partner < b.size() && !holds(compare, x, b.read({partner})); }) ==
               wanted;
    };
    return views::enumerate(a) | views::filter(is_wanted) |
           views::transform([](const auto& entry) { return std::get<1>(entry); });
}

/// The elements of `a` that have no partner in `b`, in scratch memory.
template <view A, view B, class Compare>
auto unpartnered(const A& a, const B& b, const Compare& compare, const target& where) {
    const auto room = scratch_view<value_t<A>>(where, a.size());
    return between(room.begin(), run_compact(with_partner(false, a, b, compare), room.begin(), where.queue()));
}

enum class set_operation : std::uint8_t { either, both, first_only, one_only };

template <set_operation Operation>
struct set_function {
    template <sized_device_range A, sized_device_range B, device_output_iterator Out,
              function_object Compare = std::less<>>
    Out operator()(A&& first, B&& second, const Out& out, const Compare& compare = {},
                   optional_queue queue = {}) const {
        const auto a = view_of(first);
        const auto b = view_of(second);
        if constexpr (Operation == set_operation::both || Operation == set_operation::first_only) {
            return run_compact(with_partner(Operation == set_operation::both, a, b, compare), out, queue);
        } else {
            const target where = target_of(views::zip(a, b), queue);
            const auto only_in_b = unpartnered(b, a, compare, where);
            if constexpr (Operation == set_operation::either)
                return merge_function{}(a, only_in_b, out, compare, queue);
            else return merge_function{}(unpartnered(a, b, compare, where), only_in_b, out, compare, queue);
        }
    }
};

template <set_operation Operation>
using set_algorithm = two_range_algorithm<comparing<set_function<Operation>>>;

struct includes_function {
    template <sized_device_range A, sized_device_range B, function_object Compare = std::less<>>
    [[nodiscard]] bool operator()(A&& whole, B&& part, const Compare& compare = {}, optional_queue queue = {}) const {
        return run_count(with_partner(false, view_of(part), view_of(whole), compare), queue) == 0;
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

/// `includes(whole, part, compare = std::less<>{})`.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::includes_function>> includes;

/// All four take `(first, second, out, compare = std::less<>{})`, and cost a binary search for each element.
inline constexpr detail::set_algorithm<detail::set_operation::either> set_union;
inline constexpr detail::set_algorithm<detail::set_operation::both> set_intersection;
inline constexpr detail::set_algorithm<detail::set_operation::first_only> set_difference;
inline constexpr detail::set_algorithm<detail::set_operation::one_only> set_symmetric_difference;

} // namespace rill
