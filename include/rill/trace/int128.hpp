// 128-bit integers. OpenCL C has none, so each is traced as two halves, with its arithmetic spelled out on those.
#pragma once

#include <rill/trace/loop.hpp>
#include <rill/trace/math.hpp>

namespace rill {

template <detail::integer_128 T>
class traced_int128;

namespace detail {

/// An integer of any width, traced or not.
template <class T>
concept any_integer = integer_128<host_t<T>> || (numeric<T> && std::integral<decltype(+plain_t<T>{})>);

template <class A, class B>
concept operands_128 =
    any_integer<A> && any_integer<B> && any_traced<A, B> && (integer_128<host_t<A>> || integer_128<host_t<B>>);

template <class A, class B>
using result_128 = decltype(host_t<A>{} + host_t<B>{});

using half_128 = traced<std::uint64_t>;

/// All ones if `number` is negative, and else zero.
template <class T>
half_128 sign_of(const traced<T>& number) {
    if constexpr (std::is_signed_v<T>) return half_128(traced<std::int64_t>(number) >> fixed(63));
    else return {};
}

/// `traced_int128<uint128>`, spelled as a dependent type so that the operators declared below are found for it.
template <class T>
using unsigned_128 = traced_int128<std::conditional_t<sizeof(T) == 16, uint128, T>>;

} // namespace detail

/// Stands for an `__int128` or an `unsigned __int128`. It has C++'s operators with any integer, and `rill::cast`
/// converts it from and to other numbers.
template <detail::integer_128 T>
class traced_int128 {
public:
    using rill_host_type = T;
    static constexpr bool is_signed = std::same_as<T, detail::int128>;

    traced_int128() = default;
    traced_int128(const detail::half_128& low, const detail::half_128& high) : low(low), high(high) {}

    template <detail::any_integer U>
    traced_int128(const U& value) {
        if constexpr (!detail::any_traced<U>)
            low = static_cast<std::uint64_t>(value), high = static_cast<std::uint64_t>(static_cast<T>(value) >> 64);
        else if constexpr (detail::traced_number<U>) low = value, high = detail::sign_of(+value);
        else low = value.low, high = value.high;
    }

    template <detail::real_number Real>
    explicit traced_int128(const traced<Real>& value) {
        const auto size = math::trunc(math::fabs(value)), upper = math::floor(math::ldexp(size, -64));
        *this = traced_int128(cast<std::uint64_t>(size - math::ldexp(upper, 64)), cast<std::uint64_t>(upper))
                    .negated_if(value < 0);
    }

    template <detail::plain_number U>
    explicit operator traced<U>() const {
        if constexpr (std::same_as<U, bool>) return (low | high) != detail::half_128();
        else if constexpr (detail::real_number<U>) return traced<U>(as_real<decltype(+U{})>());
        else return traced<U>(low);
    }

    explicit operator bool() const { return static_cast<bool>(low | high); }

    traced_int128& operator++() { return *this += 1; }
    traced_int128& operator--() { return *this -= 1; }
    traced_int128 operator++(int) { return std::exchange(*this, *this + 1); }
    traced_int128 operator--(int) { return std::exchange(*this, *this - 1); }

    traced<bool> is_negative() const {
        return is_signed ? cast<std::int64_t>(high) < detail::fixed(0) : traced<bool>();
    }

    traced_int128 negated_if(const traced<bool>& condition) const { return where(condition, 0 - *this, *this); }

    detail::half_128 low, high;

private:
    /// Converts the 64 highest significant bits. The lowest of them is set if any dropped bit is, so the result is
    /// rounded as if all were there.
    template <class Real>
    traced<Real> as_real() const {
        const detail::unsigned_128<T> size = negated_if(is_negative());
        const auto dropped = 64 - cast<int>(math::clz(size.high));
        const auto kept = size >> dropped;
        const auto rounded = math::ldexp(cast<Real>(kept.low | (kept << dropped != size)), dropped);
        return where(is_negative(), -rounded, rounded);
    }
};

namespace detail {

template <integer_128 T>
struct layout<T> {
    using traced_type = traced_int128<T>;
    static constexpr auto kind = device_type::kinds::record;

