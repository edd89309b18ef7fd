// What a CUDA programmer would write: Thrust or cuSPARSE where they have the job, and else a short kernel.
#include "backend/thrust.cuh"
#include "cases.hpp"

#include <cuda/std/span>
#include <cusparse.h>
#include <thrust/binary_search.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>

namespace perf {
namespace {

using pixels = thrust::device_vector<float>;

unsigned blocks_for(int count, int each) { return static_cast<unsigned>((count + each - 1) / each); }

__global__ void sum_distances(const point* __restrict__ all, float* out, unsigned n) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const point own = all[i];
    float sum = 0;
    for (unsigned k = 0; k < n; ++k) {
        const point other = all[k];
        const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
        sum += x * x + y * y + z * z;
    }
    out[i] = sum;
}

void all_pairs(thrust::device_vector<point>& in, pixels& out) {
    const auto n = static_cast<int>(in.size());
    sum_distances<<<blocks_for(n, 256), 256>>>(raw(in), raw(out), n);
}

__global__ void sum_pulls(const point* __restrict__ all, float* __restrict__ out, unsigned n) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = pull_on(point(all[i]), cuda::std::span(all, n));
}

void n_body(thrust::device_vector<point>& in, pixels& out) {
    const auto n = static_cast<int>(in.size());
    sum_pulls<<<blocks_for(n, 256), 256>>>(raw(in), raw(out), n);
}

// A thread takes eight rows of one column.
template <bool Convolves>
__global__ void filter_rows(const float* __restrict__ in, float* __restrict__ out, picture shape, filter_weights by) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= shape.columns) return;
    const auto at = [&](int y, int x) {
        return in[min(max(y, 0), shape.rows - 1) * shape.columns + min(max(x, 0), shape.columns - 1)];
    };
#pragma unroll
    for (int k = 0; k < 8; ++k) {
        const int row = blockIdx.y * 8 + k;
        if (row >= shape.rows) return;
        float sum = 0;
        if constexpr (Convolves) {
#pragma unroll
            for (int tap = 0; tap < by.side * by.side; ++tap)
                sum += by.at[tap / by.side][tap % by.side] *
                       at(row + tap / by.side - by.reach, column + tap % by.side - by.reach);
        } else {
            sum =
                at(row, column) + at(row - 1, column) + at(row + 1, column) + at(row, column - 1) + at(row, column + 1);
        }
        out[row * shape.columns + column] = sum;
    }
}

template <bool Convolves>
auto filter(pixels& in, pixels& out) {
    const picture shape(in.size());
    const dim3 blocks(blocks_for(shape.columns, 128), blocks_for(shape.rows, 8));
    filter_rows<Convolves><<<blocks, 128>>>(raw(in), raw(out), shape, weights);
    return out.begin() + shape.size();
}

__global__ void turn_tiles(const float* __restrict__ in, float* __restrict__ out, picture shape) {
    __shared__ float tile[32][33];
    const int left = blockIdx.x * 32, top = blockIdx.y * 32, lane = threadIdx.x;
#pragma unroll
    for (int k = 0; k < 32; k += 8)
        if (const int y = k + threadIdx.y; top + y < shape.rows && left + lane < shape.columns)
            tile[y][lane] = in[(top + y) * shape.columns + left + lane];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 32; k += 8)
        if (const int x = k + threadIdx.y; left + x < shape.columns && top + lane < shape.rows)
            out[(left + x) * shape.rows + top + lane] = tile[lane][x];
}

auto transpose(pixels& in, pixels& out) {
    const picture shape(in.size());
    turn_tiles<<<dim3(blocks_for(shape.columns, 32), blocks_for(shape.rows, 32)), dim3(32, 8)>>>(raw(in), raw(out),
                                                                                                 shape);
    return out.begin() + shape.size();
}

struct count_outputs {
    __host__ __device__ word operator()(word source) const { return outputs_of(source); }
};

struct search_source {
    const word *sources, *ends;
    word count;

    __device__ word operator()(word place) const {
        const auto i = thrust::upper_bound(thrust::seq, ends, ends + count, place) - ends;
        return output_of(sources[i], place - (i ? ends[i - 1] : 0));
    }
};

