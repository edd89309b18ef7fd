// How the arguments of a stream kernel are told apart, and how its inputs are brought to one shape.
#pragma once

#include <rill/algorithm/algorithm.hpp>
#include <rill/range/zip.hpp>
#include <rill/stream/shaped_view.hpp>

namespace rill::detail {

/// `Shaped` as it is seen from the shape `to`: in each dimension, position `i` reads `i * extent / to`, rounded down.
template <class Shaped, std::size_t Rank>
class resized_view : public view_interface<resized_view<Shaped, Rank>> {
public:
    using value_type = typename Shaped::value_type;
    static constexpr bool writable = false;

    resized_view() = default;

    resized_view(Shaped source, const shape<Rank>& to)
        : source_(std::move(source)), from_(with_rank<Rank>(source_.shape())), to_(to) {
        const auto refuse_because = [&](const char* reason) {
            refuse_call("an input of the shape ", to_string(source_.shape()), " cannot be resized to ", to_string(to),
                        reason);
        };
        if (own_rank > Rank) refuse_because(", which has fewer dimensions");
        for (std::size_t d = 0; d < Rank; ++d)
            if (to[d] != 0 && (from_[d] == 0 || std::max(from_[d], to[d]) % std::min(from_[d], to[d]) != 0))
                refuse_because(". In each dimension, one extent must be a multiple of the other");
    }

    std::size_t size() const { return to_.size(); }

    auto read(const position& at) const {
        if (from_ == to_ || size() == 0) return source_.read(at);
        const auto wanted = coordinates_of(at, to_);
        coordinates<own_rank> place;
        for (std::size_t back = 1; back <= std::min(own_rank, Rank); ++back) {
            const std::size_t d = Rank - back;
            place[own_rank - back] = quotient(wanted[d] * divide_up(from_[d], to_[d]), divide_up(to_[d], from_[d]));
        }
        return source_.read_at(place);
    }

private:
    static constexpr std::size_t own_rank = rank_of<Shaped>;

    Shaped source_;
    shape<Rank> from_, to_;
};

/// Tuples of the elements that the positions of `to` read.
template <class... Inputs, std::size_t Rank>
auto resized_inputs(const std::tuple<Inputs...>& inputs, const shape<Rank>& to) {
    return std::apply([&](const Inputs&... each) { return views::zip(resized_view<Inputs, Rank>(each, to)...); },
                      inputs);
}

/// Whether one of them needs the coordinates of a position of `to` to find its element.
template <class... Inputs, std::size_t Rank>
bool take_coordinates(const std::tuple<Inputs...>& inputs, const shape<Rank>& to) {
    return std::apply(
        [&](const Inputs&... each) { return ((each.takes_coordinates() || each.size() != to.size()) || ...); }, inputs);
}

/// Takes the arguments `inputs..., out, function, queue` apart, and calls `Kernel` with a tuple of the inputs as shaped
/// views, the output, the function and the queue. The queue is optional.
template <class Kernel>
struct stream_kernel {
    template <shaped_range First, class... Rest>
        requires(sizeof...(Rest) >= 2)
    auto operator()(First&& first, Rest&&... rest) const {
        const auto all = std::tie(first, rest...);
        constexpr std::size_t last = sizeof...(Rest);
        constexpr bool has_queue = queue_like<std::remove_cvref_t<decltype(std::get<last>(all))>>;
        constexpr std::size_t inputs = last - (has_queue ? 2 : 1);
        optional_queue queue;
        if constexpr (has_queue) queue = std::get<last>(all);
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            static_assert(inputs > 0 && (shaped_range<decltype(std::get<I>(all))> && ...),
                          "rill: a stream kernel takes inputs, an output and a function. The inputs need a shape, "
                          "which streams::reshape gives to any range");
            return Kernel{}(std::tuple(shaped(std::get<I>(all))...), std::get<inputs>(all), std::get<inputs + 1>(all),
                            queue);
        }(std::make_index_sequence<inputs>{});
    }
};

} // namespace rill::detail
