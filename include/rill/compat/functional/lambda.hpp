// Lambda expressions such as `_1 * 2 + abs(_2)`, and `bind`, which makes one.
#pragma once

#include <rill/compat/functional/objects.hpp>

namespace boost::compute {
namespace lambda {

template <class F, class... Operands>
class expression;

} // namespace lambda

namespace detail {

template <class T>
inline constexpr bool is_lambda = false;
template <class F, class... Operands>
inline constexpr bool is_lambda<lambda::expression<F, Operands...>> = true;

template <class... T>
concept any_lambda = (is_lambda<T> || ...);

/// A function object that changes its arguments, which must then be the elements themselves.
template <class F>
concept writes_arguments = F::writes;

/// What stands for the function of a placeholder.
template <size_t Index>
struct argument_at {
    static constexpr size_t index = Index;
};

struct assignment : textual_function {
    static constexpr bool writes = true;

    template <class Place>
    auto operator()(Place place, auto value) const {
        return printed<type_of_t<Place>>([=](meta_kernel& k) {
            (k << '(').insert_assigned(place);
            k << " = " << value << ')';
        });
    }
};

struct subscript : textual_function {
    template <class Whole>
    auto operator()(Whole whole, auto index) const {
        using element = scalar_type_t<std::remove_pointer_t<type_of_t<Whole>>>;
        return printed<element>([=](meta_kernel& k) { k << '(' << whole << ")[" << index << ']'; });
    }
};

struct choice : textual_function {
    template <class A, class B>
    auto operator()(auto condition, A a, B b) const {
        return printed<widest_t<type_of_t<A>, type_of_t<B>>>(
            [=](meta_kernel& k) { k << '(' << condition << " ? " << a << " : " << b << ')'; });
    }
};

/// The expression of a `T` that is made of these members.
template <class T>
auto aggregate_of(auto... members) {
    return printed<T>([=](meta_kernel& k) {
        k << "((" << k.type<T>() << "){";
        ((k << members << ", "), ...);
        k << "})";
    });
}

struct pair_maker : textual_function {
    template <class A, class B>
    auto operator()(A a, B b) const {
        return aggregate_of<std::pair<type_of_t<A>, type_of_t<B>>>(a, b);
    }
};

struct tuple_maker : textual_function {
    template <class... Members>
    auto operator()(Members... members) const {
        return aggregate_of<boost::tuple<type_of_t<Members>...>>(members...);
    }
};

/// An operand as an expression keeps it: an element that was named on the host is read now.
template <class T>
auto kept(const T& operand) {
    if constexpr (requires { operand.fetch(); }) return operand.fetch();
    else return operand;
}

template <class F, class... Operands>
auto applied(const F& function, const Operands&... operands) {
    return lambda::expression<F, decltype(kept(operands))...>(function, kept(operands)...);
}

} // namespace detail

namespace lambda {

/// `F` applied to operands, each of which is a constant or another expression.
template <class F, class... Operands>
class expression : public detail::textual_function {
    static constexpr bool is_placeholder = requires { F::index; };

public:
    static constexpr bool writes = (detail::writes_arguments<F> || ... || detail::writes_arguments<Operands>);

    constexpr expression() = default;
    explicit expression(const F& function, const Operands&... operands) : function_(function), operands_(operands...) {}

    /// @name Larger expressions
    /// @{
    auto operator=(const auto& value) const { return detail::applied(detail::assignment{}, *this, value); }
    auto operator[](const auto& index) const { return detail::applied(detail::subscript{}, *this, index); }
    /// @}

    /// Its text for these arguments.
    auto operator()(detail::untraced auto... args) const {
        const auto text = [&]<class Operand>(const Operand& operand) {
            if constexpr (detail::is_lambda<Operand>) return operand(args...);
            else return detail::meta_kernel::make_lit(operand);
        };
        if constexpr (is_placeholder) return std::get<F::index>(std::tuple<decltype(args)...>(args...));
        else return std::apply([&](const auto&... each) { return function_(text(each)...); }, operands_);
    }

    /// Its value for these arguments. `&&`, `||` and `if_else` evaluate only the operands that C would.
    auto traced(const auto&... args) const {
        static_assert(!writes, "rill: only for_each and transform take a lambda expression that writes its arguments");
        const auto value = [&]<class Operand>(const Operand& operand) {
            if constexpr (detail::is_lambda<Operand>) return operand.traced(args...);
            else return operand;
        };
        const auto apply = [&](const auto&... each) {
            if constexpr (is_lazy<decltype(value(each))...>()) return lazily([&] { return value(each); }...);
            else return detail::trace(function_, value(each)...);
        };
        if constexpr (is_placeholder) return std::get<F::index>(std::tie(args...));
        else return std::apply(apply, operands_);
    }

private:
    static constexpr bool is_and = std::same_as<F, detail::infix<"&&", std::logical_and<>{}, true>>;
    static constexpr bool is_or = std::same_as<F, detail::infix<"||", std::logical_or<>{}, true>>;

    template <class... Values>
    static constexpr bool is_lazy() {
        return (is_and || is_or || std::same_as<F, detail::choice>)&&(rill::detail::any_number<Values> && ...);
    }

    static auto lazily(const auto& a, const auto& b) {
        return rill::detail::in_block<bool>({}, [&] { return is_and ? a() && b() : a() || b(); });
    }

    static auto lazily(const auto& condition, const auto& a, const auto& b) {
        using T = rill::detail::common_t<decltype(a()), decltype(b())>;
        return rill::detail::in_block<T>(
            {}, [&] { return condition() ? rill::detail::convert<T>(a()) : rill::detail::convert<T>(b()); });
    }

