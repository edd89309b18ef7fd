// rill_perf: one set of cases, run through Rill and its rivals. It fails if any of them gives a wrong result.
#include "backend/backends.hpp"
#include "harness/options.hpp"
#include "harness/suite.hpp"
#include "harness/table.hpp"

#include <cstdlib>
#include <iostream>
#include <stdexcept>

namespace perf {
namespace {

int run(options chosen) {
    const opencl_device device = rill_device();
    std::string devices = device.name;
    if (chosen.log2_sizes.empty()) chosen.log2_sizes = {12, device.is_gpu ? 28 : 24};

    roster contenders;
    const auto enter = [&](std::string_view backend) {
        for (const entry& each : entry::all())
            if (each.backend == backend) each.add(contenders);
    };
    for (const char* backend : {"rill", "std", "par", "vqsort", "dropin", "boost"})
        if (chosen.wants(backend)) enter(backend);
    if (chosen.wants("thrust")) {
        try {
            devices += " (" + thrust_device() + ')';
            enter("thrust");
        } catch (const std::runtime_error& error) {
            std::cerr << "Skipping Thrust: " << error.what() << '\n';
        }
    }

    suite benchmarks(contenders, yardstick, chosen.budget);
    for (const int log2_size : chosen.log2_sizes) benchmarks.register_size(log2_size, chosen.has_odd_sizes);

    table_reporter table(devices, contenders);
    const std::size_t matched = benchmark::RunSpecifiedBenchmarks(&table);
    benchmark::Shutdown();

    for (const std::string& failure : benchmarks.failures()) std::cerr << "FAILED: " << failure << '\n';
    return matched > 0 && benchmarks.failures().empty() ? EXIT_SUCCESS : EXIT_FAILURE;
}

} // namespace
} // namespace perf

int main(int argc, char** argv) {
    try {
        return perf::run(perf::parse_options(argc, argv));
    } catch (const std::exception& error) {
        std::cerr << "rill_perf: " << error.what() << '\n';
        return EXIT_FAILURE;
    }
}
