// The same programs with CUDA's libraries. Scalars stay on the device, and scratch memory is made beforehand or cached.
#include "backend/thrust.cuh"
#include "programs.hpp"

#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cusparse.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/sort.h>

namespace perf::programs {
namespace {

using floats = thrust::device_vector<float>;
using ints = thrust::device_vector<int>;

constexpr double tolerance = 1e-3;

void succeeds(auto status) {
    if (static_cast<int>(status) != 0) throw std::runtime_error("a CUDA library failed with " + std::to_string(status));
}

double sum_of(const floats& x) { return thrust::reduce(x.begin(), x.end(), 0.0); }

// An iterative program, whose steps can be enqueued one by one or as a CUDA graph.
struct stepper {
    stepper() { check(cudaStreamCreate(&stream)); }
    stepper(const stepper&) = delete;
    virtual ~stepper() { cudaStreamDestroy(stream); }

    virtual void reset() = 0;
    virtual void step(int number) = 0;

    void enqueue_all() {
        for (int k = 0; k < steps; ++k) step(k);
    }

    cudaGraphExec_t captured() {
        cudaGraph_t graph{};
        cudaGraphExec_t ready{};
        reset(), enqueue_all();
        check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        enqueue_all();
        check(cudaStreamEndCapture(stream, &graph));
        check(cudaGraphInstantiate(&ready, graph));
        return ready;
    }

    cudaStream_t stream{};
    floats x;
};

entrants loops_of(const std::string& name, const std::shared_ptr<stepper>& own) {
    const auto reset = [=] { own->reset(), check(cudaDeviceSynchronize()); };
    const auto wait = [=] { check(cudaStreamSynchronize(own->stream)); };
    const auto result = [=] { return sum_of(own->x); };
    return {{name + " on a stream", reset, [=] { own->enqueue_all(), wait(); }, result, tolerance},
            {name + " as a graph", reset,
             [=, graph = own->captured()] { check(cudaGraphLaunch(graph, own->stream)), wait(); }, result, tolerance}};
}

struct product {
    __device__ float operator()(thrust::tuple<float, float> pair) const {
        return thrust::get<0>(pair) * thrust::get<1>(pair);
    }
};

struct update {
    const float* dot;
    __device__ float operator()(float own, float rest) const { return own + 1 / (1 + *dot) * rest; }
};

struct updater : stepper {
    explicit updater(const updates& job) : r(job.r), dot(1), scratch(1 << 20) { x.resize(r.size()); }

    void reset() override { thrust::fill(x.begin(), x.end(), 0.0F); }

    void step(int) override {
        std::size_t bytes = scratch.size();
        const auto size = static_cast<int>(x.size());
        const auto products = thrust::make_transform_iterator(thrust::make_zip_iterator(raw(x), raw(r)), product{});
        check(cub::DeviceReduce::Sum(raw(scratch), bytes, products, raw(dot), size, stream));
        check(
            cub::DeviceTransform::Transform(cuda::std::tuple(raw(x), raw(r)), raw(x), size, update{raw(dot)}, stream));
    }

    floats r, dot;
    thrust::device_vector<char> scratch;
};

__global__ void divide(const float* above, const float* below, float* quotient, float* negated) {
    *negated = -(*quotient = *above / *below);
}

struct solver : stepper {
    explicit solver(const gradients& job)
        : size(static_cast<int>(job.offsets.size() - 1)), offsets(job.offsets), columns(job.columns),
          values(job.values), r(size), p(size), ap(size), scalars(6, 1.0F) {
        x.resize(r.size());
        succeeds(cublasCreate(&dense)), succeeds(cublasSetStream(dense, stream));
        succeeds(cublasSetPointerMode(dense, CUBLAS_POINTER_MODE_DEVICE));
        succeeds(cusparseCreate(&sparse)), succeeds(cusparseSetStream(sparse, stream));
        succeeds(cusparseCreateCsr(&matrix, size, size, static_cast<int>(values.size()), raw(offsets), raw(columns),
                                   raw(values), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                   CUDA_R_32F));
        succeeds(cusparseCreateDnVec(&from, size, raw(p), CUDA_R_32F));
        succeeds(cusparseCreateDnVec(&to, size, raw(ap), CUDA_R_32F));
        std::size_t bytes = 0;
        multiply(cusparseSpMV_bufferSize, &bytes);
        scratch.resize(bytes);
        multiply(cusparseSpMV_preprocess, raw(scratch));
        workspace.resize(32 << 20);
        succeeds(cublasSetWorkspace(dense, raw(workspace), workspace.size()));
    }

