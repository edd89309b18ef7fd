// CUB's histograms, and a short kernel with atomics for sums by index.
#include "backend/thrust.cuh"
#include "cases.hpp"

#include <cub/device/device_histogram.cuh>

namespace perf {
namespace {

constexpr unsigned most_private_bins = 4096;

// Each block adds into a table in shared memory, if the bins fit there.
template <class T, bool IsPrivate>
__global__ void add_atomically(const word* keys, const T* values, std::size_t n, T* sums, unsigned bins) {
    __shared__ T table[IsPrivate ? most_private_bins : 1];
    if (IsPrivate) {
        for (unsigned k = threadIdx.x; k < bins; k += blockDim.x) table[k] = 0;
        __syncthreads();
    }
    for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(IsPrivate ? &table[keys[i]] : &sums[keys[i]], values[i]);
    if (IsPrivate) {
        __syncthreads();
        for (unsigned k = threadIdx.x; k < bins; k += blockDim.x) atomicAdd(&sums[k], table[k]);
    }
}

template <class T>
auto reduce_by_index(thrust::device_vector<word>& keys, thrust::device_vector<T>& values, thrust::device_vector<T>& out,
                     std::size_t bins) {
    const auto blocks = static_cast<unsigned>(std::min<std::size_t>(keys.size() / 4096 + 1, 2048));
    const auto kernel = bins <= most_private_bins ? add_atomically<T, true> : add_atomically<T, false>;
    check(cudaMemsetAsync(raw(out), 0, bins * sizeof(T)));
    kernel<<<blocks, 512>>>(raw(keys), raw(values), keys.size(), raw(out), static_cast<unsigned>(bins));
    return out.begin() + static_cast<std::ptrdiff_t>(bins);
}

void add(roster& contenders) {
    column c(contenders, "Thrust", cuda_platform{});
    cases::for_each_even_histogram([&]<class Case>(const Case& each) {
        c.add(each, [](auto& in, auto& out) {
            const auto n = static_cast<int>(in.size()), bins = static_cast<int>(Case::bins(in.size()));
            call_twice([&](char* scratch, std::size_t& bytes) {
                return cub::DeviceHistogram::HistogramEven(scratch, bytes, raw(in), raw(out), bins + 1, Case::low,
                                                           Case::high, n);
            });
            return out.begin() + bins;
        });
    });
    c.add(cases::histogram_edges, [](auto& in, auto& edges, auto& out) {
        const auto n = static_cast<int>(in.size()), levels = static_cast<int>(edges.size());
        call_twice([&](char* scratch, std::size_t& bytes) {
            return cub::DeviceHistogram::HistogramRange(scratch, bytes, raw(in), raw(out), levels, raw(edges), n);
        });
        return out.begin() + (levels - 1);
    });
    cases::for_each_reduce_by_index([&]<class Case>(const Case& each) {
        c.add(each, [](auto& keys, auto& values, auto& out) {
            return reduce_by_index(keys, values, out, Case::bins(keys.size()));
        });
    });
}

const entry entered("thrust", add);

} // namespace
} // namespace perf
