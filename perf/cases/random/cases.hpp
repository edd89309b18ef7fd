// The cases that make random numbers and random orders.
#pragma once

#include "inputs.hpp"

#include <algorithm>
#include <stdexcept>

namespace perf {

inline constexpr word random_seed = 2011;

// std::shuffle takes seconds for each call beyond this many rows.
inline constexpr std::size_t host_shuffle_limit = std::size_t{1} << 24;

// Each library shuffles into an order of its own. This platform reads shuffled row numbers back in ascending order,
// so they match the model only if none was lost, and it throws if they have hardly moved.
template <class Platform>
struct unshuffling : Platform {
    static constexpr bool is_host = false;

    static void download(typename Platform::template vector<word>& from, std::size_t n, word* host) {
        if constexpr (Platform::is_host) std::copy_n(from.begin(), n, host);
        else Platform::download(from, n, host);

        // A random order leaves one element in its place, on average.
        constexpr std::size_t most_unmoved = 12;
        if (total<std::size_t>(n, [host](std::size_t i) { return host[i] == i; }) > most_unmoved)
            throw std::runtime_error("too many elements stayed in their places");

        std::vector<std::atomic<bool>> seen(n);
        for_each_chunk(n, [&](std::size_t first, std::size_t last) {
            for (std::size_t i = first; i < last; ++i)
                if (host[i] < n) seen[host[i]].store(true, std::memory_order_relaxed);
        });
        for (std::size_t i = 0; i < n; ++i) host[i] = seen[i] ? static_cast<word>(i) : ~word{0};
    }
};

namespace model {

// These are in models.cpp, which keeps Rill's headers away from nvcc.
outcome philox(std::size_t n);
outcome normal(std::size_t n);
outcome mt19937(std::size_t n);

inline outcome shuffle(std::size_t n) { return tabulated(n, positions{}); }

} // namespace model

namespace cases {

constexpr case_of<output<word>> philox({"philox", model::philox});
constexpr case_of<output<float>> normal({"normal", model::normal});
constexpr case_of<output<word>> mt19937({"mt19937", model::mt19937});
constexpr case_of<in_place<positions>> shuffle({"shuffle", model::shuffle});

} // namespace cases
} // namespace perf