    ~solver() override { cublasDestroy(dense), cusparseDestroy(sparse); }

    void multiply(auto function, auto last) {
        const float one = 1, zero = 0;
        succeeds(function(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, from, &zero, to, CUDA_R_32F,
                          CUSPARSE_SPMV_ALG_DEFAULT, last));
    }

    void reset() override {
        thrust::fill(x.begin(), x.end(), 0.0F), thrust::fill(r.begin(), r.end(), 1.0F),
            thrust::fill(p.begin(), p.end(), 1.0F);
        scalars[0] = static_cast<float>(size);
    }

    void step(int number) override {
        float *const rr = raw(scalars) + number % 2, *const next_rr = raw(scalars) + 1 - number % 2;
        float *const pap = raw(scalars) + 2, *const factor = pap + 1, *const negated = pap + 2, *const one = pap + 3;
        multiply(cusparseSpMV, raw(scratch));
        succeeds(cublasSdot(dense, size, raw(p), 1, raw(ap), 1, pap));
        divide<<<1, 1, 0, stream>>>(rr, pap, factor, negated);
        succeeds(cublasSaxpy(dense, size, factor, raw(p), 1, raw(x), 1));
        succeeds(cublasSaxpy(dense, size, negated, raw(ap), 1, raw(r), 1));
        succeeds(cublasSdot(dense, size, raw(r), 1, raw(r), 1, next_rr));
        divide<<<1, 1, 0, stream>>>(next_rr, rr, factor, negated);
        const int rows = 256, width = size / rows;
        succeeds(cublasSgeam(dense, CUBLAS_OP_N, CUBLAS_OP_N, rows, width, one, raw(r), rows, factor, raw(p), rows,
                             raw(p), rows));
    }

    int size;
    ints offsets, columns;
    floats values, r, p, ap, scalars;
    thrust::device_vector<char> scratch, workspace;
    cublasHandle_t dense{};
    cusparseHandle_t sparse{};
    cusparseSpMatDescr_t matrix{};
    cusparseDnVecDescr_t from{}, to{};
};

struct is_small {
    __device__ bool operator()(thrust::tuple<int, int> row) const { return thrust::get<1>(row) < query::limit; }
};

struct querier {
    explicit querier(const query& job)
        : keys(job.keys), amounts(job.amounts), kept_keys(keys), kept_amounts(keys), best(2 * keys.size()) {}

    void run() {
        const auto rows = thrust::make_zip_iterator(raw(keys), raw(amounts));
        const auto kept = thrust::make_zip_iterator(raw(kept_keys), raw(kept_amounts));
        const auto count = thrust::copy_if(policy(), rows, rows + keys.size(), kept, is_small{}) - kept;
        thrust::sort_by_key(policy(), raw(kept_keys), raw(kept_keys) + count, raw(kept_amounts));
        int *const groups = raw(best), *const sums = groups + keys.size();
        const auto ends =
            thrust::reduce_by_key(policy(), raw(kept_keys), raw(kept_keys) + count, raw(kept_amounts), groups, sums);
        thrust::stable_sort_by_key(policy(), sums, ends.second, groups, cuda::std::greater<int>{});
        constexpr std::size_t bytes = query::best * sizeof(int);
        check(cudaMemcpy2D(found.data(), bytes, groups, keys.size() * sizeof(int), bytes, 2, cudaMemcpyDeviceToHost));
    }

    ints keys, amounts, kept_keys, kept_amounts, best;
    std::array<int, 2 * query::best> found{};
};

} // namespace

entrants with_cuda(const updates& job) { return loops_of("CUB", std::make_shared<updater>(job)); }
entrants with_cuda(const gradients& job) { return loops_of("cuSPARSE and cuBLAS", std::make_shared<solver>(job)); }

entrants with_cuda(const query& job) {
    const auto own = std::make_shared<querier>(job);
    return {
        {"Thrust", [] {}, [=] { own->run(); }, [=] { return std::reduce(own->found.begin(), own->found.end(), 0.0); }}};
}

} // namespace perf::programs
