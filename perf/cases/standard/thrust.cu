#include "backend/thrust.cuh"
#include "cases.hpp"

#include <thrust/adjacent_difference.h>
#include <thrust/count.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/inner_product.h>
#include <thrust/logical.h>
#include <thrust/mismatch.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/swap.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>

namespace perf {
namespace {

struct library {
#define PERF_CALL(name)                                                                                                \
    template <class... Args>                                                                                           \
    static auto name(Args... args) {                                                                                   \
        return thrust::name(policy(), args...);                                                                        \
    }
    PERF_CONTESTED_ALGORITHMS(PERF_CALL)
    PERF_CALL(partition_point)

    template <class... Args>
    static auto transform_reduce(Args... args) {
        return thrust::inner_product(policy(), args...);
    }

    template <class I, class F>
    static I transform_inclusive_scan(I first, I last, I out, std::plus<>, F function) {
        return thrust::transform_inclusive_scan(policy(), first, last, out, function, cuda::std::plus<>{});
    }

    template <class I, class F>
    static I transform_exclusive_scan(I first, I last, I out, word init, std::plus<>, F function) {
        return thrust::transform_exclusive_scan(policy(), first, last, out, function, init, cuda::std::plus<>{});
    }
};

void add(roster& contenders) {
    column c(contenders, "Thrust", cuda_platform{});
    add_contested_cases<library>(c);
}

const entry entered("thrust", add);

} // namespace
} // namespace perf
