// Thrust's and CUB's sorts and merges.
#include "backend/thrust.cuh"
#include "cases.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <thrust/merge.h>
#include <thrust/sort.h>

namespace perf {
namespace {

// CUB moves these in one word.
struct alignas(16) aligned_record : record {};

struct key_a {
    __host__ __device__ cuda::std::tuple<word&> operator()(aligned_record& x) const { return {x.a}; }
};

struct keys_a_and_b {
    __host__ __device__ cuda::std::tuple<word&, word&> operator()(aligned_record& x) const { return {x.a, x.b}; }
};

template <class Keys>
struct in_order_of {
    __host__ __device__ bool operator()(aligned_record x, aligned_record y) const { return Keys{}(x) < Keys{}(y); }
};

// Thrust's merge sort is quicker for few structs, and CUB's radix sort with a decomposer for many.
template <class Keys>
void sort_structs(thrust::device_vector<record>& rows) {
    auto* const first = reinterpret_cast<aligned_record*>(raw(rows));
    if (rows.size() < 1 << 20) return thrust::sort(policy(), first, first + rows.size(), in_order_of<Keys>{});
    const temporary<aligned_record> spare(rows.size());
    cub::DoubleBuffer<aligned_record> buffers(first, spare.data);
    call_twice([&](char* scratch, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, buffers, static_cast<int>(rows.size()), Keys{});
    });
    if (buffers.Current() != first)
        check(cudaMemcpyAsync(first, spare.data, rows.size() * sizeof(record), cudaMemcpyDeviceToDevice));
}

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
    std::apply([&](const auto&... each) { (c.add(each, sort), ...); }, cases::other_keys);
    c.add(cases::sort_structs, &sort_structs<keys_a_and_b>);
    c.add(cases::sort_by_member, &sort_structs<key_a>);
    c.add(cases::merge, [](auto& in, auto& out) {
        return thrust::merge(policy(), in.begin(), middle_of(in), middle_of(in), in.end(), out.begin());
    });
    c.add(cases::segmented_sort_tiny, segmented_sort);
    c.add(cases::segmented_sort_short, segmented_sort);
    c.add(cases::segmented_sort_huge, [sort](auto&, auto& keys) { sort(keys); });
    c.add(cases::segmented_sort_mixed, segmented_sort);
}

const entry entered("thrust", add);

} // namespace
} // namespace perf
