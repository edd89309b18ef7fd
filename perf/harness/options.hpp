// The command line, apart from Google Benchmark's own flags.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace perf {

struct options {
    std::vector<int> log2_sizes;       // Empty: the device's defaults.
    std::vector<std::string> backends; // Empty: all that can run.
    bool has_odd_sizes = false;
    std::chrono::duration<double> budget{0.1};

    bool wants(std::string_view backend) const;
};

// Reads the flags of both kinds. --help prints them and exits; a bad one throws std::invalid_argument.
options parse_options(int argc, char** argv);

} // namespace perf
