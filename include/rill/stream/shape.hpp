// The extents of a stream.
#pragma once

#include <rill/range/factories.hpp>

#include <ostream>

namespace rill {

/// The extents of 1 to 4 dimensions, outermost first as in C: `shape{rows, columns}`. It prints as `22x2`, and
/// `auto [rows, columns] = shape` takes it apart.
template <std::size_t Rank>
    requires(Rank >= 1 && Rank <= 4)
class shape {
public:
    static constexpr std::size_t rank = Rank;

    /// All extents are zero.
    shape() = default;

    /// Refuses a negative extent, and a product that no range can have.
    template <std::integral... Extents>
        requires(sizeof...(Extents) == Rank)
    shape(Extents... extents) : shape(std::array{detail::checked_count(extents, "an extent")...}) {}

    explicit shape(const std::array<std::size_t, Rank>& extents) : extents_(extents) {
        std::size_t room = detail::unbounded / 2;
        for (const std::size_t extent : extents) room /= std::max<std::size_t>(extent, 1);
        if (room == 0) detail::refuse("the shape ", to_string(*this), " has too many elements");
    }

    std::size_t operator[](std::size_t dimension) const { return extents_.at(dimension); }

    template <std::size_t Dimension>
    std::size_t get() const {
        return std::get<Dimension>(extents_);
    }

    /// The number of elements.
    std::size_t size() const {
        std::size_t product = 1;
        for (const std::size_t extent : extents_) product *= extent;
        return product;
    }

    bool operator==(const shape&) const = default;

    friend std::string to_string(const shape& shown) {
        std::string text;
        for (const std::size_t extent : shown.extents_) text += detail::concat(text.empty() ? "" : "x", extent);
        return text;
    }

    friend std::ostream& operator<<(std::ostream& out, const shape& shown) { return out << to_string(shown); }

private:
    std::array<std::size_t, Rank> extents_{};
};

template <std::integral... Extents>
shape(Extents...) -> shape<sizeof...(Extents)>;

/// A stream, or a view that has a shape: a window, or what `streams::reshape`, `indices` or `ramp` gives.
template <class R>
concept shaped_range = sized_device_range<R> && requires(R& range) { rill::shape(range.shape()); };

namespace detail {

template <shaped_range R>
inline constexpr std::size_t rank_of = std::remove_cvref_t<decltype(std::declval<R&>().shape())>::rank;

/// The shape whose extent in dimension `d` is `extent(d)`.
template <std::size_t Rank, class Extent>
shape<Rank> shape_from(const Extent& extent) {
    std::array<std::size_t, Rank> extents{};
    for (std::size_t d = 0; d < Rank; ++d) extents[d] = extent(d);
    return shape<Rank>(extents);
}

/// `from` with another rank: its last dimensions stay the last, and new ones have the extent 1.
template <std::size_t Rank, std::size_t From>
shape<Rank> with_rank(const shape<From>& from) {
    return shape_from<Rank>([&](std::size_t d) { return d + From < Rank ? 1 : from[d + From - Rank]; });
}

/// `from` with another first extent.
template <std::size_t Rank>
shape<Rank> with_rows(const shape<Rank>& from, std::size_t rows) {
    return shape_from<Rank>([&](std::size_t d) { return d == 0 ? rows : from[d]; });
}

/// `what` names the two, as in "the outputs".
template <std::size_t A, std::size_t B>
void require_same_shape(const shape<A>& a, const shape<B>& b, const char* what) {
    if (A != B || a != with_rank<A>(b))
        refuse(what, " must have one shape, but they have ", to_string(a), " and ", to_string(b));
}

} // namespace detail
} // namespace rill

template <std::size_t Rank>
struct std::tuple_size<rill::shape<Rank>> : std::integral_constant<std::size_t, Rank> {};

template <std::size_t Dimension, std::size_t Rank>
struct std::tuple_element<Dimension, rill::shape<Rank>> {
    using type = std::size_t;
};
