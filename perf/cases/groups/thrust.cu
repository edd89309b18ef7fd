#include "backend/thrust.cuh"
#include "cases.hpp"

#include <thrust/reduce.h>
#include <thrust/scan.h>

namespace perf {
namespace {

void add(roster& contenders) {
    const auto reduce = [](auto& keys, auto& values, auto& keys_out, auto& sums) {
        return thrust::reduce_by_key(policy(), keys.begin(), keys.end(), values.begin(), keys_out.begin(), sums.begin())
            .second;
    };
    column c(contenders, "Thrust", cuda_platform{});
    c.add(cases::reduce_by_key_1, reduce);
    c.add(cases::reduce_by_key_4, reduce);
    c.add(cases::reduce_by_key_500, reduce);
    c.add(cases::inclusive_scan_by_key, [](auto& keys, auto& values, auto& out) {
        return thrust::inclusive_scan_by_key(policy(), keys.begin(), keys.end(), values.begin(), out.begin());
    });
}

const entry entered("thrust", add);

} // namespace
} // namespace perf
