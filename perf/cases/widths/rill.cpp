#include "backend/rill.hpp"
#include "cases.hpp"

namespace perf {
namespace {

struct widths_library {
#define PERF_CALL(name)                                                                                                \
    static auto name(auto... args) { return rill::name(args...); }
    PERF_WIDTH_ALGORITHMS(PERF_CALL)
    PERF_CALL(accumulate)
    PERF_CALL(transform)
    PERF_CALL(transform_if)
#undef PERF_CALL

    static auto affine(auto) {
        return [](auto x) { return 3 * x + 1; };
    }

    static auto is_even() {
        return [](auto x) { return (x & 1) == 0; };
    }
};

const entry widths_entered("rill", [](roster& contenders) {
    column c(contenders, rill_column, rill_platform{});
    add_widths<widths_library>(c);
});

} // namespace
} // namespace perf
