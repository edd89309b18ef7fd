// Philox and Threefry, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011).
//
// `block(counter, key)` is the published function. `words(index, seed)` lays its blocks end to end, and gives the
// `index`th 128 bits of that sequence as 32-bit words. Both take host and traced numbers alike.
#pragma once

#include <rill/engine/random/literals.hpp>
#include <rill/trace/hand_written.hpp>
#include <rill/trace/vector_types.hpp>

namespace rill::detail {

inline constexpr std::size_t words_per_block = 4;

template <class T>
auto low_half(const T& x) {
    return cast<std::uint32_t>(x);
}

template <class T>
auto high_half(const T& x) {
    return cast<std::uint32_t>(x >> 32);
}

/// The upper half of a product. PoCL's 32-bit `mul_hi` takes four multiplications where widening takes one.
template <class T>
auto high_product(const T& a, const T& b) {
    if constexpr (sizeof(host_t<T>) == 4) return high_half(cast<std::uint64_t>(a) * b);
    else return math::mul_hi(a, b);
}

/// With a shift in place of `as_uint2`, NVIDIA's compiler keeps the words in 64 bits and takes a third longer.
inline constexpr std::string_view philox_text = R"({
    RILL_UNROLL for (uint round = 0; round < 10; ++round) {
        const uint2 first = as_uint2(a * 0xd2511f53ul), second = as_uint2(c * 0xcd9e8d57ul);
        a = second.y ^ b ^ (key0 + round * 0x9e3779b9u);
        b = second.x;
        c = first.y ^ d ^ (key1 + round * 0xbb67ae85u);
        d = first.x;
    }
    return (uint4)(a, b, c, d);
})";

/// Philox as a single instruction of a trace. Tracing its rounds would double the time of a short call.
inline const auto& philox_function() {
    static const hand_written<cl_uint4(cl_uint, cl_uint, cl_uint, cl_uint, cl_uint, cl_uint)> function(
        {"philox", "(a, b, c, d, key0, key1)", philox_text, "", nullptr});
    return function;
}

/// Philox4x32-10.
struct philox_cipher {
    using word = std::uint32_t;
    static constexpr std::uint64_t default_seed = 20111115; ///< C++26's

    static auto block(const auto& counter, const auto& key) {
        const auto rounds = [](auto a, auto b, auto c, auto d, auto key0, auto key1) {
            if constexpr (any_traced<decltype(a)>) {
                if (tracing()) {
                    const auto made = philox_function()(a, b, c, d, key0, key1);
                    return std::array{made.x, made.y, made.z, made.w};
                }
            }
            for (int round = 0; round < 10; ++round) {
                const auto first = a * std::uint64_t{0xd2511f53}, second = c * std::uint64_t{0xcd9e8d57};
                a = high_half(second) ^ b ^ key0;
                b = low_half(second);
                c = high_half(first) ^ d ^ key1;
                d = low_half(first);
                key0 += word{0x9e3779b9};
                key1 += word{0xbb67ae85};
            }
            return std::array{a, b, c, d};
        };
        const auto& [a, b, c, d] = counter;
        const auto& [key0, key1] = key;
        return with_literals(rounds, cast<word>(a), cast<word>(b), cast<word>(c), cast<word>(d), cast<word>(key0),
                             cast<word>(key1));
    }

    static auto words(const auto& index, const auto& seed) {
        const auto nth = [](const auto& i, const auto& key) {
            return block(std::tuple(low_half(i), high_half(i), 0, 0), std::tuple(low_half(key), high_half(key)));
        };
        return with_literals(nth, index, seed);
    }
};

/// Threefry2x32-20 and Threefry2x64-20.
template <class Word>
struct threefry_cipher {
    using word = Word;
    static constexpr std::uint64_t default_seed = 0;

    static auto block(const auto& counter, const auto& key) {
        const auto rounds = [](auto a, auto b, const auto& key0, const auto& key1) {
            const std::array keys{key0, key1, key0 ^ key1 ^ parity};
            a += key0;
            b += key1;
            for (word round = 1; round <= 20; ++round) {
                a += b;
                b = math::rotate(b, rotations[(round - 1) % 8]) ^ a;
                if (round % 4 != 0) continue;
                const word injection = round / 4;
                a += keys[injection % 3];
                b += keys[(injection + 1) % 3] + injection;
            }
            return std::array{a, b};
        };
        const auto& [a, b] = counter;
        const auto& [key0, key1] = key;
        return with_literals(rounds, cast<word>(a), cast<word>(b), cast<word>(key0), cast<word>(key1));
    }

    static auto words(const auto& index, const auto& seed) {
        const auto nth = [](const auto& i, const auto& key) {
            if constexpr (is_wide) {
                const auto both = block(std::tuple(i, 0), std::tuple(key, 0));
                return std::array{low_half(both[0]), high_half(both[0]), low_half(both[1]), high_half(both[1])};
            } else {
                const auto halves = [](const auto& x) { return std::tuple(low_half(x), high_half(x)); };
                const auto first = block(halves(2 * i), halves(key)), second = block(halves(2 * i + 1), halves(key));
                return std::array{first[0], first[1], second[0], second[1]};
            }
        };
        return with_literals(nth, index, seed);
    }

private:
    static constexpr bool is_wide = sizeof(word) == 8;
    static constexpr auto parity = static_cast<word>(is_wide ? 0x1bd11bdaa9fc1a22 : 0x1bd11bda);
    static constexpr auto rotations = is_wide ? std::array<word, 8>{16, 42, 12, 31, 16, 32, 24, 21}
                                              : std::array<word, 8>{13, 15, 26, 6, 17, 29, 16, 24};
};

} // namespace rill::detail
