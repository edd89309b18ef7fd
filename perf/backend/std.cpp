// The standard library, on one core and on all of them.
#include "backend/backends.hpp"
#include "backend/host_platform.hpp"
#include "cases.hpp"
#include "harness/column.hpp"
#include "sorting_cases.hpp"

#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/iterator_adaptor.hpp>

#include <algorithm>
#include <execution>
#include <numeric>

namespace perf {
namespace {

template <class T>
using counter = boost::counting_iterator<T, std::random_access_iterator_tag, std::ptrdiff_t>;

struct affine_slot {
    word* place;

    void operator=(word x) const { *place = affine(x); }
};

// Turns std::copy_if into a one-pass transform_if. It must be random access, or the parallel policy runs serially.
struct affine_writer
    : boost::iterator_adaptor<affine_writer, word*, word, std::random_access_iterator_tag, affine_slot> {
    explicit affine_writer(word* place = nullptr) : iterator_adaptor(place) {}

    affine_slot dereference() const { return {base()}; }
};

template <const auto& policy>
void add_sorting(roster& contenders, const char* heading) {
    const auto sort = [](auto& keys) { std::sort(policy, keys.begin(), keys.end()); };
    const auto segmented_sort = [](auto& offsets, auto& keys) {
        std::for_each(policy, counter<std::size_t>(1), counter<std::size_t>(offsets.size()), [&](std::size_t i) {
            std::sort(keys.begin() + offsets.begin()[i - 1], keys.begin() + offsets.begin()[i]);
        });
    };

    column c(contenders, heading, host_platform{}, host_sort_limit);
    c.add(cases::sort, sort);
    // The standard library sorts one range, so keys and values are joined into pairs and split again.
    c.add(cases::sort_by_key, [](auto& keys, auto& values) {
        struct pair {
            word key, value;
        };
        const host_array<pair> pairs(keys.size());
        std::transform(policy, keys.begin(), keys.end(), values.begin(), pairs.begin(), [](word key, word value) {
            return pair{key, value};
        });
        std::sort(policy, pairs.begin(), pairs.end(), [](pair x, pair y) { return x.key < y.key; });
        std::transform(policy, pairs.begin(), pairs.end(), keys.begin(), [](pair x) { return x.key; });
        std::transform(policy, pairs.begin(), pairs.end(), values.begin(), [](pair x) { return x.value; });
    });
    c.add(cases::top_k, [](auto& in, auto& out) {
        return std::partial_sort_copy(policy, in.begin(), in.end(), out.begin(), end_of_top(out), std::greater<>{});
    });
    c.add(cases::nth_element, [](auto& keys) {
        std::nth_element(policy, keys.begin(), middle_of(keys), keys.end());
        return *middle_of(keys);
    });
    c.add(cases::sort_64_bit, sort);
    c.add(cases::sort_short_keys, sort);
    c.add(cases::sort_structs, [](auto& rows) { std::sort(policy, rows.begin(), rows.end(), by_a_then_b); });
    c.add(cases::merge, [](auto& in, auto& out) {
        return std::merge(policy, in.begin(), middle_of(in), middle_of(in), in.end(), out.begin());
    });
    c.add(cases::segmented_sort_tiny, segmented_sort);
    c.add(cases::segmented_sort_huge, [sort](auto&, auto& keys) { sort(keys); });
    c.add(cases::segmented_sort_mixed, segmented_sort);
}

template <const auto& policy>
void add_std(roster& contenders, const char* heading) {
    column c(contenders, heading, host_platform{});
    c.add(cases::copy, [](auto& in, auto& out) { return std::copy(policy, in.begin(), in.end(), out.begin()); });
    c.add(cases::transform,
          [](auto& in, auto& out) { return std::transform(policy, in.begin(), in.end(), out.begin(), affine); });
    c.add(cases::fill, [](auto& out) { std::fill(policy, out.begin(), out.end(), fill_value); });
    // std::iota takes no policy.
    c.add(cases::iota,
          [](auto& out) { return std::copy_n(policy, counter<word>(first_index), out.size(), out.begin()); });
    c.add(cases::reverse_copy,
          [](auto& in, auto& out) { return std::reverse_copy(policy, in.begin(), in.end(), out.begin()); });
    // Nor does std::accumulate, but on integers std::reduce gives the same answer.
    c.add(cases::accumulate, [](auto& in) { return std::reduce(policy, in.begin(), in.end()); });
    c.add(cases::reduce, [](auto& in) { return std::reduce(policy, in.begin(), in.end()); });
    c.add(cases::count_if, [](auto& in) { return std::count_if(policy, in.begin(), in.end(), is_even); });
    c.add(cases::exclusive_scan, [](auto& in, auto& out) {
        return std::exclusive_scan(policy, in.begin(), in.end(), out.begin(), scan_start);
    });
    c.add(cases::inclusive_scan,
          [](auto& in, auto& out) { return std::inclusive_scan(policy, in.begin(), in.end(), out.begin()); });
    c.add(cases::copy_if,
          [](auto& in, auto& out) { return std::copy_if(policy, in.begin(), in.end(), out.begin(), is_even); });
    c.add(cases::transform_if, [](auto& in, auto& out) {
        return std::copy_if(policy, in.begin(), in.end(), affine_writer(out.begin()), is_even).base();
    });
    c.add(cases::query6, [](auto& days, auto&... others) {
        auto revenue = [day = days.begin(), ... other = others.begin()](std::size_t i) {
            return q6::revenue(day[i], other[i]...);
        };
        return std::transform_reduce(policy, counter<std::size_t>(0), counter<std::size_t>(days.size()),
                                     std::int64_t{0}, std::plus<>{}, revenue);
    });
    add_sorting<policy>(contenders, heading);
}

} // namespace

void add_std_sequential(roster& contenders) { add_std<std::execution::seq>(contenders, "std"); }

void add_std_parallel(roster& contenders) { add_std<std::execution::par_unseq>(contenders, "par_unseq"); }

} // namespace perf
