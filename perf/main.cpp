// rill_perf: one set of cases, run through Rill and its rivals. It fails if any of them gives a wrong result.
#include "backend/backends.hpp"
#include "cases.hpp"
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
    if (chosen.wants("rill")) add_rill(contenders);
    if (chosen.wants("std")) add_std_sequential(contenders);
    if (chosen.wants("par")) add_std_parallel(contenders);
    if (chosen.wants("vqsort")) add_vqsort(contenders);
    if (chosen.wants("boost")) add_boost_compute(contenders, device.id);
    if (chosen.wants("thrust")) {
        try {
            devices += " (Thrust: " + add_thrust(contenders) + ')';
        } catch (const std::runtime_error& error) {
            std::cerr << "Skipping Thrust: " << error.what() << '\n';
        }
    }

    suite benchmarks(contenders, cases::device_copy.name, chosen.budget);
    for (const int log2_size : chosen.log2_sizes) benchmarks.register_size(log2_size);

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
