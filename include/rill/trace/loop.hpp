// `for (auto i : rill::loop(n))`: a loop that runs on the device if a bound is traced, and else is plain C++.
#pragma once

#include <rill/trace/control.hpp>
#include <rill/trace/debugging.hpp>

#include <iterator>

namespace rill {
namespace detail {

/// The counter of a loop from `first` up to `last`.
template <class Index>
class loop_counter {
public:
    constexpr loop_counter(Index first, Index last) : index_(first), last_(last) {}

    constexpr bool has_turn() const { return index_ < last_; }
    constexpr Index index() const { return index_; }
    constexpr void advance() { ++index_; }

private:
    Index index_, last_;
};

/// While a function is traced, each turn records one path of the body.
template <class T>
class loop_counter<traced<T>> {
public:
    loop_counter(const traced<T>& first, const traced<T>& last) {
        if (tracing()) {
            const node from = use_as<T>(first);
            turn_ = recorder::active().first_turn(from, use_as<T>(last));
        } else {
            on_host_ = {known_value<T>(first), known_value<T>(last)};
        }
    }

    bool has_turn() const { return turn_.counter == no_node ? on_host_.has_turn() : turn_.exists; }

    traced<T> index() const {
        require_turn();
        return turn_.counter == no_node ? traced<T>(on_host_.index()) : traced_from<T>(turn_.counter);
    }

    void advance() {
        require_turn();
        if (turn_.counter == no_node) on_host_.advance();
        else turn_ = recorder::active().next_turn(turn_.counter);
    }

private:
    void require_turn() const {
        if (!has_turn()) refuse("the iterators of a loop on the device serve only a range-based `for`");
    }

    loop_counter<T> on_host_{0, 0};
    recorder::turn turn_{no_node, false};
};

/// Gives `element(i)` for each value of a counter. It is no iterator of the standard's, since it cannot be copied.
template <class Index, class Element>
class loop_iterator {
public:
    constexpr loop_iterator(const Index& first, const Index& last, Element element)
        : element_(std::move(element)), counter_(first, last) {}

    loop_iterator(const loop_iterator&) = delete;
    loop_iterator& operator=(const loop_iterator&) = delete;
    ~loop_iterator() = default;

    constexpr decltype(auto) operator*() const { return element_(counter_.index()); }
    constexpr void operator++() { counter_.advance(); }
    constexpr bool operator==(std::default_sentinel_t) const { return !counter_.has_turn(); }

private:
    Element element_;
    loop_counter<Index> counter_;
};

template <class Index, class Element>
struct loop_range {
    constexpr loop_iterator<Index, Element> begin() const { return {first, last, element}; }
    static constexpr std::default_sentinel_t end() { return {}; }

    Index first, last;
    Element element;
};

struct the_counter {
    constexpr auto operator()(const auto& i) const { return i; }
};

template <class T>
concept loop_bound = any_number<T> && std::integral<plain_t<T>> && !std::same_as<plain_t<T>, bool>;

/// `T`, traced if any of `Bounds` is.
template <class T, class... Bounds>
using traced_like = std::conditional_t<any_traced<Bounds...>, traced<T>, T>;

/// Whether an integer is below zero: a plain `bool` wherever the host can tell.
template <loop_bound T>
constexpr auto is_negative(const T& value) {
    if constexpr (std::is_unsigned_v<plain_t<T>>) return false;
    else if constexpr (any_traced<T>) return value < fixed(0);
    else return value < 0;
}

/// `std::cmp_less`.
template <loop_bound A, loop_bound B>
constexpr auto is_below(const A& a, const B& b) {
    using common = decltype(plain_t<A>{} + plain_t<B>{});
    const auto as_converted = cast<common>(a) < cast<common>(b);
    if constexpr (std::is_signed_v<common>) return as_converted;
    else return where(is_negative(a) == is_negative(b), as_converted, is_negative(a));
}

/// An `expect` that costs nothing where the host can see that it holds.
constexpr void require(const auto& condition, constant_text message) {
    if constexpr (std::same_as<decltype(condition), const bool&>)
        if (condition) return;
    expect(condition, message);
}

} // namespace detail

/// The integers from `first` up to `last`, in their common type, for a range-based `for`. If one of them is traced, so
/// is the counter, and the loop stays a loop on the device.
template <detail::loop_bound First, detail::loop_bound Last>
constexpr auto loop(const First& first, const Last& last) {
    using type = detail::common_t<First, Last>;
    using index = detail::traced_like<type, First, Last>;
    using range = detail::loop_range<index, detail::the_counter>;
    if constexpr (std::is_unsigned_v<type> && std::is_signed_v<detail::plain_t<First>>)
        detail::require(!detail::is_negative(first), "a loop with an unsigned counter starts below zero");
    if constexpr (std::is_unsigned_v<type> && std::is_signed_v<detail::plain_t<Last>>)
        return range{cast<index>(first), cast<index>(where(detail::is_negative(last), 0, last)), {}};
    else return range{cast<index>(first), cast<index>(last), {}};
}

/// The same from 0.
template <detail::loop_bound Last>
constexpr auto loop(const Last& last) {
    return loop(Last{}, last);
}

/// The same in steps, which may be negative: `loop(n - 1, -1, -1)` counts down to 0. It stops before it would reach or
/// pass `last`, so the counter never overflows. A step of zero is an error.
template <detail::loop_bound First, detail::loop_bound Last, detail::loop_bound Step>
constexpr auto loop(const First& first, const Last& last, const Step& step) {
    using type = detail::common_t<First, Last>;
    using size = std::make_unsigned_t<decltype(type{} + detail::plain_t<Step>{})>;
    using turn = detail::traced_like<size, First, Last, Step>;
    detail::require(step != 0, "a loop has a step of zero");
    const auto is_down = detail::is_negative(step);
    const auto from = cast<size>(first);
    const auto by = cast<size>(step);
    const auto forward = cast<size>(last) - from;
    const auto has_turns = where(is_down, detail::is_below(last, first), detail::is_below(first, last));
    const auto distance = where(has_turns, where(is_down, 0 - forward, forward), size{0});
    const auto stride = rill::max(where(is_down, 0 - by, by), size{1});
    const auto count = where(distance == 0U, size{0}, (distance - 1) / stride + 1);
    const auto counter = [from, by](const turn& k) { return cast<type>(from + k * by); };
    return detail::loop_range<turn, decltype(counter)>{turn{}, cast<turn>(count), counter};
}

} // namespace rill
