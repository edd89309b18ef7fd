// The one view type behind windows, reshaped ranges and computed streams.
#pragma once

#include <rill/range/rows.hpp>
#include <rill/stream/coordinates.hpp>
#include <rill/stream/print.hpp>

namespace rill {
namespace detail {

template <std::size_t Rank>
std::uint64_t key_of(const shape<Rank>& extents) {
    const auto all = with_rank<4>(extents);
    return rows_key(all[0], all[1], all[2], all[3]);
}

/// The rows of a `window` in the shape `whole`, along its last dimension.
template <std::size_t Rank>
struct window_cut {
    static constexpr bool may_overlap = false;

    std::size_t size() const { return without_columns().size(); }
    std::size_t shared_length() const { return window[Rank - 1]; }
    std::uint64_t key() const { return rows_key(key_of(window), key_of(whole)); }

    row_bounds bounds(const position& row) const {
        const auto at = coordinates_of({row.index()}, with_rank<std::max<std::size_t>(Rank, 2) - 1>(without_columns()));
        traced_index first;
        for (std::size_t d = 1; d < Rank; ++d) first = (first + at[d - 1]) * whole[d];
        return even_row(first, traced_index(shared_length()), shared_length() | whole[Rank - 1]);
    }

    shape<Rank> window, whole;

private:
    /// The other extents, after one of 1.
    shape<Rank> without_columns() const {
        return shape_from<Rank>([&](std::size_t d) { return d == 0 ? 1 : window[d - 1]; });
    }
};

/// Elements of `Base` in a shape, in row-major order. It shares its memory, as every view does.
template <class Base, std::size_t Rank>
class shaped_view : public view_interface<shaped_view<Base, Rank>> {
public:
    using value_type = typename Base::value_type;
    using shape_type = rill::shape<Rank>;
    static constexpr bool writable = Base::writable;

    shaped_view() = default;

    /// `base` runs from the first element of a window of the shape `whole` to its last.
    shaped_view(Base base, const shape_type& own, const shape_type& whole)
        : base_(std::move(base)), shape_(own), whole_(whole) {}

    const shape_type& shape() const { return shape_; }
    std::size_t size() const { return shape_.size(); }

    auto domain(const shape_type& low, const shape_type& high) const {
        for (std::size_t d = 0; d < Rank; ++d)
            if (low[d] > high[d] || high[d] > shape_[d])
                refuse("there is no domain from ", to_string(low), " to ", to_string(high), " in the shape ",
                       to_string(shape_));
        const auto part = shape_from<Rank>([&](std::size_t d) { return high[d] - low[d]; });
        const auto last = shape_from<Rank>([&](std::size_t d) { return std::max<std::size_t>(part[d], 1) - 1; });
        const auto spanned = part.size() ? slice(base_, offset_of(low), offset_of(last) + 1) : slice(base_, 0, 0);
        return shaped_view<view_t<decltype(spanned)>, Rank>(spanned, part, whole_);
    }

    template <host_range R>
        requires writable
    void copy_from(R&& host, optional_queue queue = {}) const {
        with_host_array<value_type>(std::begin(host), std::end(host), [&](const value_type* from, std::size_t count) {
            require_host_size(count);
            if (is_dense()) upload(from, base_, queue);
            else upload(from, *this, queue);
        });
    }

    template <host_range R>
    void copy_to(R&& host, optional_queue queue = {}) const {
        require_host_size(static_cast<std::size_t>(std::ranges::distance(host)));
        if (is_dense()) rill::copy(base_, std::begin(host), queue);
        else rill::copy(*this, std::begin(host), queue);
    }

    friend std::ostream& operator<<(std::ostream& out, const shaped_view& shown) {
        return print_rows(out, shown, shown.shape_[Rank - 1]);
    }

    // The protocol of views.
    auto read(const position& at) const { return base_.read(in_base(at)); }
    std::ptrdiff_t start() const { return is_dense() ? start_of(base_) : 0; }

    auto rows() const { return rows_view(base_, window_cut<Rank>{shape_, whole_}); }

