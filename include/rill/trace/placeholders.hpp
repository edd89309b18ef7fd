// `_1` and `_2`: the shortest way to write a small function. `_1 > 5` is `[](auto x) { return x > 5; }`.
#pragma once

#include <rill/trace/arrays.hpp>

namespace rill {
namespace detail {

/// A function that operators combine into larger ones. It works on host values too.
template <class F>
struct expression : math::found_by_argument {
    constexpr explicit expression(F body) : body(body) {}

    template <class... Args>
    constexpr auto operator()(const Args&... args) const {
        return body(args...);
    }

    F body;
};

template <class T>
inline constexpr bool is_expression = false;
template <class F>
inline constexpr bool is_expression<expression<F>> = true;

template <class... T>
concept any_expression = (is_expression<T> || ...);

template <class Operand, class... Args>
constexpr auto evaluate(const Operand& operand, const Args&... args) {
    if constexpr (is_expression<Operand>) return operand(args...);
    else return operand;
}

/// The expression that applies `function` to the values of `operands`.
template <class F, class... Operands>
constexpr auto deferred(F function, const Operands&... operands) {
    return expression([=](const auto&... args) { return function(evaluate(operands, args...)...); });
}

template <std::size_t I>
struct nth_argument {
    template <class... Args>
    constexpr auto operator()(const Args&... args) const {
        static_assert(I < sizeof...(Args), "rill: this placeholder names an argument that the function is not given");
        return std::get<I>(std::tie(args...));
    }
};

// Both operands stay inside one C++ expression, so `&&` and `||` keep their short circuit.
#define RILL_DETAIL_BINARY(symbol)                                                                                     \
    template <class A, class B>                                                                                        \
        requires any_expression<A, B>                                                                                  \
    constexpr auto operator symbol(const A& a, const B& b) {                                                           \
        return expression([=](const auto&... args) { return evaluate(a, args...) symbol evaluate(b, args...); });      \
    }
RILL_DETAIL_BINARY(+)
RILL_DETAIL_BINARY(-)
RILL_DETAIL_BINARY(*)
RILL_DETAIL_BINARY(/)
RILL_DETAIL_BINARY(%)
RILL_DETAIL_BINARY(&)
RILL_DETAIL_BINARY(|)
RILL_DETAIL_BINARY(^)
RILL_DETAIL_BINARY(<<)
RILL_DETAIL_BINARY(>>)
RILL_DETAIL_BINARY(<)
RILL_DETAIL_BINARY(>)
RILL_DETAIL_BINARY(<=)
RILL_DETAIL_BINARY(>=)
RILL_DETAIL_BINARY(==)
RILL_DETAIL_BINARY(!=)
RILL_DETAIL_BINARY(&&)
RILL_DETAIL_BINARY(||)
#undef RILL_DETAIL_BINARY

#define RILL_DETAIL_UNARY(symbol)                                                                                      \
    template <class F>                                                                                                 \
    constexpr auto operator symbol(const expression<F>& operand) {                                                     \
        return deferred([](const auto& value) { return symbol value; }, operand);                                      \
    }
RILL_DETAIL_UNARY(+)
RILL_DETAIL_UNARY(-)
RILL_DETAIL_UNARY(~)
RILL_DETAIL_UNARY(!)
#undef RILL_DETAIL_UNARY

} // namespace detail

inline constexpr detail::expression _1{detail::nth_argument<0>{}};
inline constexpr detail::expression _2{detail::nth_argument<1>{}};

} // namespace rill