    static void apply(auto& value, const auto& function) {
        if constexpr (any_traced<decltype(value)>) {
            function(value.low, value.high);
        } else {
            const auto low = static_cast<std::uint64_t>(value), high = static_cast<std::uint64_t>(value >> 64);
            function(low, high);
        }
    }

    static void describe(device_type& type) {
        type.name = "int128";
        type.members = {{type_of<std::uint64_t>(), 0, "low"}, {type_of<std::uint64_t>(), 8, "high"}};
    }
};

/// The operators on two values of one type.
template <class T, class Wide = traced_int128<T>>
struct arithmetic_128 {
    static Wide add(const Wide& a, const Wide& b) {
        const half_128 low = a.low + b.low;
        return {low, a.high + b.high + (low < a.low)};
    }

    static Wide subtract(const Wide& a, const Wide& b) { return {a.low - b.low, a.high - b.high - (a.low < b.low)}; }

    static Wide multiply(const Wide& a, const Wide& b) {
        return {a.low * b.low, math::mul_hi(a.low, b.low) + a.low * b.high + a.high * b.low};
    }

    static Wide divide(const Wide& a, const Wide& b) { return divided(a, b).first; }
    static Wide remainder(const Wide& a, const Wide& b) { return divided(a, b).second; }
    static Wide bit_and(const Wide& a, const Wide& b) { return {a.low & b.low, a.high & b.high}; }
    static Wide bit_or(const Wide& a, const Wide& b) { return {a.low | b.low, a.high | b.high}; }
    static Wide bit_xor(const Wide& a, const Wide& b) { return {a.low ^ b.low, a.high ^ b.high}; }

    static Wide shift_left(const Wide& a, const Wide& count) {
        const half_128 k = count.low & fixed(63U), low = a.low << k;
        const half_128 high = a.high << k | a.low >> fixed(1) >> (fixed(63U) - k);
        return where(count.low < fixed(64U), Wide(low, high), Wide({}, low));
    }

    static Wide shift_right(const Wide& a, const Wide& count) {
        const half_128 k = count.low & fixed(63U), high(top(a) >> k);
        const half_128 low = a.low >> k | a.high << fixed(1) << (fixed(63U) - k);
        return where(count.low < fixed(64U), Wide(low, high), Wide(high, sign_of(top(a))));
    }

    static traced<bool> less(const Wide& a, const Wide& b) {
        return where(top(a) == top(b), a.low < b.low, top(a) < top(b));
    }
    static traced<bool> greater(const Wide& a, const Wide& b) { return less(b, a); }
    static traced<bool> less_equal(const Wide& a, const Wide& b) { return !less(b, a); }
    static traced<bool> greater_equal(const Wide& a, const Wide& b) { return !less(a, b); }
    static traced<bool> equal(const Wide& a, const Wide& b) { return !not_equal(a, b); }
    static traced<bool> not_equal(const Wide& a, const Wide& b) { return traced<bool>(bit_xor(a, b)); }

private:
    /// The high half, with the sign.
    static auto top(const Wide& a) {
        return cast<std::conditional_t<Wide::is_signed, std::int64_t, std::uint64_t>>(a.high);
    }

