// Algorithms in which each output depends on one position of the input.
#pragma once

#include <rill/algorithm/algorithm.hpp>
#include <rill/engine/map.hpp>
#include <rill/range/reorder.hpp>
#include <rill/range/transform.hpp>
#include <rill/range/zip.hpp>

namespace rill {
namespace detail {

template <view In, device_output_iterator Out>
Out map_to(const In& in, const Out& out, optional_queue queue) {
    run_map(in, counted(out, in.size(), "the output"), queue);
    return advanced(out, in.size());
}

struct transform_function {
    template <sized_device_range R, device_output_iterator Out, function_object F>
    Out operator()(R&& range, const Out& out, const F& function, optional_queue queue = {}) const {
        return map_to(make_transform{}(view_of(range), function), out, queue);
    }

    template <sized_device_range R, device_iterator Second, device_output_iterator Out, function_object F>
    Out operator()(R&& range, const Second& second, const Out& out, const F& function,
                   optional_queue queue = {}) const {
        using checked [[maybe_unused]] = result_t<F, value_t<R>, typename Second::value_type>;
        const auto pairs = views::zip(range, counted(second, view_of(range).size(), "the second input"));
        const auto on_pair = [&](const auto& pair) {
            return detail::invoke(function, std::get<0>(pair), std::get<1>(pair));
        };
        return (*this)(pairs, out, on_pair, queue);
    }
};

struct for_each_function {
    template <device_range R, function_object F>
    F operator()(R&& range, const F& function, optional_queue queue = {}) const {
        run_for_each(view_of(range), function, queue);
        return function;
    }
};

struct fill_function {
    template <writable_device_range R, class T = value_t<R>>
        requires std::convertible_to<const T&, value_t<R>>
    void operator()(R&& range, const T& value, optional_queue queue = {}) const {
        run_map(views::repeat(static_cast<value_t<R>>(value)), view_of(range), queue);
    }
};

struct iota_function {
    template <writable_device_range R, class T>
        requires std::is_arithmetic_v<T>
    void operator()(R&& range, T first, optional_queue queue = {}) const {
        run_map(iota_view<T>(first, unbounded), view_of(range), queue);
    }
};

struct reverse_copy_function {
    template <sized_device_range R, device_output_iterator Out>
    Out operator()(R&& range, const Out& out, optional_queue queue = {}) const {
        return map_to(views::reverse(range), out, queue);
    }
};

} // namespace detail

/// `transform(range, out, function)` and `transform(range, second, out, function)` give the end of what they wrote.
/// The output may be one of the inputs.
inline constexpr detail::algorithm<detail::transform_function> transform;

/// `for_each(range, function)` calls it once for each element, in no order. It must write something: the element,
/// taken as `auto&`, or through a `span`.
inline constexpr detail::algorithm<detail::for_each_function> for_each;

/// `fill(range, value)`.
inline constexpr detail::algorithm<detail::fill_function> fill;

/// `iota(range, first)` sets element `i` to `first + i`, computed in the type of `first`.
inline constexpr detail::algorithm<detail::iota_function> iota;

/// `reverse_copy(range, out)` gives the end of what it wrote. The two must not overlap.
inline constexpr detail::algorithm<detail::reverse_copy_function> reverse_copy;

} // namespace rill
