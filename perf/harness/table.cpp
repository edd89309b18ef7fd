#include "harness/table.hpp"

#include "harness/suite.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iomanip>
#include <optional>
#include <ranges>
#include <sstream>

namespace perf {
namespace {

constexpr std::size_t own_columns = 4; // The headings that come before the rivals'.
constexpr std::size_t min_cell_width = 9;

std::string fixed(double value, int decimals, const char* unit = "") {
    std::ostringstream text;
    text << std::fixed << std::setprecision(decimals) << value << unit;
    return text.str();
}

std::string rows_cell(std::size_t rows) {
    return std::has_single_bit(rows) ? "2^" + std::to_string(std::countr_zero(rows)) : std::to_string(rows);
}

std::string time_cell(std::optional<double> time) {
    if (!time) return "-";
    if (std::isnan(*time)) return "FAILED";
    return *time < 1e-3 ? fixed(*time * 1e6, 1, " us") : fixed(*time * 1e3, *time < 0.1 ? 3 : 1, " ms");
}

bool succeeded(std::optional<double> time) { return time && !std::isnan(*time); }

} // namespace

table_reporter::table_reporter(std::string device_name, const roster& contenders)
    : device_name_(std::move(device_name)), headings_{"size", rill_column, "GB/s", "of copy"} {
    for (const contender& entrant : contenders) {
        name_width_ = std::max(name_width_, entrant.subject.name.size());
        if (std::ranges::find(headings_, entrant.column) == headings_.end()) headings_.push_back(entrant.column);
    }
}

bool table_reporter::ReportContext(const Context& context) { return console_.ReportContext(context); }

void table_reporter::ReportRuns(const std::vector<Run>& runs) {
    for (const Run& run : runs) {
        if (!run.counters.contains(counter::rows)) other_runs_.push_back(run);
        else if (run.run_type == Run::RT_Iteration) print_row(run);
    }
}

void table_reporter::Finalize() {
    GetOutputStream() << '\n';
    console_.ReportRuns(other_runs_);
}

void table_reporter::print_heading() {
    GetOutputStream() << "\nDevice: " << device_name_ << '\n'
                      << "Median wall-clock time of one warm call. A rival's column is its time / Rill's time.\n\n";
    print_line("case", headings_);
}

void table_reporter::print_row(const Run& run) {
    auto find = [&](const std::string& key) {
        const auto found = run.counters.find(key);
        return found != run.counters.end() ? std::optional(found->second.value) : std::nullopt;
    };
    const std::string& name = run.run_name.function_name;
    const auto slash = name.find('/');
    const auto own = find(rill_column), copy_bandwidth = find(counter::copy_bandwidth);

    if (size_.empty()) print_heading();
    if (const auto size = name.substr(slash + 1); size != std::exchange(size_, size)) {
        GetOutputStream() << '\n';
        if (copy_bandwidth) print_line("device copy", {"2^" + size, "", fixed(*copy_bandwidth / 1e9, 1)});
    }

    const auto rows = static_cast<std::size_t>(run.counters.at(counter::rows).value);
    std::string speed = "-", share = "-";
    if (succeeded(own)) {
        const double bandwidth = run.counters.at(counter::bytes).value / *own;
        speed = fixed(bandwidth / 1e9, 1);
        if (copy_bandwidth) share = fixed(100 * bandwidth / *copy_bandwidth, 0, "%");
    }
    std::vector cells{rows_cell(rows), time_cell(own), speed, share};

    // With no time of Rill's to compare with, a rival's own time is the next best thing.
    for (const std::string& rival : headings_ | std::views::drop(own_columns)) {
        const auto time = find(rival);
        cells.push_back(succeeded(own) && succeeded(time) ? fixed(*time / *own, 2, "x") : time_cell(time));
    }
    print_line(name.substr(0, slash), cells);
}

void table_reporter::print_line(const std::string& name, const std::vector<std::string>& cells) {
    std::ostream& out = GetOutputStream();
    out << std::left << std::setw(static_cast<int>(name_width_)) << name << std::right;
    for (std::size_t i = 0; i < cells.size(); ++i)
        out << std::setw(static_cast<int>(std::max(headings_[i].size(), min_cell_width) + 2)) << cells[i];
    out << '\n' << std::flush;
}

} // namespace perf
