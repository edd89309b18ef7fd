// Rill's histograms and reductions by index.
#include "backend/rill.hpp"
#include "cases.hpp"

namespace perf {
namespace {

void add(roster& contenders) {
    column c(contenders, rill_column, rill_platform{});
    cases::for_each_even_histogram([&]<class Case>(const Case& each) {
        c.add(each, [](auto& in, auto& out) {
            return rill::histogram(in, out.begin(), Case::bins(in.size()), Case::low, Case::high);
        });
    });
    c.add(cases::histogram_edges,
          [](auto& in, auto& edges, auto& out) { return rill::histogram(in, edges, out.begin()); });
    cases::for_each_reduce_by_index([&]<class Case>(const Case& each) {
        c.add(each, [](auto& keys, auto& values, auto& out) {
            return rill::reduce_by_index(keys, values.begin(), out.begin(), Case::bins(keys.size()), Case::zero);
        });
    });
}

const entry entered("rill", add);

} // namespace
} // namespace perf
