// Floating-point numbers of 16 bits. They are for storage: in arithmetic each is promoted to `float`, as a `short` is
// to `int`.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace rill {
namespace detail {

/// `trace/type_traits.hpp` makes the standard traits call a traced number arithmetic, so only the compiler's own
/// `__is_class` tells it apart.
template <class T>
concept built_in_number = std::is_arithmetic_v<T> && !__is_class(T);

/// IEEE 754's layout, with this many bits of fraction.
template <int FractionBits>
class short_real {
public:
    short_real() = default;

    /// Rounds to the nearest value, with ties to even. A `double` or an integer becomes a `float` first.
    template <built_in_number Number>
    constexpr short_real(Number value) : bits_(rounded(static_cast<float>(value))) {}

    template <int Other>
    constexpr explicit short_real(short_real<Other> value) : short_real(float{value}) {}

    constexpr operator float() const {
        const std::uint32_t sign = (bits_ & 0x8000U) << 16, magnitude = bits_ & 0x7fffU;
        if (magnitude >= infinity_bits) return std::bit_cast<float>(sign | 0x7f800000U | magnitude << dropped_bits);
        return std::bit_cast<float>(sign | magnitude << dropped_bits) * std::bit_cast<float>((127 + rebias) << 23);
    }

    constexpr short_real& operator+=(auto other) { return *this = *this + other; }
    constexpr short_real& operator-=(auto other) { return *this = *this - other; }
    constexpr short_real& operator*=(auto other) { return *this = *this * other; }
    constexpr short_real& operator/=(auto other) { return *this = *this / other; }

    static constexpr int bias = (1 << (14 - FractionBits)) - 1;
    static constexpr std::uint32_t infinity_bits = 0x7fffU >> FractionBits << FractionBits;

private:
    static constexpr std::uint32_t dropped_bits = 23 - FractionBits, rebias = 127 - bias;

    static constexpr std::uint16_t rounded(float value) {
        const auto all = std::bit_cast<std::uint32_t>(value);
        const std::uint32_t sign = all >> 16 & 0x8000, magnitude = all & 0x7fffffff;
        if (magnitude > 0x7f800000) return static_cast<std::uint16_t>(sign | 0x7fff);

        // Below the least normal number the exponent stays 1, and the significand loses more bits.
        const std::uint32_t exponent = std::max(magnitude >> 23, 1U), kept_exponent = std::max(exponent, rebias + 1);
        const std::uint32_t scaled = magnitude - ((exponent - 1) << 23) + ((kept_exponent - rebias - 1) << 23);
        const std::uint32_t shift = std::min(dropped_bits + kept_exponent - exponent, 25U);
        const std::uint32_t nearest = (scaled + (1U << (shift - 1)) - 1 + (scaled >> shift & 1)) >> shift;
        return static_cast<std::uint16_t>(sign | std::min(nearest, infinity_bits));
    }

    std::uint16_t bits_;
};

template <class T>
inline constexpr bool is_short_real = false;
template <int FractionBits>
inline constexpr bool is_short_real<short_real<FractionBits>> = true;

} // namespace detail

/// IEEE 754's binary16: about three digits, up to 65504.
using half = detail::short_real<10>;

/// The upper half of a `float`: about two digits, with all of its range.
using bfloat16 = detail::short_real<7>;

} // namespace rill

template <int FractionBits, class Number>
    requires rill::detail::built_in_number<Number>
struct std::common_type<rill::detail::short_real<FractionBits>, Number> : std::common_type<float, Number> {};

template <class Number, int FractionBits>
    requires rill::detail::built_in_number<Number>
struct std::common_type<Number, rill::detail::short_real<FractionBits>> : std::common_type<float, Number> {};

template <int A, int B>
struct std::common_type<rill::detail::short_real<A>, rill::detail::short_real<B>>
    : std::conditional<A == B, rill::detail::short_real<A>, float> {};

template <int FractionBits>
struct std::numeric_limits<rill::detail::short_real<FractionBits>> : std::numeric_limits<float> {
private:
    using type = rill::detail::short_real<FractionBits>;

    static constexpr type of(std::uint32_t bits) { return std::bit_cast<type>(static_cast<std::uint16_t>(bits)); }

public:
    static constexpr bool is_iec559 = FractionBits == 10;
    static constexpr int digits = FractionBits + 1, digits10 = FractionBits * 3 / 10, max_digits10 = digits10 + 2;
    static constexpr int min_exponent = 2 - type::bias, min_exponent10 = (min_exponent - 1) * 301 / 1000;
    static constexpr int max_exponent = 1 + type::bias, max_exponent10 = max_exponent * 301 / 1000;

    static constexpr type min() { return of(1 << FractionBits); }
    static constexpr type max() { return of(type::infinity_bits - 1); }
    static constexpr type lowest() { return -max(); }
    static constexpr type epsilon() { return 1.0F / (1 << FractionBits); }
    static constexpr type round_error() { return 0.5F; }
    static constexpr type infinity() { return of(type::infinity_bits); }
    static constexpr type quiet_NaN() { return of(0x7fff); }
    static constexpr type signaling_NaN() { return of(type::infinity_bits + 1); }
    static constexpr type denorm_min() { return of(1); }
};
