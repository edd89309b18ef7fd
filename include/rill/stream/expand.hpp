// Kernels with any number of results for each position, in streams that are sized to fit.
#pragma once

#include <rill/stream/inputs.hpp>
#include <rill/stream/stream.hpp>
#include <rill/trace/components.hpp>

namespace rill {
namespace detail {

/// A number, or an OpenCL vector with it in every component.
template <class T, class Number>
T filled_with(Number number) {
    if constexpr (opencl_vector<T>) {
        T all{};
        std::fill(std::begin(all.s), std::end(all.s), number);
        return all;
    } else {
        return number;
    }
}

/// A number itself, or the first component of an OpenCL vector.
template <class T>
auto first_number(const T& value) {
    if constexpr (any_vector<T>) return value.s[0];
    else return value;
}

template <class T>
using first_number_t = decltype(first_number(std::declval<T>()));

/// Resizes `out` to hold the outputs of `in`, writes them, and gives their number. The first extent of `out` is chosen
/// to fit, and the others are the last extents of `like`. `padding` fills the rest of the last row.
template <view In, class T, std::size_t Rank, std::size_t Like>
std::size_t pack_stream(const In& in, stream<T, Rank>& out, const shape<Like>& like, const T& padding,
                        optional_queue queue) {
    const auto row = with_rows(with_rank<Rank>(like), 1);
    if (source_size(in) == 0) return stream_storage::reshape(out, with_rows(row, 0), queue), 0;

    const trace reading = accesses_of(in);
    const buffer_view<T> room = stream_storage::all_of(out);
    const storage* const own = room.window().memory.get();
    const auto is_own = [&](const access& used) { return used.memory && used.memory->shares_allocation_with(*own); };
    const bool may_reuse = !room.empty() && std::ranges::none_of(reading.accesses, is_own);

    // With enough memory from before, one pass both counts and writes.
    const target where(queue, own ? own : reading.first_memory());
    const std::size_t count = may_reuse ? pack_outputs(in, room, where.queue()) : run_count(in, where.queue());
    const auto fitted = with_rows(row, divide_up(count, row.size()));
    if (may_reuse && fitted.size() <= room.size()) {
        stream_storage::reshape(out, fitted, where.queue());
    } else {
        stream<T, Rank> fresh(fitted, where.queue());
        if (count > 0) pack_outputs(in, view_of(fresh), where.queue());
        stream_storage::replace(out, std::move(fresh));
    }
    run_map(views::repeat(padding), slice(view_of(out), count, out.size() - count), where.queue());
    return count;
}

struct stream_expand {
    template <class Inputs, class T, std::size_t Rank, class F>
    std::size_t operator()(const Inputs& inputs, stream<T, Rank>& out, const F& function, optional_queue queue) const {
        return (*this)(inputs, std::tie(out), function, queue)[0];
    }

    template <class Inputs, class... Outs, class F>
    auto operator()(const Inputs& inputs, const std::tuple<Outs&...>& outs, const F& function,
                    optional_queue queue) const {
        const call_scope call("streams::expand");
        const auto extents = std::apply([](const auto&... each) { return largest(each.shape()...); }, inputs);
        const auto rows = resized_inputs(inputs, extents);
        return [&]<std::size_t... K>(std::index_sequence<K...> all) {
            return std::array{collect<K>(rows, extents, std::get<K>(outs), function, all, queue)...};
        }(std::index_sequence_for<Outs...>{});
    }

private:
    /// The shape that all inputs are resized to: the largest extent in each dimension, except that 0 wins over 1.
    template <std::size_t... Ranks>
    static auto largest(const shape<Ranks>&... shapes) {
        constexpr std::size_t rank = std::max({Ranks...});
        return shape_from<rank>([&](std::size_t d) {
            const bool only_stretches = ((with_rank<rank>(shapes)[d] <= 1) && ...);
            return only_stretches ? std::min({with_rank<rank>(shapes)[d]...})
                                  : std::max({with_rank<rank>(shapes)[d]...});
        });
    }

    template <bool Kept>
    static auto push_if(const auto& push) {
        if constexpr (Kept) return push;
        else return [](const auto&) {};
    }

    /// Fills output `Own`, and drops what is pushed to the others.
    template <std::size_t Own, class T, std::size_t Rank, std::size_t... K>
    static std::size_t collect(const auto& rows, const auto& extents, stream<T, Rank>& out, const auto& function,
                               std::index_sequence<K...>, optional_queue queue) {
        const auto on_row = [&](const auto& row, const auto& push) {
            std::apply([&](const auto&... x) { detail::invoke(function, x..., push_if<K == Own>(push)...); }, row);
        };
        T padding{};
        if constexpr (std::floating_point<first_number_t<T>>)
            padding = filled_with<T>(std::numeric_limits<first_number_t<T>>::infinity());
        return pack_stream(make_expand<T>{}(rows, on_row), out, extents, padding, queue);
    }
};

} // namespace detail

namespace streams {

/// `expand(inputs..., out, function)` calls `function(elements..., push)` over the largest extent of the inputs in each
/// dimension, resizing them as `transform` does. It collects what is pushed in the stream `out`, by position in
/// row-major order and then in the order of the pushes, and gives the count. With a `std::tie` of streams, `function`
/// takes a `push` for each, and the counts come in a `std::array`.
///
/// An output is sized to fit, and may be an input. Its first extent follows from the count, and its others are the last
/// extents of the inputs, so an output of rank 2 keeps their row length. The rest of the last row is filled with
/// infinity for real numbers and their vectors, and is value-initialised for other types. If an output moves to new
/// memory, its earlier windows are refused.
inline constexpr detail::stream_kernel<detail::stream_expand> expand;

} // namespace streams
} // namespace rill
