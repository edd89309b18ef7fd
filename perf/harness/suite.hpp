// Registers each case at each size with Google Benchmark, as CASE/LOG2_SIZE.
#pragma once

#include "harness/race.hpp"

#include <benchmark/benchmark.h>

#include <optional>

namespace perf {

// A run has these counters, and one for each column: its median in seconds, or NaN if it failed.
namespace counter {
inline constexpr const char* rows = "rows";
inline constexpr const char* bytes = "bytes";
inline constexpr const char* copy_bandwidth = "copy_bandwidth"; // In bytes per second; absent if not measured.
} // namespace counter

class suite {
public:
    // The case named `yardstick` gets no benchmark of its own: it gives the copy bandwidth for each size.
    suite(const roster& contenders, std::string_view yardstick, seconds budget);

    // The suite must outlive the benchmarks' runs.
    void register_size(int log2_size, bool is_odd);

    // One message for each contender that was wrong or threw.
    const std::vector<std::string>& failures() const { return failures_; }

private:
    struct result {
        std::size_t rows, bytes;
        std::vector<timing> timings;
    };

    void run(benchmark::State& state, const roster& entrants, std::size_t size);
    void switch_to(std::size_t size);
    result measure(const roster& entrants);

    std::vector<roster> cases_;
    roster yardstick_;
    seconds budget_;
    std::vector<std::string> failures_;

    std::size_t size_ = 0;
    workspace space_;
    std::optional<double> copy_bandwidth_;
};

} // namespace perf
