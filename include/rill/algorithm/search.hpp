// Binary searches of a sorted range, for one needle or for many. As in `sort`, NaNs come last under `<` and `>`.
#pragma once

#include <rill/algorithm/forms.hpp>
#include <rill/algorithm/map.hpp>
#include <rill/engine/sampled_range.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/range/counts.hpp>
#include <rill/trace/orders.hpp>

namespace rill {
namespace detail {

/// Compares an element with a needle. Only the element is projected.
template <class Compare, class Projection>
struct needle_order {
    traced<bool> is_before(const auto& x, const auto& needle) const {
        return sort_order_of(by.compare)(detail::invoke(by.key_of, x), needle);
    }

    traced<bool> is_after(const auto& x, const auto& needle) const {
        return sort_order_of(by.compare)(needle, detail::invoke(by.key_of, x));
    }

    projected<Compare, Projection> by;
};

template <class Compare, class Projection>
needle_order(projected<Compare, Projection>) -> needle_order<Compare, Projection>;

struct find_lower_bound {
    static constexpr const char* name = "lower_bound";

    auto operator()(const auto& sorted, const auto& needle, const auto& compare) const {
        return partition_index(sorted, [&](const auto& x) { return compare.is_before(x, needle); });
    }
};

struct find_upper_bound {
    static constexpr const char* name = "upper_bound";

    auto operator()(const auto& sorted, const auto& needle, const auto& compare) const {
        return partition_index(sorted, [&](const auto& x) { return !compare.is_after(x, needle); });
    }
};

struct find_equal_range {
    static constexpr const char* name = "equal_range";

    auto operator()(const auto&... args) const {
        const auto first = find_lower_bound{}(args...);
        return std::pair(first, find_upper_bound{}(args...));
    }
};

struct find_any_equal {
    static constexpr const char* name = "binary_search";

    auto operator()(const auto& sorted, const auto& needle, const auto& compare) const {
        const auto at = find_lower_bound{}(sorted, needle, compare);
        return in_block<bool>(
            {}, [&] { return at < searched_size(sorted) && !compare.is_after(sorted.read({at}), needle); });
    }
};

template <class Find, class Form = to_caller>
class search_function {
public:
    template <indexed_device_range R, indexed_device_range Needles, device_output_iterator Out,
              function_object Compare = std::less<>>
    mapped_t<Out, Needles> operator()(R&& range, Needles&& needles, const Out& out, const Compare& compare = {},
                                      optional_queue queue = {}) const {
        const call_scope call(Find::name);
        const auto sorted = view_of(range);
        const auto search = [&](const auto& haystack, optional_queue on) {
            return map_to(answers<typename Out::value_type>(haystack, view_of(needles), compare), out, on);
        };
        if constexpr (contiguous_device_range<R> && sized_device_range<Needles>) {
            if (sampled_range<view_t<R>>::is_worth_making(sorted.size(), size_of(needles))) {
                const target where = target_of(sorted, queue);
                return search(sampled_range(sorted, where), where.queue());
            }
        }
        return search(sorted, queue);
    }

    template <indexed_device_range R, sought_value T, function_object Compare = std::less<>>
    [[nodiscard]] auto operator()(R&& range, const T& needle, const Compare& compare = {},
                                  optional_queue queue = {}) const {
        const auto sorted = view_of(range);
        return find_one(sorted.begin(), sorted, needle, compare, queue);
    }

    template <device_iterator I, sought_value T, function_object Compare = std::less<>>
    [[nodiscard]] auto operator()(const I& first, const I& last, const T& needle, const Compare& compare = {},
                                  optional_queue queue = {}) const {
        return find_one(first, between(first, last), needle, compare, queue);
    }

private:
    static auto find_one(const auto& first, const auto& sorted, const auto& needle, const auto& compare,
                         optional_queue queue) {
        const call_scope call(Find::name);
        const auto& wanted = fetched(needle);
        const auto search = [&] { return Find{}(sorted, lifted(wanted), needle_order{parts_of(compare)}); };
        const auto found = evaluate<Form, host_t<decltype(search())>>(search, queue, finite(length_of(sorted)));
        if constexpr (std::same_as<Find, find_any_equal>) return found;
        else if constexpr (std::same_as<Find, find_equal_range>)
            return std::pair(position_at(first, size_in<0>(found)), position_at(first, size_in<1>(found)));
        else return position_at(first, found);
    }

    /// A view of the answer for each needle. An index that the output type `Written` cannot hold is an error.
    template <class Written>
    static auto answers(const auto& sorted, const auto& needles, const auto& compare) {
        finite(length_of(sorted));
        return views::transform(needles, [sorted, &compare](const auto& needle) {
            auto answer = Find{}(sorted, needle, needle_order{parts_of(compare)});
            if constexpr (!std::same_as<Find, find_any_equal>) check_fits<Written>(answer, capacity_of(sorted));
            return answer;
        });
    }
};

template <class Form = to_caller>
struct partition_point_function {
    template <indexed_device_range R, function_object Predicate>
    [[nodiscard]] found_t<Form, R> operator()(R&& range, const Predicate& predicate, optional_queue queue = {}) const {
        const call_scope call("partition_point");
        const auto halve = [&] {
            return partition_index(view_of(range), [&](const auto& x) { return holds(predicate, x); });
        };
        return position_at(range.begin(), evaluate<Form, std::size_t>(halve, queue, size_of(range)));
    }
};

template <class Find, class Form = to_caller>
using search_algorithm = two_range_algorithm<comparing<search_function<Find, Form>>>;

} // namespace detail

/// `lower_bound(range, needle, compare = std::less<>{})` gives an iterator, as in `std::`.
/// `lower_bound(range, needles, out, compare = std::less<>{})` writes an index for each needle, and gives the end.
inline constexpr detail::search_algorithm<detail::find_lower_bound> lower_bound;

/// `upper_bound` has the forms of `lower_bound`, and finds the first element that is greater than the needle.
inline constexpr detail::search_algorithm<detail::find_upper_bound> upper_bound;

/// `equal_range` has the forms of `lower_bound`, and gives both bounds as a pair of iterators or of indices.
inline constexpr detail::search_algorithm<detail::find_equal_range> equal_range;

/// `binary_search` has the forms of `lower_bound`, and gives a `bool`: whether the needle is in the range.
inline constexpr detail::search_algorithm<detail::find_any_equal> binary_search;

/// `partition_point(range, predicate)`: the end of the elements that satisfy it, which must all come first.
inline constexpr detail::algorithm<detail::partition_point_function<>> partition_point;

} // namespace rill
