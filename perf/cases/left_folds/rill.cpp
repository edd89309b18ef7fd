#include "backend/rill.hpp"
#include "cases.hpp"

namespace perf {
namespace {

void add(roster& contenders) {
    column c(contenders, rill_column, rill_platform{});
    const auto fold = []<class T>(rill::vector<T>& in) { return rill::accumulate(in, T{0}); };
    std::apply([&](const auto&... each) { (c.add(each, fold), ...); }, cases::left_folds);
    c.add(cases::partial_sum, [](auto& in, auto& out) { return rill::partial_sum(in, out.begin()); });
}

const entry entered("rill", add);

} // namespace
} // namespace perf
