// The symbolic number that generic lambdas receive. Its conversions are strict wherever a loose one would let a
// lambda mean one thing on the host and another on the device.
#pragma once

#include <rill/trace/symbol.hpp>

#include <limits>

/// Declares a function template that must not be called, so that `why` stands in the error's own line, ahead of the
/// backtrace through the user's lambda. GCC prints template arguments there. Its `unavailable` would not do, because it
/// fires even where a type trait only asks.
#ifdef __clang__
#define RILL_DETAIL_FORBID(parameter, declaration, why)                                                                \
    template <parameter>                                                                                               \
    declaration __attribute__((unavailable("rill: " why)))
#else
#define RILL_DETAIL_FORBID(parameter, declaration, why)                                                                \
    template <parameter, ::rill::detail::advice Why = "rill: " why>                                                    \
    declaration = delete
#endif

namespace rill {
namespace math {

/// A base of traced values, so that an unqualified `sqrt(x)` finds `rill::math::sqrt`.
struct found_by_argument {};

} // namespace math

namespace detail {

template <std::size_t Size>
struct advice {
    constexpr advice(const char (&words)[Size]) { std::copy_n(words, Size, text); }
    char text[Size]{};
};

template <class T>
inline constexpr bool is_traced = false;
template <class T>
inline constexpr bool is_traced<traced<T>> = true;

template <class T>
concept traced_number = is_traced<T>;

template <class T>
concept any_number = plain_number<T> || traced_number<T>;

template <class T>
struct plain_of {
    using type = T;
};
template <class T>
struct plain_of<traced<T>> {
    using type = T;
};
template <class T>
using plain_t = typename plain_of<T>::type;

/// Whether `condition ? T{} : U{}` has the type `T` on the host, so that `U` may convert to a traced `T` implicitly.
template <class U, class T>
concept widens_to = plain_number<U> && std::same_as<std::common_type_t<U, T>, T>;

/// A host number that becomes a traced `T` only when it is told to.
template <class U, class T>
concept needs_cast_to = !is_traced<U> && std::is_arithmetic_v<U> && std::is_arithmetic_v<T> &&
                        (!widens_to<U, T> || (std::same_as<U, bool> && !std::same_as<T, bool>));

template <class T>
concept host_number = plain_number<T> && !std::same_as<T, bool>;

template <class U, class T>
concept castable_to = requires(U value) { static_cast<T>(value); };

/// The library's way into the private parts of public types.
struct internals {
    static auto& of(auto& value) { return value.symbol_; }
    static void assign(auto& container, const auto& elements) { container.assign_with_context(elements); }
    static auto view(auto& container) -> decltype(container.as_view()) { return container.as_view(); }
};

/// `value` as a `T`, where no function is being traced and so every value is known.
template <plain_number T, any_number U>
T known_value(const U& value) {
    if constexpr (plain_number<U>) return static_cast<T>(value);
    else return static_cast<T>(internals::of(value).template known<plain_t<U>>());
}

/// `value` as a node of type `T`, converted as `static_cast` would.
template <plain_number T, any_number U>
node use_as(const U& value, bool may_be_literal = false) {
    recorder& tape = recorder::active();
    if constexpr (plain_number<U>) {
        return tape.emit_number({bits_of(static_cast<T>(value)), type_of<T>(), may_be_literal});
    } else {
        const node own = internals::of(value).use(type_of<plain_t<U>>());
        return std::same_as<plain_t<U>, T> ? own : tape.emit(op::cast, type_of<T>(), own);
    }
}

template <plain_number T>
traced<T> traced_from(node value) {
    traced<T> made;
    internals::of(made).bind(value, false);
    return made;
}

/// A number that is the same in every call, and so belongs in the kernel's text.
template <plain_number T>
traced<T> fixed(T value) {
    return tracing() ? traced_from<T>(use_as<T>(value, true)) : traced<T>(value);
}

} // namespace detail

/// Stands for a number or an enum of type `T` while a function is traced. It has C++'s operators, with C++'s
/// promotions and conversions. Turning one into `bool` forks the trace.
template <class T>
class traced : public math::found_by_argument {
public:
    /// Zero.
    traced() = default;
    traced(const traced& other) : symbol_(other.symbol_, detail::type_of<T>) {}
    ~traced() = default;

