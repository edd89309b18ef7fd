// The ready-made function objects.
#pragma once

#include <rill/compat/functional/function.hpp>
#include <rill/compat/functional/operations.hpp>

namespace boost::compute {

#define RILL_DETAIL_OPERATOR(symbol, name, ...)                                                                        \
    template <class T>                                                                                                 \
    struct name : detail::typed<T, detail::infix<#symbol, __VA_ARGS__>> {};
RILL_DETAIL_EACH_ARITHMETIC(RILL_DETAIL_OPERATOR)
RILL_DETAIL_EACH_COMPARISON(RILL_DETAIL_OPERATOR)
#undef RILL_DETAIL_OPERATOR

#define RILL_DETAIL_OBJECT(object, result, name, rule)                                                                 \
    template <class T>                                                                                                 \
    struct object : detail::typed<result, detail::builtin<BOOST_PP_STRINGIZE(name), detail::gives::rule, T>, T> {};
#define RILL_DETAIL_SAME(r, rule, name) RILL_DETAIL_OBJECT(name, T, name, rule)
#define RILL_DETAIL_LANE(r, _, name) RILL_DETAIL_OBJECT(name, detail::scalar_type_t<T>, name, lane)
#define RILL_DETAIL_TRUTH(r, data, name)                                                                               \
    RILL_DETAIL_OBJECT(BOOST_PP_CAT(name, _), decltype(detail::truth_of<T, int_>()), name, truth)
BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_SAME, widest, RILL_DETAIL_WIDEST_BUILTINS)
BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_SAME, first, (ilogb)(pown)(rootn))
BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_LANE, ~, RILL_DETAIL_LANE_BUILTINS)
BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_TRUTH, ~, RILL_DETAIL_TRUTH_BUILTINS)
RILL_DETAIL_OBJECT(all, int_, all, first)
RILL_DETAIL_OBJECT(any, int_, any, first)
// clang-format off
BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_SAME, first,
    (atomic_add)(atomic_and)(atomic_cmpxchg)(atomic_dec)(atomic_inc)(atomic_max)(atomic_min)(atomic_or)(atomic_sub)
    (atomic_xchg)(atomic_xor))
// clang-format on
#undef RILL_DETAIL_TRUTH
#undef RILL_DETAIL_LANE
#undef RILL_DETAIL_SAME
#undef RILL_DETAIL_OBJECT

/// `!x`.
template <class T>
struct logical_not : detail::typed<int_, detail::prefix<"!", std::logical_not<>{}>, T> {};

/// @name Bases that name the types of a program's own function object
/// @{
template <class Argument, class Result>
struct unary_function {
    using argument_type = Argument;
    using result_type = Result;
};
template <class First, class Second, class Result>
struct binary_function {
    using first_argument_type = First;
    using second_argument_type = Second;
    using result_type = Result;
};
template <class First, class Second, class Third, class Result>
struct ternary_function : binary_function<First, Second, Result> {
    using third_argument_type = Third;
};
/// @}

/// The opposite of a predicate.
template <class Predicate>
class unary_negate : public detail::textual_function {
public:
    using result_type = int_;

    explicit unary_negate(const Predicate& predicate) : predicate_(predicate) {}

    auto operator()(detail::untraced auto... args) const { return logical_not<int_>()(predicate_(args...)); }
    auto traced(const auto&... args) const { return !detail::trace(predicate_, args...); }

private:
    Predicate predicate_;
};

/// @name Its other names
/// @{
template <class Predicate>
using binary_negate = unary_negate<Predicate>;
template <class Predicate>
unary_negate<Predicate> not1(const Predicate& predicate) {
    return unary_negate<Predicate>(predicate);
}
template <class Predicate>
binary_negate<Predicate> not2(const Predicate& predicate) {
    return not1(predicate);
}
/// @}

namespace detail {

/// The function whose name is `Prefix` and then that of `T`.
template <spelling Prefix, class T>
struct conversion : textual_function {
    using result_type = T;

