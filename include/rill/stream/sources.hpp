// What a kernel can read besides the elements of streams: its position, ramps, and any place of another stream.
#pragma once

#include <rill/stream/shaped_view.hpp>
#include <rill/trace/vector_types.hpp>

namespace rill {
namespace detail {

/// A shaped view whose elements are `element(coordinates)`.
template <std::size_t Rank, class Element>
auto computed_stream(const shape<Rank>& extents, const Element& element) {
    return reshape_function{}(computed_view(extents, element), extents);
}

struct indices_function {
    template <std::size_t Rank>
    auto operator()(const shape<Rank>& extents) const {
        return computed_stream(extents, [](const coordinates<Rank>& at) {
            traced_t<std::array<std::ptrdiff_t, Rank>> place{};
            std::copy(at.begin(), at.end(), place.begin());
            return place;
        });
    }

    template <shaped_range R>
    auto operator()(const R& range) const {
        return (*this)(range.shape());
    }
};

template <class T>
concept real_vector = opencl_vector<T> && std::floating_point<component_t<T>>;

struct ramp_function {
    template <std::floating_point T>
    auto operator()(const shape<1>& extents, T low, T high) const {
        return computed_stream(extents, [=](const auto& at) { return between(low, high, at[0], extents[0]); });
    }

    template <real_vector T>
    auto operator()(const shape<1>& extents, const T& low, const T& high) const {
        return computed_stream(extents, [=](const auto& at) {
            traced_t<T> value;
            for (std::size_t k = 0; k < width_of<T>; ++k) value.s[k] = between(low.s[k], high.s[k], at[0], extents[0]);
            return value;
        });
    }

    template <real_vector T>
        requires(width_of<T> == 2)
    auto operator()(const shape<2>& extents, const T& low, const T& high) const {
        return computed_stream(extents, [=](const auto& at) {
            return make<T>(between(low.s[0], high.s[0], at[1], extents[1]),
                           between(low.s[1], high.s[1], at[0], extents[0]));
        });
    }

private:
    template <class T>
    static traced<T> between(T low, T high, const traced_index& step, std::size_t steps) {
        return low + cast<T>(step) * (high - low) / static_cast<T>(steps);
    }
};

template <class Shaped>
class gather_stream {
public:
    static constexpr std::size_t rank = rank_of<Shaped>;

    explicit gather_stream(Shaped source) : source_(std::move(source)) {
        if (source_.empty()) refuse("there is nothing to gather in a stream of the shape ", to_string(shape()));
    }

    const rill::shape<rank>& shape() const { return source_.shape(); }

    template <numeric... Coordinates>
        requires(sizeof...(Coordinates) == rank)
    auto operator()(const Coordinates&... at) const {
        std::size_t d = 0;
        return source_.read_at({clamped(lift(at), d++)...});
    }

    template <class Place>
        requires(std::tuple_size<host_t<Place>>::value == rank)
    auto operator[](const Place& place) const {
        return [&]<std::size_t... D>(std::index_sequence<D...>) {
            return (*this)(std::get<D>(place)...);
        }(std::make_index_sequence<rank>{});
    }

private:
    template <class T>
    traced_index clamped(const traced<T>& at, std::size_t dimension) const {
        if constexpr (is_short_real<T>) {
            return clamped(+at, dimension);
        } else if constexpr (std::floating_point<T>) {
            const auto convertible = math::fmin(math::fmax(at + fixed(T{0.25}), fixed(T{0})), fixed(T{0x1p62}));
            return clamped(cast<std::size_t>(convertible), dimension);
        } else {
            const node wide = use_as<std::ptrdiff_t>(at);
            const node last = use_as<std::size_t>(kept_size(this, dimension, shape()[dimension] - 1));
            return unpack<std::size_t>(recorder::active().emit(op::clamp, type_of<std::size_t>(), wide, last));
        }
    }

    Shaped source_;
};

struct gather_stream_function {
    template <shaped_range R>
    auto operator()(R&& range) const {
        return gather_stream<decltype(shaped(range))>(shaped(range));
    }
};

} // namespace detail

namespace streams {

/// `indices(stream)` or `indices(shape)`: a shaped view in which each element is its own position, as a `std::array`
/// of `std::ptrdiff_t` in the order of the shape. As an input it is resized along with the stream.
inline constexpr detail::indices_function indices;

/// `ramp(shape, low, high)`: a shaped view in which element `i` of `n` is `low + i * (high - low) / n`, so `high` is
/// left out. With one dimension, the bounds are real numbers or OpenCL vectors of them. With two they are vectors of
/// two, whose `x` grows along a row and whose `y` grows down the rows.
inline constexpr detail::ramp_function ramp;

/// `gather(stream)` gives a lambda that captures it read-only random access: `g(row, column)`, or `g[position]` with
/// an array or a tuple. Each coordinate is clamped to the edge. An integer counts as a `std::ptrdiff_t`, so `row - n`
/// lies before the first row also if `n` is a `std::size_t`. A real one counts as `floor(c + 0.25)`, and NaN as 0. It
/// shares the stream's memory, which must not be empty, and has its `shape()`.
inline constexpr detail::gather_stream_function gather;

} // namespace streams
} // namespace rill