    template <detail::castable_to<T> U>
    explicit(!detail::widens_to<U, T>) traced(const traced<U>& other) {
        set(other);
    }

    template <detail::plain_number U>
        requires detail::castable_to<U, T>
    explicit(std::same_as<U, bool> || !detail::widens_to<U, T>) traced(U host) {
        set(host);
    }

    // The parameter pack makes this a worse match than the constructor above, wherever that one is allowed.
    RILL_DETAIL_FORBID(detail::needs_cast_to<T> U, traced(U, auto...),
                       "a traced value takes no bool and no number that it would narrow. "
                       "Use rill::where(c, a, b) or rill::cast<T>(x)");

    template <std::same_as<bool> Bool>
    explicit(!std::same_as<T, bool>) operator Bool() const {
        if (!detail::tracing()) return detail::known_value<bool>(*this);
        return detail::recorder::active().fork(detail::use_as<bool>(*this));
    }

    // A forbidden conversion still takes part in `?:` and in overloading. So the implicit one goes only to a type that
    // lambdas never use, and that <cmath> has overloads for.
    RILL_DETAIL_FORBID(std::same_as<long double> Host, operator Host() const,
                       "a traced value is no host number. Use rill::math::sqrt and the like");
    RILL_DETAIL_FORBID(detail::host_number Host, explicit operator Host() const,
                       "a traced value is no host number. Use rill::cast<T>(x)");

    // The right side is taken by value, since for numbers it is read before the left one is evaluated.
    traced& operator=(traced other) {
        set(other);
        return *this;
    }

    /// Narrows, as assignment does on the host.
    template <detail::any_number U>
        requires std::is_assignable_v<T&, detail::plain_t<U>>
    traced& operator=(U other) {
        set(other);
        return *this;
    }

private:
    friend detail::internals;

    template <class U>
    void set(const U& value) {
        if (detail::tracing()) symbol_.assign(detail::use_as<T>(value));
        else symbol_.assign_known(detail::bits_of(detail::known_value<T>(value)));
    }

    detail::symbol symbol_;
};

} // namespace rill

namespace std {

/// @name The standard library's own versions assert that `low` is not above `high`, which would fail on one of the
/// traced paths
/// @{
template <class T, class Compare>
const rill::traced<T>& clamp(const rill::traced<T>& value, const rill::traced<T>& low, const rill::traced<T>& high,
                             Compare compare) {
    return compare(value, low) ? low : compare(high, value) ? high : value;
}

template <class T>
const rill::traced<T>& clamp(const rill::traced<T>& value, const rill::traced<T>& low, const rill::traced<T>& high) {
    return value < low ? low : high < value ? high : value;
}
/// @}

} // namespace std

/// The limits of `T`, with its extreme values as traced ones.
template <class T>
struct std::numeric_limits<rill::traced<T>> : std::numeric_limits<T> {
#define RILL_DETAIL_LIMIT(name)                                                                                        \
    static rill::traced<T> name() { return rill::traced<T>(std::numeric_limits<T>::name()); }
    RILL_DETAIL_LIMIT(min)
    RILL_DETAIL_LIMIT(max)
    RILL_DETAIL_LIMIT(lowest)
    RILL_DETAIL_LIMIT(epsilon)
    RILL_DETAIL_LIMIT(round_error)
    RILL_DETAIL_LIMIT(infinity)
    RILL_DETAIL_LIMIT(quiet_NaN)
    RILL_DETAIL_LIMIT(signaling_NaN)
    RILL_DETAIL_LIMIT(denorm_min)
#undef RILL_DETAIL_LIMIT
};
