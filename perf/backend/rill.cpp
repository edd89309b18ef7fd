// Rill on its default device and queue.
#include "backend/backends.hpp"
#include "cases.hpp"
#include "harness/column.hpp"
#include "mix_record.hpp"
#include "sorting_cases.hpp"

#include <rill/rill.hpp>

namespace perf {
namespace {

struct rill_platform {
    template <class T>
    using vector = rill::vector<T>;
    static constexpr bool is_host = false;

    template <class T>
    static auto allocate(std::size_t n) {
        return std::make_shared<vector<T>>(n);
    }

    template <class T>
    static void upload(const T* host, vector<T>& to) {
        rill::copy(host, host + to.size(), to.begin());
        finish();
    }

    template <class T>
    static void download(vector<T>& from, std::size_t n, T* host) {
        rill::copy(from.begin(), from.begin() + static_cast<std::ptrdiff_t>(n), host);
    }

    template <class T>
    static void copy(vector<T>& from, vector<T>& to) {
        rill::system::default_queue().enqueue_copy_buffer(from.get_buffer(), to.get_buffer(), 0, 0,
                                                          from.size() * sizeof(T));
    }

    // Goes straight to the driver, since rill::fill is among the things being checked.
    template <class T>
    static void fill_bytes(vector<T>& to, unsigned char byte) {
        rill::system::default_queue().enqueue_fill_buffer(to.get_buffer(), &byte, 1, 0, to.size() * sizeof(T));
    }

    static void finish() { rill::system::default_queue().finish(); }
};

RILL_FUNCTION(bool, branching_in_c, (int x), {
    if (x < 0) return false;
    return x > 500000000 && x % 3 == 0;
});

RILL_FUNCTION(record, mix_record_in_c, (record r), {
    record mixed;
    mixed.a = r.a + r.b;
    mixed.b = r.b ^ r.c;
    mixed.c = 3 * r.c + r.d;
    mixed.d = r.d - r.a;
    return mixed;
});

std::int64_t query6(auto& days, auto& discounts, auto& quantities, auto& prices) {
    namespace views = rill::views;
    auto matches = [](auto row) {
        auto [day, discount, quantity, price] = row;
        return day >= q6::first_day && day < q6::end_day && discount >= q6::min_discount &&
               discount <= q6::max_discount && quantity < q6::end_quantity;
    };
    auto revenue = [](auto row) { return rill::cast<std::int64_t>(std::get<3>(row)) * std::get<1>(row); };
    return rill::reduce(views::zip(days, discounts, quantities, prices) | views::filter(matches) |
                            views::transform(revenue),
                        std::int64_t{0});
}

void add_sorting(roster& contenders) {
    const auto sort = [](auto& keys) { rill::sort(keys); };
    const auto segmented_sort = [](auto& offsets, auto& keys) { rill::segmented_sort(keys, offsets); };

    column c(contenders, rill_column, rill_platform{});
    c.add(cases::sort, sort);
    c.add(cases::sort_by_key, [](auto& keys, auto& values) { rill::sort_by_key(keys, values.begin()); });
    c.add(cases::top_k, [](auto& in, auto& out) { return rill::top_k(in, top_count(in.size()), out.begin()); });
    c.add(cases::nth_element, [](auto& keys) -> word {
        rill::nth_element(keys, middle_of(keys));
        return *middle_of(keys);
    });
    c.add(cases::sort_64_bit, sort);
    c.add(cases::sort_short_keys, sort);
    c.add(cases::sort_structs, [](auto& rows) { rill::sort(rows, by_a_then_b); });
    c.add(cases::merge, [](auto& in, auto& out) {
        return rill::merge(in.begin(), middle_of(in), middle_of(in), in.end(), out.begin());
    });
    c.add(cases::segmented_sort_tiny, segmented_sort);
    c.add(cases::segmented_sort_huge, segmented_sort);
    c.add(cases::segmented_sort_mixed, segmented_sort);

    column full_sort(contenders, "Full sort", rill_platform{});
    full_sort.add(cases::top_k, [](auto&, auto& keys) {
        rill::sort(keys, std::greater<>{});
        return end_of_top(keys);
    });
    full_sort.add(cases::nth_element, [](auto& keys) -> word {
        rill::sort(keys);
        return *middle_of(keys);
    });
}

} // namespace

opencl_device rill_device() {
    const auto& device = rill::system::default_device();
    return {device.get(), device.name(), (device.type() & CL_DEVICE_TYPE_GPU) != 0};
}

void add_rill(roster& contenders) {
    column c(contenders, rill_column, rill_platform{});
    c.add(cases::device_copy, [](auto& in, auto& out) { rill_platform::copy(in, out); });
    c.add(cases::copy, [](auto& in, auto& out) { return rill::copy(in, out.begin()); });
    c.add(cases::transform, [](auto& in, auto& out) { return rill::transform(in, out.begin(), affine); });
    c.add(cases::fill, [](auto& out) { rill::fill(out, fill_value); });
    c.add(cases::iota, [](auto& out) { rill::iota(out, first_index); });
    c.add(cases::reverse_copy, [](auto& in, auto& out) { return rill::reverse_copy(in, out.begin()); });
    c.add(cases::accumulate, [](auto& in) { return rill::accumulate(in, word{0}); });
    c.add(cases::reduce, [](auto& in) { return rill::reduce(in, 0.0F); });
    c.add(cases::count_if, [](auto& in) { return rill::count_if(in, is_even); });
    c.add(cases::exclusive_scan, [](auto& in, auto& out) { return rill::exclusive_scan(in, out.begin(), scan_start); });
    c.add(cases::inclusive_scan, [](auto& in, auto& out) { return rill::inclusive_scan(in, out.begin()); });
    c.add(cases::copy_if, [](auto& in, auto& out) { return rill::copy_if(in, out.begin(), is_even); });
    c.add(cases::transform_if,
          [](auto& in, auto& out) { return rill::transform_if(in, out.begin(), affine, is_even); });
    c.add(cases::query6, [](auto&... columns) { return query6(columns...); });
    c.add(cases::branching_count, [](auto& in) { return rill::count_if(in, branching); });
    c.add(cases::struct_transform, [](auto& in, auto& out) { return rill::transform(in, out.begin(), mix_record); });

    column by_hand(contenders, "OpenCL C", rill_platform{});
    by_hand.add(cases::branching_count, [](auto& in) { return rill::count_if(in, branching_in_c); });
    by_hand.add(cases::struct_transform,
                [](auto& in, auto& out) { return rill::transform(in, out.begin(), mix_record_in_c); });

    add_sorting(contenders);
}

} // namespace perf
