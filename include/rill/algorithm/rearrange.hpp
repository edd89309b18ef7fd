// Algorithms that move elements to places that do not depend on their values.
#pragma once

#include <rill/algorithm/map.hpp>

namespace rill {
namespace detail {

template <view A, view B>
void swap_elements(const A& a, const B& b, optional_queue queue) {
    run_map(views::zip(a, b), views::zip(b, a), queue);
}

struct swap_ranges_function {
    template <writable_indexed_range R, device_output_iterator Second>
    mapped_t<Second, R> operator()(R&& range, const Second& second, optional_queue queue = {}) const {
        const call_scope call("swap_ranges");
        swap_elements(view_of(range), counted(second, size_of(range), "the second range"), queue);
        return end_after(second, size_of(range));
    }
};

struct reverse_function {
    template <writable_indexed_range R>
    void operator()(R&& range, optional_queue queue = {}) const {
        const call_scope call("reverse");
        swap_elements(views::take(range, size_of(range) / 2), views::reverse(range), queue);
    }
};

struct rotate_function {
    template <writable_indexed_range V, any_length Length>
    auto operator()(const V& range, const Length& middle, optional_queue queue = {}) const
        -> std::common_type_t<length_t<V>, Length> {
        const call_scope call("rotate");
        auto rest = minus(length_of(range), middle);
        if (!is_none(middle) && !is_none(rest)) {
            reverse_function{}(views::take(range, middle), queue);
            reverse_function{}(views::drop(range, middle), queue);
            reverse_function{}(views::drop(range, 0), queue); // of the same type as the call before
        }
        return rest;
    }
};

struct rotate_copy_function {
    template <indexed_device_range V, any_length Length, device_output_iterator Out>
    mapped_t<Out, V> operator()(const V& range, const Length& middle, const Out& out, optional_queue queue = {}) const {
        const call_scope call("rotate_copy");
        const auto written = output_at(out, length_of(range));
        const auto rest = minus(length_of(range), middle);
        require_apart(range, written);
        copy_elements(views::drop(range, middle), views::take(written, rest), queue);
        copy_elements(views::take(range, middle), views::drop(written, rest), queue);
        return end_after(out, length_of(range));
    }
};

template <bool Left>
struct shift_function {
    template <writable_indexed_range R, std::integral Count>
    std::conditional_t<Left, mapped_t<iterator_t<R>, R>, position_t<R>> operator()(R&& range, Count count,
                                                                                   optional_queue queue = {}) const {
        const call_scope call(Left ? "shift_left" : "shift_right");
        const std::size_t distance = checked_count(count, "the distance of a shift");
        const auto size = size_of(range), kept = minus(size, distance);
        require_distinct(view_of(range), queue);
        const auto front = views::take(range, kept), back = views::drop(range, distance);
        if (distance > 0) copy_elements(Left ? back : front, Left ? front : back, queue);
        if constexpr (Left) return end_after(range.begin(), kept);
        else return position_at(range.begin(), shorter(size, distance), queue);
    }
};

} // namespace detail

/// `swap_ranges(range, second)` gives the end of the second. The two must not overlap.
inline constexpr detail::algorithm<detail::swap_ranges_function> swap_ranges;

/// `reverse(range)`.
inline constexpr detail::algorithm<detail::reverse_function> reverse;

/// `rotate(range, middle)` gives the new place of the first element. It makes two passes, and needs no scratch memory.
inline constexpr detail::middle_algorithm<detail::rotate_function> rotate;

/// `rotate_copy(range, middle, out)` gives the end of what it wrote. The two must not overlap.
inline constexpr detail::middle_algorithm<detail::ranges_for_iterators<detail::rotate_copy_function>> rotate_copy;

/// `shift_left(range, distance)` gives the end of the elements that remain, and needs scratch memory for them.
inline constexpr detail::algorithm<detail::shift_function<true>> shift_left;

/// `shift_right(range, distance)` gives the start of the elements that remain, and needs scratch memory for them.
inline constexpr detail::algorithm<detail::shift_function<false>> shift_right;

} // namespace rill
