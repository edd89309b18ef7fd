// Helpers for streams of numbers or OpenCL vectors that mark their holes with a value.
//
// An element is a hole if it, or a vector's first component, equals `hole`. An infinity stands for both infinities,
// and a NaN for every NaN. For real numbers `hole` is optional, and is infinity. An output is sized to fit as in
// `streams::expand`, has holes in what is left of its last row, and may be an input.
#pragma once

#include <rill/algorithm/find.hpp>
#include <rill/algorithm/forms.hpp>
#include <rill/stream/expand.hpp>

#include <ranges>

namespace rill {
namespace detail {

template <class R>
concept may_have_holes = shaped_range<R> && plain_number<first_number_t<value_t<R>>>;

template <class R>
using hole_t = first_number_t<value_t<R>>;

struct default_hole {
    template <plain_number T>
    operator T() const {
        static_assert(std::floating_point<T>, "rill: this type has no infinity. Name the value that marks its holes");
        return std::numeric_limits<T>::infinity();
    }
};

/// The predicate for the elements that are no holes.
template <class Number>
auto is_value(Number hole) {
    return [hole](const auto& element) {
        const auto x = first_number(element);
        if constexpr (std::floating_point<Number>) {
            if (std::isinf(hole)) return !math::isinf(x);
            if (std::isnan(hole)) return !math::isnan(x);
        }
        return x != hole;
    };
}

struct has_value_function {
    template <may_have_holes R>
    [[nodiscard]] bool operator()(R&& range, hole_t<R> hole = default_hole{}, optional_queue queue = {}) const {
        const call_scope call("streams::has_value");
        return rill::any_of(view_of(range), is_value(hole), queue);
    }
};

struct compact_stream_function {
    template <may_have_holes R, std::size_t Rank>
    std::size_t operator()(R&& range, stream<value_t<R>, Rank>& out, hole_t<R> hole = default_hole{},
                           optional_queue queue = {}) const {
        const call_scope call("streams::compact");
        const auto in = shaped(range);
        const auto values = make_filter{}(in, is_value(hole));
        return in.size() - pack_stream(values, out, in.shape(), filled_with<value_t<R>>(hole), queue);
    }
};

struct concatenate_function {
    template <may_have_holes Left, shaped_range Right, std::size_t Rank>
        requires std::same_as<value_t<Left>, value_t<Right>>
    std::size_t operator()(Left&& left, Right&& right, stream<value_t<Left>, Rank>& out,
                           hole_t<Left> hole = default_hole{}, optional_queue queue = {}) const {
        const call_scope call("streams::concatenate");
        const auto first = shaped(left);
        const auto second = shaped(right);
        if (rank_of<Left> != rank_of<Right> ||
            with_rows(first.shape(), 0) != with_rows(with_rank<rank_of<Left>>(second.shape()), 0))
            refuse("the shapes ", to_string(first.shape()), " and ", to_string(second.shape()),
                   " cannot be concatenated. They may differ only in their first extent");
        const auto both = tabulated(first.size() + second.size(), [&](const traced_index& i) {
            return i < first.size() ? first.read({i}) : second.read({i - first.size()});
        });
        const auto values = make_filter{}(both, is_value(hole));
        return pack_stream(values, out, first.shape(), filled_with<value_t<Left>>(hole), queue);
    }
};

struct interleave_function {
    template <std::ranges::forward_range Streams, class R = std::ranges::range_reference_t<Streams>>
        requires shaped_range<R>
    void operator()(Streams&& all, stream<value_t<R>, rank_of<R>>& out, optional_queue queue = {}) const {
        const call_scope call("streams::interleave");
        if (std::ranges::empty(all)) refuse("there are no streams to interleave");
        const auto first = shaped(*std::ranges::begin(all));
        for (auto&& each : all) require_same_shape(first.shape(), each.shape(), "streams that are interleaved");
        const auto count = static_cast<std::size_t>(std::ranges::distance(all));

        // One after the other first, so that one kernel serves any number of them.
        const target where = target_of(first, queue);
        const auto joined = scratch_view<value_t<R>>(where, count * first.size());
        for (std::size_t k = 0; auto&& each : all)
            copy_elements(view_of(each), slice(joined, k++ * first.size(), first.size()), where.queue());
        const auto in_turn = tabulated(joined.size(), [&](const traced_index& j) {
            const auto [element, source] = quotient_and_remainder(j, count);
            return joined.read({source * first.size() + element});
        });
        stream_storage::reshape(out, with_rows(first.shape(), count * first.shape()[0]), where.queue());
        run_map(in_turn, view_of(out), where.queue());
    }
};

} // namespace detail

namespace streams {

/// `has_value(stream, hole = infinity)`: whether any element is no hole.
inline constexpr detail::with_defaults<detail::has_value_function, detail::default_hole> has_value;

/// `compact(stream, out, hole = infinity)` moves the elements that are no holes together, in order, and gives the
/// number of holes.
inline constexpr detail::with_defaults<detail::compact_stream_function, detail::default_hole> compact;

/// `concatenate(left, right, out, hole = infinity)` writes the elements of `left` and then of `right` without their
/// holes, so they need not be compacted, and gives the number kept. Their shapes may differ only in the first extent.
inline constexpr detail::with_defaults<detail::concatenate_function, detail::default_hole> concatenate;

/// `interleave(streams, out)` takes a host range of `n` streams or windows of one shape and any type. Element `j` of
/// `out` becomes element `j / n` of stream `j % n`, hole or not, and its first extent is `n` times theirs.
inline constexpr detail::interleave_function interleave;

} // namespace streams
} // namespace rill
