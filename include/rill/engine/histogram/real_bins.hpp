// Even bins whose values or bounds are real numbers.
//
// A value's bin is estimated in floating point. If it lies too near an edge to be sure, it is compared with that edge,
// from a table that is computed without rounding.
#pragma once

#include <rill/engine/map/map.hpp>
#include <rill/range/factories.hpp>
#include <rill/range/transform.hpp>
#include <rill/trace/hand_written.hpp>
#include <rill/trace/math.hpp>

#include <cmath>

namespace rill::detail {

/// Edge k is `((bins - k) * low + k * high) / bins`. This computes it in base 2^16, and rounds it up to `digits` bits
/// of which none is below 2^least. A number is a tuple of its magnitude, a power of two to scale that by, and its sign.
inline constexpr std::string_view exact_edge_text = R"(
RILL_INLINE void $_add(long* sum, const $_0 x, const int unit, const long factor) {
    const int shift = x.v1 - unit;
    for (int j = 0; j < 4; ++j) sum[shift / 16 + j] += (long)((x.v0 >> 16 * j & 0xffff) << shift % 16) * factor * x.v2;
}
static $_result $(const $_0 low, const $_0 high, const long k, const long bins, const int digits, const int least) {
    const int unit = min(low.v1, high.v1) - 96, size = (max(low.v1, high.v1) - unit) / 16 + 8;
    long sum[160], carry;
    $_result edge = {0};
    for (edge.v2 = 1;; edge.v2 = -1) {
        for (int i = 0; i < size; ++i) sum[i] = 0;
        $_add(sum, low, unit, edge.v2 * (bins - k));
        $_add(sum, high, unit, edge.v2 * k);
        carry = 0;
        for (int i = 0; i < size; ++i) carry += sum[i], sum[i] = carry & 0xffff, carry >>= 16;
        if (carry == 0) break;
    }
    int top = -1;
    for (int i = size - 1; i >= 0; --i) {
        carry = carry << 16 | sum[i];
        sum[i] = carry / bins;
        carry -= sum[i] * bins;
        if (top < 0 && sum[i]) top = 16 * i + 63 - clz(sum[i]);
    }
    if (top < 0) return edge;
    const int lowest = max(top + 1 - digits, least - unit);
    bool is_inexact = carry;
    for (int i = 0; i <= top / 16; ++i) {
        const int dropped = clamp(lowest - 16 * i, 0, 16);
        edge.v0 |= (ulong)(sum[i] >> dropped) << max(16 * i - lowest, 0);
        is_inexact |= (sum[i] & (1 << dropped) - 1) != 0;
    }
    edge.v0 = add_sat(edge.v0, (ulong)(is_inexact && edge.v2 > 0));
    edge.v1 = unit + lowest;
    return edge;
}
)";

/// `(x - low) * bins / (high - low)` for a `T`, exactly. It is estimated in `Real`.
template <class T, std::floating_point Real>
class even_real_bins {
public:
    /// `low < high`, and both are finite.
    even_real_bins(std::uint32_t bins, long double low, long double high, const target& where) : bins_(bins) {
        if (bins == 0 || low > limits::max() || high <= limits::lowest()) return;
        first_ = least_from(std::max<long double>(low, limits::lowest()));
        last_ = high > limits::max() ? limits::max() : before(least_from(high));
        if constexpr (std::floating_point<T>) scale_ = scale_for(std::max({-first_, last_, limits::min()}));
        const long double slope = bins / (high - low);
        start_ = static_cast<Real>(std::min<long double>((first_ - low) * slope, bins));
        slope_ = static_cast<Real>(std::min<long double>(slope / scale_, std::numeric_limits<Real>::max()));

        int exponent = 0;
        const bool is_exact = std::floating_point<T> && low == 0 && std::frexp(slope, &exponent) == 0.5L &&
                              std::ldexp(high, exponent - 1) == bins;
        const bool flushes = std::same_as<T, float> && where.traits().flushes_denormals;
        const long double flushed = flushes ? limits::min() * slope : 0; // the bins that a denormal value spans
        if (is_exact && flushed < 1) return;
        doubt_ = 4 * std::numeric_limits<Real>::epsilon() * static_cast<Real>(bins) +
                 static_cast<Real>(std::min<long double>(flushed, bins));
        levels_ = static_cast<unsigned>(std::bit_width(static_cast<std::uint32_t>(3 * doubt_) + 1));
        find_edges(low, high, where);
    }

