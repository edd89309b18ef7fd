#include "backend/thrust.cuh"
#include "cases.hpp"

#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/extrema.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/merge.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

namespace perf {
namespace {

template <class T>
struct device_affine {
    __host__ __device__ T operator()(T x) const { return static_cast<T>(3 * x + 1); }
};

struct device_is_even {
    template <class T>
    __host__ __device__ bool operator()(T x) const {
        return (x & 1) == 0;
    }
};

struct library {
#define PERF_CALL(name)                                                                                                \
    template <class... Args>                                                                                           \
    static auto name(Args... args) {                                                                                   \
        return thrust::name(policy(), args...);                                                                        \
    }
    PERF_WIDTH_ALGORITHMS(PERF_CALL)

    template <class I, class T>
    static T accumulate(I first, I last, T init) {
        return reduce(first, last, init);
    }

    template <class I, class F>
    static I transform(I first, I last, I out, F f) {
        return thrust::transform(policy(), first, last, out, by_value(f));
    }

    template <class I, class F>
    static I transform_if(I first, I last, I out, F f, device_is_even keeps) {
        const auto through = thrust::make_transform_output_iterator(thrust::raw_pointer_cast(&*out), f);
        return out + (thrust::copy_if(policy(), first, last, through, keeps) - through);
    }

    template <class T>
    static device_affine<T> affine(T) {
        return {};
    }

    static device_is_even is_even() { return {}; }
};

const entry entered("thrust", [](roster& contenders) {
    column c(contenders, "Thrust", cuda_platform{});
    add_widths<library>(c);
});

} // namespace
} // namespace perf
