#include "harness/options.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <iostream>
#include <span>
#include <sstream>
#include <stdexcept>

namespace perf {
namespace {

constexpr std::array backend_names{"rill", "std", "par", "vqsort", "dropin", "boost", "thrust"};

constexpr const char* usage =
    R"(rill_perf [--sizes=LOG2,...] [--odd] [--backends=NAME,...] [--seconds=S] [--benchmark_filter=REGEX]

  --sizes             element counts as powers of two (default: 12,28 on a GPU, otherwise 12,24)
  --odd               about a seventh fewer elements than those; cases whose inputs need a power of two are left out
  --backends          any of rill, std, par, vqsort, dropin, boost, thrust (default: all that can run)
  --seconds           time spent calling each backend for each case (default: 0.1); each is called at least once
  --benchmark_filter  cases, which are named CASE/LOG2 and trace/LAMBDA

The host backends sort, merge and select at most 2^24 elements.
RILL_DEVICE picks the OpenCL device. Google Benchmark's other flags apply too:

)";

std::vector<std::string> split(const std::string& list) {
    std::vector<std::string> items;
    std::istringstream in(list + ',');
    for (std::string item; std::getline(in, item, ',');) items.push_back(item);
    return items;
}

template <class T>
T parse_number(const std::string& flag, const std::string& text, T low, T high) {
    T value{};
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, value);
    if (error == std::errc{} && end == last && low <= value && value <= high) return value;

    std::ostringstream message;
    message << flag << " takes numbers from " << low << " to " << high << ", not '" << text << "'";
    throw std::invalid_argument(message.str());
}

} // namespace

bool options::wants(std::string_view backend) const {
    return backends.empty() || std::ranges::find(backends, backend) != backends.end();
}

options parse_options(int argc, char** argv) {
    auto arguments = [&] { return std::span(argv, static_cast<std::size_t>(argc)).subspan(1); };
    if (std::ranges::count(arguments(), std::string_view("--help")) > 0) std::cout << usage << std::flush;
    benchmark::Initialize(&argc, argv);

    options chosen;
    for (const std::string argument : arguments()) {
        const auto equals = argument.find('=');
        const std::string flag = argument.substr(0, equals);
        const std::string value = equals == std::string::npos ? "" : argument.substr(equals + 1);
        if (flag == "--sizes") {
            for (const auto& size : split(value)) chosen.log2_sizes.push_back(parse_number(flag, size, 2, 30));
        } else if (argument == "--odd") {
            chosen.has_odd_sizes = true;
        } else if (flag == "--backends") {
            chosen.backends = split(value);
        } else if (flag == "--seconds") {
            chosen.budget = decltype(chosen.budget){parse_number(flag, value, 0.0, 60.0)};
        } else {
            throw std::invalid_argument("unknown flag '" + argument + "'; see --help");
        }
    }
    for (const std::string& name : chosen.backends)
        if (std::ranges::find(backend_names, name) == backend_names.end())
            throw std::invalid_argument("unknown backend '" + name + "'; see --help");
    return chosen;
}

} // namespace perf
