// Calls a user's function on traced values.
#pragma once

#include <rill/core/optional_queue.hpp>
#include <rill/trace/arrays.hpp>

#include <complex>
#include <functional>

namespace rill::detail {

/// Anything that may stand where an algorithm takes a function. What a generic lambda accepts cannot be asked
/// without compiling it, so that is checked on use, where the error can name the fix.
template <class F>
concept function_object = std::copy_constructible<std::decay_t<F>> && !queue_like<F> && !plain_number<F>;

/// `std::plus<int>` and its kin take host numbers, so their transparent forms run in their place.
template <class F>
struct traceable_form {
    static const F& of(const F& function) { return function; }
};

template <template <class> class Operator, class T, class Result>
struct typed_operator {
    template <class... Args>
        requires std::invocable<Operator<T>, std::conditional_t<true, T, Args>...>
    traced_t<Result> operator()(const Args&... args) const {
        return convert<Result>(Operator<void>{}(convert<T>(args)...));
    }
    static typed_operator of(const Operator<T>&) { return {}; }
};

template <class T>
inline constexpr bool is_built_in = std::is_arithmetic_v<T>;

template <template <class...> class Parts, class... T>
inline constexpr bool is_built_in<Parts<T...>> =
    (is_tuple<Parts<T...>> ||
     std::same_as<Parts<T...>, std::complex<std::tuple_element_t<0, std::tuple<T..., int>>>>)&&(is_built_in<T> && ...);

template <class T, std::size_t N>
inline constexpr bool is_built_in<std::array<T, N>> = is_built_in<T>;

/// A program may specialise `Operator` for its own types, and then that is what it means. The standard library's is
/// known by the member that libstdc++ keeps from C++17.
template <template <class> class Operator, class T>
concept unspecialised = !std::is_void_v<T> && (is_built_in<T> || requires { typename Operator<T>::result_type; });

#define RILL_DETAIL_TYPED(name, result)                                                                                \
    template <class T>                                                                                                 \
        requires unspecialised<std::name, T>                                                                           \
    struct traceable_form<std::name<T>> : typed_operator<std::name, T, result> {};
RILL_DETAIL_TYPED(plus, T)
RILL_DETAIL_TYPED(minus, T)
RILL_DETAIL_TYPED(multiplies, T)
RILL_DETAIL_TYPED(divides, T)
RILL_DETAIL_TYPED(modulus, T)
RILL_DETAIL_TYPED(negate, T)
RILL_DETAIL_TYPED(bit_and, T)
RILL_DETAIL_TYPED(bit_or, T)
RILL_DETAIL_TYPED(bit_xor, T)
RILL_DETAIL_TYPED(bit_not, T)
RILL_DETAIL_TYPED(equal_to, bool)
RILL_DETAIL_TYPED(not_equal_to, bool)
RILL_DETAIL_TYPED(less, bool)
RILL_DETAIL_TYPED(greater, bool)
RILL_DETAIL_TYPED(less_equal, bool)
RILL_DETAIL_TYPED(greater_equal, bool)
RILL_DETAIL_TYPED(logical_and, bool)
RILL_DETAIL_TYPED(logical_or, bool)
RILL_DETAIL_TYPED(logical_not, bool)
#undef RILL_DETAIL_TYPED

template <class F>
using traceable_t = std::remove_cvref_t<decltype(traceable_form<F>::of(std::declval<const F&>()))>;

/// `std::invocable` would add six lines of backtrace to every error in a lambda.
template <class F, class... Args>
concept callable = requires(F function, Args... args) { function(args...); };

template <class F, class... Args>
concept callable_somehow = callable<const traceable_t<F>&, Args...> || callable<F&, Args...>;

/// The host type of what `F` gives for these arguments, or an error that says why it cannot be traced.
template <class F, class... Args>
struct checked_call {
    static constexpr bool as_const = callable<const traceable_t<F>&, Args...>;
    static constexpr bool as_mutable = callable_somehow<F, Args...>;
    static_assert(as_const || !as_mutable, "rill: device functions are called as const. Remove `mutable`");
    static_assert(as_mutable,
                  "rill: this function cannot be called with traced values. Declare its parameters `auto` or "
                  "`const auto&`, not `int` or another plain type, and check how many it takes");
    using type = host_t<typename std::conditional_t<as_const, std::invoke_result<const traceable_t<F>&, Args...>,
                                                    std::type_identity<int>>::type>;
};

/// What `F` gives for arguments of the host types `T`.
template <class F, class... T>
using result_t = typename checked_call<F, const traced_t<T>&...>::type;

/// `body`, a C++ callable without parameters, as the body of a block that gives a `T`.
template <class T, class Body>
auto giving(const Body& body) {
    return [&body] {
        if constexpr (std::is_void_v<T>) {
            return static_cast<void>(body()), no_node;
        } else {
            const auto result = body();
            if constexpr (std::same_as<decltype(result), const bool>) return use_as<T>(result, true);
            else return pack<T>(result);
        }
    };
}

template <class T>
auto result_of_block(node block) {
    if constexpr (!std::is_void_v<T>) return unpack<T>(block);
}

/// Records all paths of `body`, and gives its result as a traced `T`.
template <class T, class Body>
auto in_block(recorder::permissions permitted, const Body& body) {
    return result_of_block<T>(recorder::active().block(type_of<T>(), permitted, giving<T>(body)));
}

/// The same for a `body` that calls a function of the type `F`.
template <class T, class F, class Body>
auto in_function(recorder::permissions permitted, const Body& body) {
    permitted.literals = permitted.literals || std::is_empty_v<F>;
    return result_of_block<T>(
        recorder::active().function_block(history_of<F>, type_of<T>(), permitted, giving<T>(body)));
}

/// Runs `body` only where `condition` holds.
template <class Condition, class Body>
void if_then(const Condition& condition, const Body& body) {
    recorder& tape = recorder::active();
    const auto guard = tape.guarded();
    in_block<void>(tape.permitted(), [&] {
        if (condition) body();
    });
}

/// `function(args...)`, in a block of its own so that its paths do not multiply with its caller's.
template <class F, class... Args>
auto invoke(const F& function, const Args&... args) {
    using result = typename checked_call<F, const Args&...>::type;
    return in_function<result, F>({}, [&] { return traceable_form<F>::of(function)(args...); });
}

/// The same for a function that runs exactly once, and so may write through spans.
template <class F, class... Args>
auto invoke_with_effects(const F& function, const Args&... args) {
    using result = typename checked_call<F, const Args&...>::type;
    return in_function<result, F>({.writes = true}, [&] { return traceable_form<F>::of(function)(args...); });
}

/// A trace of nothing but `function` on parameters of the types `A` and `B`, which is one block that gives a `Result`.
template <class Result, class A, class B, class F>
recorder probe_of(const F& function) {
    recorder probe;
    probe.function_block(history_of<F>, type_of<Result>(), {}, [&] {
        const auto a = unpack<A>(probe.emit(op::parameter, type_of<A>()));
        const auto b = unpack<B>(probe.emit(op::parameter, type_of<B>()));
        return pack<Result>(traceable_form<F>::of(function)(a, b));
    });
    return probe;
}

/// A predicate's answer. Anything that `if` accepts will do.
template <class F, class... Args>
traced<bool> holds(const F& predicate, const Args&... args) {
    return traced<bool>(detail::invoke(predicate, args...));
}

} // namespace rill::detail
