// Statistical tests. Their inputs are seeded, so a result never changes; a true sample fails each with a chance of
// about one in 10^5.
#pragma once

#include "support.hpp"

#include <cmath>

namespace statistics {

/// Whether `score`, which should be standard normal, is plausible.
inline boost::test_tools::assertion_result plausible(double score) {
    boost::test_tools::assertion_result result(std::abs(score) < 4.5);
    result.message() << score << " standard errors off";
    return result;
}

/// Pearson's chi-square test on both sides, through the Wilson-Hilferty approximation.
inline auto chi_square_fits(const std::vector<double>& counts, const std::vector<double>& probabilities) {
    const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
    double statistic = 0, freedom = -1;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        if (counts[i] == 0 && probabilities.at(i) == 0) continue;
        statistic += std::pow(counts[i] - total * probabilities.at(i), 2) / (total * probabilities.at(i));
        ++freedom;
    }
    const double variance = 2 / (9 * freedom);
    return plausible((std::cbrt(statistic / freedom) - 1 + variance) / std::sqrt(variance));
}

inline auto evenly_spread(const std::vector<double>& counts) {
    return chi_square_fits(counts, std::vector(counts.size(), 1 / static_cast<double>(counts.size())));
}

/// How many of `values` have each `bin_of(value)`. One outside the bins throws.
std::vector<double> tally(const auto& values, std::size_t bins, const auto& bin_of) {
    std::vector<double> counts(bins);
    for (const auto value : values) ++counts.at(static_cast<std::size_t>(bin_of(value)));
    return counts;
}

/// Whether `hits` in `trials` suit the chance `p`.
inline auto binomial_fits(double hits, double trials, double p) {
    return plausible((hits - trials * p) / std::sqrt(trials * p * (1 - p)));
}

/// The Kolmogorov-Smirnov test against the distribution function `cdf`.
template <class T>
boost::test_tools::assertion_result follows(std::vector<T> values, const auto& cdf) {
    std::sort(values.begin(), values.end());
    const auto size = static_cast<double>(values.size());
    double widest = 0, rank = 0;
    for (const T value : values) {
        const double expected = cdf(double{value}) * size;
        widest = std::max({widest, expected - rank, rank + 1 - expected});
        ++rank;
    }
    boost::test_tools::assertion_result result(widest / std::sqrt(size) < 2.5);
    result.message() << "the statistic is " << widest / std::sqrt(size);
    return result;
}

/// Whether `term(value)` has the given mean, if it has the given variance.
auto mean_fits(const auto& values, const auto& term, double mean, double variance) {
    double sum = 0;
    for (const auto value : values) sum += term(double{value}) - mean;
    return plausible(sum / std::sqrt(variance * static_cast<double>(values.size())));
}

} // namespace statistics
