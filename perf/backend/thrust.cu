// Thrust at its best: temporary storage is cached, and no call waits unless it must return a value.
#include "backend/backends.hpp"
#include "cases.hpp"
#include "harness/column.hpp"
#include "sorting_cases.hpp"

#include <cub/device/device_segmented_sort.cuh>
#include <cuda/functional>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include <algorithm>

namespace perf {
namespace {

void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
T* raw(thrust::device_vector<T>& v) {
    return thrust::raw_pointer_cast(v.data());
}

struct cuda_platform {
    template <class T>
    using vector = thrust::device_vector<T>;
    static constexpr bool is_host = false;

    template <class T>
    static auto allocate(std::size_t n) {
        return std::make_shared<vector<T>>(n);
    }

    template <class T>
    static void upload(const T* host, vector<T>& to) {
        check(cudaMemcpy(raw(to), host, to.size() * sizeof(T), cudaMemcpyHostToDevice));
    }

    template <class T>
    static void download(vector<T>& from, std::size_t n, T* host) {
        check(cudaMemcpy(host, raw(from), n * sizeof(T), cudaMemcpyDeviceToHost));
    }

    template <class T>
    static void copy(vector<T>& from, vector<T>& to) {
        check(cudaMemcpy(raw(to), raw(from), from.size() * sizeof(T), cudaMemcpyDeviceToDevice));
    }

    template <class T>
    static void fill_bytes(vector<T>& to, unsigned char byte) {
        check(cudaMemset(raw(to), byte, to.size() * sizeof(T)));
    }

    static void finish() { check(cudaStreamSynchronize(nullptr)); }
};

// Keeps each block until the process ends. All work is on one stream, so a returned block can be lent again at once.
class caching_allocator {
public:
    using value_type = char;

    char* allocate(std::ptrdiff_t bytes) {
        auto found = std::find_if(blocks_.begin(), blocks_.end(),
                                  [bytes](const block& b) { return !b.lent && b.bytes == bytes; });
        if (found == blocks_.end()) {
            char* memory = nullptr;
            check(cudaMalloc(&memory, static_cast<std::size_t>(bytes)));
            found = blocks_.insert(found, {memory, bytes, false});
        }
        found->lent = true;
        return found->memory;
    }

    void deallocate(char* memory, std::size_t) {
        for (block& b : blocks_)
            if (b.memory == memory) b.lent = false;
    }

private:
    struct block {
        char* memory;
        std::ptrdiff_t bytes;
        bool lent;
    };

