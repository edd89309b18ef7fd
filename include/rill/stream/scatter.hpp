// A scatter whose indices may repeat.
#pragma once

#include <rill/algorithm/by_key.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/algorithm/sort.hpp>
#include <rill/stream/shaped_view.hpp>

namespace rill {
namespace detail {

struct last_wins {
    auto operator()(const auto& /*earlier*/, const auto& later) const { return later; }
};

/// The row-major number of the element at an index or a position, or the size if there is none.
template <class Index, std::size_t Rank>
traced_index number_in(const shape<Rank>& extents, const Index& index) {
    if constexpr (traced_number<Index>) {
        static_assert(std::integral<plain_t<Index>>, "rill: the indices of a scatter must be integers");
        return rill::min(cast<std::size_t>(index), extents.size());
    } else {
        static_assert(std::tuple_size_v<Index> == Rank, "rill: a position needs one integer for each dimension");
        traced_index number;
        traced<bool> is_outside;
        std::size_t d = 0;
        for_each_part<host_t<Index>>(index, [&](const auto& coordinate) {
            const traced_index at = number_in(shape<1>(extents[d]), coordinate);
            is_outside = is_outside | (at == extents[d]);
            number = number * extents[d++] + at;
        });
        return where(is_outside, extents.size(), number);
    }
}

struct scatter_stream_function {
    template <shaped_range Values, shaped_range Indices, shaped_range Out, function_object Operator = last_wins>
        requires writable_device_range<Out>
    void operator()(Values&& values, Indices&& indices, Out&& out, const Operator& op = {},
                    optional_queue queue = {}) const {
        const call_scope call("streams::scatter");
        using T = value_t<Out>;
        require_same_shape(values.shape(), indices.shape(), "the values and the indices of a scatter");
        if (values.size() == 0) return;
        const target where = target_of(view_of(out), queue);
        const auto extents = out.shape();
        const auto number = [&](const auto& index) { return number_in(extents, index); };
        const auto keys = scratch_copy(make_transform{}(view_of(indices), number), where);
        if (const std::size_t strays = rill::count_if(keys, _1 == extents.size(), where.queue()))
            refuse(strays, " of the ", keys.size(), " indices of a scatter lie outside the shape ", to_string(extents));

        // A stable sort brings each element's values together, in their order.
        const auto terms = scratch_view<T>(where, keys.size());
        copy_elements(view_of(values), terms, where.queue());
        rill::sort_by_key(keys, terms.begin(), where.queue());
        const auto places = scratch_view<std::size_t>(where, std::min(keys.size(), extents.size()));
        const auto folds = scratch_view<T>(where, places.size());
        const auto end =
            rill::reduce_by_key(keys, terms.begin(), places.begin(), folds.begin(), op, where.queue()).first;

        const auto fold_in = [&](auto& pair) {
            std::get<0>(pair) = convert<T>(detail::invoke(op, std::get<0>(pair), std::get<1>(pair)));
        };
        run_for_each(views::zip(trusted_gather(out, between(places.begin(), end)), folds), fold_in, where.queue());
    }
};

} // namespace detail

namespace streams {

/// `scatter(values, indices, out, op)` does `out[indices[i]] = op(out[indices[i]], values[i])` for each `i` in
/// row-major order, in the type of `out`. So indices may repeat, and `op` must be associative but need not commute.
/// Without `op` it assigns, and the last value wins.
///
/// An index is an integer, which counts the elements of `out` in row-major order, or a position: an array or a tuple
/// of one integer for each dimension. If any lies outside, that is an error and nothing is written. The call waits,
/// and needs scratch memory to sort the values with 64-bit keys.
inline constexpr detail::with_defaults<detail::scatter_stream_function, detail::last_wins> scatter;

} // namespace streams
} // namespace rill
