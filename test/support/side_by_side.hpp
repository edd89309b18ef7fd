// Runs one piece of code on rill::vectors with Rill's algorithms, and on std::vectors with std::'s or a model's.
#pragma once

#include "support.hpp"

#include <ranges>

/// In a call that `agree` makes: Rill's algorithm on the device, and on the host the standard one or a model.
#define STANDARD(name) pick(rill::name, [](auto... args) { return std::name(args...); })
#define MODELLED(name) pick(rill::name, [](auto... args) { return model::name(args...); })

/// The two iterators of a whole vector.
#define ALL(vector) (vector).begin(), (vector).end()

namespace side_by_side {

/// On both sides of the powers of two that tiles and chunks are, between them, and hundreds of the largest tiles.
inline std::vector<std::size_t> sizes() {
    std::vector<std::size_t> all{0, 1, 2, 3, 1'200'007};
    for (std::size_t edge = 32; edge <= 1 << 16; edge *= 2)
        all.insert(all.end(), {edge - 1, edge, edge + 1, edge / 4 * 5});
    return all;
}

// Each function below gives an input for `agree`: a function that makes a vector of a given size.

template <class T = int>
auto uniform(std::int64_t low, std::int64_t high, unsigned seed = 1) {
    return [=](std::size_t size) {
        return support::random_values<T>(size, low, high, seed + static_cast<unsigned>(size));
    };
}

/// Room for an output, filled with a value that shows what was not written.
template <class T = int>
auto blank(std::size_t spare = 3) {
    return [=](std::size_t size) { return std::vector<T>(size + spare, T{99}); };
}

/// Runs of equal values, from 1 to 64 times `scale` long, of which most are short.
template <class T = int>
auto runs(std::size_t scale) {
    return [=](std::size_t size) {
        std::mt19937 random(static_cast<unsigned>(size));
        std::vector<T> values;
        while (values.size() < size) {
            const std::size_t length = 1 + random() % (scale << random() % 7);
            values.resize(std::min(size, values.size() + length), static_cast<T>(random() % 100));
        }
        return values;
    };
}

/// `call(pick, vectors...)` gives the same on both sides, and leaves the same in the vectors.
template <class Call, class... Inputs>
void agree(const Call& call, const Inputs&... inputs) {
    for (const std::size_t size : sizes()) {
        BOOST_TEST_INFO_SCOPE("size " << size);
        [&](auto... host) {
            [&](auto... device) {
                const auto on_device = [&] {
                    return call([](const auto& own, const auto&) { return own; }, device...);
                };
                const auto on_host = [&] {
                    return call([](const auto&, const auto& other) { return other; }, host...);
                };
                if constexpr (std::is_void_v<decltype(on_host())>) on_device(), on_host();
                else BOOST_TEST_REQUIRE((on_device() == on_host()));
                const auto compare = [](const auto& got, const auto& want) {
                    BOOST_TEST_REQUIRE(support::same(rill::to_host(got), want));
                };
                (compare(device, host), ...);
            }(rill::vector(host)...);
        }(inputs(size)...);
    }
}

/// An iterator `share` of the way through a vector.
auto part_way(auto& vector, double share) {
    return vector.begin() + static_cast<std::ptrdiff_t>(static_cast<double>(vector.size()) * share);
}

/// The second element if there is one, from where wide loads are not aligned.
auto askew(auto& vector) { return vector.begin() + !vector.empty(); }

inline constexpr auto is_odd = [](auto x) { return x % 2 != 0; };
inline constexpr auto same_ten = [](auto a, auto b) { return a / 10 == b / 10; };

/// Composes the maps `x -> high * x + low` on 16 bits: associative, but the order matters.
inline constexpr auto compose = [](auto f, auto g) {
    return ((f >> 16 | 1U) * (g >> 16 | 1U)) << 16 | ((f * (g >> 16 | 1U) + g) & 0xffffU);
};

} // namespace side_by_side
