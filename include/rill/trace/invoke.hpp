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
inline constexpr bool is_built_in = std::is_arithmetic_v<T> || is_short_real<T> || integer_128<T>;

template <template <class...> class Parts, class... T>
inline constexpr bool is_built_in<Parts<T...>> =
    (is_tuple<Parts<T...>> ||
     std::same_as<Parts<T...>, std::complex<std::tuple_element_t<0, std::tuple<T..., int>>>>)&&(is_built_in<T> && ...);

template <class T, std::size_t N>
inline constexpr bool is_built_in<std::array<T, N>> = is_built_in<T>;

/// Whether `Operator<T>` is the standard library's own, and not a user's specialisation, which must run as it is
/// written. For a user's type, that shows in the `result_type` that libstdc++ keeps from C++17.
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

/// `&type::member` gives that member of a traced struct, which is the one at the same offset.
template <class Member, class Struct>
    requires std::is_object_v<Member>
struct traceable_form<Member Struct::*> {
    static auto of(Member Struct::*pointer) {
        const auto sample = zeroed<Struct>();
        const auto offset = reinterpret_cast<const char*>(&(sample.*pointer)) - reinterpret_cast<const char*>(&sample);
        return [offset]<class Whole>(const Whole& whole)
            requires std::same_as<host_t<Whole>, Struct>
        {
            using wanted = std::remove_cv_t<Member>;
            traced_t<wanted> found = blank<wanted>();
            auto member = type_of<Struct>()->members.begin();
            for_each_part<Struct>(whole, [&]<class Part>(const Part& part) {
                const bool is_it = std::cmp_equal(member++->offset, offset);
                if constexpr (std::same_as<host_t<Part>, wanted>)
                    if (is_it) found = convert<wanted>(part);
            });
            return found;
        };
    }
};

template <class F>
using traceable_t = std::remove_cvref_t<decltype(traceable_form<F>::of(std::declval<const F&>()))>;

/// `std::invocable` would add six lines of backtrace to every error in a lambda.
template <class F, class... Args>
concept callable = requires(F function, Args... args) { function(args...); };

/// A tuple of references: to the members of `value` if it is a tuple, and else to `value` itself.
template <class T>
auto members_of(T& value) {
    if constexpr (is_tuple<std::remove_const_t<T>>)
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return std::tie(std::get<I>(value)...);
        }(std::make_index_sequence<std::tuple_size_v<std::remove_const_t<T>>>{});
    else return std::tie(value);
}

template <class F, class Tuple>
inline constexpr bool callable_with_all = false;
template <class F, class... Args>
inline constexpr bool callable_with_all<F, std::tuple<Args...>> = callable<F, Args...>;

template <class F, class... Args>
concept callable_on_members = (is_tuple<std::remove_cvref_t<Args>> || ...) &&
                              callable_with_all<F, decltype(std::tuple_cat(members_of(std::declval<Args&>())...))>;

template <class F, class... Args>
concept callable_either_way = callable<F, Args...> || callable_on_members<F, Args...>;

/// Calls a device function. One that does not take its arguments as they are gets the members of those that are tuples.
template <class F, class... Args>
auto call(const F& function, Args&... args) {
    const auto& traceable = traceable_form<F>::of(function);
    if constexpr (callable<decltype(traceable), Args&...>) return traceable(args...);
    else return std::apply(traceable, std::tuple_cat(members_of(args)...));
}

/// A function whose parameters are all plain types.
template <class F>
concept not_generic = std::is_function_v<std::remove_pointer_t<F>> || requires { &F::operator(); };

template <class F>
inline constexpr bool is_standard_operator = requires { typename F::is_transparent; };

template <template <class> class Operator, class T, class Result>
inline constexpr bool is_standard_operator<typed_operator<Operator, T, Result>> = true;

/// The host type of what `F` gives for these arguments, or an error that says why it cannot be traced.
template <class F, class... Args>
struct checked_call {
    static constexpr bool as_const = callable_either_way<const traceable_t<F>&, Args...>;
    static constexpr bool somehow = [] {
        if constexpr (as_const) return true;
        else return callable_either_way<F&, Args...>;
    }();
    static constexpr bool is_plain = not_generic<traceable_t<F>>, is_operator = is_standard_operator<traceable_t<F>>;
    static_assert(as_const || !somehow, "rill: device functions are called as const. Remove `mutable`");
    static_assert(somehow || !is_plain,
                  "rill: this function cannot be called with traced values. Declare its parameters "
                  "`auto` or `const auto&`, not `int` or another plain type");
    static_assert(
        somehow || !is_operator,
        "rill: these elements lack this operator on the device. If the call takes two functions, check their order. A "
        "struct has only its data members there: pass a lambda that works on those, or make the struct a template and "
        "use RILL_ADAPT_TEMPLATE");
    static_assert(
        somehow || is_plain || is_operator,
        "rill: this function does not compile for traced values. If there is an error above, mend that. If not, "
        "check how many parameters it takes, and that each is `auto` or `const auto&`");

    static auto result() {
        if constexpr (as_const)
            return std::type_identity<decltype(detail::call(std::declval<const F&>(), std::declval<Args>()...))>{};
        else return std::type_identity<int>{};
    }
    using type = host_t<typename decltype(result())::type>;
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
    return in_function<result, F>({}, [&] { return detail::call(function, args...); });
}

/// The same for a function that runs exactly once, and so may write through spans.
template <class F, class... Args>
auto invoke_with_effects(const F& function, const Args&... args) {
    using result = typename checked_call<F, const Args&...>::type;
    return in_function<result, F>({.writes = true}, [&] { return detail::call(function, args...); });
}

/// A trace of nothing but `function` on parameters of the types `A` and `B`, which is one block that gives a `Result`.
template <class Result, class A, class B, class F>
trace probe_of(const F& function) {
    recorder probe;
    probe.function_block(history_of<F>, type_of<Result>(), {}, [&] {
        const auto a = unpack<A>(probe.emit(op::parameter, type_of<A>()));
        const auto b = unpack<B>(probe.emit(op::parameter, type_of<B>()));
        return pack<Result>(detail::call(function, a, b));
    });
    return probe.take();
}

/// A predicate's answer. Anything that `if` accepts will do.
template <class F, class... Args>
traced<bool> holds(const F& predicate, const Args&... args) {
    return traced<bool>(detail::invoke(predicate, args...));
}

} // namespace rill::detail
