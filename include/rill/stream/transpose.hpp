// Copies a stream with its axes in another order.
#pragma once

#include <rill/engine/transpose/transpose.hpp>
#include <rill/stream/shaped_view.hpp>

namespace rill {
namespace detail {

struct stream_transpose {
    template <shaped_range In, shaped_range Out>
        requires writable_device_range<Out>
    void operator()(In&& in, Out&& out, const std::array<std::size_t, rank_of<In>>& axes,
                    optional_queue queue = {}) const {
        const call_scope call("streams::transpose");
        constexpr std::size_t rank = rank_of<In>;
        static_assert(rank == rank_of<Out>, "rill: a transpose has as many dimensions as its input");
        for (const std::size_t axis : axes)
            if (axis >= rank || std::ranges::count(axes, axis) > 1)
                refuse("the axes of a transpose must name each dimension from 0 to ", rank - 1, " once, but ", axis,
                       axis >= rank ? " is none of them" : " repeats");
        const shape<rank> from = in.shape(), to = shape_from<rank>([&](std::size_t d) { return from[axes[d]]; });
        if (to != out.shape())
            refuse("this transpose of the shape ", to_string(from), " has the shape ", to_string(to),
                   ", but the output has ", to_string(out.shape()));

        std::array<moved_axis, 4> moved{};
        for (std::size_t d = 0; d < rank; ++d) {
            moved[d] = {to[d], 1};
            for (std::size_t later = axes[d] + 1; later < rank; ++later) moved[d].stride *= from[later];
        }
        const auto source = view_of(in);
        const auto results = view_of(out);
        const target where = target_among(queue, results, source);
        const auto move = [&](const auto& elements, const auto& places) {
            if (suits_patches(moved)) return run_transpose(elements, places, moved, where.queue());
            const auto element = [&](const coordinates<rank>& at) {
                traced_index index;
                for (std::size_t d = 0; d < rank; ++d) index += at[d] * moved[d].stride;
                return elements.read({index});
            };
            run_map(computed_view(to, element), places, where.queue());
        };
        with_input_apart(
            source, where, [&](const auto& apart) { with_moved(move, apart, results); }, results);
    }

    /// A list in braces comes here, since a `std::array` would fill up one that is too short with zeros.
    template <shaped_range In, shaped_range Out, std::size_t Count>
        requires writable_device_range<Out>
    void operator()(In&& in, Out&& out, const std::size_t (&axes)[Count], optional_queue queue = {}) const {
        static_assert(Count == rank_of<In>, "rill: a transpose needs one axis for each dimension");
        (*this)(in, out, std::to_array(axes), queue);
    }

    template <shaped_range In, shaped_range Out>
        requires writable_device_range<Out>
    void operator()(In&& in, Out&& out, optional_queue queue = {}) const {
        std::array<std::size_t, rank_of<In>> reversed{};
        std::iota(reversed.rbegin(), reversed.rend(), std::size_t{0});
        (*this)(in, out, reversed, queue);
    }
};

} // namespace detail

namespace streams {

/// `transpose(in, out, axes)` copies `in` so that dimension `d` of `out` is dimension `axes[d]` of `in`, as in NumPy.
/// Without `axes` their order is reversed, which turns a matrix's rows into columns. `out` must have the shape that
/// results. It may overlap `in`, at the price of scratch memory for a copy.
inline constexpr detail::stream_transpose transpose;

} // namespace streams
} // namespace rill
