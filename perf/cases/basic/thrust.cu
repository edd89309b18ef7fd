// Thrust's maps, folds and compactions.
#include "backend/thrust.cuh"
#include "cases.hpp"

#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/fill.h>
#include <thrust/gather.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

namespace perf {
namespace {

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

void add(roster& contenders) {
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
    c.add(cases::gather, [](auto& map, auto& in, auto& out) {
        return thrust::gather(policy(), map.begin(), map.end(), in.begin(), out.begin());
    });
    c.add(cases::query6, query6_in_two_steps);

    column fused(contenders, "Thrust fused", cuda_platform{});
    fused.add(cases::query6, query6_fused);
}

const entry entered("thrust", add);

} // namespace
} // namespace perf
