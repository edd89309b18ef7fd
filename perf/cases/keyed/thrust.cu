#include "backend/thrust.cuh"
#include "cases.hpp"

#include <cub/device/device_run_length_encode.cuh>
#include <thrust/binary_search.h>
#include <thrust/gather.h>
#include <thrust/merge.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/set_operations.h>
#include <thrust/tabulate.h>
#include <thrust/unique.h>

namespace perf {
namespace {

struct library {
#define PERF_CALL(name)                                                                                                \
    template <class... Args>                                                                                           \
    static auto name(Args... args) {                                                                                   \
        return thrust::name(policy(), args...);                                                                        \
    }
    PERF_KEYED_ALGORITHMS(PERF_CALL)

    template <class I>
    static std::pair<I, I> run_length_encode(I first, I last, I keys, I lengths) {
        const auto at = [](I place) { return thrust::raw_pointer_cast(&*place); };
        const temporary<int> found(1);
        call_twice([&](char* scratch, std::size_t& bytes) {
            return cub::DeviceRunLengthEncode::Encode(scratch, bytes, at(first), at(keys), at(lengths), found.data,
                                                      static_cast<int>(last - first));
        });
        int count = 0;
        check(cudaMemcpy(&count, found.data, sizeof count, cudaMemcpyDeviceToHost));
        return {keys + count, lengths + count};
    }
};

void add(roster& contenders) {
    column c(contenders, "Thrust", cuda_platform{});
    add_keyed_cases<library>(c);
}

const entry entered("thrust", add);

} // namespace
} // namespace perf
