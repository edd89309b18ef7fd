// OpenCL C's operators and built-in functions on arguments of any type. Function objects and lambda expressions are
// both made of these.
#pragma once

#include <rill/compat/text/traced_call.hpp>

#include <boost/preprocessor/seq/for_each.hpp>

namespace boost::compute::detail {

/// A string as a template argument.
template <size_t Size>
struct spelling {
    constexpr spelling(const char (&letters)[Size]) { std::copy_n(letters, Size, text); }
    char text[Size]{};
};

template <class T>
using scalar_type_t = typename scalar_type<T>::type;

template <class First, class... Rest>
auto widest_of() {
    if constexpr ((std::is_arithmetic_v<First> && ... && std::is_arithmetic_v<Rest>))
        return std::common_type<First, Rest...>{};
    else if constexpr (std::is_arithmetic_v<First>) return widest_of<Rest...>();
    else return std::type_identity<First>{};
}

/// The common type of numbers, else the first type that is none.
template <class... T>
using widest_t = typename decltype(widest_of<T...>())::type;

/// The lanes of `Shape`, each of the type `Lane`.
template <class Shape, class Lane>
using shaped_t = typename make_vector_type<Lane, vector_size<Shape>::value>::type;

template <size_t Size>
using signed_t = std::tuple_element_t<std::countr_zero(Size), std::tuple<char_, short_, int_, long_>>;

/// What a comparison of `T` gives: `Truth` for numbers, and a mask for vectors.
template <class T, class Truth>
auto truth_of() {
    if constexpr (is_vector_type<T>::value) return shaped_t<T, signed_t<sizeof(scalar_type_t<T>)>>{};
    else return Truth{};
}

/// A number among vectors or other numbers, as a `T`. OpenCL C would find many such mixtures ambiguous.
template <class T, class Expression>
auto matched(Expression expression) {
    return printed<T>([expression](meta_kernel& k) {
        if constexpr (std::is_arithmetic_v<type_of_t<Expression>> && is_fundamental<T>::value)
            k << '(' << type_name<T>() << ")(" << type_name<scalar_type_t<T>>() << ')';
        k.insert_call("", expression);
    });
}

/// Operands on which Rill's traced operators mean what OpenCL C's do, or for complex numbers what they should.
template <class... Args>
concept plain_operands = ((std::is_arithmetic_v<host_t<Args>> || is_complex<host_t<Args>>)&&...);

/// `Operator` is a value because a type would bring `std` into argument-dependent lookup, where `std::make_pair` and
/// `std::max` would beat the lambda functions.
template <spelling Symbol, auto Operator, bool Compares = false>
struct infix : textual_function {
    template <class A, class B>
    auto operator()(A a, B b) const {
        using operands = widest_t<type_of_t<A>, type_of_t<B>>;
        using result = std::conditional_t<Compares, decltype(truth_of<operands, bool>()), operands>;
        return printed<result>([a, b](meta_kernel& k) {
            const auto text = [&](const auto& operand) {
                if constexpr (is_vector_type<operands>::value) return k.text_of(matched<operands>(operand));
                else return concat('(', k.text_of(operand), ')');
            };
            const std::string x = text(a), y = text(b);
            if (Symbol.text[0] == '*' && is_complex<type_of_t<A>> && is_complex<type_of_t<B>>)
                k << concat('(', x, ".x * ", y, " + ", x, ".y * (", type_name<operands>(), ")(-", y, ".y, ", y, ".x))");
            else k << concat('(', x, ' ', Symbol.text, ' ', y, ')');
        });
    }

    template <class A, class B>
        requires plain_operands<A, B> && std::invocable<decltype(Operator), const A&, const B&>
    auto traced(const A& a, const B& b) const {
        return Operator(a, b);
    }
};

template <spelling Symbol, auto Operator>
struct prefix : textual_function {
    template <class A>
    auto operator()(A a) const {
        using result =
            std::conditional_t<Symbol.text[0] == '!', decltype(truth_of<type_of_t<A>, bool>()), type_of_t<A>>;
        return printed<result>([a](meta_kernel& k) { k << '(' << Symbol.text << '(' << k.text_of(a) << "))"; });
    }

