// Views whose elements depend on the element before. That one comes from the registers, so it costs only one more load
// for each run.
#pragma once

#include <rill/range/iterator.hpp>
#include <rill/trace/invoke.hpp>

namespace rill::detail {

template <class T, class Base, class First, class Later>
class adjacent_view : public view_interface<adjacent_view<T, Base, First, Later>> {
public:
    using value_type = T;
    static constexpr bool writable = false;

    adjacent_view(Base base, First first, Later later) : base_(std::move(base)), first_(first), later_(later) {}

    auto length() const { return length_of(base_); }

    traced_t<T> read(const position& given) const {
        const position at = given.offset == 0 && given.step == 1 && !given.lags ? given : position{given.index()};
        const auto current = base_.read(at);
        return in_block<T>({}, [&] {
            if (at.i == fixed(std::size_t{0})) return convert<T>(first_(current));
            return convert<T>(later_(base_.read(at.previous()), current));
        });
    }

private:
    Base base_;
    First first_;
    Later later_;
};

/// `first(x)` for the first element of `base` and `later(previous, x)` for the others, as a `T`.
template <class T, view V, class First, class Later>
auto adjacent(const V& base, const First& first, const Later& later) {
    return adjacent_view<T, V, First, Later>(base, first, later);
}

/// Pairs of whether an element starts a group of equal neighbours, and that element.
template <view V, class Equal>
auto with_heads(const V& range, const Equal& equal) {
    using checked [[maybe_unused]] = result_t<Equal, value_t<V>, value_t<V>>;
    return adjacent<std::pair<bool, value_t<V>>>(
        range, [](const auto& x) { return std::pair(fixed(true), x); },
        [&equal](const auto& previous, const auto& x) { return std::pair(!holds(equal, previous, x), x); });
}

} // namespace rill::detail
