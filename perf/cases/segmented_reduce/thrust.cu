// Thrust has no segmented reduce, so this is CUB's.
#include "backend/thrust.cuh"
#include "cases.hpp"

#include <cub/device/device_segmented_reduce.cuh>

namespace perf {
namespace {

auto segment_sums(thrust::device_vector<int>& offsets, thrust::device_vector<word>& in,
                  thrust::device_vector<word>& out) {
    const auto segments = static_cast<int>(offsets.size() - 1);
    std::size_t bytes = 0;
    const auto sum = [&](char* scratch) {
        check(cub::DeviceSegmentedReduce::Sum(scratch, bytes, raw(in), raw(out), segments, raw(offsets),
                                              raw(offsets) + 1));
    };
    sum(nullptr); // Sets `bytes`.
    char* const scratch = cache.allocate(static_cast<std::ptrdiff_t>(bytes));
    sum(scratch);
    cache.deallocate(scratch, bytes);
    return out.begin() + segments;
}

void add(roster& contenders) {
    column c(contenders, "Thrust", cuda_platform{});
    cases::each_segmented_reduce([&](const auto& subject) { c.add(subject, &segment_sums); });
}

const entry entered("thrust", add);

} // namespace
} // namespace perf