    /// The quotient and the remainder, by long division of the magnitudes.
    static std::pair<Wide, Wide> divided(const Wide& a, const Wide& b) {
        using size = unsigned_128<T>;
        expect(traced<bool>(b), "an integer is divided by zero");
        const size dividend = a.negated_if(a.is_negative()), divisor = b.negated_if(b.is_negative());
        const auto bring_down = [&](const auto& state) {
            const auto& [bits_left, bits, rest] = state;
            const size next = rest << 1 | bits >> 127;
            const traced<bool> fits = next >= divisor;
            return std::tuple(bits_left - fixed(1), bits << 1 | fits, where(fits, next - divisor, next));
        };
        const auto leading = cast<int>(math::clz(dividend.high));
        const auto [no_bits_left, quotient, rest] = while_loop(
            std::tuple(128 - leading, dividend << leading, size()),
            [](const auto& state) { return std::get<0>(state) > 0; }, bring_down);
        const traced<bool> is_negative = a.is_negative() != b.is_negative();
        if constexpr (Wide::is_signed)
            expect(is_negative | !Wide(quotient).is_negative(), "the lowest integer is divided by -1");
        return {Wide(quotient).negated_if(is_negative), Wide(rest).negated_if(a.is_negative())};
    }
};

} // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and types
#define RILL_DETAIL_OPERATOR(symbol, name, ...)                                                                        \
    template <class A, class B>                                                                                        \
        requires detail::operands_128<A, B>                                                                            \
    auto operator symbol(const A& a, const B& b) {                                                                     \
        return detail::arithmetic_128<__VA_ARGS__>::name(a, b);                                                        \
    }
#define RILL_DETAIL_ARITHMETIC(symbol, name, ...)                                                                      \
    RILL_DETAIL_OPERATOR(symbol, name, __VA_ARGS__)                                                                    \
    template <class T, detail::any_integer B>                                                                          \
    traced_int128<T>& operator symbol##=(traced_int128<T>& a, B b) {                                                   \
        return a = a symbol b;                                                                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

RILL_DETAIL_ARITHMETIC(+, add, detail::result_128<A, B>)
RILL_DETAIL_ARITHMETIC(-, subtract, detail::result_128<A, B>)
RILL_DETAIL_ARITHMETIC(*, multiply, detail::result_128<A, B>)
RILL_DETAIL_ARITHMETIC(/, divide, detail::result_128<A, B>)
RILL_DETAIL_ARITHMETIC(%, remainder, detail::result_128<A, B>)
RILL_DETAIL_ARITHMETIC(&, bit_and, detail::result_128<A, B>)
RILL_DETAIL_ARITHMETIC(|, bit_or, detail::result_128<A, B>)
RILL_DETAIL_ARITHMETIC(^, bit_xor, detail::result_128<A, B>)
RILL_DETAIL_ARITHMETIC(<<, shift_left, detail::host_t<A>)
RILL_DETAIL_ARITHMETIC(>>, shift_right, detail::host_t<A>)
RILL_DETAIL_OPERATOR(<, less, detail::result_128<A, B>)
RILL_DETAIL_OPERATOR(>, greater, detail::result_128<A, B>)
RILL_DETAIL_OPERATOR(<=, less_equal, detail::result_128<A, B>)
RILL_DETAIL_OPERATOR(>=, greater_equal, detail::result_128<A, B>)
RILL_DETAIL_OPERATOR(==, equal, detail::result_128<A, B>)
RILL_DETAIL_OPERATOR(!=, not_equal, detail::result_128<A, B>)
#undef RILL_DETAIL_ARITHMETIC
#undef RILL_DETAIL_OPERATOR

/// Forks, as on narrower numbers.
template <class A, class B>
    requires detail::operands_128<A, B>
std::strong_ordering operator<=>(const A& a, const B& b) {
    return a < b ? std::strong_ordering::less : b < a ? std::strong_ordering::greater : std::strong_ordering::equal;
}

template <class T>
traced_int128<T> operator+(const traced_int128<T>& value) {
    return value;
}

template <class T>
traced_int128<T> operator-(const traced_int128<T>& value) {
    return 0 - value;
}

template <class T>
traced_int128<T> operator~(const traced_int128<T>& value) {
    return {~value.low, ~value.high};
}

template <class T>
traced<bool> operator!(const traced_int128<T>& value) {
    return !traced<bool>(value);
}

} // namespace rill
