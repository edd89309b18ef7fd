#include "backend/thrust.cuh"
#include "cases.hpp"

#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/reverse.h>
#include <thrust/unique.h>

namespace perf {
namespace {

struct device_even {
    __host__ __device__ bool operator()(word x) const { return (x & 1) == 0; }
};

struct library {
#define PERF_CALL(name)                                                                                                \
    template <class... Args>                                                                                           \
    static auto name(Args... args) {                                                                                   \
        return thrust::name(policy(), args...);                                                                        \
    }
    PERF_CALL(find)
    PERF_CALL(max_element)
    PERF_CALL(remove_if)
    PERF_CALL(reverse)
    PERF_CALL(stable_partition)
    PERF_CALL(unique_copy)
};

void add(roster& contenders) {
    column c(contenders, "Thrust", cuda_platform{});
    add_contested_cases<library, device_even>(c);
}

const entry entered("thrust", add);

} // namespace
} // namespace perf
