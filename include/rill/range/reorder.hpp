// Views that pick and reorder elements: `take`, `drop`, `stride` and `reverse`. All are writable if the range under
// them is.
#pragma once

#include <rill/range/adaptor.hpp>
#include <rill/range/factories.hpp>
#include <rill/range/inner_views.hpp>
#include <rill/range/slice.hpp>

namespace rill {
namespace detail {

struct make_take {
    template <sized_device_range V>
    auto operator()(const V& base, std::integral auto count) const {
        return slice(base, 0, std::min(base.size(), checked_count(count, "the count of views::take")));
    }

    template <inner_range R, index_number Count>
    auto operator()(const R& base, const Count& count) const {
        return base.part({}, count_within(base, count));
    }
};

struct make_drop {
    template <sized_device_range V>
    auto operator()(const V& base, std::integral auto count) const {
        const std::size_t first = std::min(base.size(), checked_count(count, "the count of views::drop"));
        return slice(base, first, base.size() - first);
    }

    template <inner_range R, index_number Count>
    auto operator()(const R& base, const Count& count) const {
        const traced<std::size_t> first = count_within(base, count);
        return base.part(first, base.size() - first);
    }
};

struct make_stride {
    template <sized_device_range V>
    auto operator()(const V& base, std::integral auto count) const {
        const std::size_t stride = checked_count(count, "the step of views::stride"), size = base.size();
        if (stride == 0) refuse("the step of views::stride must not be zero");
        return strided_view<V>(base, 0, static_cast<std::int64_t>(std::min(stride, std::max<std::size_t>(size, 1))),
                               is_unbounded(size) ? size : (size + stride - 1) / stride);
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
    template <sized_device_range V>
    auto operator()(const V& base) const {
        if (is_unbounded(base.size())) refuse("a range that never ends cannot be reversed");
        return strided_view<V>(base, base.size() - 1, -1, base.size());
    }

    template <inner_range R>
    auto operator()(const R& base) const {
        const traced<std::size_t> size(base.size()), back = fixed(~std::size_t{0});
        return inner_strided(base, size + back, back, size);
    }
};

} // namespace detail

namespace views {

/// `take(range, n)`: the first `n` elements, or all if there are fewer.
inline constexpr detail::adaptor<detail::make_take> take;

/// `drop(range, n)`: all but the first `n` elements.
inline constexpr detail::adaptor<detail::make_drop> drop;

/// `stride(range, n)`: every `n`th element, from the first.
inline constexpr detail::adaptor<detail::make_stride> stride;

/// `reverse(range)`.
inline constexpr detail::pipe<detail::make_reverse> reverse{};

} // namespace views
} // namespace rill