    template <plain_operands A>
    auto traced(const A& a) const {
        return Operator(a);
    }
};

struct shifts_left {
    auto operator()(const auto& a, const auto& b) const { return a << b; }
};
struct shifts_right {
    auto operator()(const auto& a, const auto& b) const { return a >> b; }
};

// clang-format off
/// Each calls `macro(symbol, name, operation...)` for some of the operators that have two operands.
#define RILL_DETAIL_EACH_ARITHMETIC(macro)                                                                             \
    macro(+, plus, std::plus<>{})                                                                                      \
    macro(-, minus, std::minus<>{})                                                                                    \
    macro(*, multiplies, std::multiplies<>{})                                                                          \
    macro(/, divides, std::divides<>{})                                                                                \
    macro(%, modulus, std::modulus<>{})                                                                                \
    macro(&, bit_and, std::bit_and<>{})                                                                                \
    macro(|, bit_or, std::bit_or<>{})                                                                                  \
    macro(^, bit_xor, std::bit_xor<>{})                                                                                \
    macro(<<, shift_left, detail::shifts_left{})                                                                       \
    macro(>>, shift_right, detail::shifts_right{})
#define RILL_DETAIL_EACH_COMPARISON(macro)                                                                             \
    macro(==, equal_to, std::equal_to<>{}, true)                                                                       \
    macro(!=, not_equal_to, std::not_equal_to<>{}, true)                                                               \
    macro(<, less, std::less<>{}, true)                                                                                \
    macro(>, greater, std::greater<>{}, true)                                                                          \
    macro(<=, less_equal, std::less_equal<>{}, true)                                                                   \
    macro(>=, greater_equal, std::greater_equal<>{}, true)                                                             \
    macro(&&, logical_and, std::logical_and<>{}, true)                                                                 \
    macro(||, logical_or, std::logical_or<>{}, true)
// clang-format on

/// How the type of a built-in function's result follows from its arguments.
enum class gives : std::uint8_t {
    widest,          ///< and every argument is brought to that type
    first,           ///< and the arguments keep their types
    first_and_write, ///< through the address of the last argument
    lane,
    truth,
    exponent,
    real,    ///< of the size of the integer argument
    doubled, ///< an integer of twice the size of the first argument
};

template <gives Rule, class First, class... Rest>
auto builtin_result() {
    using lane = scalar_type_t<First>;
    if constexpr (Rule == gives::widest) return widest_t<First, Rest...>{};
    else if constexpr (Rule == gives::lane) return lane{};
    else if constexpr (Rule == gives::truth) return truth_of<First, int_>();
    else if constexpr (Rule == gives::exponent) return shaped_t<First, int_>{};
    else if constexpr (Rule == gives::real)
        return shaped_t<First, std::conditional_t<sizeof(lane) == 8, double, float>>{};
    else if constexpr (Rule != gives::doubled) return First{};
    else if constexpr (std::is_signed_v<lane>) return shaped_t<First, signed_t<2 * sizeof(lane)>>{};
    else return shaped_t<First, std::make_unsigned_t<signed_t<2 * sizeof(lane)>>>{};
}

/// A call of the built-in function `Name`. `Named` is the `T` of a function object such as `min<T>`. An operand is
/// never narrowed to that, since programs often declare wrong types, which does no harm in Boost.Compute.
template <spelling Name, gives Rule, class... Named>
struct builtin : textual_function {
    static constexpr bool writes = Rule == gives::first_and_write;

    static std::string name() { return Name.text; }

    template <class... Args>
    auto operator()(Args... args) const {
        using result = decltype(builtin_result<Rule, type_of_t<Args>...>());
        return printed<result>([args...](meta_kernel& k) {
            if constexpr (Rule == gives::widest &&
                          (rill::detail::plain_number<scalar_type_t<type_of_t<Args>>> && ...)) {
                using common = widest_t<result, Named...>;
                const char* const called =
                    name() == "abs" && std::floating_point<scalar_type_t<common>> ? "fabs" : Name.text;
                k.insert_call(called, matched<common>(args)...);
            } else {
                size_t left = sizeof...(Args);
                k << Name.text << '(';
                ((--left, k << (writes && left == 0 ? "&" : "") << k.text_of(args) << (left ? ", " : ")")), ...);
            }
        });
    }

    /// Rill folds integers in parallel by `min` and `max`, if it can see them.
    template <class A, class B>
        requires(std::string_view(Name.text) == "min" || std::string_view(Name.text) == "max") &&
                std::integral<host_t<A>> && std::integral<host_t<B>>
    auto traced(const A& a, const B& b) const {
        return rill::where(Name.text[1] == 'i' ? b < a : a < b, b, a);
    }
};

/// `Operation` with the result type `Result`. An argument that is text without a type is taken for an `Operand`.
template <class Result, class Operation, class Operand = Result>
struct typed : Operation {
    using result_type = Result;

    auto operator()(untraced auto... args) const {
        return printed<Result>(
            [call = Operation::operator()(taken_for<Operand>(args)...)](meta_kernel& k) { k << call; });
    }
};

// clang-format off
/// The built-in functions that are both function objects and lambda functions, by what they give.
#define RILL_DETAIL_WIDEST_BUILTINS                                                                                    \
    (abs)(abs_diff)(acos)(acosh)(acospi)(add_sat)(asin)(asinh)(asinpi)(atan)(atan2)(atan2pi)(atanh)(atanpi)(cbrt)      \
    (ceil)(clamp)(copysign)(cos)(cosh)(cospi)(cross)(degrees)(erf)(erfc)(exp)(exp10)(exp2)(expm1)(fabs)                \
    (fast_normalize)(fdim)(floor)(fma)(fmax)(fmin)(fmod)(hadd)(hypot)(lgamma)(log)(log10)(log1p)(log2)(logb)(mad)      \
    (max)(min)(nextafter)(normalize)(popcount)(pow)(powr)(radians)(remainder)(rhadd)(rint)(round)(rsqrt)(sign)(sin)    \
    (sinh)(sinpi)(smoothstep)(sqrt)(step)(tan)(tanh)(tanpi)(tgamma)(trunc)
#define RILL_DETAIL_LANE_BUILTINS (distance)(dot)(fast_distance)(fast_length)(length)
#define RILL_DETAIL_TRUTH_BUILTINS                                                                                     \
    (isequal)(isfinite)(isgreater)(isgreaterequal)(isinf)(isless)(islessequal)(islessgreater)(isnan)(isnormal)         \
    (isnotequal)(isordered)(isunordered)(signbit)
// clang-format on

} // namespace boost::compute::detail
