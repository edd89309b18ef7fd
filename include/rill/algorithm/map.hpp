// Algorithms in which each output depends on one position of the input, or on it and the one before.
#pragma once

#include <rill/algorithm/forms.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/range/adjacent.hpp>
#include <rill/range/reorder.hpp>
#include <rill/range/transform.hpp>
#include <rill/range/zip.hpp>

namespace rill {
namespace detail {

template <view In, device_output_iterator Out>
mapped_t<Out, In> map_to(const In& in, const Out& out, optional_queue queue) {
    run_map(in, output_at(out, length_of(in)), queue);
    return end_after(out, length_of(in));
}

/// `function(a, b)` of each element of `range` and the one at the same distance from `second`.
template <indexed_device_range R, device_iterator Second, class F>
auto pairwise(R&& range, const Second& second, const F& function) {
    using checked [[maybe_unused]] = result_t<F, value_t<R>, typename Second::value_type>;
    const auto on_pair = [&function](const auto& pair) {
        return detail::invoke(function, std::get<0>(pair), std::get<1>(pair));
    };
    return make_transform{}(views::zip(range, counted(second, size_of(range), "the second input")), on_pair);
}

struct transform_function {
    template <indexed_device_range R, device_output_iterator Out, function_object F>
    mapped_t<Out, R> operator()(R&& range, const Out& out, const F& function, optional_queue queue = {}) const {
        const call_scope call("transform");
        return map_to(make_transform{}(view_of(range), function), out, queue);
    }

    template <indexed_device_range R, device_iterator Second, device_output_iterator Out, function_object F>
    mapped_t<Out, R> operator()(R&& range, const Second& second, const Out& out, const F& function,
                                optional_queue queue = {}) const {
        const call_scope call("transform");
        map_to(pairwise(range, second, function), out, queue);
        return end_after(out, size_of(range));
    }
};

struct for_each_function {
    template <device_range R, function_object F>
    F operator()(R&& range, const F& function, optional_queue queue = {}) const {
        const call_scope call("for_each");
        run_for_each(view_of(range), function, queue);
        return function;
    }
};

struct for_each_n_function {
    template <device_iterator I, std::integral Count, function_object F>
    I operator()(const I& first, Count count, const F& function, optional_queue queue = {}) const {
        const call_scope call("for_each_n");
        const auto elements = counted(first, checked_count(count, "the count of for_each_n"), "the input");
        run_for_each(elements, function, queue);
        return advanced(first, static_cast<std::size_t>(count));
    }
};

struct fill_function {
    template <writable_indexed_range R, class T = value_t<R>>
        requires std::convertible_to<const T&, value_t<R>>
    void operator()(R&& range, const T& value, optional_queue queue = {}) const {
        const call_scope call("fill");
        run_map(views::repeat(static_cast<value_t<R>>(value)), view_of(range), queue);
    }

    template <writable_indexed_range R, std::convertible_to<value_t<R>> T>
    void operator()(R&& range, const scalar<T>& value, optional_queue queue = {}) const {
        const call_scope call("fill");
        try_map_reading([&](const position&) { return *value; }, view_of(range), queue);
    }
};

struct iota_function {
    template <writable_indexed_range R, class T>
        requires std::is_arithmetic_v<T>
    void operator()(R&& range, T first, optional_queue queue = {}) const {
        const call_scope call("iota");
        run_map(iota_view<T>(first, unbounded), view_of(range), queue);
    }
};

struct reverse_copy_function {
    template <indexed_device_range R, device_output_iterator Out>
    mapped_t<Out, R> operator()(R&& range, const Out& out, optional_queue queue = {}) const {
        const call_scope call("reverse_copy");
        return map_to(views::reverse(range), out, queue);
    }
};

struct adjacent_difference_function {
    template <indexed_device_range R, device_output_iterator Out, function_object Operator = std::minus<>>
    mapped_t<Out, R> operator()(R&& range, const Out& out, const Operator& op = {}, optional_queue queue = {}) const {
        const call_scope call("adjacent_difference");
        using checked [[maybe_unused]] = result_t<Operator, value_t<R>, value_t<R>>;
        const auto written = output_at(out, size_of(range));
        const auto difference = [&](const auto& previous, const auto& x) { return detail::invoke(op, x, previous); };
        copy_elements(adjacent<typename Out::value_type>(view_of(range), std::identity{}, difference), written, queue);
        return end_after(out, size_of(range));
    }
};

} // namespace detail

/// `transform(range, out, function)` and `transform(range, second, out, function)` give the end of what they wrote.
/// The output may be one of the inputs.
inline constexpr detail::algorithm<detail::transform_function> transform;

/// `for_each(range, function)` calls it once for each element, in no order. It must write something: the element,
/// taken as `auto&`, or through a `span`.
inline constexpr detail::algorithm<detail::for_each_function> for_each;

/// `for_each_n(first, count, function)` gives `first + count`.
inline constexpr detail::for_each_n_function for_each_n;

/// `fill(range, value)`. The value may be a `scalar`.
inline constexpr detail::algorithm<detail::fill_function> fill;

/// `iota(range, first)` sets element `i` to `first + i`, computed in the type of `first`.
inline constexpr detail::algorithm<detail::iota_function> iota;

/// `reverse_copy(range, out)` gives the end of what it wrote. The two must not overlap.
inline constexpr detail::algorithm<detail::reverse_copy_function> reverse_copy;

/// `adjacent_difference(range, out, op = std::minus<>{})` writes the first element, then `op(x, previous)` for each
/// other one, and gives the end. In place it needs scratch memory for one copy.
inline constexpr detail::algorithm<detail::with_defaults<detail::adjacent_difference_function, std::minus<>>>
    adjacent_difference;

} // namespace rill