    traced<std::uint32_t> operator()(const traced<T>& x) const {
        const traced<bool> is_inside((x >= first_) & (x <= last_));
        const traced<Real> place = where(is_inside, start_ + distance_to(x) * slope_, fixed(Real{}));
        const auto bin_at = [&](const traced<Real>& at) { return rill::min(cast<std::uint32_t>(at), bins_ - 1); };
        traced<std::uint32_t> bin = bin_at(levels_ ? rill::max(place - doubt_, fixed(Real{})) : place);
        const traced<std::uint32_t> most = bin_at(place + doubt_);
        for (unsigned level = levels_; level-- > 0;) {
            const traced<std::uint32_t> next = bin + fixed(1U << level);
            const auto start = edges_.read({where(next <= most, next, fixed(0U))});
            bin = where((next <= most) & reaches(x, start), next, bin);
        }
        return where(is_inside, bin, bins_);
    }

private:
    using limits = std::numeric_limits<T>;
    using exact = std::tuple<std::uint64_t, int, int>;
    using wide_integer = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    using edge = std::conditional_t<std::floating_point<T>, T, wide_integer>;

    /// The least `T` that is not below `bound`, which is within its range.
    static T least_from(long double bound) {
        if constexpr (std::integral<T>) {
            return static_cast<T>(std::ceil(bound));
        } else {
            const auto nearest = static_cast<T>(bound);
            return nearest < bound ? std::nextafter(nearest, limits::max()) : nearest;
        }
    }

    static T before(T value) {
        if constexpr (std::integral<T>) return static_cast<T>(value - 1);
        else return std::nextafter(value, limits::lowest());
    }

    /// A power of two after which neither the width nor the slope overflows.
    static Real scale_for(Real magnitude) {
        constexpr int most = std::numeric_limits<Real>::max_exponent - 2;
        return std::ldexp(Real{1}, std::clamp(-std::ilogb(magnitude), -most, most));
    }

    traced<Real> distance_to(const traced<T>& x) const {
        using offset = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
        if constexpr (std::floating_point<T>) return x * scale_ - first_ * scale_;
        else return cast<Real>(cast<offset>(x) - static_cast<offset>(first_));
    }

    /// The greatest integer stands for the edges beyond it.
    static traced<bool> reaches(const traced<T>& x, const traced<edge>& start) {
        if constexpr (std::floating_point<T>) return x >= start;
        else return traced<bool>((cast<edge>(x) >= start) & (start != fixed(std::numeric_limits<edge>::max())));
    }

    /// A zero gets the exponent of `other`, which keeps the sums short.
    static exact exact_of(long double value, long double other) {
        int exponent = 0;
        const long double fraction = std::frexp(value != 0 ? value : other, &exponent);
        const auto magnitude = static_cast<std::uint64_t>(std::ldexp(std::abs(fraction), 64));
        return {value != 0 ? magnitude : 0, exponent - 64, value < 0 ? -1 : 1};
    }

    /// For each bin, the least value that is not below it.
    void find_edges(long double low, long double high, const target& on) {
        static const hand_written<exact(exact, exact, std::int64_t, std::int64_t, int, int)> exact_edge(
            whole_function("edge", exact_edge_text));
        const auto edge_at = [&](const traced<std::size_t>& k) {
            constexpr bool is_real = std::floating_point<T>;
            constexpr int least = is_real ? limits::min_exponent - limits::digits : 0;
            const auto [magnitude, exponent, sign] =
                exact_edge(exact_of(low, high), exact_of(high, low), k, bins_, is_real ? limits::digits : 64, least);
            if constexpr (is_real) {
                // The smallest are made of their bits, since a device may flush them to zero.
                using bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
                const auto tiny =
                    rill::bit_cast<T>(cast<bits>(magnitude) | cast<bits>(sign < 0) << (8 * sizeof(T) - 1));
                return rill::where(exponent == least, tiny, math::ldexp(cast<T>(magnitude), exponent) * cast<T>(sign));
            } else {
                constexpr auto most = static_cast<std::uint64_t>(std::numeric_limits<edge>::max());
                const auto size = rill::where(exponent > 0, UINT64_MAX, magnitude);
                const auto below_zero = std::is_signed_v<T> ? -rill::min(size, most + 1) : traced<std::uint64_t>();
                return cast<edge>(rill::where(sign > 0, rill::min(size, most), below_zero));
            }
        };
        edges_ = scratch_view<edge>(on, bins_);
        run_map(make_transform{}(views::iota(std::size_t{0}, edges_.size()), edge_at), edges_, on.queue());
    }

    std::uint32_t bins_;
    T first_ = 1, last_ = 0; ///< the values that have a bin
    Real scale_ = 1, start_ = 0, slope_ = 0;
    Real doubt_ = 0;      ///< the most that an estimate can be off, in bins
    unsigned levels_ = 0; ///< of the search among the edges within that distance
    buffer_view<edge> edges_;
};

} // namespace rill::detail
