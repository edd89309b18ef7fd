// Hand-written kernels, each compiled for one length of row. They load a row into registers once, 16 bytes at a time.
#include "backend/thrust.cuh"
#include "cases.hpp"

namespace perf {
namespace {

template <int Length>
struct row_shape {
    static constexpr int lanes = Length <= 1024 ? std::min(Length / 4, 32) : 512;
    static constexpr int block = std::max(lanes, 128), words = Length / 4 / lanes;
};

// Every lane gets the result.
template <int Lanes, class Join>
__device__ float join_lanes(float own, Join join) {
    for (int distance = 1; distance < min(Lanes, 32); distance *= 2)
        own = join(own, __shfl_xor_sync(~0U, own, distance));
    if constexpr (Lanes > 32) {
        __shared__ float totals[Lanes / 32];
        __syncthreads();
        if (threadIdx.x % 32 == 0) totals[threadIdx.x / 32] = own;
        __syncthreads();
        own = join_lanes<Lanes / 32>(totals[threadIdx.x % (Lanes / 32)], join);
    }
    return own;
}

template <int Length, bool IsSoftmax>
__global__ void __launch_bounds__(row_shape<Length>::block)
    normalize_rows(const float4* __restrict__ in, float4* __restrict__ out, unsigned rows) {
    using shape = row_shape<Length>;
    const auto add = [](float a, float b) { return a + b; };
    const unsigned row = min(blockIdx.x * (shape::block / shape::lanes) + threadIdx.x / shape::lanes, rows - 1);
    const std::size_t first = std::size_t{row} * (Length / 4) + threadIdx.x % shape::lanes;
    float held[shape::words * 4];
#pragma unroll
    for (int k = 0; k < shape::words; ++k) {
        const float4 word = in[first + k * shape::lanes];
        held[4 * k] = word.x, held[4 * k + 1] = word.y, held[4 * k + 2] = word.z, held[4 * k + 3] = word.w;
    }

    float center = IsSoftmax ? -INFINITY : 0, sum = 0;
#pragma unroll
    for (int k = 0; k < 4 * shape::words; ++k) center = IsSoftmax ? fmaxf(center, held[k]) : center + held[k];
    if constexpr (IsSoftmax) center = join_lanes<shape::lanes>(center, [](float a, float b) { return fmaxf(a, b); });
    else center = join_lanes<shape::lanes>(center, add) / Length;
#pragma unroll
    for (int k = 0; k < 4 * shape::words; ++k) {
        float& x = held[k];
        x = IsSoftmax ? expf(x - center) : x - center;
        sum += IsSoftmax ? x : x * x;
    }
    sum = join_lanes<shape::lanes>(sum, add);
    const float scale = IsSoftmax ? 1 / sum : rsqrtf(sum / Length + variance_floor);
#pragma unroll
    for (int k = 0; k < shape::words; ++k)
        out[first + k * shape::lanes] = {held[4 * k] * scale, held[4 * k + 1] * scale, held[4 * k + 2] * scale,
                                         held[4 * k + 3] * scale};
}

template <int Length, bool IsSoftmax>
auto normalize(thrust::device_vector<float>& in, thrust::device_vector<float>& out) {
    using shape = row_shape<Length>;
    constexpr unsigned rows_in_block = shape::block / shape::lanes;
    const auto rows = static_cast<unsigned>(in.size() / Length);
    if (rows > 0)
        normalize_rows<Length, IsSoftmax><<<(rows + rows_in_block - 1) / rows_in_block, shape::block>>>(
            reinterpret_cast<const float4*>(raw(in)), reinterpret_cast<float4*>(raw(out)), rows);
    return out.begin() + std::size_t{rows} * Length;
}

template <std::size_t Length>
void add_both(column<cuda_platform>& c, const cases::on_rows<Length>& rows) {
    c.add(rows.softmax, &normalize<Length, true>);
    c.add(rows.layer_norm, &normalize<Length, false>);
}

void add(roster& contenders) {
    column c(contenders, "Thrust", cuda_platform{});
    add_both(c, cases::short_rows), add_both(c, cases::middling_rows), add_both(c, cases::long_rows);
}

const entry entered("thrust", add);

} // namespace
} // namespace perf
