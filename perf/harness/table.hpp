// Prints the suite's runs as one table, a row as soon as it is measured, and all other benchmarks below it.
#pragma once

#include "harness/contender.hpp"

#include <benchmark/benchmark.h>

namespace perf {

class table_reporter final : public benchmark::BenchmarkReporter {
public:
    table_reporter(std::string device_name, const roster& contenders);

    bool ReportContext(const Context& context) override;
    void ReportRuns(const std::vector<Run>& runs) override;
    void Finalize() override;

private:
    void print_heading();
    void print_row(const Run& run);
    void print_line(const std::string& name, const std::vector<std::string>& cells);

    std::string device_name_;
    std::vector<std::string> headings_; // Of all columns after the case's name.
    std::size_t name_width_ = 0;
    std::string size_; // Of the last row; empty before the first.
    benchmark::ConsoleReporter console_{benchmark::ConsoleReporter::OO_None};
    std::vector<Run> other_runs_;
};

} // namespace perf