    auto operator()(detail::untraced auto value) const {
        return printed<T>([value](meta_kernel& k) { k.insert_call(Prefix.text + k.type<T>(), value); });
    }
};

template <class T>
auto member_of(auto whole, std::string name) {
    return printed<T>([whole, name](meta_kernel& k) { k << '(' << k.text_of(whole) << ")." << name; });
}

} // namespace detail

/// The same bits as a `T`.
template <class T>
struct as : detail::conversion<"as_", T> {};

/// The same value as a `T`.
template <class T>
struct convert : detail::conversion<"convert_", T> {};

/// Its argument.
template <class T>
struct identity : detail::textual_function {
    using result_type = T;

    auto operator()(detail::untraced auto value) const {
        return detail::printed<T>([value](detail::meta_kernel& k) { k << k.text_of(value); });
    }
    auto traced(const auto& value) const { return value; }
};

/// A member of a struct, or lanes of a vector such as "xy".
template <class T>
class field : public detail::textual_function {
public:
    using result_type = T;

    field(std::string name) : name_(std::move(name)) {}
    auto operator()(detail::untraced auto whole) const { return detail::member_of<T>(whole, name_); }

private:
    std::string name_;
};

/// Part `N` of a vector, a pair, a tuple or a complex number.
template <size_t N>
struct get : detail::textual_function {
    template <detail::untraced Whole>
    auto operator()(Whole whole) const {
        using T = detail::type_of_t<Whole>;
        if constexpr (requires { whole.columns; }) return std::get<N>(whole.columns); // a zip's, and so assignable
        else if constexpr (detail::is_pair<T>)
            return detail::member_of<std::tuple_element_t<N, T>>(whole, N == 0 ? "first" : "second");
        else if constexpr (detail::is_boost_tuple<T>)
            return detail::member_of<typename boost::tuples::element<N, T>::type>(whole, detail::concat('v', N));
        else if constexpr (rill::detail::is_tuple<T>)
            return detail::member_of<std::tuple_element_t<N, T>>(whole, detail::concat('v', N));
        else return detail::member_of<detail::scalar_type_t<T>>(whole, detail::concat('s', "0123456789abcdef"[N]));
    }

    template <class Whole>
        requires requires(const Whole& whole) { std::get<N>(whole); }
    auto traced(const Whole& whole) const {
        return std::get<N>(whole);
    }
};

/// @name The parts and the conjugate of a `std::complex<T>`
/// @{
template <class T>
struct real : detail::typed<T, get<0>, std::complex<T>> {};
template <class T>
struct imag : detail::typed<T, get<1>, std::complex<T>> {};
template <class T>
struct conj : detail::textual_function {
    using result_type = std::complex<T>;

    auto operator()(detail::untraced auto z) const {
        return detail::printed<result_type>(
            [z](detail::meta_kernel& k) { k << "((" << k.text_of(z) << ") * " << vector_type<T, 2>(1, -1) << ')'; });
    }
};
/// @}

/// Thomas Wang's hash of the 32 bits of a `Key`, computed in 64.
template <class Key>
    requires(sizeof(Key) == 4)
struct hash : function<ulong_(Key)> {
    using argument_type = Key;
    using remembering_function = hash;

    hash() : function<ulong_(Key)>(detail::function_maker<ulong_(Key)>::plain(this, "hash", "(key)", steps)) {}

private:
    static constexpr const char* steps = R"({
    const ulong bits = as_uint(key), spread = 9 * (bits ^ 61 ^ bits >> 16), mixed = (spread ^ spread >> 4) * 0x27d4eb2d;
    return mixed ^ mixed >> 15;
})";
};

namespace detail {

/// Calls a function with the parts of its one argument.
template <class F>
struct unpacked : textual_function {
    F function;

    template <detail::untraced Whole>
    auto operator()(Whole whole) const {
        using T = type_of_t<Whole>;
        constexpr size_t parts = [] {
            if constexpr (is_boost_tuple<T>) return length_of<T>;
            else return std::max<size_t>(vector_size<T>::value, 2);
        }();
        return with_indices<parts>([&](auto... i) { return function(compute::get<i()>()(whole)...); });
    }
};

template <class F>
unpacked<F> unpack(const F& function) {
    return {{}, function};
}

} // namespace detail
} // namespace boost::compute
