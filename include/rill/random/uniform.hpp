// Uniform integers and real numbers, and coin tosses.
#pragma once

#include <rill/random/interface.hpp>

namespace rill {
namespace detail {

/// Scales a random fraction of twice the type's bits, so that no draw has to be rejected.
template <class T>
struct uniform_int_draw {
    using result_type = T;
    using bits = bits_t<T>;
    static constexpr std::size_t words = 2 * words_in<T>;

    T a, b;

    auto operator()(const auto& random) const {
        const auto scale = [](const auto& fraction, const auto& first, const auto& choices) {
            const auto low = bits_at<bits>(fraction, 0), high = bits_at<bits>(fraction, 1);
            const auto rest = high * choices;
            const auto carry = cast<bits>(rest + high_product(low, choices) < rest);
            const auto all_values = choices == bits{0}; // their number has wrapped around
            return cast<T>(first + where(all_values, high, high_product(high, choices) + carry));
        };
        const auto first = static_cast<bits>(+a);
        return with_literals(scale, random, first, static_cast<bits>(+b) - first + 1);
    }
};

template <class T>
struct uniform_real_draw {
    using result_type = T;
    static constexpr std::size_t words = words_in<T>;

    T a, b;

    auto operator()(const auto& random) const {
        const auto scale = [](const auto& bits, const auto& first, const auto& width, const auto& last) {
            constexpr int spare_bits = 8 * int{sizeof(T)} - std::numeric_limits<T>::digits;
            constexpr T unit = std::numeric_limits<T>::epsilon() / 2;
            const auto fraction = cast<T>(bits_at<bits_t<T>>(bits) >> spare_bits) * unit;
            return rill::min(math::fma(fraction, width, first), last); // rounding may reach `b`
        };
        return with_literals(scale, random, a, b - a, std::nextafter(b, a));
    }
};

/// A probability times 2^63. With 64 bits, a probability of 1 would not fit.
inline std::uint64_t threshold_of(long double probability) { return static_cast<std::uint64_t>(probability * 0x1p63L); }

struct bernoulli_draw {
    using result_type = bool;
    static constexpr std::size_t words = 2;

    double p;

    auto operator()(const auto& random) const {
        const auto toss = [](const auto& bits, const auto& limit) { return bits_at<std::uint64_t>(bits) >> 1 < limit; };
        return with_literals(toss, random, threshold_of(p));
    }
};

} // namespace detail

/// Integers from `a` to `b`, both included, up to the whole range of a 64-bit type. Each value's chance is exact to
/// within 2^-64, or 2^-128 for 64-bit types.
template <detail::device_integer T = int>
class uniform_int_distribution : public detail::distribution_interface<detail::uniform_int_draw<T>> {
public:
    uniform_int_distribution() : uniform_int_distribution(0) {}

    explicit uniform_int_distribution(T a, T b = std::numeric_limits<T>::max())
        : uniform_int_distribution::distribution_interface({a, b}) {
        if (b < a) detail::refuse("uniform_int_distribution needs a <= b, but a is ", +a, " and b is ", +b);
    }

    T a() const { return this->draw_.a; }
    T b() const { return this->draw_.b; }
    T min() const { return a(); }
    T max() const { return b(); }
};

/// Real numbers from `a` up to `b`, which is reached only if it equals `a`. They lie on a grid of 2^24 steps, or
/// 2^53 for `double`.
template <detail::device_real T = float>
class uniform_real_distribution : public detail::distribution_interface<detail::uniform_real_draw<T>> {
public:
    uniform_real_distribution() : uniform_real_distribution(0) {}

    explicit uniform_real_distribution(T a, T b = 1) : uniform_real_distribution::distribution_interface({a, b}) {
        if (!(a <= b) || !std::isfinite(b - a))
            detail::refuse("uniform_real_distribution needs a <= b, a finite distance apart, but a is ",
                           detail::spelled(a), " and b is ", detail::spelled(b));
    }

    T a() const { return this->draw_.a; }
    T b() const { return this->draw_.b; }
    T min() const { return a(); }
    T max() const { return b(); }
};

/// `true` with the probability `p`, to within 2^-63.
class bernoulli_distribution : public detail::distribution_interface<detail::bernoulli_draw> {
public:
    bernoulli_distribution() : bernoulli_distribution(0.5) {}

    explicit bernoulli_distribution(double p) : distribution_interface({p}) {
        if (!(p >= 0 && p <= 1))
            detail::refuse("bernoulli_distribution needs a probability from 0 to 1, but p is ", detail::spelled(p));
    }

    double p() const { return draw_.p; }
    static constexpr bool min() { return false; }
    static constexpr bool max() { return true; }
};

} // namespace rill