    std::vector<block> blocks_;
};

caching_allocator cache;

auto policy() { return thrust::cuda::par_nosync(cache); }

// Promises that f ignores its arguments' addresses, which lets thrust::transform use bulk copies.
template <class F>
auto by_value(F f) {
#if THRUST_VERSION >= 200800
    return cuda::proclaim_copyable_arguments(f);
#else
    return f;
#endif
}

struct device_affine {
    __host__ __device__ word operator()(word x) const { return 3 * x + 1; }
};

struct device_is_even {
    __host__ __device__ bool operator()(word x) const { return (x & 1) == 0; }
};

// Takes (day, discount, quantity, ...).
struct row_matches {
    template <class Row>
    __host__ __device__ bool operator()(const Row& row) const {
        const int day = thrust::get<0>(row), discount = thrust::get<1>(row), quantity = thrust::get<2>(row);
        return day >= q6::first_day && day < q6::end_day && discount >= q6::min_discount &&
               discount <= q6::max_discount && quantity < q6::end_quantity;
    }
};

// Takes (discount, price).
struct sale_revenue {
    __host__ __device__ std::int64_t operator()(thrust::tuple<int, int> sale) const {
        return std::int64_t{thrust::get<1>(sale)} * thrust::get<0>(sale);
    }
};

// Takes (day, discount, quantity, price).
struct row_revenue {
    __host__ __device__ std::int64_t operator()(thrust::tuple<int, int, int, int> row) const {
        return row_matches{}(row) ? std::int64_t{thrust::get<3>(row)} * thrust::get<1>(row) : 0;
    }
};

using int_vector = thrust::device_vector<int>;

template <class... Pointers>
auto zip(Pointers... columns) {
    return thrust::make_zip_iterator(thrust::make_tuple(columns...));
}

// Compacts only the two columns that the sum needs.
std::int64_t query6_in_two_steps(int_vector& days, int_vector& discounts, int_vector& quantities, int_vector& prices) {
    const auto n = static_cast<std::ptrdiff_t>(days.size());
    auto on_device = policy();
    const auto [temporary, size] = thrust::get_temporary_buffer<int>(on_device, 2 * n);
    int* const storage = thrust::raw_pointer_cast(temporary);

    const auto sales = zip(raw(discounts), raw(prices)), kept = zip(storage, storage + n);
    const auto stencil = zip(raw(days), raw(discounts), raw(quantities));
    const auto kept_end = thrust::copy_if(on_device, sales, sales + n, stencil, kept, row_matches{});
    const auto sum = thrust::transform_reduce(on_device, kept, kept_end, sale_revenue{}, std::int64_t{0},
                                              cuda::std::plus<std::int64_t>{});
    thrust::return_temporary_buffer(on_device, temporary, size);
    return sum;
}

std::int64_t query6_fused(int_vector& days, int_vector& discounts, int_vector& quantities, int_vector& prices) {
    const auto rows = zip(raw(days), raw(discounts), raw(quantities), raw(prices));
    return thrust::transform_reduce(policy(), rows, rows + static_cast<std::ptrdiff_t>(days.size()), row_revenue{},
                                    std::int64_t{0}, cuda::std::plus<std::int64_t>{});
}

struct device_by_a_then_b {
    __host__ __device__ bool operator()(const record& x, const record& y) const {
        return x.a < y.a || (x.a == y.a && x.b < y.b);
    }
};

// Thrust has no segmented sort, so this is CUB's, made to work in place.
void segmented_sort(int_vector& offsets, thrust::device_vector<word>& keys) {
    const auto n = static_cast<int>(keys.size()), segments = static_cast<int>(offsets.size() - 1);
    const std::size_t key_bytes = keys.size() * sizeof(word);
    char* const spare = cache.allocate(static_cast<std::ptrdiff_t>(key_bytes));
    cub::DoubleBuffer<word> buffers(raw(keys), reinterpret_cast<word*>(spare));

    std::size_t bytes = 0;
    const auto sort = [&](char* scratch) {
        check(cub::DeviceSegmentedSort::SortKeys(scratch, bytes, buffers, n, segments, raw(offsets), raw(offsets) + 1));
    };
    sort(nullptr); // Sets `bytes`.
    char* const scratch = cache.allocate(static_cast<std::ptrdiff_t>(bytes));
    sort(scratch);
    if (buffers.Current() != raw(keys)) check(cudaMemcpyAsync(raw(keys), spare, key_bytes, cudaMemcpyDeviceToDevice));
    cache.deallocate(scratch, bytes);
    cache.deallocate(spare, key_bytes);
}

} // namespace

std::string add_thrust(roster& contenders) {
    cudaDeviceProp device{};
    check(cudaGetDeviceProperties(&device, 0));

    column c(contenders, "Thrust", cuda_platform{});
    c.add(cases::copy, [](auto& in, auto& out) { return thrust::copy(policy(), in.begin(), in.end(), out.begin()); });
    c.add(cases::transform, [](auto& in, auto& out) {
        return thrust::transform(policy(), in.begin(), in.end(), out.begin(), by_value(device_affine{}));
    });
    c.add(cases::fill, [](auto& out) { thrust::fill(policy(), out.begin(), out.end(), fill_value); });
    c.add(cases::iota, [](auto& out) { thrust::sequence(policy(), out.begin(), out.end(), first_index); });
    c.add(cases::reverse_copy,
          [](auto& in, auto& out) { return thrust::reverse_copy(policy(), in.begin(), in.end(), out.begin()); });
    c.add(cases::accumulate, [](auto& in) { return thrust::reduce(policy(), in.begin(), in.end()); });
    c.add(cases::reduce, [](auto& in) { return thrust::reduce(policy(), in.begin(), in.end()); });
    c.add(cases::count_if, [](auto& in) { return thrust::count_if(policy(), in.begin(), in.end(), device_is_even{}); });
    c.add(cases::exclusive_scan, [](auto& in, auto& out) {
        return thrust::exclusive_scan(policy(), in.begin(), in.end(), out.begin(), scan_start);
    });
    c.add(cases::inclusive_scan,
          [](auto& in, auto& out) { return thrust::inclusive_scan(policy(), in.begin(), in.end(), out.begin()); });
    c.add(cases::copy_if, [](auto& in, auto& out) {
        return thrust::copy_if(policy(), in.begin(), in.end(), out.begin(), device_is_even{});
    });
    c.add(cases::transform_if, [](auto& in, auto& out) {
        const auto first = thrust::make_transform_output_iterator(raw(out), device_affine{});
        return out.begin() + (thrust::copy_if(policy(), in.begin(), in.end(), first, device_is_even{}) - first);
    });
    c.add(cases::query6, query6_in_two_steps);

    const auto sort = [](auto& keys) { thrust::sort(policy(), keys.begin(), keys.end()); };
    c.add(cases::sort, sort);
    c.add(cases::sort_by_key,
          [](auto& keys, auto& values) { thrust::sort_by_key(policy(), keys.begin(), keys.end(), values.begin()); });
    c.add(cases::sort_64_bit, sort);
    c.add(cases::sort_short_keys, sort);
    c.add(cases::sort_structs,
          [](auto& rows) { thrust::sort(policy(), rows.begin(), rows.end(), device_by_a_then_b{}); });
    c.add(cases::merge, [](auto& in, auto& out) {
        return thrust::merge(policy(), in.begin(), middle_of(in), middle_of(in), in.end(), out.begin());
    });
    c.add(cases::segmented_sort_tiny, segmented_sort);
    c.add(cases::segmented_sort_huge, segmented_sort);
    c.add(cases::segmented_sort_mixed, segmented_sort);

    column fused(contenders, "Thrust fused", cuda_platform{});
    fused.add(cases::query6, query6_fused);
    return device.name;
}

} // namespace perf
