// Views that pick and reorder elements: `take`, `drop`, `stride` and `reverse`. All are writable if the range under
// them is.
#pragma once

#include <rill/range/adaptor.hpp>
#include <rill/range/factories.hpp>
#include <rill/range/inner_views.hpp>
#include <rill/range/slice.hpp>

namespace rill {
namespace detail {

template <class T>
concept integer_scalar = is_scalar<T> && std::integral<typename T::value_type>;

/// What `take` and `drop` accept as their count.
template <class T>
concept any_count = std::integral<T> || integer_scalar<T> || std::same_as<T, extent>;

template <any_count Count>
auto length_from(const Count& count, const char* what) {
    if constexpr (std::integral<Count>) return checked_count(count, what);
    else if constexpr (integer_scalar<Count>) return extent_of(count);
    else return count;
}

struct make_take {
    template <indexed_device_range V, any_count Count>
    auto operator()(const V& base, const Count& count) const {
        return with_short_formula(
            slice(base, 0, shorter(length_of(base), length_from(count, "the count of views::take"))));
    }

    template <inner_range R, index_number Count>
    auto operator()(const R& base, const Count& count) const {
        return base.part({}, count_within(base, count));
    }
};

struct make_drop {
    template <indexed_device_range V, any_count Count>
    auto operator()(const V& base, const Count& count) const {
        const auto first = shorter(capacity_of(base), length_from(count, "the count of views::drop"));
        return slice(base, first, minus(length_of(base), first));
    }

    template <inner_range R, index_number Count>
    auto operator()(const R& base, const Count& count) const {
        const traced<std::size_t> first = count_within(base, count);
        return base.part(first, base.size() - first);
    }
};

struct make_stride {
    template <indexed_device_range V>
    auto operator()(const V& base, std::integral auto count) const {
        const std::size_t stride = checked_count(count, "the step of views::stride"), size = capacity_of(base);
        if (stride == 0) refuse("the step of views::stride must not be zero");
        strided_view<V> all(base, 0, static_cast<std::int64_t>(std::min(stride, longer(size, 1))),
                            is_unbounded(size) ? size : divide_up(size, stride));
        if constexpr (sized_device_range<V>) return all;
        else return prefix_view(all, divide_up(length_of(base), stride));
    }

    template <inner_range R, index_number Count>
    auto operator()(const R& base, const Count& count) const {
        require(count > Count{}, "the step of views::stride is not above zero");
        const traced<std::size_t> size(base.size()), one = fixed(std::size_t{1});
        const traced<std::size_t> stride = rill::max(traced<std::size_t>(count), one);
        return inner_strided(base, {}, stride, where(size < one, size, (size - one) / stride + one));
    }
};

struct make_reverse {
    template <indexed_device_range V>
    auto operator()(const V& base) const {
        const auto size = length_of(base);
        if (is_unbounded(most_of(size))) refuse("a range that never ends cannot be reversed");
        if constexpr (sized_device_range<V>) return strided_view<V>(base, size - 1, -1, size);
        else return shifted_view<V>(base, minus(size, 1), true, size);
    }

    template <inner_range R>
    auto operator()(const R& base) const {
        const traced<std::size_t> size(base.size()), back = fixed(~std::size_t{0});
        return inner_strided(base, size + back, back, size);
    }
};

} // namespace detail

namespace views {

/// `take(range, n)`: the first `n` elements, or all if there are fewer. `n` may be a `scalar`.
inline constexpr detail::adaptor<detail::make_take> take;

/// `drop(range, n)`: all but the first `n` elements. `n` may be a `scalar`.
inline constexpr detail::adaptor<detail::make_drop> drop;

/// `stride(range, n)`: every `n`th element, from the first.
inline constexpr detail::adaptor<detail::make_stride> stride;

/// `reverse(range)`.
inline constexpr detail::pipe<detail::make_reverse> reverse{};

} // namespace views
} // namespace rill
