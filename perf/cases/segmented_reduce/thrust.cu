// CUB's segmented reduce, and Thrust's `reduce_by_key`, whose time does not depend on the lengths.
#include "backend/thrust.cuh"
#include "cases.hpp"

#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/binary_search.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scatter.h>

namespace perf {
namespace {

using words_on_device = thrust::device_vector<word>;

auto segment_sums(thrust::device_vector<int>& offsets, words_on_device& in, words_on_device& out) {
    const auto segments = static_cast<int>(offsets.size() - 1);
    call_twice([&](char* scratch, std::size_t& bytes) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, raw(in), raw(out), segments, raw(offsets),
                                               raw(offsets) + 1);
    });
    return out.begin() + segments;
}

// The keys are made by the warm-up, which is not timed.
struct keyed_sums {
    std::shared_ptr<thrust::device_vector<int>> keys = std::make_shared<thrust::device_vector<int>>();

    auto operator()(thrust::device_vector<int>& offsets, words_on_device& in, words_on_device& out) const {
        const auto n = static_cast<int>(in.size()), segments = static_cast<int>(offsets.size() - 1);
        if (keys->size() != in.size()) {
            keys->resize(in.size());
            const thrust::counting_iterator<int> rows(0);
            thrust::upper_bound(policy(), offsets.begin() + 1, offsets.end(), rows, rows + n, keys->begin());
        }
        const temporary<int> found(segments);
        const auto ends = thrust::reduce_by_key(policy(), raw(*keys), raw(*keys) + n, raw(in), found.data, raw(out));
        if (const auto count = ends.first - found.data; count < segments) { // an empty segment has no key
            const temporary<word> sums(count);
            thrust::copy_n(policy(), raw(out), count, sums.data);
            thrust::fill_n(policy(), raw(out), segments, 0);
            thrust::scatter(policy(), sums.data, sums.data + count, found.data, raw(out));
        }
        return out.begin() + segments;
    }
};

void add(roster& contenders) {
    column c(contenders, "Thrust", cuda_platform{}), by_key(contenders, "Thrust by key", cuda_platform{});
    cases::each_segmented_reduce([&](const auto& subject) {
        c.add(subject, &segment_sums);
        by_key.add(subject, keyed_sums{});
    });
}

const entry entered("thrust", add);

} // namespace
} // namespace perf
