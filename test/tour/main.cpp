// Usage: tour [--gpu-tiles] [--except] [STOP...]
// Visits the named stops, or all others, on the default device. With none named, it visits all.
#include "tour.hpp"

#include <rill/runtime/system.hpp>

#include <chrono>
#include <iostream>
#include <set>

int main(int argc, char** argv) {
    std::set<std::string_view> named(argv + 1, argv + argc);
    const bool has_gpu_tiles = named.erase("--gpu-tiles") != 0;
    const bool skips_named = named.erase("--except") != 0 || named.empty();
    const rill::detail::retuned tuned([&](rill::detail::tuning& all) {
        if (has_gpu_tiles) tour::use_gpu_tiles(all);
        tour::divide_finely(all);
    });

    int failures = 0;
    for (const tour::stop& each : tour::stops()) {
        if ((named.erase(each.name) != 0) == skips_named) continue;
        std::cout << each.name << ": " << std::flush;
        const auto start = std::chrono::steady_clock::now();
        try {
            each.visit(rill::system::default_queue());
            std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << " s\n";
        } catch (const std::exception& failure) {
            std::cout << failure.what() << '\n';
            ++failures;
        }
    }
    for (const std::string_view name : named) std::cout << "There is no stop called " << name << '\n';
    return failures == 0 && named.empty() ? 0 : 1;
}
