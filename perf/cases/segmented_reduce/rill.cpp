// Rill's segmented sums.
#include "backend/rill.hpp"
#include "cases.hpp"

namespace perf {
namespace {

void add(roster& contenders) {
    column c(contenders, rill_column, rill_platform{});
    cases::each_segmented_reduce([&](const auto& subject) {
        c.add(subject, [](auto& offsets, auto& in, auto& out) {
            return rill::segmented_reduce(in, offsets, out.begin(), word{0});
        });
    });
}

const entry entered("rill", add);

} // namespace
} // namespace perf
