// Kernels with one result for each position of their output.
#pragma once

#include <rill/engine/grid/grid.hpp>
#include <rill/stream/inputs.hpp>

namespace rill {
namespace detail {

struct stream_transform {
    template <class Inputs, class Out, class F>
    void operator()(const Inputs& inputs, Out& out, const F& function, optional_queue queue) const {
        const call_scope call("streams::transform");
        const auto [results, extents] = destination(out);
        const auto on_row = [&](const auto& row) {
            return std::apply([&](const auto&... x) { return detail::invoke(function, x...); }, row);
        };
        const auto values = make_transform{}(resized_inputs(inputs, extents), on_row);
        if constexpr (decltype(extents)::rank > 1)
            if (suits_grid(grid_of(extents)) && take_coordinates(inputs, extents))
                return write_by_grid(values, results, grid_of(extents), queue);
        copy_elements(values, results, queue);
    }

private:
    template <view In, view Out>
    static void write_by_grid(const In& in, const Out& out, const std::array<std::size_t, 3>& grid,
                              optional_queue queue) {
        if (try_grid_map(in, out, grid, queue) == overlap::none) return;
        const target where = target_of(out, queue);
        const auto staged = scratch_view<value_t<Out>>(where, out.size());
        try_grid_map(in, staged, grid, where.queue());
        run_map(staged, out, where.queue());
    }

    /// A view that takes the function's results, and its shape.
    template <class Out>
    static auto destination(Out& out) {
        if constexpr (is_tuple<std::remove_const_t<Out>>) {
            const auto extents = std::get<0>(out).shape();
            const auto zipped = [&](auto&... each) {
                (require_same_shape(extents, each.shape(), "the outputs"), ...);
                return views::zip(destination(each).first...);
            };
            return std::pair(std::apply(zipped, out), extents);
        } else {
            static_assert(shaped_range<Out> && writable_device_range<Out>,
                          "rill: the output must be a writable stream or window, or a std::tie of them");
            return std::pair(shaped(out), out.shape());
        }
    }
};

} // namespace detail

namespace streams {

/// `transform(inputs..., out, function)` sets each element of `out` to `function` of one element of each input. For
/// several outputs, `out` is a `std::tie` of streams or windows that have one shape and no element in common, and
/// `function` gives a tuple.
///
/// Inputs are resized to the output's shape: in each dimension, position `i` reads `i * input extent / output extent`,
/// rounded down, and one extent must be a multiple of the other. An input of lower rank has leading extents of 1.
/// Inputs and gathers may overlap the output in any way: the function sees the elements from before the call.
inline constexpr detail::stream_kernel<detail::stream_transform> transform;

} // namespace streams
} // namespace rill
