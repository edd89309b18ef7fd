// Where the Mersenne Twister is after any number of words, found without making them.
//
// Its words w(k) obey a linear recurrence over GF(2). So if x^n leaves the remainder r(x) by the recurrence's
// characteristic polynomial, w(n + k) is the exclusive or of w(i + k) over the terms x^i of r.
#pragma once

#include <rill/core/wide_integer.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace rill::detail::twister {

inline constexpr std::size_t degree = 19937, state_words = 624;

/// The next words that the generator will give, before tempering.
using state = std::array<std::uint32_t, state_words>;

/// One bit for each coefficient, lowest first. The length is what the kernel reads: 33 steps of 608.
using polynomial = std::array<std::uint32_t, 627>;

/// The exponents of the characteristic polynomial's other terms, as the Berlekamp-Massey algorithm finds them.
inline constexpr std::array<std::uint16_t, 134> lower_terms{
    0,     1189,  1416,  1585,  1643,  1870,  2493,  2773,  3000,  3227,  3454,  3681,  3908,  4135,  4362,
    4753,  5661,  6337,  6569,  7129,  7477,  7525,  7583,  7752,  7979,  8206,  9505,  9901,  9969,  10128,
    10693, 10761, 10920, 11089, 11147, 11157, 11215, 11321, 11374, 11384, 11485, 11611, 11712, 11717, 11838,
    11881, 11944, 11997, 12277, 12335, 12393, 12504, 12509, 12620, 12673, 12731, 12736, 12789, 12905, 12958,
    12963, 13137, 13185, 13190, 13243, 13301, 13412, 13528, 13533, 13639, 13697, 13760, 13813, 13866, 14093,
    14151, 14209, 14320, 14325, 14436, 14547, 14552, 14605, 14721, 14774, 14779, 14953, 15001, 15006, 15059,
    15117, 15228, 15344, 15349, 15455, 15513, 15576, 15629, 15682, 15909, 15967, 16025, 16136, 16141, 16252,
    16363, 16368, 16421, 16537, 16590, 16595, 16817, 16822, 16875, 16933, 17044, 17160, 17271, 17329, 17445,
    17498, 17725, 17783, 17841, 17952, 18068, 18179, 18237, 18406, 18633, 18691, 18860, 19087, 19314};

/// The remainder of `p` squared, and then multiplied by x if `times_x`.
inline polynomial squared(const polynomial& p, bool times_x) {
    // In GF(2), squaring doubles each exponent.
    std::array<std::uint32_t, 2 * std::tuple_size_v<polynomial>> square{};
    for (std::size_t i = 0; i < degree; ++i) square[i / 16] |= (p[i / 32] >> i % 32 & 1) << (i % 16 * 2 + times_x);

    // The second highest term is more than a word below the highest, so a word at a time can be replaced.
    for (std::size_t at = square.size() - 1; at >= degree / 32; --at) {
        const std::size_t lowest = std::max(32 * at, degree);
        const std::uint32_t excess = square[at] >> lowest % 32;
        if (excess == 0) continue;
        square[at] ^= excess << lowest % 32;
        for (const std::size_t term : lower_terms) {
            const std::size_t exponent = lowest - degree + term;
            const std::uint64_t moved = std::uint64_t{excess} << exponent % 32;
            square[exponent / 32] ^= static_cast<std::uint32_t>(moved);
            square[exponent / 32 + 1] ^= static_cast<std::uint32_t>(moved >> 32);
        }
    }
    polynomial remainder;
    std::copy_n(square.begin(), remainder.size(), remainder.begin());
    return remainder;
}

/// The remainder of x^`distance`.
inline polynomial jump_of(uint128 distance) {
    return distance == 0 ? polynomial{1} : squared(jump_of(distance / 2), distance % 2 != 0);
}

/// The jumps of 2^0, 2^1, ... 2^63 words.
inline const std::vector<polynomial>& doubling_jumps() {
    static const auto& jumps = *[] {
        auto* made = new std::vector{jump_of(1)}; // never destroyed, since static destructors may still call Rill
        while (made->size() < 64) made->push_back(squared(made->back(), false));
        return made;
    }();
    return jumps;
}

/// The state of `std::mt19937(seed)` once it has given `distance` words.
inline state state_after(std::uint32_t seed, uint128 distance) {
    // The seeded words come first, and are never output.
    std::vector<std::uint32_t> w(2 * state_words + degree, seed);
    for (std::uint32_t k = 1; k < state_words; ++k) w[k] = 1812433253 * (w[k - 1] ^ w[k - 1] >> 30) + k;
    for (std::size_t k = 0; k + state_words < w.size(); ++k) {
        const std::uint32_t joined = (w[k] & 0x80000000) | (w[k + 1] & 0x7fffffff);
        w[k + state_words] = w[k + 397] ^ joined >> 1 ^ (joined & 1) * 0x9908b0df;
    }

    const polynomial jump = jump_of(distance);
    state sum{};
    for (std::size_t i = 0; i < degree; ++i)
        if (jump[i / 32] >> i % 32 & 1)
            for (std::size_t k = 0; k < state_words; ++k) sum[k] ^= w[state_words + i + k];
    return sum;
}

} // namespace rill::detail::twister
