// OpenCL's built-in functions, for traced and for host numbers. On traced ones they are also found unqualified.
#pragma once

#include <rill/trace/components.hpp>

#include <bit>
#include <cmath>
#include <numbers>

namespace rill {
namespace detail {

template <class... T>
concept math_operands = ((numeric<T> || is_expression<T>)&&...);

template <class... T>
concept integer_math_operands = ((is_expression<T> || (numeric<T> && std::integral<plain_t<T>>)) && ...);

/// As in <cmath>: `float` if all are, else `double`.
template <class... T>
using real_t = std::conditional_t<((std::same_as<plain_t<T>, float> || is_short_real<plain_t<T>>)&&...), float, double>;

template <class...>
struct always_float : std::type_identity<float> {};
template <class... T>
using float_t = typename always_float<T...>::type;

template <class... T>
using integer_t = std::common_type_t<plain_t<T>...>;

/// The built-in `name` on operands of one type. `on_host` computes the same, and its result type is the result's.
template <class Operand, class OnHost, class... Args>
auto builtin(const char* name, OnHost on_host, const Args&... args) {
    using result = decltype(on_host(known_value<Operand>(args)...));
    if constexpr (any_traced<Args...>) {
        if (!tracing()) return traced<result>(on_host(known_value<Operand>(args)...));
        operand_list operands;
        (operands.add(use_as<Operand>(args)), ...);
        return traced_from<result>(operands.finish(op::builtin, type_of<result>(), name));
    } else {
        return on_host(static_cast<Operand>(args)...);
    }
}

/// The same for one that takes a real number and an `int`.
template <class T, class Integer, class OnHost>
auto builtin_with_int(const char* name, const T& x, const Integer& n, OnHost on_host) {
    using real = real_t<T>;
    const auto known = [&] { return static_cast<real>(on_host(known_value<real>(x), known_value<int>(n))); };
    if constexpr (any_traced<T, Integer>) {
        if (!tracing()) return traced<real>(known());
        operand_list operands;
        operands.add(use_as<real>(x));
        operands.add(use_as<int>(n));
        return traced_from<real>(operands.finish(op::builtin, type_of<real>(), name));
    } else {
        return known();
    }
}

template <std::integral T>
constexpr auto as_unsigned(T value) {
    return static_cast<std::make_unsigned_t<T>>(value);
}

template <std::integral T>
constexpr auto widest(T value) {
    return static_cast<std::conditional_t<std::is_signed_v<T>, int128, uint128>>(value);
}

template <std::integral T>
constexpr T saturated(auto value) {
    return static_cast<T>(
        std::clamp<decltype(value)>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

} // namespace detail

namespace math {

// NOLINTBEGIN(bugprone-macro-parentheses): `parameters` is a parameter list
#define RILL_DETAIL_BUILTIN(operands, operand_t, name, parameters, ...)                                                \
    template <class... Args>                                                                                           \
        requires detail::operands<Args...>                                                                             \
    auto name(const Args&... args) {                                                                                   \
        if constexpr (detail::any_expression<Args...>)                                                                 \
            return detail::deferred([](const auto&... values) { return name(values...); }, args...);                   \
        else                                                                                                           \
            return detail::builtin<detail::operand_t<Args...>>(                                                        \
                #name, []<class T> parameters { return __VA_ARGS__; }, args...);                                       \
    }                                                                                                                  \
    template <class... Args>                                                                                           \
        requires(detail::any_vector<Args> || ...)                                                                      \
    auto name(const Args&... args) {                                                                                   \
        return detail::componentwise([](const auto&... parts) { return name(parts...); }, args...);                    \
    }
// NOLINTEND(bugprone-macro-parentheses)
#define RILL_DETAIL_REAL(name, parameters, ...)                                                                        \
    RILL_DETAIL_BUILTIN(math_operands, real_t, name, parameters, __VA_ARGS__)
#define RILL_DETAIL_INTEGER(name, parameters, ...)                                                                     \
    RILL_DETAIL_BUILTIN(integer_math_operands, integer_t, name, parameters, static_cast<T>(__VA_ARGS__))
// libc++ has global templates for all types that the traits call numbers, which includes traced ones. The overload for
// `traced` is more specialised, and so wins.
#define RILL_DETAIL_STANDARD_1(name)                                                                                   \
    RILL_DETAIL_REAL(name, (T x), std::name(x))                                                                        \
    template <class T>                                                                                                 \
        requires detail::numeric<traced<T>>                                                                            \
    auto name(const traced<T>& x) {                                                                                    \
        return detail::builtin<detail::real_t<T>>(                                                                     \
            #name, [](auto known) { return std::name(known); }, x);                                                    \
    }
#define RILL_DETAIL_STANDARD_2(name) RILL_DETAIL_REAL(name, (T x, T y), std::name(x, y))

RILL_DETAIL_STANDARD_1(acos)
RILL_DETAIL_STANDARD_1(acosh)
RILL_DETAIL_STANDARD_1(asin)
RILL_DETAIL_STANDARD_1(asinh)
RILL_DETAIL_STANDARD_1(atan)
RILL_DETAIL_STANDARD_1(atanh)
RILL_DETAIL_STANDARD_1(cbrt)
RILL_DETAIL_STANDARD_1(ceil)
RILL_DETAIL_STANDARD_1(cos)
RILL_DETAIL_STANDARD_1(cosh)
RILL_DETAIL_STANDARD_1(erf)
RILL_DETAIL_STANDARD_1(erfc)
RILL_DETAIL_STANDARD_1(exp)
RILL_DETAIL_STANDARD_1(exp2)
RILL_DETAIL_STANDARD_1(expm1)
RILL_DETAIL_STANDARD_1(fabs)
RILL_DETAIL_STANDARD_1(floor)
RILL_DETAIL_STANDARD_1(ilogb)
RILL_DETAIL_STANDARD_1(isfinite)
RILL_DETAIL_STANDARD_1(isinf)
RILL_DETAIL_STANDARD_1(isnan)
RILL_DETAIL_STANDARD_1(isnormal)
RILL_DETAIL_STANDARD_1(lgamma)
RILL_DETAIL_STANDARD_1(log)
RILL_DETAIL_STANDARD_1(log10)
RILL_DETAIL_STANDARD_1(log1p)
RILL_DETAIL_STANDARD_1(log2)
RILL_DETAIL_STANDARD_1(logb)
RILL_DETAIL_STANDARD_1(rint)
RILL_DETAIL_STANDARD_1(round)
RILL_DETAIL_STANDARD_1(signbit)
RILL_DETAIL_STANDARD_1(sin)
RILL_DETAIL_STANDARD_1(sinh)
RILL_DETAIL_STANDARD_1(sqrt)
RILL_DETAIL_STANDARD_1(tan)
RILL_DETAIL_STANDARD_1(tanh)
RILL_DETAIL_STANDARD_1(tgamma)
RILL_DETAIL_STANDARD_1(trunc)

RILL_DETAIL_STANDARD_2(atan2)
RILL_DETAIL_STANDARD_2(copysign)
RILL_DETAIL_STANDARD_2(fdim)
RILL_DETAIL_STANDARD_2(fmax)
RILL_DETAIL_STANDARD_2(fmin)
RILL_DETAIL_STANDARD_2(fmod)
RILL_DETAIL_STANDARD_2(hypot)
RILL_DETAIL_STANDARD_2(nextafter)
RILL_DETAIL_STANDARD_2(pow)
RILL_DETAIL_STANDARD_2(remainder)

RILL_DETAIL_REAL(acospi, (T x), std::acos(x) / std::numbers::pi_v<T>)
RILL_DETAIL_REAL(asinpi, (T x), std::asin(x) / std::numbers::pi_v<T>)
RILL_DETAIL_REAL(atanpi, (T x), std::atan(x) / std::numbers::pi_v<T>)
RILL_DETAIL_REAL(atan2pi, (T y, T x), std::atan2(y, x) / std::numbers::pi_v<T>)
RILL_DETAIL_REAL(cospi, (T x), std::cos(std::numbers::pi_v<T>* std::remainder(x, T{2})))
RILL_DETAIL_REAL(sinpi, (T x), std::sin(std::numbers::pi_v<T>* std::remainder(x, T{2})))
RILL_DETAIL_REAL(tanpi, (T x), std::tan(std::numbers::pi_v<T>* std::remainder(x, T{2})))
RILL_DETAIL_REAL(degrees, (T x), 180 / std::numbers::pi_v<T> * x)
RILL_DETAIL_REAL(radians, (T x), std::numbers::pi_v<T> / 180 * x)
RILL_DETAIL_REAL(exp10, (T x), std::pow(T{10}, x))
RILL_DETAIL_REAL(rsqrt, (T x), 1 / std::sqrt(x))
RILL_DETAIL_REAL(powr, (T x, T y), std::pow(x, y))
RILL_DETAIL_REAL(sign, (T x), x > 0 ? T{1} : x < 0 ? T{-1} : std::isnan(x) ? T{0} : x)
RILL_DETAIL_REAL(step, (T edge, T x), x < edge ? T{0} : T{1})
RILL_DETAIL_REAL(maxmag, (T x, T y),
                 std::fabs(x) > std::fabs(y)   ? x
                 : std::fabs(y) > std::fabs(x) ? y
                                               : std::fmax(x, y))
RILL_DETAIL_REAL(minmag, (T x, T y),
                 std::fabs(x) < std::fabs(y)   ? x
                 : std::fabs(y) < std::fabs(x) ? y
                                               : std::fmin(x, y))
RILL_DETAIL_REAL(fma, (T x, T y, T z), std::fma(x, y, z))
RILL_DETAIL_REAL(mad, (T x, T y, T z), z + x * y)
RILL_DETAIL_REAL(mix, (T x, T y, T share), x + (y - x) * share)
RILL_DETAIL_REAL(smoothstep, (T low, T high, T x),
                 [t = std::clamp((x - low) / (high - low), T{0}, T{1})] { return t * t * (3 - 2 * t); }())

// For `float` only, with whatever accuracy the device likes.
#define RILL_DETAIL_NATIVE(name, parameters, ...)                                                                      \
    RILL_DETAIL_BUILTIN(math_operands, float_t, native_##name, parameters, __VA_ARGS__)
RILL_DETAIL_NATIVE(cos, (T x), std::cos(x))
RILL_DETAIL_NATIVE(divide, (T x, T y), x / y)
RILL_DETAIL_NATIVE(exp, (T x), std::exp(x))
RILL_DETAIL_NATIVE(exp2, (T x), std::exp2(x))
RILL_DETAIL_NATIVE(exp10, (T x), std::pow(T{10}, x))
RILL_DETAIL_NATIVE(log, (T x), std::log(x))
RILL_DETAIL_NATIVE(log2, (T x), std::log2(x))
RILL_DETAIL_NATIVE(log10, (T x), std::log10(x))
RILL_DETAIL_NATIVE(powr, (T x, T y), std::pow(x, y))
RILL_DETAIL_NATIVE(recip, (T x), 1 / x)
RILL_DETAIL_NATIVE(rsqrt, (T x), 1 / std::sqrt(x))
RILL_DETAIL_NATIVE(sin, (T x), std::sin(x))
RILL_DETAIL_NATIVE(sqrt, (T x), std::sqrt(x))
RILL_DETAIL_NATIVE(tan, (T x), std::tan(x))
#undef RILL_DETAIL_NATIVE

RILL_DETAIL_INTEGER(bitselect, (T x, T y, T mask), (x & ~mask) | (y & mask))
RILL_DETAIL_INTEGER(clz, (T x), std::countl_zero(detail::as_unsigned(x)))
RILL_DETAIL_INTEGER(popcount, (T x), std::popcount(detail::as_unsigned(x)))
RILL_DETAIL_INTEGER(rotate, (T x, T left), std::rotl(detail::as_unsigned(x), static_cast<int>(left & 63)))
RILL_DETAIL_INTEGER(mul_hi, (T x, T y), (detail::widest(x) * detail::widest(y)) >> (8 * sizeof(T)))
RILL_DETAIL_INTEGER(mad_hi, (T x, T y, T z), detail::widest(mul_hi(x, y)) + z)
RILL_DETAIL_INTEGER(mad_sat, (T x, T y, T z), detail::saturated<T>(detail::widest(x) * y + z))
RILL_DETAIL_INTEGER(mul24, (T x, T y), detail::widest(x) * y)
RILL_DETAIL_INTEGER(mad24, (T x, T y, T z), detail::widest(x) * y + z)
RILL_DETAIL_INTEGER(hadd, (T x, T y), (detail::widest(x) + detail::widest(y)) >> 1)
RILL_DETAIL_INTEGER(rhadd, (T x, T y), (detail::widest(x) + detail::widest(y) + 1) >> 1)
RILL_DETAIL_INTEGER(add_sat, (T x, T y), detail::saturated<T>(detail::widest(0) + x + y))
RILL_DETAIL_INTEGER(sub_sat, (T x, T y), detail::saturated<T>(detail::widest(0) + x - y))
RILL_DETAIL_BUILTIN(integer_math_operands, integer_t, abs_diff, (T x, T y),
                    detail::as_unsigned(static_cast<T>(detail::widest(std::max(x, y)) -
                                                       detail::widest(std::min(x, y)))))

#undef RILL_DETAIL_STANDARD_2
#undef RILL_DETAIL_STANDARD_1
#undef RILL_DETAIL_INTEGER
#undef RILL_DETAIL_REAL
#undef RILL_DETAIL_BUILTIN

/// As `std::abs`: the result has the promoted type of `x`, where OpenCL's would be unsigned.
template <detail::math_operands T>
auto abs(const T& x) {
    if constexpr (detail::is_expression<T>) return detail::deferred([](const auto& value) { return abs(value); }, x);
    else if constexpr (detail::real_number<detail::plain_t<T>>) return fabs(x);
    else return where(x < 0, -x, +x);
}

/// `x` times two to the power of `exponent`.
template <detail::numeric T, detail::numeric Exponent>
auto ldexp(const T& x, const Exponent& exponent) {
    return detail::builtin_with_int("ldexp", x, exponent, [](auto real, int n) { return std::ldexp(real, n); });
}

/// For a traced integer. This overload wins over libc++'s global template.
template <std::integral T>
auto ldexp(const traced<T>& x, int exponent) {
    return detail::builtin_with_int("ldexp", x, exponent, [](double real, int n) { return std::ldexp(real, n); });
}

/// `x` to an integer power. Unlike `pow(x, 2)`, it keeps a `float` a `float`.
template <detail::numeric T, detail::numeric Exponent>
auto pown(const T& x, const Exponent& exponent) {
    return detail::builtin_with_int("pown", x, exponent, [](auto real, int n) { return std::pow(real, n); });
}

/// The `degree`th root of `x`.
template <detail::numeric T, detail::numeric Degree>
auto rootn(const T& x, const Degree& degree) {
    return detail::builtin_with_int("rootn", x, degree, [](double real, int n) {
        return n % 2 == 0 ? std::pow(real, 1.0 / n) : std::copysign(std::pow(std::fabs(real), 1.0 / n), real);
    });
}

// Where OpenCL gives a second result through a pointer, these give a pair.

/// The sine and the cosine.
template <detail::numeric T>
auto sincos(const T& x) {
    return std::pair(sin(x), cos(x));
}

/// The fractional part and the integral part, both with the sign of `x`.
template <detail::numeric T>
auto modf(const T& x) {
    const auto whole = trunc(x);
    return std::pair(copysign(where(isinf(x), 0, x - whole), whole), whole);
}

/// What `x` exceeds its floor by, which is below 1, and that floor.
template <detail::numeric T>
auto fract(const T& x) {
    constexpr auto below_one = 1 - std::numeric_limits<detail::real_t<T>>::epsilon() / 2;
    const auto whole = floor(x);
    return std::pair(where(isinf(x), 0, rill::min(x - whole, below_one)), whole);
}

/// A fraction from 0.5 up to 1, and the power of two that makes it `x`.
template <detail::numeric T>
auto frexp(const T& x) {
    const auto exponent = where(isfinite(x) & (x != 0), ilogb(x), -1) + 1;
    return std::pair(ldexp(x, -exponent), exponent);
}

} // namespace math
} // namespace rill
