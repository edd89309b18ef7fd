// Thrust's and CUB's sorts and merges.
#include "backend/thrust.cuh"
#include "cases.hpp"

#include <cub/device/device_segmented_sort.cuh>
#include <thrust/merge.h>
#include <thrust/sort.h>

namespace perf {
namespace {

struct device_by_a_then_b {
    __host__ __device__ bool operator()(const record& x, const record& y) const {
        return x.a < y.a || (x.a == y.a && x.b < y.b);
    }
};

// Thrust has no segmented sort, so this is CUB's, made to work in place.
void segmented_sort(thrust::device_vector<int>& offsets, thrust::device_vector<word>& keys) {
    const auto n = static_cast<int>(keys.size()), segments = static_cast<int>(offsets.size() - 1);
    const temporary<word> spare(keys.size());
    cub::DoubleBuffer<word> buffers(raw(keys), spare.data);
    call_twice([&](char* scratch, std::size_t& bytes) {
        return cub::DeviceSegmentedSort::SortKeys(scratch, bytes, buffers, n, segments, raw(offsets), raw(offsets) + 1);
    });
    if (buffers.Current() != raw(keys))
        check(cudaMemcpyAsync(raw(keys), spare.data, keys.size() * sizeof(word), cudaMemcpyDeviceToDevice));
}

void add(roster& contenders) {
    column c(contenders, "Thrust", cuda_platform{});
    const auto sort = [](auto& keys) { thrust::sort(policy(), keys.begin(), keys.end()); };
    c.add(cases::sort, sort);
    c.add(cases::sort_by_key,
          [](auto& keys, auto& values) { thrust::sort_by_key(policy(), keys.begin(), keys.end(), values.begin()); });
    c.add(cases::sort_short_keys, sort);
    c.add(cases::sort_structs,
          [](auto& rows) { thrust::sort(policy(), rows.begin(), rows.end(), device_by_a_then_b{}); });
    c.add(cases::merge, [](auto& in, auto& out) {
        return thrust::merge(policy(), in.begin(), middle_of(in), middle_of(in), in.end(), out.begin());
    });
    c.add(cases::segmented_sort_tiny, segmented_sort);
    c.add(cases::segmented_sort_huge, [sort](auto&, auto& keys) { sort(keys); });
    c.add(cases::segmented_sort_mixed, segmented_sort);
}

const entry entered("thrust", add);

} // namespace
} // namespace perf
