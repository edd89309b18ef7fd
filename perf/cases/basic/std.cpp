// The standard library's maps, folds and compactions.
#include "backend/std.hpp"
#include "cases.hpp"

#include <boost/iterator/iterator_adaptor.hpp>

namespace perf {
namespace {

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
void add(roster& contenders, const char* heading) {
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
}

const entry sequential("std", [](roster& contenders) { add<std::execution::seq>(contenders, "std"); });
const entry parallel("par", [](roster& contenders) { add<std::execution::par_unseq>(contenders, "par_unseq"); });

} // namespace
} // namespace perf