    /// Whether it needs the coordinates of a position to find its element.
    bool takes_coordinates() const { return is_computed<Base> || !is_dense(); }

    auto raw() const
        requires movable_view<Base>
    {
        return shaped_view<raw_t<Base>, Rank>(raw_of(base_), shape_, whole_);
    }

    auto read_at(const coordinates<Rank>& at) const {
        return base_.read({.i = offset_of(at), .cells = is_dense() ? nullptr : cells({})});
    }

    void write(const position& at, const auto& value) const { base_.write(in_base(at), value); }

    void write_back(const position& at, const auto& before, const auto& after) const {
        detail::write_back(base_, in_base(at), before, after);
    }

private:
    /// Whether there are no gaps between the rows. Positions then pass to `base_` unchanged, which keeps its vector
    /// loads.
    bool is_dense() const { return base_.size() == size(); }

    position in_base(const position& at) const {
        if (is_dense()) return at;
        const std::uint64_t rows = at.rows ? rows_key(at.rows, at.offset, at.step, key_of(shape_), key_of(whole_)) : 0;
        return {.i = offset_of(coordinates_of(at, shape_)), .cells = cells(at), .rows = rows};
    }

    std::shared_ptr<const grid> cells(const position& at) const {
        grid window;
        std::int64_t stride = 1;
        for (std::size_t d = Rank; d-- > 0; stride *= static_cast<std::int64_t>(whole_[d]))
            window.axes[d] = {stride, static_cast<std::int64_t>(shape_[d])};
        if (at.walk != position::walks::anyhow)
            window.first = at.offset - (at.lags ? at.step : 0), window.step = at.step;
        return std::make_shared<grid>(window);
    }

    std::size_t offset_of(const shape_type& at) const {
        std::size_t offset = at[0];
        for (std::size_t d = 1; d < Rank; ++d) offset = offset * whole_[d] + at[d];
        return offset;
    }

    traced_index offset_of(const coordinates<Rank>& at) const {
        traced_index offset = at[0];
        for (std::size_t d = 1; d < Rank; ++d) offset = offset * kept_size(&whole_, d, whole_[d]) + at[d];
        return offset;
    }

    void require_host_size(std::size_t count) const {
        if (count != size())
            refuse("the host data has ", count, " elements, but the shape ", to_string(shape_), " has ", size());
    }

    Base base_;
    shape_type shape_, whole_;
};

template <class Base, std::size_t Rank>
inline constexpr bool may_repeat<shaped_view<Base, Rank>> = may_repeat<Base>;

struct reshape_function {
    template <sized_device_range R, std::size_t Rank>
    auto operator()(R&& range, const shape<Rank>& wanted) const {
        const auto base = view_of(range);
        if (finite(base.size()) != wanted.size()) {
            std::string own = concat(base.size(), " elements");
            if constexpr (shaped_range<R>) own = "the shape " + to_string(range.shape());
            refuse("a range of ", own, " cannot take the shape ", to_string(wanted), ", which has ", wanted.size());
        }
        return shaped_view<view_t<R>, Rank>(base, wanted, wanted);
    }
};

/// A shaped range as a `shaped_view`.
template <shaped_range R>
auto shaped(R&& range) {
    if constexpr (view<std::remove_cvref_t<R>>) return view_of(range);
    else return reshape_function{}(range, range.shape());
}

struct rows_function {
    template <shaped_range R>
    auto operator()(R&& range) const {
        return shaped(range).rows();
    }
};

} // namespace detail

/// BrookGPU's operations on ranges that have a shape.
namespace streams {

/// `reshape(range, shape)`: a view of any range with as many elements, in that shape. It has a stream's `shape`,
/// `domain`, `copy_from` and `copy_to`, prints like one, and is writable if the range is.
inline constexpr detail::reshape_function reshape;

/// `rows(stream)`: its rows along the last dimension, as `views::chunk` gives those of a range.
inline constexpr detail::rows_function rows;

} // namespace streams
} // namespace rill
