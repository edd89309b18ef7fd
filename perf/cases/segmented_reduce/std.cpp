// The standard library's segmented sums: one reduce for each segment.
#include "backend/std.hpp"
#include "cases.hpp"

namespace perf {
namespace {

template <const auto& policy>
void add(roster& contenders, const char* heading) {
    const auto sums = [](auto& offsets, auto& in, auto& out) {
        const auto sum = [&](std::int32_t begin, std::int32_t end) {
            constexpr std::int32_t worth_all_cores = 1 << 17;
            const word *first = in.begin() + begin, *last = in.begin() + end;
            return end - begin < worth_all_cores ? std::reduce(std::execution::unseq, first, last)
                                                 : std::reduce(policy, first, last);
        };
        return std::transform(policy, offsets.begin(), offsets.end() - 1, offsets.begin() + 1, out.begin(), sum);
    };
    column c(contenders, heading, host_platform{});
    cases::each_segmented_reduce([&](const auto& subject) { c.add(subject, sums); });
}

const entry sequential("std", [](roster& contenders) { add<std::execution::seq>(contenders, "std"); });
const entry parallel("par", [](roster& contenders) { add<std::execution::par_unseq>(contenders, "par_unseq"); });

} // namespace
} // namespace perf