    F function_;
    std::tuple<Operands...> operands_;
};

/// @name The arguments of an expression
/// @{
inline constexpr expression<detail::argument_at<0>> _1{};
inline constexpr expression<detail::argument_at<1>> _2{};
inline constexpr expression<detail::argument_at<2>> _3{};
/// @}

/// The type of an expression for the arguments in a `boost::tuple`.
template <class Expression, class Args = boost::tuple<>>
struct result_of {
    template <class... T>
    static auto of(std::tuple<T...>) -> typename compute::result_of<Expression(T...)>::type;

    using type = decltype(of(std::declval<detail::standard_tuple_t<Args>>()));
};

#define RILL_DETAIL_OPERATOR(symbol, name, ...)                                                                        \
    template <class A, class B>                                                                                        \
        requires detail::any_lambda<A, B>                                                                              \
    auto operator symbol(const A& a, const B& b) {                                                                     \
        return detail::applied(detail::infix<#symbol, __VA_ARGS__>{}, a, b);                                           \
    }
RILL_DETAIL_EACH_ARITHMETIC(RILL_DETAIL_OPERATOR)
RILL_DETAIL_EACH_COMPARISON(RILL_DETAIL_OPERATOR)
#undef RILL_DETAIL_OPERATOR

#define RILL_DETAIL_APPLYING(name, ...)                                                                                \
    template <class... Operands>                                                                                       \
        requires detail::any_lambda<Operands...>                                                                       \
    auto name(const Operands&... operands) {                                                                           \
        return detail::applied(__VA_ARGS__{}, operands...);                                                            \
    }
#define RILL_DETAIL_FUNCTION(r, rule, name)                                                                            \
    RILL_DETAIL_APPLYING(name, detail::builtin<BOOST_PP_STRINGIZE(name), detail::gives::rule>)
#define RILL_DETAIL_QUICK_FUNCTION(r, _, name)                                                                         \
    RILL_DETAIL_FUNCTION(r, widest, BOOST_PP_CAT(native_, name))                                                       \
    RILL_DETAIL_FUNCTION(r, widest, BOOST_PP_CAT(half_, name))
// clang-format off
BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_FUNCTION, widest, RILL_DETAIL_WIDEST_BUILTINS
    (bitselect)(clz)(ctz)(mad24)(mad_hi)(mad_sat)(maxmag)(minmag)(mix)(mul24)(mul_hi)(rotate)(sub_sat))
BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_FUNCTION, first, (ldexp)(pown)(rootn)(select))
BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_FUNCTION, first_and_write, (fract)(frexp)(lgamma_r)(modf)(remquo)(sincos))
BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_FUNCTION, lane, RILL_DETAIL_LANE_BUILTINS(all)(any))
BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_FUNCTION, truth, RILL_DETAIL_TRUTH_BUILTINS)
BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_QUICK_FUNCTION, ~,
    (cos)(divide)(exp)(exp10)(exp2)(log)(log10)(log2)(powr)(recip)(rsqrt)(sin)(sqrt)(tan))
RILL_DETAIL_FUNCTION(~, exponent, ilogb)
RILL_DETAIL_FUNCTION(~, real, nan)
RILL_DETAIL_FUNCTION(~, doubled, upsample)
RILL_DETAIL_APPLYING(singbit, detail::builtin<"signbit", detail::gives::truth>) // misspelt, as in Boost.Compute
RILL_DETAIL_APPLYING(if_else, detail::choice)
RILL_DETAIL_APPLYING(make_pair, detail::pair_maker)
RILL_DETAIL_APPLYING(make_tuple, detail::tuple_maker)
// clang-format on
#undef RILL_DETAIL_QUICK_FUNCTION
#undef RILL_DETAIL_FUNCTION
#undef RILL_DETAIL_APPLYING

/// @name Operators with one operand, and part `N` of one
/// @{
auto operator-(const detail::any_lambda auto& x) { return detail::applied(detail::prefix<"-", std::negate<>{}>{}, x); }
auto operator~(const detail::any_lambda auto& x) { return detail::applied(detail::prefix<"~", std::bit_not<>{}>{}, x); }
auto operator!(const detail::any_lambda auto& x) {
    return detail::applied(detail::prefix<"!", std::logical_not<>{}>{}, x);
}
template <size_t N, detail::any_lambda Whole>
auto get(const Whole& whole) {
    return detail::applied(compute::get<N>{}, whole);
}
/// @}

} // namespace lambda

using lambda::_1; // NOLINT(misc-unused-using-decls)
using lambda::_2; // NOLINT(misc-unused-using-decls)
using lambda::_3; // NOLINT(misc-unused-using-decls)

/// Stands in `bind` for an argument of the call.
template <int Index>
struct placeholder : boost::integral_constant<int, Index> {};

/// Whether `T` is one of those.
template <class T>
struct is_placeholder : boost::false_type {};
template <int Index>
struct is_placeholder<placeholder<Index>> : boost::true_type {};

namespace placeholders {

inline constexpr placeholder<0> _1{};
inline constexpr placeholder<1> _2{};

} // namespace placeholders

/// `function` with these arguments, of which there may be any number. Each is a value or a placeholder.
template <detail::writes_text F, class... Args>
auto bind(const F& function, const Args&... args) {
    [[maybe_unused]] const auto operand = []<class Arg>(const Arg& arg) {
        if constexpr (is_placeholder<Arg>::value) return lambda::expression<detail::argument_at<Arg::value>>{};
        else return detail::kept(arg);
    };
    return detail::applied(function, operand(args)...);
}

} // namespace boost::compute
