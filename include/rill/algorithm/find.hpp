// Searches of one range. They stop soon after the first hit, but a predicate may also see elements behind it.
#pragma once

#include <rill/algorithm/forms.hpp>
#include <rill/algorithm/predicates.hpp>
#include <rill/engine/reduce/find.hpp>
#include <rill/range/adjacent.hpp>
#include <rill/range/transform.hpp>
#include <rill/trace/orders.hpp>

namespace rill {
namespace detail {

inline constexpr auto the_index = [](const auto& index, const auto& /*size*/) { return index; };
inline constexpr auto is_at_end = [](const auto& index, const auto& size) { return index == size; };

/// Gives `finish(index, size)`, where `index` is that of the first element that satisfies `predicate`, or else the
/// size.
template <class Form, class T, view V, class Predicate, class Finish>
result_in<Form, T> find_where(const V& range, const Predicate& predicate, const Finish& finish, optional_queue queue) {
    const auto hits = make_filter{}(range, predicate);
    return run_find<Form, T>(hits, hits, finish, queue);
}

/// The same for `predicate(previous, x)`.
template <class Form, class T, view V, class Predicate, class Finish>
result_in<Form, T> find_where_adjacent(const V& range, const Predicate& predicate, const Finish& finish,
                                       optional_queue queue) {
    const auto never_first = [](const auto&) { return fixed(false); };
    return find_where<Form, T>(adjacent<bool>(range, never_first, predicate), std::identity{}, finish, queue);
}

template <bool Wanted, class Form = to_caller>
struct find_if_function {
    template <indexed_device_range R, function_object Predicate>
    [[nodiscard]] found_t<Form, R> operator()(R&& range, const Predicate& predicate, optional_queue queue = {}) const {
        const call_scope call(Wanted ? "find_if" : "find_if_not");
        if constexpr (Wanted)
            return position_at(range.begin(),
                               find_where<Form, std::size_t>(view_of(range), predicate, the_index, queue));
        else return find_if_function<true, Form>{}(range, negated(predicate), queue);
    }
};

template <class Form = to_caller>
struct find_function {
    template <indexed_device_range R, sought_value T = value_t<R>>
    [[nodiscard]] found_t<Form, R> operator()(R&& range, const T& value, optional_queue queue = {}) const {
        const call_scope call("find");
        return find_if_function<true, Form>{}(range, equal_to_value(value), queue);
    }
};

enum class quantifier : std::uint8_t { all, any, none };

template <quantifier Which, class Form = to_caller>
struct quantifier_function {
    template <device_range R, function_object Predicate>
    [[nodiscard]] result_in<Form, bool> operator()(R&& range, const Predicate& predicate,
                                                   optional_queue queue = {}) const {
        const call_scope call(Which == quantifier::all ? "all_of" : Which == quantifier::any ? "any_of" : "none_of");
        const auto in = view_of(range);
        if constexpr (Which == quantifier::all) return find_where<Form, bool>(in, negated(predicate), is_at_end, queue);
        else if constexpr (Which == quantifier::any) return find_where<Form, bool>(in, predicate, std::less<>{}, queue);
        else return find_where<Form, bool>(in, predicate, is_at_end, queue);
    }
};

template <class Form = to_caller>
struct adjacent_find_function {
    template <indexed_device_range R, function_object Predicate = std::equal_to<>>
    [[nodiscard]] found_t<Form, R> operator()(R&& range, const Predicate& predicate = {},
                                              optional_queue queue = {}) const {
        const call_scope call("adjacent_find");
        const auto matches = [&](const auto& previous, const auto& x) { return holds(predicate, previous, x); };
        const auto first = [](const auto& second, const auto& size) {
            return rill::where(second < size, second - 1, second);
        };
        return position_at(range.begin(),
                           find_where_adjacent<Form, std::size_t>(view_of(range), matches, first, queue));
    }
};

template <class Compare>
auto descends_under(const Compare& compare) {
    return [&compare](const auto& previous, const auto& x) { return sort_order_of(compare)(x, previous); };
}

template <class Form = to_caller>
struct is_sorted_until_function {
    template <indexed_device_range R, function_object Compare = std::less<>>
    [[nodiscard]] found_t<Form, R> operator()(R&& range, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("is_sorted_until");
        return position_at(range.begin(), find_where_adjacent<Form, std::size_t>(
                                              view_of(range), descends_under(compare), the_index, queue));
    }
};

template <class Form = to_caller>
struct is_sorted_function {
    template <indexed_device_range R, function_object Compare = std::less<>>
    [[nodiscard]] result_in<Form, bool> operator()(R&& range, const Compare& compare = {},
                                                   optional_queue queue = {}) const {
        const call_scope call("is_sorted");
        return find_where_adjacent<Form, bool>(view_of(range), descends_under(compare), is_at_end, queue);
    }
};

template <class Form = to_caller>
struct is_partitioned_function {
    template <indexed_device_range R, function_object Predicate>
    [[nodiscard]] result_in<Form, bool> operator()(R&& range, const Predicate& predicate,
                                                   optional_queue queue = {}) const {
        const call_scope call("is_partitioned");
        return is_sorted_function<Form>{}(make_transform{}(view_of(range), negated(predicate)), std::less<>{}, queue);
    }
};

} // namespace detail

/// `find(range, value)`.
inline constexpr detail::algorithm<detail::find_function<>> find;

/// `find_if(range, predicate)`.
inline constexpr detail::algorithm<detail::find_if_function<true>> find_if;

/// `find_if_not(range, predicate)`.
inline constexpr detail::algorithm<detail::find_if_function<false>> find_if_not;

/// `all_of(range, predicate)`. Like `any_of` and `none_of`, it also takes views without a size.
inline constexpr detail::algorithm<detail::quantifier_function<detail::quantifier::all>> all_of;

/// `any_of(range, predicate)`.
inline constexpr detail::algorithm<detail::quantifier_function<detail::quantifier::any>> any_of;

/// `none_of(range, predicate)`.
inline constexpr detail::algorithm<detail::quantifier_function<detail::quantifier::none>> none_of;

/// `adjacent_find(range, predicate = std::equal_to<>{})`: the first of the first two neighbours that satisfy it.
inline constexpr detail::algorithm<detail::equating<detail::adjacent_find_function<>>> adjacent_find;

/// `is_sorted(range, compare = std::less<>{})`.
inline constexpr detail::algorithm<detail::comparing<detail::is_sorted_function<>>> is_sorted;

/// `is_sorted_until(range, compare = std::less<>{})`: the first element that is less than the one before it.
inline constexpr detail::algorithm<detail::comparing<detail::is_sorted_until_function<>>> is_sorted_until;

/// `is_partitioned(range, predicate)`: whether all that satisfy it come before all that do not.
inline constexpr detail::algorithm<detail::is_partitioned_function<>> is_partitioned;

} // namespace rill
