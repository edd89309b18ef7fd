// What tracing a lambda costs the host on each call of an algorithm. No device is involved.
#include "cases.hpp"
#include "mix_record.hpp"

#include <benchmark/benchmark.h>
#include <rill/rill.hpp>

namespace perf {
namespace {

template <class Parameter>
void trace(benchmark::State& state, Parameter, auto lambda) {
    for ([[maybe_unused]] auto iteration : state) {
        rill::meta_kernel kernel("");
        kernel.function<Parameter>("f", lambda);
        benchmark::DoNotOptimize(kernel);
    }
}

BENCHMARK_CAPTURE(trace, branching, int{}, branching)->Unit(benchmark::kMicrosecond)->MinTime(0.2);
BENCHMARK_CAPTURE(trace, mix_record, record{}, mix_record)->Unit(benchmark::kMicrosecond)->MinTime(0.2);

} // namespace
} // namespace perf
