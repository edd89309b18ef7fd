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

/// The index of the first element that satisfies `predicate`, or else the size.
template <view V, class Predicate>
std::size_t index_where(const V& range, const Predicate& predicate, optional_queue queue) {
    const auto hits = make_filter{}(range, predicate);
    return run_find(hits, hits, queue);
}

/// The same for `predicate(previous, x)`.
template <view V, class Predicate>
std::size_t index_where_adjacent(const V& range, const Predicate& predicate, optional_queue queue) {
    return index_where(adjacent<bool>(
                           range, [](const auto&) { return fixed(false); }, predicate),
                       std::identity{}, queue);
}

template <bool Wanted>
struct find_if_function {
    template <sized_device_range R, function_object Predicate>
    [[nodiscard]] iterator_t<R> operator()(R&& range, const Predicate& predicate, optional_queue queue = {}) const {
        const call_scope call(Wanted ? "find_if" : "find_if_not");
        if constexpr (Wanted) return advanced(range.begin(), index_where(view_of(range), predicate, queue));
        else return find_if_function<true>{}(range, negated(predicate), queue);
    }
};

struct find_function {
    template <sized_device_range R, plain_value T = value_t<R>>
    [[nodiscard]] iterator_t<R> operator()(R&& range, const T& value, optional_queue queue = {}) const {
        const call_scope call("find");
        return find_if_function<true>{}(range, equal_to_value(value), queue);
    }
};

enum class quantifier : std::uint8_t { all, any, none };

template <quantifier Which>
struct quantifier_function {
    template <device_range R, function_object Predicate>
    [[nodiscard]] bool operator()(R&& range, const Predicate& predicate, optional_queue queue = {}) const {
        const call_scope call(Which == quantifier::all ? "all_of" : Which == quantifier::any ? "any_of" : "none_of");
        const auto in = view_of(range);
        if constexpr (Which == quantifier::all) return index_where(in, negated(predicate), queue) == source_size(in);
        else return (index_where(in, predicate, queue) < source_size(in)) == (Which == quantifier::any);
    }
};

struct adjacent_find_function {
    template <sized_device_range R, function_object Predicate = std::equal_to<>>
    [[nodiscard]] iterator_t<R> operator()(R&& range, const Predicate& predicate = {},
                                           optional_queue queue = {}) const {
        const call_scope call("adjacent_find");
        const auto matches = [&](const auto& previous, const auto& x) { return holds(predicate, previous, x); };
        const std::size_t second = index_where_adjacent(view_of(range), matches, queue);
        return advanced(range.begin(), second < size_of(range) ? second - 1 : second);
    }
};

struct is_sorted_until_function {
    template <sized_device_range R, function_object Compare = std::less<>>
    [[nodiscard]] iterator_t<R> operator()(R&& range, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("is_sorted_until");
        const auto descends = [&](const auto& previous, const auto& x) { return sort_order_of(compare)(x, previous); };
        return advanced(range.begin(), index_where_adjacent(view_of(range), descends, queue));
    }
};

struct is_sorted_function {
    template <sized_device_range R, function_object Compare = std::less<>>
    [[nodiscard]] bool operator()(R&& range, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("is_sorted");
        return is_sorted_until_function{}(range, compare, queue) == advanced(range.begin(), size_of(range));
    }
};

struct is_partitioned_function {
    template <sized_device_range R, function_object Predicate>
    [[nodiscard]] bool operator()(R&& range, const Predicate& predicate, optional_queue queue = {}) const {
        const call_scope call("is_partitioned");
        return is_sorted_function{}(make_transform{}(view_of(range), negated(predicate)), std::less<>{}, queue);
    }
};

} // namespace detail

/// `find(range, value)`.
inline constexpr detail::algorithm<detail::find_function> find;

/// `find_if(range, predicate)`.
inline constexpr detail::algorithm<detail::find_if_function<true>> find_if;

/// `find_if_not(range, predicate)`.
inline constexpr detail::algorithm<detail::find_if_function<false>> find_if_not;

/// `all_of(range, predicate)`. Like its two kin, it takes views without a size too.
inline constexpr detail::algorithm<detail::quantifier_function<detail::quantifier::all>> all_of;

/// `any_of(range, predicate)`.
inline constexpr detail::algorithm<detail::quantifier_function<detail::quantifier::any>> any_of;

/// `none_of(range, predicate)`.
inline constexpr detail::algorithm<detail::quantifier_function<detail::quantifier::none>> none_of;

/// `adjacent_find(range, predicate = std::equal_to<>{})`: the first of the first two neighbours that satisfy it.
inline constexpr detail::algorithm<detail::equating<detail::adjacent_find_function>> adjacent_find;

/// `is_sorted(range, compare = std::less<>{})`.
inline constexpr detail::algorithm<detail::comparing<detail::is_sorted_function>> is_sorted;

/// `is_sorted_until(range, compare = std::less<>{})`: the first element that is less than the one before it.
inline constexpr detail::algorithm<detail::comparing<detail::is_sorted_until_function>> is_sorted_until;

/// `is_partitioned(range, predicate)`: whether all that satisfy it come before all that do not.
inline constexpr detail::algorithm<detail::is_partitioned_function> is_partitioned;

} // namespace rill
