// Jobs on each row of a matrix.
#pragma once

#include "inputs.hpp"

#include <bit>
#include <cmath>

namespace perf {

// Each row has the same eight numbers equally often, in its own order and above its own base. So a job has only eight
// results, and none of those lies near a boundary of `rounded_floats`.
template <std::size_t Length>
struct scores : input<float> {
    static word above_base(std::size_t i) { return (5 * static_cast<word>(i) + random_word(60, i / Length)) % 8; }
    float operator()(std::size_t i) const {
        return static_cast<float>(random_word(61, i / Length) % 64 + above_base(i));
    }
};

// Libraries round an exponential or a root differently, so only the ten leading significant bits of each result are
// compared.
struct rounded_floats : output<float> {
    static word compared(float x) { return std::bit_cast<word>(x) >> 14; }
};

inline constexpr float variance_floor = 1e-5F;

namespace model {

template <std::size_t Length>
outcome of_scores(std::size_t n, auto function) {
    std::array<word, 8> results{};
    for (word k = 0; k < 8; ++k) results[k] = rounded_floats::compared(static_cast<float>(function(k)));
    return tabulated(n / Length * Length, [=](std::size_t i) { return results[scores<Length>::above_base(i)]; });
}

template <std::size_t Length>
outcome softmax(std::size_t n) {
    const double sum = std::expm1(8.0) / std::expm1(1.0) * Length / 8;
    return of_scores<Length>(n, [=](double k) { return std::exp(k) / sum; });
}

template <std::size_t Length>
outcome layer_norm(std::size_t n) {
    return of_scores<Length>(n, [](double k) { return (k - 3.5) / std::sqrt(5.25 + variance_floor); });
}

} // namespace model

namespace cases {

template <std::size_t Length>
struct on_rows {
    static constexpr std::size_t length = Length;

    constexpr on_rows(std::string_view softmax_name, std::string_view layer_norm_name)
        : softmax({softmax_name, model::softmax<Length>}), layer_norm({layer_norm_name, model::layer_norm<Length>}) {}

    case_of<scores<Length>, rounded_floats> softmax, layer_norm;
};

constexpr on_rows<32> short_rows("softmax_32", "layer_norm_32");
constexpr on_rows<1024> middling_rows("softmax_1024", "layer_norm_1024");
constexpr on_rows<16384> long_rows("softmax_16384", "layer_norm_16384");

} // namespace cases
} // namespace perf
