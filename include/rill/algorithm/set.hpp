// Sorted ranges as multisets. The nth of several equal elements is the partner of the nth in the other range, as in
// `std::`. The `set_` algorithms wait, and give the end of what they wrote.
#pragma once

#include <rill/algorithm/sort.hpp>
#include <rill/engine/merge/either.hpp>
#include <rill/engine/set/set.hpp>

namespace rill {
namespace detail {

struct set_operation {
    const char *name, *name_by_key;
    kept_elements kept;
};

inline constexpr set_operation uniting{"set_union", "set_union_by_key", {true, true, true}};
inline constexpr set_operation intersecting{"set_intersection", "set_intersection_by_key", {false, false, true}};
inline constexpr set_operation subtracting{"set_difference", "set_difference_by_key", {true, false, false}};
inline constexpr set_operation differing{
    "set_symmetric_difference", "set_symmetric_difference_by_key", {true, true, false}};

/// Gives the number of outputs, also if `out` is too short for them.
template <const set_operation& Operation, class Form, view A, view B, view Out, class Before>
typename Form::length combine_sets(const A& a, const B& b, const Out& out, const Before& before, optional_queue queue) {
    const auto combine = [&](const auto& first, const auto& second, const auto& to, auto of_first, auto of_second) {
        const auto is_less = [&](auto flip, const auto& x, const auto& y) {
            if constexpr (flip) return holds(before, of_second(y), of_first(x));
            else return holds(before, of_first(x), of_second(y));
        };
        return run_set<Form, value_t<decltype(first)>>(first, second, to, is_less, Operation.kept, queue);
    };
    return in_one_type<Operation.kept.lone_second>(a, b, out, combine);
}

template <const set_operation& Operation, class Form>
struct set_function {
    template <indexed_device_range A, indexed_device_range B, device_output_iterator Out,
              function_object Compare = std::less<>>
    packed_t<Form, Out> operator()(A&& first, B&& second, const Out& out, const Compare& compare = {},
                                   optional_queue queue = {}) const {
        const call_scope call(Operation.name);
        const auto room = onward(out);
        if constexpr (!Form::waits)
            require_columns_apart(room, most_set_outputs(Operation.kept, view_of(first), view_of(second)));
        const auto count =
            combine_sets<Operation, Form>(view_of(first), view_of(second), room, sort_order_of(compare), queue);
        auto end = end_of_written(out, count);
        if constexpr (Form::waits) require_columns_apart(room, count);
        return end;
    }
};

template <const set_operation& Operation, class Form>
struct set_by_key_function {
    template <indexed_device_range A, indexed_device_range B, device_iterator AValues, device_iterator BValues,
              device_output_iterator Keys, device_output_iterator Values, function_object Compare = std::less<>>
        requires(Operation.kept.lone_first)
    std::pair<packed_t<Form, Keys>, packed_t<Form, Values>>
    operator()(A&& a, B&& b, const AValues& a_values, const BValues& b_values, const Keys& keys, const Values& values,
               const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call(Operation.name_by_key);
        const auto second_values = counted(b_values, size_of(b), "the second range of values");
        if constexpr (Operation.kept.lone_second)
            return combine(a, b, a_values, second_values, keys, values, compare, queue);
        else return combine(a, b, a_values, no_values<AValues>(), keys, values, compare, queue);
    }

    template <indexed_device_range A, indexed_device_range B, device_iterator AValues, device_output_iterator Keys,
              device_output_iterator Values, function_object Compare = std::less<>>
        requires(!Operation.kept.lone_first)
    std::pair<packed_t<Form, Keys>, packed_t<Form, Values>>
    operator()(A&& a, B&& b, const AValues& a_values, const Keys& keys, const Values& values,
               const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call(Operation.name_by_key);
        return combine(a, b, a_values, no_values<AValues>(), keys, values, compare, queue);
    }

private:
    /// For a second range of which no element is kept.
    template <class Like>
    static auto no_values() {
        return views::repeat(zeroed<typename Like::value_type>());
    }

    template <class Keys, class Values>
    static std::pair<packed_t<Form, Keys>, packed_t<Form, Values>>
    combine(auto& a, auto& b, const auto& a_values, const auto& second_values, const Keys& keys, const Values& values,
            const auto& compare, optional_queue queue) {
        require_room_apart<Form>(onward(keys), onward(values),
                                 most_set_outputs(Operation.kept, view_of(a), view_of(b)));
        const auto before = sort_order_of(compare);
        const auto combine_rows = [&](const auto& first, const auto& second, const auto& room) {
            const auto rows = views::zip(as_column<value_t<decltype(a)>>(onward(keys)), room);
            return combine_sets<Operation, Form>(views::zip(a, first), views::zip(b, second), rows, by_key(before),
                                                 queue);
        };
        const auto first_values = counted(a_values, size_of(a), "the first range of values");
        const auto count = with_moved(combine_rows, first_values, second_values,
                                      as_column<value_t<decltype(first_values)>>(onward(values)));
        return ends_of_columns(keys, values, count);
    }
};

template <const set_operation& Operation, class Form = to_caller>
using set_algorithm = two_range_algorithm<comparing<set_function<Operation, Form>>>;

template <const set_operation& Operation, class Form = to_caller>
using set_by_key_algorithm = two_range_algorithm<comparing<set_by_key_function<Operation, Form>>>;

template <class Form = to_caller>
struct includes_function {
    template <indexed_device_range A, indexed_device_range B, function_object Compare = std::less<>>
    [[nodiscard]] result_in<Form, bool> operator()(A&& whole, B&& part, const Compare& compare = {},
                                                   optional_queue queue = {}) const {
        const call_scope call("includes");
        if (extent(size_of(part)).least() > most_of(size_of(whole))) return false;
        const auto lone = combine_sets<subtracting, Form>(view_of(part), view_of(whole), discard_view{},
                                                          sort_order_of(compare), queue);
        return derive<Form, bool>([&] { return value_of(lone) == 0U; }, queue);
    }
};

} // namespace detail

/// `includes(whole, part, compare = std::less<>{})`: whether every element of `part` has a partner.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::includes_function<>>> includes;

/// `set_union(first, second, out, compare = std::less<>{})`.
inline constexpr detail::set_algorithm<detail::uniting> set_union;

/// `set_intersection(first, second, out, compare = std::less<>{})`.
inline constexpr detail::set_algorithm<detail::intersecting> set_intersection;

/// `set_difference(first, second, out, compare = std::less<>{})`.
inline constexpr detail::set_algorithm<detail::subtracting> set_difference;

/// `set_symmetric_difference(first, second, out, compare = std::less<>{})`.
inline constexpr detail::set_algorithm<detail::differing> set_symmetric_difference;

/// `set_union_by_key(first_keys, second_keys, first_values, second_values, keys_out, values_out, compare =
/// std::less<>{})` writes each key that `set_union` would, with its value, and gives both ends.
inline constexpr detail::set_by_key_algorithm<detail::uniting> set_union_by_key;

/// As `set_union_by_key`, but without `second_values`, since every key that it writes is of the first range.
inline constexpr detail::set_by_key_algorithm<detail::intersecting> set_intersection_by_key;

/// As `set_union_by_key`.
inline constexpr detail::set_by_key_algorithm<detail::subtracting> set_difference_by_key;

/// As `set_union_by_key`.
inline constexpr detail::set_by_key_algorithm<detail::differing> set_symmetric_difference_by_key;

} // namespace rill
