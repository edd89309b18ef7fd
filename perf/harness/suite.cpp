#include "harness/suite.hpp"

#include <algorithm>
#include <limits>

namespace perf {

suite::suite(const roster& contenders, std::string_view yardstick, seconds budget) : budget_(budget) {
    for (const contender& entrant : contenders) {
        const auto name = entrant.subject.name;
        const auto known = std::ranges::find(cases_, name, [](const roster& r) { return r.front().subject.name; });
        if (name == yardstick) yardstick_.push_back(entrant);
        else if (known != cases_.end()) known->push_back(entrant);
        else cases_.push_back({entrant});
    }
}

void suite::register_size(int log2_size, bool is_odd) {
    // With --odd, the size is twice an odd number, since some cases need two equal halves.
    const std::size_t whole = std::size_t{1} << log2_size, size = is_odd ? 2 * (whole * 3 / 7 | 1) : whole;
    for (const roster& entrants : cases_) {
        if (is_odd && !entrants.front().subject.takes_any_size) continue;
        const auto name = std::string(entrants.front().subject.name) + '/' + std::to_string(log2_size);
        auto body = [this, &entrants, size](benchmark::State& state) { run(state, entrants, size); };
        // Google Benchmark reports the mean of its iterations, so the whole race is a single one.
        benchmark::RegisterBenchmark(name.c_str(), body)->Iterations(1)->UseManualTime();
    }
}

void suite::run(benchmark::State& state, const roster& entrants, std::size_t size) {
    if (size != size_) switch_to(size);
    if (copy_bandwidth_) state.counters[counter::copy_bandwidth] = *copy_bandwidth_;

    while (state.KeepRunning()) {
        const auto [rows, bytes, timings] = measure(entrants);
        state.counters[counter::rows] = static_cast<double>(rows);
        state.counters[counter::bytes] = static_cast<double>(bytes);
        for (const auto& [column, median, failure] : timings) {
            state.counters[column] = failure.empty() ? median.count() : std::numeric_limits<double>::quiet_NaN();
            if (column == rill_column) state.SetIterationTime(median.count());
        }
    }
}

void suite::switch_to(std::size_t size) {
    size_ = size;
    space_ = {};
    copy_bandwidth_.reset();
    if (yardstick_.empty()) return;

    const result copied = measure(yardstick_);
    if (const timing& copy = copied.timings.front(); copy.failure.empty())
        copy_bandwidth_ = static_cast<double>(copied.bytes) / copy.median.count();
}

suite::result suite::measure(const roster& entrants) {
    const benchmark_case& subject = entrants.front().subject;
    const std::size_t rows = std::max<std::size_t>(size_ / subject.size_divisor, 1);
    const outcome expected = subject.model(rows);

    roster able = entrants;
    std::erase_if(able, [rows](const contender& entrant) { return rows > entrant.most_rows; });
    auto timings = race(able, space_, rows, expected, budget_);
    space_.end_case();
    for (const timing& t : timings)
        if (!t.failure.empty())
            failures_.push_back(t.column + ", " + std::string(subject.name) + " of " + std::to_string(rows) +
                                " rows: " + t.failure);
    return {rows, subject.bytes(rows, expected), std::move(timings)};
}

} // namespace perf
