// C++'s operators on traced numbers. Each takes its types from the same expression on host values. `&&` and `||`
// are left to the language, which forks on their operands and so keeps the short circuit.
#pragma once

#include <rill/trace/checks.hpp>
#include <rill/trace/traced.hpp>

#include <compare>

namespace rill {
namespace detail {

/// A number, or an enum that promotes to one.
template <class T>
concept numeric = any_number<T> && std::is_convertible_v<plain_t<T>, int>;

/// The type after promotion. A scoped enum has none, and compares as the number that it is stored as.
template <class T>
struct operand_of {}; // Clang 16 forms an operator's return type before it checks the constraints
template <any_number T>
struct operand_of<T> {
    using type = decltype(+representation_t<plain_t<T>>{});
};
template <numeric T>
struct operand_of<T> {
    using type = decltype(+plain_t<T>{});
};

/// The type that the usual arithmetic conversions bring `A` and `B` to.
template <class A, class B>
using usual_t = std::common_type_t<typename operand_of<A>::type, typename operand_of<B>::type>;

template <class A, class B>
concept arithmetic_operands = numeric<A> && numeric<B> && (traced_number<A> || traced_number<B>);

template <class A, class B>
concept integer_operands = arithmetic_operands<A, B> && std::integral<usual_t<A, B>>;

template <class A, class B>
concept comparable_operands =
    arithmetic_operands<A, B> || ((traced_number<A> || traced_number<B>)&&std::same_as<plain_t<A>, plain_t<B>>);

template <class Result, class Left, class Right, class A, class B>
traced<Result> binary(op code, const A& a, const B& b, Result (*on_host)(Left, Right)) {
    const bool is_divisor = std::integral<Right> && (code == op::divide || code == op::remainder);
    if (!tracing()) {
        if (is_divisor && known_value<Right>(b) == 0) refuse("an integer is divided by zero");
        return traced<Result>(on_host(known_value<Left>(a), known_value<Right>(b)));
    }
    const node left = use_as<Left>(a);
    node right = use_as<Right>(b, is_divisor); // division by a literal compiles to a much faster multiplication
    if (is_divisor) right = checked_divisor(left, right);
    return traced_from<Result>(recorder::active().emit(code, type_of<Result>(), left, right));
}

template <class Result, class T>
traced<Result> unary(op code, const traced<T>& value, Result (*on_host)(Result)) {
    if (!tracing()) return traced<Result>(on_host(known_value<Result>(value)));
    const node operand = use_as<Result>(value);
    return traced_from<Result>(recorder::active().emit(code, type_of<Result>(), operand));
}

template <class A, class B>
using shifted_t = typename operand_of<A>::type;

// Whether the program has defined an operator for an enum. That takes host values, so the device would not run it.
#define RILL_DETAIL_HAS_OWN(symbol, ...)                                                                               \
    requires(__VA_ARGS__) { operator symbol(x, y); }

template <class... T>
concept any_enum = (std::is_enum_v<plain_t<T>> || ...);

template <class A, class B>
concept has_own_comparison = any_enum<A, B> && (RILL_DETAIL_HAS_OWN(<=>, plain_t<A> x, plain_t<B> y) ||
                                                RILL_DETAIL_HAS_OWN(<=>, plain_t<A> y, plain_t<B> x));

template <class A, class B>
concept has_own_equality = any_enum<A, B> && (RILL_DETAIL_HAS_OWN(==, plain_t<A> x, plain_t<B> y) ||
                                              RILL_DETAIL_HAS_OWN(==, plain_t<A> y, plain_t<B> x));

template <class A, class B>
concept has_own_logic =
    any_number<A> && any_number<B> && (traced_number<A> || traced_number<B>)&&any_enum<A, B> &&
    (RILL_DETAIL_HAS_OWN(&&, plain_t<A> x, plain_t<B> y) || RILL_DETAIL_HAS_OWN(||, plain_t<A> x, plain_t<B> y));

} // namespace detail

#define RILL_DETAIL_REQUIRE_BUILT_IN(has_own)                                                                          \
    static_assert(!(has_own),                                                                                          \
                  "rill: this enum has an operator of its own, which cannot be traced. Spell it out with rill::cast")

#define RILL_DETAIL_REQUIRE_BINARY(symbol, A, B)                                                                       \
    if constexpr (detail::any_enum<A, B>)                                                                              \
    RILL_DETAIL_REQUIRE_BUILT_IN(RILL_DETAIL_HAS_OWN(symbol, detail::plain_t<A>& x, detail::plain_t<B> y))

#define RILL_DETAIL_REQUIRE_UNARY(symbol)                                                                              \
    if constexpr (std::is_enum_v<T>) RILL_DETAIL_REQUIRE_BUILT_IN(requires(T x) { operator symbol(x); })

// An operand that C++ reads before it evaluates the other is taken by value: the left one of a shift, and the right one
// of an assignment.
#define RILL_DETAIL_ARITHMETIC(symbol, code, operands, result_t, Left)                                                 \
    template <class A, class B>                                                                                        \
        requires detail::operands<A, B>                                                                                \
    traced<detail::result_t<A, B>> operator symbol(Left a, const B& b) {                                               \
        RILL_DETAIL_REQUIRE_BINARY(symbol, A, B);                                                                      \
        using result = detail::result_t<A, B>;                                                                         \
        return detail::binary<result, result, result>(detail::op::code, a, b,                                          \
                                                      [](auto x, auto y) { return x symbol y; });                      \
    }                                                                                                                  \
    template <class T, class B>                                                                                        \
        requires detail::operands<traced<T>, B> && (!std::is_enum_v<T>)                                                \
    traced<T>& operator symbol##=(traced<T>& a, B b) {                                                                 \
        RILL_DETAIL_REQUIRE_BINARY(symbol## =, T, B);                                                                  \
        return a = a symbol b;                                                                                         \
    }                                                                                                                  \
    RILL_DETAIL_FORBID(class U, void operator symbol##=(detail::plain_number auto&, const traced<U>&),                 \
                       "this variable must be traced. Start it from rill::lift(value)");

RILL_DETAIL_ARITHMETIC(+, add, arithmetic_operands, usual_t, const A&)
RILL_DETAIL_ARITHMETIC(-, subtract, arithmetic_operands, usual_t, const A&)
RILL_DETAIL_ARITHMETIC(*, multiply, arithmetic_operands, usual_t, const A&)
RILL_DETAIL_ARITHMETIC(/, divide, arithmetic_operands, usual_t, const A&)
RILL_DETAIL_ARITHMETIC(%, remainder, integer_operands, usual_t, const A&)
RILL_DETAIL_ARITHMETIC(&, bit_and, integer_operands, usual_t, const A&)
RILL_DETAIL_ARITHMETIC(|, bit_or, integer_operands, usual_t, const A&)
RILL_DETAIL_ARITHMETIC(^, bit_xor, integer_operands, usual_t, const A&)
RILL_DETAIL_ARITHMETIC(<<, shift_left, integer_operands, shifted_t, A)
RILL_DETAIL_ARITHMETIC(>>, shift_right, integer_operands, shifted_t, A)
#undef RILL_DETAIL_ARITHMETIC

#define RILL_DETAIL_COMPARISON(symbol, code, has_own_rewrite)                                                          \
    template <class A, class B>                                                                                        \
        requires detail::comparable_operands<A, B>                                                                     \
    traced<bool> operator symbol(const A& a, const B& b) {                                                             \
        RILL_DETAIL_REQUIRE_BINARY(symbol, A, B);                                                                      \
        RILL_DETAIL_REQUIRE_BUILT_IN((detail::has_own_rewrite<A, B>));                                                 \
        using common = detail::usual_t<A, B>;                                                                          \
        return detail::binary<bool, common, common>(detail::op::code, a, b,                                            \
                                                    [](auto x, auto y) { return x symbol y; });                        \
    }
RILL_DETAIL_COMPARISON(<, less, has_own_comparison)
RILL_DETAIL_COMPARISON(>, greater, has_own_comparison)
RILL_DETAIL_COMPARISON(<=, less_equal, has_own_comparison)
RILL_DETAIL_COMPARISON(>=, greater_equal, has_own_comparison)
RILL_DETAIL_COMPARISON(==, equal, has_own_equality)
RILL_DETAIL_COMPARISON(!=, not_equal, has_own_equality)
#undef RILL_DETAIL_COMPARISON

/// Forks, and gives the host's ordering type.
template <class A, class B>
    requires detail::comparable_operands<A, B>
auto operator<=>(const A& a, const B& b)
    -> std::conditional_t<std::integral<detail::usual_t<A, B>>, std::strong_ordering, std::partial_ordering> {
    if (a < b) return std::strong_ordering::less;
    if (a > b) return std::strong_ordering::greater;
    if constexpr (!std::integral<detail::usual_t<A, B>>)
        if (a != b) return std::partial_ordering::unordered;
    return std::strong_ordering::equal;
}

template <detail::numeric T>
auto operator+(const traced<T>& value) {
    RILL_DETAIL_REQUIRE_UNARY(+);
    return traced<decltype(+T{})>(value);
}

template <detail::numeric T>
auto operator-(const traced<T>& value) {
    RILL_DETAIL_REQUIRE_UNARY(-);
    return detail::unary<decltype(+T{})>(detail::op::negate, value, [](auto x) { return -x; });
}

template <detail::numeric T>
    requires(!detail::real_number<T>)
auto operator~(const traced<T>& value) {
    RILL_DETAIL_REQUIRE_UNARY(~);
    return detail::unary<decltype(+T{})>(detail::op::complement, value, [](auto x) { return ~x; });
}

template <detail::numeric T>
traced<bool> operator!(const traced<T>& value) {
    RILL_DETAIL_REQUIRE_UNARY(!);
    return detail::unary<bool>(detail::op::logical_not, value, [](bool x) { return !x; });
}

template <class A, class B>
    requires detail::has_own_logic<A, B>
void operator&&(const A&, const B&) = delete; // rill: this enum has an operator of its own, which cannot be traced

template <class A, class B>
    requires detail::has_own_logic<A, B>
void operator||(const A&, const B&) = delete; // rill: this enum has an operator of its own, which cannot be traced

#undef RILL_DETAIL_REQUIRE_UNARY
#undef RILL_DETAIL_REQUIRE_BINARY
#undef RILL_DETAIL_REQUIRE_BUILT_IN
#undef RILL_DETAIL_HAS_OWN

#define RILL_DETAIL_INCREMENT(symbol, assignment)                                                                      \
    template <class T>                                                                                                 \
        requires requires(T host) { symbol host; }                                                                     \
    traced<T>& operator symbol(traced<T>& value) {                                                                     \
        return value assignment 1;                                                                                     \
    }                                                                                                                  \
    template <class T>                                                                                                 \
        requires requires(T host) { symbol host; }                                                                     \
    traced<T> operator symbol(traced<T>& value, int) {                                                                 \
        const traced<T> before = value;                                                                                \
        value assignment 1;                                                                                            \
        return before;                                                                                                 \
    }
RILL_DETAIL_INCREMENT(++, +=)
RILL_DETAIL_INCREMENT(--, -=)
#undef RILL_DETAIL_INCREMENT

} // namespace rill
