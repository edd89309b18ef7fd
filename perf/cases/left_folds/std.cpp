// The standard library's left folds, which have no parallel form.
#include "backend/std.hpp"
#include "cases.hpp"

namespace perf {
namespace {

void add(roster& contenders) {
    column c(contenders, "std", host_platform{});
    const auto fold = []<class T>(host_array<T>& in) { return std::accumulate(in.begin(), in.end(), T{0}); };
    std::apply([&](const auto&... each) { (c.add(each, fold), ...); }, cases::left_folds);
    c.add(cases::partial_sum, [](auto& in, auto& out) { return std::partial_sum(in.begin(), in.end(), out.begin()); });
}

const entry entered("std", add);

} // namespace
} // namespace perf
