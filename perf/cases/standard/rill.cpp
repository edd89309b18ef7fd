#include "backend/rill.hpp"
#include "cases.hpp"

namespace perf {
namespace {

struct library {
#define PERF_CALL(name)                                                                                                \
    static auto name(auto... args) { return rill::name(args...); }
    PERF_ALGORITHMS(PERF_CALL)
    PERF_CALL(partition_point)
};

const entry entered("rill", [](roster& contenders) {
    column c(contenders, rill_column, rill_platform{});
    add_all_cases<library>(c);
});

} // namespace
} // namespace perf
