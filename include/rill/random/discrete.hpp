// Indices drawn in proportion to their weights.
#pragma once

#include <rill/container/vector.hpp>
#include <rill/random/uniform.hpp>
#include <rill/range/span.hpp>

namespace rill {
namespace detail {

struct weight_table {
    std::vector<double> probabilities;
    std::vector<std::uint64_t> thresholds; ///< `threshold_of` each running sum, padded to a power of two
    vector<std::uint64_t> on_device;

    weight_table(std::vector<double> weights, optional_queue queue);
};

/// Counts the thresholds that a random number reaches, by a binary search without branches.
template <class T>
struct discrete_draw {
    using result_type = T;
    static constexpr std::size_t words = 2;

    std::shared_ptr<const weight_table> table;

    auto operator()(const auto& random) const {
        const auto threshold = [&]<class Index>(const Index& index) {
            if constexpr (any_traced<Index>) return unchecked(span(table->on_device))[index];
            else return table->thresholds[index];
        };
        const auto search = [&](const auto& bits) {
            const auto drawn = bits_at<std::uint64_t>(bits) >> 1;
            auto reached = lift(std::size_t{0}, drawn);
            for (std::size_t step = table->thresholds.size() / 2; step > 0; step /= 2)
                reached += where(threshold(reached + (step - 1)) <= drawn, step, std::size_t{0});
            return cast<T>(reached);
        };
        return with_literals(search, random);
    }
};

} // namespace detail

/// The integers from 0 up, each as likely as its share of the weights. One of weight zero never comes. No weights at
/// all mean a single one, as in `std::`.
///
/// The weights come from the host. Like a `vector`, its table lives in the context of the queue that it is made with,
/// or in the default one. Copies share it.
template <detail::device_integer T = int>
class discrete_distribution : public detail::distribution_interface<detail::discrete_draw<T>> {
public:
    discrete_distribution() : discrete_distribution({1.0}) {}

    template <detail::host_iterator I, std::sentinel_for<I> Sentinel>
    discrete_distribution(I first, Sentinel last, detail::optional_queue queue = {})
        : discrete_distribution::distribution_interface({table_of(std::move(first), last, queue)}) {}

    discrete_distribution(std::initializer_list<double> weights, detail::optional_queue queue = {})
        : discrete_distribution(weights.begin(), weights.end(), queue) {}

    template <detail::host_range R>
    explicit discrete_distribution(const R& weights, detail::optional_queue queue = {})
        : discrete_distribution(std::begin(weights), std::end(weights), queue) {}

    /// The weights, divided by their sum.
    std::vector<double> probabilities() const { return this->draw_.table->probabilities; }

    static constexpr T min() { return 0; }
    T max() const { return static_cast<T>(this->draw_.table->probabilities.size() - 1); }

private:
    static auto table_of(auto first, const auto& last, detail::optional_queue queue) {
        std::vector<double> weights;
        for (; first != last; ++first) weights.push_back(static_cast<double>(*first));
        if (weights.empty()) weights.push_back(1);
        if (std::cmp_greater(weights.size() - 1, +std::numeric_limits<T>::max()))
            detail::refuse("discrete_distribution has ", weights.size(), " weights, but its result type ends at ",
                           +std::numeric_limits<T>::max());
        return std::make_shared<const detail::weight_table>(std::move(weights), queue);
    }
};

} // namespace rill

#ifndef RILL_COMPILED
#include <rill/random/discrete.ipp>
#endif
