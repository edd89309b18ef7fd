// Elements that are only moved need no adaptation: they move as the words that they are made of.
#pragma once

#include <rill/range/view.hpp>
#include <rill/trace/adapt_template.hpp>
#include <rill/trace/components.hpp>
#include <rill/trace/int128.hpp>

#include <bit>

namespace rill::detail {

/// Whether the device surely knows the members of `T`.
template <class T>
inline constexpr bool has_known_members =
    plain_number<T> || integer_128<T> || opencl_vector<T> || adapted_struct<T> || adapted_template<T>;

template <class... T> // NOLINTNEXTLINE(misc-redundant-expression): the types may repeat
inline constexpr bool has_known_members<std::tuple<T...>> = (has_known_members<T> && ...);

template <class A, class B>
inline constexpr bool has_known_members<std::pair<A, B>> = has_known_members<std::tuple<A, B>>;

template <class T, std::size_t N>
inline constexpr bool has_known_members<std::array<T, N>> = has_known_members<T>;

template <class T>
using word_for = std::tuple_element_t<std::countr_zero(alignof(T) | 8),
                                      std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>>;

template <class T>
using words_t = std::array<word_for<T>, sizeof(T) / sizeof(word_for<T>)>;

/// A view whose elements can be traced, or that has a `raw()` view of the same elements as words.
template <class V>
concept movable_view = has_known_members<typename V::value_type> || requires(const V& range) { range.raw(); };

/// `range` with words for elements, if it needs that and can have it. Otherwise `range` itself.
template <view V>
decltype(auto) raw_of(const V& range) {
    if constexpr (!has_known_members<typename V::value_type> && movable_view<V>) return range.raw();
    else return range;
}

template <view V>
using raw_t = std::remove_cvref_t<decltype(raw_of(std::declval<const V&>()))>;

/// Whether elements move between these views as words: the device does not know their members, they need no conversion,
/// and each view has a `raw()` form.
template <class First, class... Rest>
concept moves_as_words = !std::same_as<raw_t<First>, First> && (std::same_as<value_t<First>, value_t<Rest>> && ...) &&
                         (std::same_as<value_t<raw_t<First>>, value_t<raw_t<Rest>>> && ...);

/// Calls `move` with views between which elements are only moved: as they are, or as words.
template <class Move, view First, view... Rest>
auto with_moved(const Move& move, const First& first, const Rest&... rest) {
    if constexpr (moves_as_words<First, Rest...>) return move(raw_of(first), raw_of(rest)...);
    else return move(first, rest...);
}

} // namespace rill::detail
