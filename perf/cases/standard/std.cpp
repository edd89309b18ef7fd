#include "backend/std.hpp"
#include "cases.hpp"

namespace perf {
namespace {

// `partition_point` has no parallel form.
struct parallel : sequential {
#define PERF_CALL(name)                                                                                                \
    static auto name(auto... args) { return std::name(std::execution::par_unseq, args...); }
    PERF_ALGORITHMS(PERF_CALL)
};

const entry entered("par", [](roster& contenders) {
    column c(contenders, "par_unseq", host_platform{});
    add_all_cases<parallel>(c);
});

} // namespace
} // namespace perf
