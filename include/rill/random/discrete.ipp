#pragma once

#include <rill/random/discrete.hpp>

namespace rill::detail {

RILL_BODY weight_table::weight_table(std::vector<double> weights, optional_queue queue)
    : probabilities(std::move(weights)) {
    long double total = 0, sum = 0;
    for (std::size_t i = 0; i < probabilities.size(); ++i) {
        const double weight = probabilities[i];
        if (!std::isfinite(weight) || weight < 0)
            refuse("discrete_distribution needs finite weights from 0 up, but weight ", i, " is ", spelled(weight));
        total += weight;
    }
    if (total == 0 || !std::isfinite(total))
        refuse("discrete_distribution needs weights with a finite sum above 0, but it is ",
               spelled(static_cast<double>(total)));

    for (double& each : probabilities) {
        sum += each;
        thresholds.push_back(threshold_of(sum / total));
        each = static_cast<double>(each / total);
    }
    thresholds.resize(std::bit_ceil(thresholds.size()), threshold_of(1));
    on_device = vector<std::uint64_t>(thresholds, queue);
}

} // namespace rill::detail
