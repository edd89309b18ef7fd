// The random numbers as the host computes them.
#include "cases.hpp"

#include <rill/random/counter_engine.hpp>
#include <rill/random/normal.hpp>

#include <random>

namespace perf::model {

outcome philox(std::size_t n) {
    return tabulated(n, [](std::size_t i) { return rill::philox4x32(random_seed).at(i); });
}

outcome normal(std::size_t n) {
    return tabulated(
        n, [](std::size_t i) { return rill::normal_distribution<float>().at(i, rill::philox4x32(random_seed)); });
}

outcome mt19937(std::size_t n) {
    std::mt19937 engine(random_seed); // NOLINT(cert-msc51-cpp): all contenders must give these words
    digest words{n};
    for (std::size_t i = 0; i < n; ++i) words.checksum += checksum_term(i, static_cast<word>(engine()));
    return words;
}

} // namespace perf::model
