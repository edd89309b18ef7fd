// Lets an engine with one type of element take two ranges whose types differ.
#pragma once

#include <rill/range/transform.hpp>
#include <rill/range/zip.hpp>
#include <rill/trace/control.hpp>

namespace rill::detail {

/// An element of one of two ranges: whether it is of the second, and a place for each type.
template <class A, class B>
using either_t = std::tuple<bool, value_t<A>, value_t<B>>;

/// An output that takes an `either_t`, and converts the element in it from its own type.
template <class Either, class Out, bool TakesSecond>
struct either_output : view_interface<either_output<Either, Out, TakesSecond>> {
    using value_type = Either;
    static constexpr bool writable = true;

    Out base;

    auto length() const { return length_of(base); }
    auto read(const position&) const { return blank<Either>(); }

    void write(const position& at, const auto& x) const {
        if constexpr (TakesSecond) base.write(at, select<value_t<Out>>(std::get<0>(x), std::get<2>(x), std::get<1>(x)));
        else write_converted(base, at, std::get<1>(x));
    }
};

/// Calls `use(first, second, out, of_first, of_second)` with views that all have one type of element. `of_first` and
/// `of_second` turn such an element back into one of `a` or of `b`. Unless the output `TakesSecond`, the type of `b`
/// need not convert to that of `out`.
template <bool TakesSecond = true, view A, view B, view Out, class Use>
auto in_one_type(const A& a, const B& b, const Out& out, const Use& use) {
    if constexpr (std::same_as<value_t<A>, value_t<B>>) {
        return use(a, b, out, std::identity{}, std::identity{});
    } else {
        const auto first = [](const auto& x) { return std::tuple(fixed(false), x, blank<value_t<B>>()); };
        const auto second = [](const auto& x) { return std::tuple(fixed(true), blank<value_t<A>>(), x); };
        const auto results = [&] {
            if constexpr (std::same_as<value_t<Out>, anything>) return out;
            else return either_output<either_t<A, B>, Out, TakesSecond>{{}, out};
        };
        return use(make_transform{}(a, first), make_transform{}(b, second), results(), member<1>, member<2>);
    }
}

} // namespace rill::detail
