// Scalars that are computed from others. Each takes a launch, so a formula is quicker as one `async::evaluate`, and
// quickest inside the function that uses it.
#pragma once

#include <rill/algorithm/algorithm.hpp>
#include <rill/algorithm/predicates.hpp>

namespace rill {
namespace detail {

struct evaluate_function {
    template <function_object F>
    [[nodiscard]] scalar<result_t<F>> operator()(const F& function, optional_queue queue = {}) const {
        const call_scope call("evaluate");
        return evaluate<to_scalar, result_t<F>>([&] { return detail::invoke(function); }, queue);
    }
};

template <class A, class B>
concept scalar_operands = (is_scalar<A> && (is_scalar<B> || plain_number<B>)) || (plain_number<A> && is_scalar<B>);

} // namespace detail

namespace async {

/// `evaluate(function)`: what a device function without parameters gives, as a scalar. It may read scalars and spans.
inline constexpr detail::evaluate_function evaluate;

} // namespace async

/// @name Operators on a scalar and another or a number, which give a scalar
/// @{
#define RILL_DETAIL_SCALAR_OPERATOR(symbol)                                                                            \
    template <class A, class B>                                                                                        \
        requires detail::scalar_operands<A, B>                                                                         \
    auto operator symbol(const A& a, const B& b) {                                                                     \
        return async::evaluate([&] { return detail::lifted(a) symbol detail::lifted(b); });                            \
    }
RILL_DETAIL_SCALAR_OPERATOR(+)
RILL_DETAIL_SCALAR_OPERATOR(-)
RILL_DETAIL_SCALAR_OPERATOR(*)
RILL_DETAIL_SCALAR_OPERATOR(/)
RILL_DETAIL_SCALAR_OPERATOR(%)
RILL_DETAIL_SCALAR_OPERATOR(<)
RILL_DETAIL_SCALAR_OPERATOR(>)
RILL_DETAIL_SCALAR_OPERATOR(<=)
RILL_DETAIL_SCALAR_OPERATOR(>=)
RILL_DETAIL_SCALAR_OPERATOR(==)
RILL_DETAIL_SCALAR_OPERATOR(!=)
RILL_DETAIL_SCALAR_OPERATOR(&&)
RILL_DETAIL_SCALAR_OPERATOR(||)
#undef RILL_DETAIL_SCALAR_OPERATOR

template <class T>
auto operator-(const scalar<T>& a) {
    return async::evaluate([&] { return -*a; });
}

template <class T>
scalar<bool> operator!(const scalar<T>& a) {
    return async::evaluate([&] { return !*a; });
}
/// @}

} // namespace rill
