// What makes `range | views::name(args)` mean `views::name(range, args)`.
#pragma once

#include <rill/range/iterator.hpp>
#include <rill/trace/invoke.hpp>

#include <optional>

namespace rill::detail {

/// A `const R&` that exists only for inner ranges. Clang works out a result's type before it checks a constraint, and
/// would otherwise instantiate a view on a container rather than on the container's view.
template <inner_range R>
using inner_argument = const R&;

/// A view that still lacks its range. Two of them compose into one.
template <class Make>
struct pipe {
    Make make;

    template <device_range R>
    auto operator()(R&& range) const -> decltype(make(view_of(range))) {
        return make(view_of(range));
    }

    template <inner_range R>
    auto operator()(const R& range) const -> decltype(make(std::declval<inner_argument<R>>())) {
        return make(range);
    }
};

template <class Make>
pipe(Make) -> pipe<Make>;

template <device_range R, class Make>
auto operator|(R&& range, const pipe<Make>& stage) -> decltype(stage(range)) {
    return stage(range);
}

template <inner_range R, class Make>
auto operator|(const R& range, const pipe<Make>& stage) -> decltype(stage(std::declval<inner_argument<R>>())) {
    return stage(range);
}

template <inner_range R, class Make>
    requires(!callable<const pipe<Make>&, const R&>)
void operator|(const R&, const pipe<Make>&) = delete; // rill: a row or span has no such view. See doc/rows.md

template <host_range R, class Make>
void operator|(R&&, const pipe<Make>&) = delete; // rill: this is host data. Copy it to a rill::vector

template <unsized_range R, class Make>
    requires(!callable<const pipe<Make>&, R&>)
void operator|(R&&, const pipe<Make>&) = delete; // rill: filter and expand have no size. Use rill::to_vector first

template <class First, class Second>
auto operator|(const pipe<First>& first, const pipe<Second>& second) {
    return pipe{[=](const auto& range) { return second(first(range)); }};
}

/// A view with one argument besides its range.
template <class Make>
struct adaptor {
    template <device_range R, class Argument>
    auto operator()(R&& range, Argument&& argument) const -> decltype(Make{}(view_of(range), argument)) {
        return Make{}(view_of(range), argument);
    }

    template <inner_range R, class Argument>
    auto operator()(const R& range, const Argument& argument) const
        -> decltype(Make{}(std::declval<inner_argument<R>>(), argument)) {
        return Make{}(range, argument);
    }

    template <host_range R, class Argument>
    void operator()(R&&, Argument&&) const = delete; // rill: this is host data. Copy it to a rill::vector

    template <host_range R>
    void operator()(R&&) const = delete; // rill: this is host data. Copy it to a rill::vector

    template <class Argument>
    auto operator()(Argument&& argument) const {
        if constexpr (device_range<Argument>) return bound(view_of(argument));
        else return bound(std::forward<Argument>(argument));
    }

private:
    template <class Argument>
    static auto bound(Argument argument) {
        return pipe{[argument]<class V>(const V& range) -> decltype(Make{}(range, std::declval<const Argument&>())) {
            return Make{}(range, argument);
        }};
    }
};

/// Holds a function so that views, and with them iterators, can be assigned, which lambdas with captures cannot.
template <class F>
class function_box {
public:
    function_box() = default;
    explicit function_box(const F& function) : held_(function) {}
    function_box(const function_box&) = default;
    ~function_box() = default;

    function_box& operator=(const function_box& other) {
        if (this == &other) return *this;
        held_.reset();
        if (other.held_) held_.emplace(*other.held_);
        return *this;
    }

    const F& operator*() const { return held_.value(); } // NOLINT(bugprone-unchecked-optional-access): throws

private:
    std::optional<F> held_;
};

} // namespace rill::detail