// A scan, and a binary search for each output.
auto expand(thrust::device_vector<word>& in, thrust::device_vector<word>& out) {
    const temporary<word> ends(in.size());
    thrust::transform_inclusive_scan(policy(), in.begin(), in.end(), ends.data, count_outputs{}, cuda::std::plus<>{});
    word total = 0;
    check(cudaMemcpy(&total, ends.data + in.size() - 1, sizeof total, cudaMemcpyDeviceToHost));
    thrust::tabulate(policy(), raw(out), raw(out) + total,
                     search_source{raw(in), ends.data, static_cast<word>(in.size())});
    return out.begin() + total;
}

void check_sparse(cusparseStatus_t status) {
    if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

// The matrix is described and analysed once.
class sparse_matrix {
public:
    sparse_matrix(int rows, int entries, int* offsets, int* columns, float* values, float* x, float* y) {
        check_sparse(cusparseCreate(&library_));
        check_sparse(cusparseCreateCsr(&matrix_, rows, rows, entries, offsets, columns, values, CUSPARSE_INDEX_32I,
                                       CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
        check_sparse(cusparseCreateDnVec(&x_, rows, x, CUDA_R_32F));
        check_sparse(cusparseCreateDnVec(&y_, rows, y, CUDA_R_32F));
        std::size_t bytes = 0;
        call(cusparseSpMV_bufferSize, &bytes);
        scratch_.resize(bytes);
        call(cusparseSpMV_preprocess, raw(scratch_));
    }

    sparse_matrix(const sparse_matrix&) = delete;

    ~sparse_matrix() {
        cusparseDestroyDnVec(x_), cusparseDestroyDnVec(y_), cusparseDestroySpMat(matrix_), cusparseDestroy(library_);
    }

    void multiply() { call(cusparseSpMV, raw(scratch_)); }

private:
    template <class Function, class Last>
    void call(Function function, Last last) {
        const float one = 1, zero = 0;
        check_sparse(function(library_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_, x_, &zero, y_, CUDA_R_32F,
                              CUSPARSE_SPMV_ALG_DEFAULT, last));
    }

    cusparseHandle_t library_{};
    cusparseSpMatDescr_t matrix_{};
    cusparseDnVecDescr_t x_{}, y_{};
    thrust::device_vector<char> scratch_;
};

// Each trial has its own copy of this object. The warm-up call builds the matrix, so that is not timed.
struct sparse_product {
    std::shared_ptr<sparse_matrix> matrix;

    auto operator()(thrust::device_vector<int>& offsets, thrust::device_vector<int>& columns, pixels& values, pixels& x,
                    pixels& y) {
        const auto rows = static_cast<int>(offsets.size() - 1);
        if (!matrix)
            matrix = std::make_shared<sparse_matrix>(rows, offsets.back(), raw(offsets), raw(columns), raw(values),
                                                     raw(x), raw(y));
        matrix->multiply();
        return y.begin() + rows;
    }
};

struct powers {
    __host__ __device__ double2 operator()(double x) const { return {x, x * x}; }
};

struct add_powers {
    __host__ __device__ double2 operator()(double2 a, double2 b) const { return {a.x + b.x, a.y + b.y}; }
};

void add(roster& contenders) {
    column c(contenders, "Thrust", cuda_platform{});
    c.add(cases::all_pairs, &all_pairs);
    c.add(cases::all_pairs_fma, &all_pairs);
    c.add(cases::n_body, &n_body);
    c.add(cases::stencil, &filter<false>);
    c.add(cases::convolution, &filter<true>);
    c.add(cases::transpose, &transpose);
    c.add(cases::expand, &expand);
    c.add(cases::flat_map, &expand);
    c.add(cases::sparse_product, sparse_product{});
    c.add(cases::sparse_power_law, sparse_product{});
    c.add(cases::moments, [](auto& in) {
        const double2 sums =
            thrust::transform_reduce(policy(), in.begin(), in.end(), powers{}, double2{}, add_powers{});
        return sums.x + sums.y;
    });
}

const entry entered("thrust", add);

} // namespace
} // namespace perf
