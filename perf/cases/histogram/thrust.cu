// CUB's histograms, and Thrust's way to reduce by key, which is to sort first.
#include "backend/thrust.cuh"
#include "cases.hpp"

#include <cub/device/device_histogram.cuh>
#include <thrust/copy.h>
#include <thrust/fill.h>
#include <thrust/reduce.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>

namespace perf {
namespace {

// Cached memory, for as long as this lives.
template <class T>
struct temporary {
    explicit temporary(std::size_t size)
        : data(reinterpret_cast<T*>(cache.allocate(static_cast<std::ptrdiff_t>(size * sizeof(T))))) {}
    temporary(const temporary&) = delete;
    ~temporary() { cache.deallocate(reinterpret_cast<char*>(data), 0); }

    T* const data;
};

// CUB's first call gives the bytes that its second one needs.
template <class Call>
void call_twice(Call call) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes));
    check(call(temporary<char>(bytes).data, bytes));
}

// It sorts copies, since the input must stay as it is.
template <class T>
auto sort_and_reduce(thrust::device_vector<word>& keys, thrust::device_vector<T>& values, thrust::device_vector<T>& out,
                     std::size_t bins) {
    const std::size_t n = keys.size();
    const temporary<word> sorted_keys(n), found_keys(bins);
    const temporary<T> sorted_values(n), sums(bins);
    thrust::copy_n(policy(), raw(keys), n, sorted_keys.data);
    thrust::copy_n(policy(), raw(values), n, sorted_values.data);
    thrust::sort_by_key(policy(), sorted_keys.data, sorted_keys.data + n, sorted_values.data);
    const auto ends = thrust::reduce_by_key(policy(), sorted_keys.data, sorted_keys.data + n, sorted_values.data,
                                            found_keys.data, sums.data);
    thrust::fill_n(policy(), raw(out), bins, T{});
    thrust::scatter(policy(), sums.data, ends.second, found_keys.data, raw(out));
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
            return sort_and_reduce(keys, values, out, Case::bins(keys.size()));
        });
    });
}

const entry entered("thrust", add);

} // namespace
} // namespace perf
