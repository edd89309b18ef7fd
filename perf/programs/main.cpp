// Usage: rill_programs [NAME...]. Races whole programs, or those whose names contain one of the words.
#include "programs.hpp"

#include <rill/runtime/system.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>

namespace perf::programs {
namespace {

using clock = std::chrono::steady_clock;
using microseconds = std::chrono::duration<double, std::micro>;

microseconds time_of(const entrant& each) {
    each.reset();
    const auto start = clock::now();
    each.run();
    return clock::now() - start;
}

// The entrants take turns. The first call of a turn pays for the switch between libraries, and does not count.
void race(const char* name, const entrants& all) {
    constexpr int turns = 5;
    constexpr microseconds turn_length(40'000);
    std::vector<std::vector<microseconds>> times(all.size());
    for (int turn = 0; turn < turns; ++turn) {
        for (std::size_t k = 0; k < all.size(); ++k) {
            time_of(all[k]);
            for (microseconds spent{}; spent < turn_length;) spent += times[k].emplace_back(time_of(all[k]));
        }
    }
    std::printf("\n%s\n", name);
    const double expected = all[0].result();
    for (std::size_t k = 0; k < all.size(); ++k) {
        std::ranges::sort(times[k]);
        const microseconds median = times[k][times[k].size() / 2];
        std::printf("  %-40s %12.1f us %8.2f\n", all[k].name.c_str(), median.count(),
                    median / times[0][times[0].size() / 2]);
        if (const double result = all[k].result();
            !(std::abs(result - expected) <= all[k].tolerance * std::abs(expected)))
            throw std::runtime_error(all[k].name + " gives " + std::to_string(result) + ", not " +
                                     std::to_string(expected));
    }
}

template <class Job>
entrants entrants_of(const Job& job) {
    entrants all = with_rill(job);
#ifdef RILL_PERF_HAS_CUDA
    if constexpr (requires { with_cuda(job); })
        if (rill::system::default_device().type() & rill::device::gpu)
            std::ranges::move(with_cuda(job), std::back_inserter(all));
#endif
    return all;
}

std::vector<int> random_numbers(std::size_t count, int end, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<int> numbers(count);
    for (int& each : numbers) each = std::uniform_int_distribution(0, end - 1)(random);
    return numbers;
}

updates make_updates() {
    updates job;
    for (const int each : random_numbers(1 << 16, 100, 1)) job.r.push_back(static_cast<float>(each) / 10'000);
    return job;
}

gradients poisson(int side) {
    gradients job{{0}, {}, {}};
    for (int i = 0; i < side * side; ++i) {
        const auto add = [&](bool exists, int column, float value) {
            if (exists) job.columns.push_back(column), job.values.push_back(value);
        };
        add(i >= side, i - side, -1), add(i % side > 0, i - 1, -1), add(true, i, 4);
        add(i % side < side - 1, i + 1, -1), add(i < side * (side - 1), i + side, -1);
        job.offsets.push_back(static_cast<int>(job.columns.size()));
    }
    return job;
}

query make_query() {
    return {random_numbers(1 << 20, query::key_count, 2), random_numbers(1 << 20, query::most_amount, 3)};
}

} // namespace
} // namespace perf::programs

int main(int argc, char** argv) try {
    using namespace perf::programs;
    const std::vector<std::string_view> words(argv + 1, argv + argc);
    const auto offer = [&](const char* name, const auto& make) {
        const auto is_named = [&](std::string_view word) {
            return std::string_view(name).find(word) != std::string_view::npos;
        };
        if (words.empty() || std::ranges::any_of(words, is_named)) race(name, entrants_of(make()));
    };
    std::printf("%s. The last column is the time over the first entrant's.\n",
                rill::system::default_device().name().c_str());
    offer("100 updates of 2^16 floats", make_updates);
    offer("100 steps of conjugate gradients, 2^16 unknowns", [] { return poisson(1 << 8); });
    offer("100 steps of conjugate gradients, 2^24 unknowns", [] { return poisson(1 << 12); });
    offer("A query on 2^20 rows", make_query);
    offer("Map, sort and sum 1000 elements of 2^26", [] { return few_of_many{1000, std::size_t{1} << 26}; });
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
