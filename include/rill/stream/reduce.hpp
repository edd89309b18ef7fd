// Folds of a stream, or of each of its blocks, in row-major order.
#pragma once

#include <rill/algorithm/forms.hpp>
#include <rill/engine/segmented_reduce/segmented_reduce.hpp>
#include <rill/stream/shaped_view.hpp>

namespace rill {
namespace detail {

/// Takes elements as blocks of `length` rows of `width`, and folds each `piece` rows of a block into one.
struct fold_pass {
    std::size_t length, piece, width;

    std::size_t pieces() const { return divide_up(length, piece); }
};

/// The passes that fold the shape `from` to `to`: at least one. The last dimension goes first, which keeps the order.
/// A work-item folds at most `longest_piece` rows, since nothing else would spread a few long columns over a device.
template <std::size_t Rank>
std::vector<fold_pass> fold_passes(const shape<Rank>& from, const shape<Rank>& to, std::size_t longest_piece) {
    std::vector<fold_pass> passes;
    std::size_t length = 1, width = 1;
    for (std::size_t d = Rank; d-- > 0; width *= to[d]) {
        length *= from[d] / to[d];
        if (d > 0 && to[d] == 1) continue;
        for (; length > 1; length = passes.back().pieces())
            passes.push_back({length, width == 1 ? length : std::min(length, longest_piece), width});
    }
    if (passes.empty()) passes.push_back({1, 1, 1});
    return passes;
}

/// The results of a pass, as a view in which each is one loop. Neighbouring results read neighbouring elements.
template <class T, view In, class Operator>
auto folded_pieces(const In& in, const fold_pass& pass, const Operator& op) {
    return tabulated(in.size() / pass.length * pass.pieces(), [&](const traced_index& i) {
        const auto [row, column] = quotient_and_remainder(i, pass.width);
        const auto [block, piece] = quotient_and_remainder(row, pass.pieces());
        const traced_index first = (block * pass.length + piece * pass.piece) * pass.width + column;
        const auto rows = cast<std::uint32_t>(rill::min(pass.length - piece * pass.piece, pass.piece));
        const auto element = [&](const auto& k) { return convert<T>(in.read({first + k * pass.width})); };
        const auto goes_on = [&](const auto& state) { return state.first < rows; };
        const auto step = [&](const auto& state) {
            return std::pair(state.first + fixed(1U), detail::invoke(op, state.second, element(state.first)));
        };
        return while_loop(std::pair(fixed(1U), element(fixed(0U))), goes_on, step).second;
    });
}

/// The folds of the blocks of `in`, which is not empty, in scratch memory.
template <class T, view In, std::size_t Rank, class Operator>
buffer_view<T> fold_blocks(const In& in, const shape<Rank>& to, const Operator& op, const target& where) {
    const std::size_t longest_piece = most_folded_rows(where.traits());
    const auto run = [&](const auto& source, const fold_pass& pass) {
        auto folds = scratch_view<T>(where, source.size() / pass.length * pass.pieces());
        if (pass.piece > longest_piece) run_even_reduce<T>(source, folds, op, where.queue());
        else run_map(folded_pieces<T>(source, pass, op), folds, where.queue());
        return folds;
    };
    const auto passes = fold_passes(in.shape(), to, longest_piece);
    auto folds = run(in, passes.front());
    for (std::size_t k = 1; k < passes.size(); ++k) folds = run(folds, passes[k]);
    return folds;
}

struct stream_reduce_function {
    template <shaped_range R, shaped_range Out, function_object Operator = std::plus<>>
        requires writable_device_range<Out> && (!device_range<Operator>)
    void operator()(R&& range, Out&& out, const Operator& op = {}, optional_queue queue = {}) const {
        const call_scope call("streams::reduce");
        using checked [[maybe_unused]] = result_t<Operator, value_t<Out>, value_t<Out>>;
        const auto from = range.shape(), to = with_rank<rank_of<R>>(out.shape());
        bool fits = rank_of<R> == rank_of<Out>;
        for (std::size_t d = 0; d < rank_of<R>; ++d)
            fits = fits && (from[d] == to[d] || (from[d] != 0 && to[d] != 0 && from[d] % to[d] == 0));
        if (!fits)
            refuse("the shape ", to_string(from), " cannot be reduced to ", to_string(out.shape()),
                   ". The ranks must be equal, and each extent must be cut into equal blocks that are not empty");
        if (to.size() == 0) return;
        const target where = target_of(view_of(out), queue);
        run_map(fold_blocks<value_t<Out>>(shaped(range), to, op, where), view_of(out), where.queue());
    }

    template <shaped_range R, function_object Operator = std::plus<>>
        requires(!device_range<Operator>)
    [[nodiscard]] value_t<R> operator()(R&& range, const Operator& op = {}, optional_queue queue = {}) const {
        const call_scope call("streams::reduce");
        using checked [[maybe_unused]] = result_t<Operator, value_t<R>, value_t<R>>;
        const auto in = view_of(range);
        if (in.empty()) refuse("there is nothing to reduce in a stream of the shape ", to_string(range.shape()));
        const target where = target_of(in, queue);
        const auto result = scratch_view<value_t<R>>(where, 1);
        run_even_reduce<value_t<R>>(in, result, op, where.queue());
        auto fold = zeroed<value_t<R>>();
        download(result, &fold, where.queue());
        return fold;
    }
};

} // namespace detail

namespace streams {

/// `reduce(stream, op = std::plus<>{})` gives the fold of a stream that is not empty.
///
/// `reduce(stream, out, op = std::plus<>{})` sets each element of `out` to the fold of its own block of `stream`,
/// computed in the type of `out`. The ranks must be equal, and each extent of `out` must divide that of `stream`. The
/// two may overlap.
///
/// Both fold in row-major order from the first element, so `op` must be associative, but needs no identity and need
/// not commute. The grouping is the same from run to run on one device.
inline constexpr detail::with_defaults<detail::stream_reduce_function, std::plus<>> reduce;

} // namespace streams
} // namespace rill
