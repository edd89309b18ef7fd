// Algorithms that drop some elements and keep the order of the rest. They give the end of those. The ones that work in
// place may need scratch memory for one copy, and leave the elements behind that end as they were.
#pragma once

#include <rill/algorithm/compact.hpp>
#include <rill/algorithm/forms.hpp>
#include <rill/algorithm/predicates.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/range/adjacent.hpp>
#include <rill/range/zip.hpp>

namespace rill {
namespace detail {

/// Moves the outputs of `survivors`, a view of `data`, to the front of it, and gives their number.
template <class Form, view Survivors, view V>
typename Form::length keep_only(const Survivors& survivors, const V& data, optional_queue queue) {
    if (is_none(length_of(data))) return 0;
    require_distinct(data, queue);
    const target where = target_of(data, queue);
    if (const auto count = try_compact_in_place<Form>(survivors, data, where)) return *count;
    const auto kept = scratch_view<value_t<V>>(where, capacity_of(data));
    const auto count = compact<Form>(survivors, kept, where.queue());
    if (extent(count).least() < kept.size()) copy_elements(slice(kept, 0, count), slice(data, 0, count), where.queue());
    return count;
}

/// The first element of each group of equal neighbours.
template <view V, class Equal>
auto heads_of(const V& range, const Equal& equal) {
    return with_heads(range, equal) | views::filter(member<0>) | views::transform(member<1>);
}

template <class Form = to_caller>
struct remove_if_function {
    template <writable_indexed_range R, function_object Predicate>
    packed_t<Form, iterator_t<R>> operator()(R&& range, const Predicate& predicate, optional_queue queue = {}) const {
        const call_scope call("remove_if");
        const auto data = view_of(range);
        return end_of_written(range.begin(), keep_only<Form>(make_filter{}(data, negated(predicate)), data, queue));
    }
};

template <class Form = to_caller>
struct remove_function {
    template <writable_indexed_range R, sought_value T = value_t<R>>
    packed_t<Form, iterator_t<R>> operator()(R&& range, const T& value, optional_queue queue = {}) const {
        const call_scope call("remove");
        return remove_if_function<Form>{}(range, equal_to_value(value), queue);
    }
};

template <class Form = to_caller>
struct remove_copy_if_function {
    template <device_range R, device_output_iterator Out, function_object Predicate>
    packed_t<Form, Out> operator()(R&& range, const Out& out, const Predicate& predicate,
                                   optional_queue queue = {}) const {
        const call_scope call("remove_copy_if");
        return copy_if_function<Form>{}(range, out, negated(predicate), queue);
    }
};

template <class Form = to_caller>
struct remove_copy_function {
    template <device_range R, device_output_iterator Out, sought_value T = value_t<R>>
    packed_t<Form, Out> operator()(R&& range, const Out& out, const T& value, optional_queue queue = {}) const {
        const call_scope call("remove_copy");
        return remove_copy_if_function<Form>{}(range, out, equal_to_value(value), queue);
    }
};

template <class Form = to_caller>
struct unique_function {
    template <writable_indexed_range R, function_object Equal = std::equal_to<>>
    packed_t<Form, iterator_t<R>> operator()(R&& range, const Equal& equal = {}, optional_queue queue = {}) const {
        const call_scope call("unique");
        const auto data = view_of(range);
        return end_of_written(range.begin(), keep_only<Form>(heads_of(data, equal), data, queue));
    }
};

template <class Form = to_caller>
struct unique_copy_function {
    template <indexed_device_range R, device_output_iterator Out, function_object Equal = std::equal_to<>>
    packed_t<Form, Out> operator()(R&& range, const Out& out, const Equal& equal = {},
                                   optional_queue queue = {}) const {
        const call_scope call("unique_copy");
        return run_compact<Form>(heads_of(view_of(range), equal), out, queue);
    }
};

template <class Form = to_caller>
struct unique_by_key_function {
    template <writable_indexed_range R, device_output_iterator Values, function_object Equal = std::equal_to<>>
    std::pair<packed_t<Form, iterator_t<R>>, packed_t<Form, Values>>
    operator()(R&& range, const Values& first_value, const Equal& equal = {}, optional_queue queue = {}) const {
        const call_scope call("unique_by_key");
        const auto keys = view_of(range);
        const auto values = raw_of(counted(first_value, length_of(keys), "the range of values"));
        require_apart(keys, values, "the keys overlap the values");
        const auto row = [](const auto& entry) { return std::tuple(std::get<0>(entry).second, std::get<1>(entry)); };
        const auto survivors = views::zip(with_heads(keys, equal), values) |
                               views::filter([](const auto& entry) { return std::get<0>(entry).first; }) |
                               views::transform(row);
        const auto count = keep_only<Form>(survivors, views::zip(keys, values), queue);
        return {end_of_written(range.begin(), count), end_of_written(first_value, count)};
    }
};

} // namespace detail

/// `remove(range, value)`.
inline constexpr detail::algorithm<detail::remove_function<>> remove;

/// `remove_if(range, predicate)`.
inline constexpr detail::algorithm<detail::remove_if_function<>> remove_if;

/// `remove_copy(range, out, value)`.
inline constexpr detail::algorithm<detail::remove_copy_function<>> remove_copy;

/// `remove_copy_if(range, out, predicate)`.
inline constexpr detail::algorithm<detail::remove_copy_if_function<>> remove_copy_if;

/// `unique(range, equal = std::equal_to<>{})` keeps the first of each group of equal neighbours. As in `std::`, `equal`
/// must be an equivalence.
inline constexpr detail::algorithm<detail::equating<detail::unique_function<>>> unique;

/// `unique_copy(range, out, equal = std::equal_to<>{})`.
inline constexpr detail::algorithm<detail::equating<detail::unique_copy_function<>>> unique_copy;

/// `unique_by_key(keys, values, equal = std::equal_to<>{})` keeps the first key of each group with its value, and gives
/// both ends.
inline constexpr detail::algorithm<detail::equating<detail::unique_by_key_function<>>> unique_by_key;

} // namespace rill
