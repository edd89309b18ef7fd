// Thrust's shuffle, and cuRAND's Philox in a Thrust loop.
#include "backend/thrust.cuh"
#include "cases.hpp"

#include <curand_kernel.h>
#include <thrust/random.h>
#include <thrust/shuffle.h>
#include <thrust/tabulate.h>

namespace perf {
namespace {

struct philox_block {
    word key;

    __device__ uint4 operator()(word index) const { return curand_Philox4x32_10({index, 0, 0, 0}, {key, 0}); }
};

// The words that follow the last whole block.
struct philox_tail {
    philox_block block_of;
    word block;

    __device__ word operator()(word index) const {
        const uint4 words = block_of(block);
        return index == 0 ? words.x : index == 1 ? words.y : words.z;
    }
};

void add(roster& contenders) {
    column c(contenders, "Thrust", cuda_platform{});
    c.add(cases::philox, [](auto& out) {
        auto* const blocks = reinterpret_cast<uint4*>(raw(out));
        thrust::tabulate(policy(), blocks, blocks + out.size() / 4, philox_block{random_seed});
        const auto whole = static_cast<word>(out.size() / 4);
        if (out.size() % 4 != 0)
            thrust::tabulate(policy(), raw(out) + out.size() / 4 * 4, raw(out) + out.size(),
                             philox_tail{{random_seed}, whole});
    });

    column shuffles(contenders, "Thrust", unshuffling<cuda_platform>{});
    shuffles.add(cases::shuffle, [](auto& rows) {
        thrust::shuffle(policy(), rows.begin(), rows.end(), thrust::default_random_engine(random_seed));
    });
}

const entry entered("thrust", add);

} // namespace
} // namespace perf
