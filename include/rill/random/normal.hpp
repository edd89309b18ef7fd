// The normal distribution, by inverting its distribution function: one value from one word, without a branch.
//
// It uses only operations that IEEE 754 rounds exactly, where `log` would differ between devices and not vectorise.
#pragma once

#include <rill/random/interface.hpp>

namespace rill {
namespace detail {

/// The coefficients of a quotient of two polynomials, highest first.
template <class T, std::size_t N>
struct rational {
    std::array<T, N> above, below;
};

/// The fits of Wichura, "Algorithm AS 241: The percentage points of the normal distribution" (1988).
template <class T>
struct normal_fits;

template <>
struct normal_fits<float> {
    static constexpr rational<float, 4> centre{{59.109374720F, 159.29113202F, 50.434271938F, 3.3871327179F},
                                               {67.187563600F, 78.757757664F, 17.895169469F, 1}};
    static constexpr rational<float, 4> tail{{0.17023821103F, 1.3067284816F, 2.7568153900F, 1.4234372777F},
                                             {0, 0.12021132975F, 0.73700164250F, 1}};
};

template <>
struct normal_fits<double> {
    static constexpr rational<double, 8> centre{
        {2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
         13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.3871328727963666080},
        {5226.4952788528545610, 28729.085735721942674, 39307.895800092710610, 21213.794301586595867,
         5394.1960214247511077, 687.18700749205790830, 42.313330701600911252, 1}};
    static constexpr rational<double, 8> tail{
        {7.7454501427834140764e-4, 2.2723844989269184583e-2, 0.24178072517745061177, 1.2704582524523683826,
         3.6478483247632046050, 5.7694972214606914055, 4.6303378461565452959, 1.4234371107496835773},
        {1.0507500716444168432e-9, 5.4759380849953449460e-4, 1.5198666563616457197e-2, 0.14810397642748007459,
         0.68976733498510000455, 1.6763848301838038494, 2.0531916266377588219, 1}};
    static constexpr rational<double, 8> far_tail{
        {2.0103343992922881327e-7, 2.7115555687434875782e-5, 1.2426609473880784386e-3, 2.6532189526576123093e-2,
         0.29656057182850489123, 1.7848265399172913358, 5.4637849111641143699, 6.6579046435011037772},
        {2.0442631033899397856e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5, 7.8686913114561325910e-4,
         1.4875361290850614853e-2, 0.13692988092273580531, 0.59983220655588793769, 1}};
};

template <class T, std::size_t N>
auto polynomial_at(const auto& x, const std::array<T, N>& coefficients) {
    auto sum = lift(coefficients[0], x);
    for (std::size_t i = 1; i < N; ++i) sum = math::fma(sum, x, coefficients[i]);
    return sum;
}

/// The dividend and the divisor, so that only the fit that is chosen needs a division.
template <class T, std::size_t N>
auto rational_at(const auto& x, const rational<T, N>& fit) {
    return std::tuple(polynomial_at(x, fit.above), polynomial_at(x, fit.below));
}

template <class T>
struct normal_draw {
    using result_type = T;
    using bits = bits_t<T>;
    static constexpr std::size_t words = words_in<T>;

    T mean, stddev;

    /// An unsigned number times this lies from 0 up to 1.
    static constexpr T unit = words == 1 ? T{0x1p-32} : T{0x1p-64};

    /// -log(`odd` * `unit` / 2). Leading zeros give its whole multiples of log(2), and a series for atanh the rest.
    static auto minus_log(const auto& odd) {
        constexpr auto series = [] {
            std::array<T, words == 1 ? 4 : 10> terms{};
            for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = -2 / static_cast<T>(2 * (terms.size() - i) - 1);
            return terms;
        }();
        constexpr T middle = std::numbers::sqrt2_v<T> / 2;
        const auto zeros = math::clz(odd);
        const auto fraction = cast<T>(odd << zeros) * unit;
        const auto s = (fraction - middle) / (fraction + middle);
        return math::fma(cast<T>(zeros) + T{1.5}, std::numbers::ln2_v<T>, s * polynomial_at(s * s, series));
    }

    /// The top bit is the sign. The others pick one of equally likely slices of a half of the distribution, counted
    /// from the outside, and the result is the middle of that slice.
    static auto standard(const auto& random) {
        using fits = normal_fits<T>;
        const auto odd = random << 1 | bits{1};
        const auto from_centre = cast<T>(bits{0} - odd) * (unit / 2);
        const auto depth = math::sqrt(minus_log(odd));

        const auto [above, below] =
            rational_at(math::fma(from_centre, -from_centre, static_cast<T>(0.180625)), fits::centre);
        auto outer = rational_at(depth - static_cast<T>(1.6), fits::tail);
        if constexpr (words > 1) outer = where(depth <= 5, outer, rational_at(depth - 5, fits::far_tail));
        const auto is_central = from_centre <= static_cast<T>(0.425);
        const auto distance =
            where(is_central, from_centre * above, std::get<0>(outer)) / where(is_central, below, std::get<1>(outer));
        return where(random > std::numeric_limits<bits>::max() / 2, distance, -distance);
    }

    auto operator()(const auto& random) const {
        const auto scale = [](const auto& all, const auto& centre, const auto& spread) {
            return math::fma(standard(bits_at<bits>(all)), spread, centre);
        };
        return with_literals(scale, random, mean, stddev);
    }
};

} // namespace detail

/// Normally distributed numbers. They reach 6.3 standard deviations from the mean, or 9.1 for `double`.
template <detail::device_real T = float>
class normal_distribution : public detail::distribution_interface<detail::normal_draw<T>> {
public:
    normal_distribution() : normal_distribution(0) {}

    explicit normal_distribution(T mean, T stddev = 1) : normal_distribution::distribution_interface({mean, stddev}) {
        if (!std::isfinite(mean) || !std::isfinite(stddev) || stddev <= 0)
            detail::refuse("normal_distribution needs a finite mean and a finite stddev above 0, but they are ",
                           detail::spelled(mean), " and ", detail::spelled(stddev));
    }

    T mean() const { return this->draw_.mean; }
    T stddev() const { return this->draw_.stddev; }
    static constexpr T min() { return std::numeric_limits<T>::lowest(); }
    static constexpr T max() { return std::numeric_limits<T>::max(); }
};

} // namespace rill
