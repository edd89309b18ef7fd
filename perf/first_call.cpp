// Usage: RILL_CACHE_DIR=FOLDER rill_first_call
// Times the first call of each algorithm, and counts the programs that it adds to the disk cache. With a new folder
// that is the price of compiling. A second run shows the price of loading.
#include <rill/rill.hpp>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <iostream>

namespace {

std::ptrdiff_t files_in(const std::filesystem::path& folder) {
    const std::filesystem::recursive_directory_iterator entries(folder);
    return std::count_if(begin(entries), end(entries), [](const auto& entry) { return entry.is_regular_file(); });
}

void time_first_calls(const std::filesystem::path& cache) {
    std::filesystem::create_directories(cache);
    const auto report = [&](const char* name, const auto& call) {
        const std::ptrdiff_t before = files_in(cache);
        const auto start = std::chrono::steady_clock::now();
        call();
        rill::system::finish();
        const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
        std::printf("%-16s %8.1f ms %4td built\n", name, time.count(), files_in(cache) - before);
    };

    // These come from the host, so that no program is built before the first report.
    const std::vector<int> ones(std::size_t{1} << 20, 1);
    rill::vector<int> in(ones), out(ones), sums(ones);
    const rill::vector<float> reals(std::vector<float>(ones.size(), 1));
    const auto middle = in.begin() + std::ssize(in) / 2;
    const auto doubled = [](auto x) { return 2 * x; };
    const auto is_odd = [](auto x) { return x % 2 != 0; };

    std::cout << rill::system::default_device().name() << std::endl;
    report("copy", [&] { rill::copy(in, out.begin()); });
    report("transform", [&] { rill::transform(in, out.begin(), doubled); });
    report("reverse_copy", [&] { rill::reverse_copy(in, out.begin()); });
    report("accumulate", [&] { return rill::accumulate(in, 0); });
    report("reduce", [&] { return rill::reduce(reals); });
    report("count_if", [&] { return rill::count_if(in, is_odd); });
    report("max_element", [&] { return rill::max_element(in); });
    report("exclusive_scan", [&] { rill::exclusive_scan(in, out.begin(), 0); });
    report("transform_if", [&] { rill::transform_if(in, out.begin(), doubled, is_odd); });
    report("unique_copy", [&] { rill::unique_copy(in, out.begin()); });
    report("reduce_by_key", [&] { rill::reduce_by_key(in, in.begin(), out.begin(), sums.begin()); });
    report("merge", [&] { rill::merge(in.begin(), middle, middle, in.end(), out.begin()); });
    report("sort", [&] { rill::sort(out); });
    report("sort_by_key", [&] { rill::sort_by_key(out, sums.begin()); });
}

} // namespace

int main() try {
    const char* cache = std::getenv("RILL_CACHE_DIR");
    if (cache == nullptr) throw std::invalid_argument("Usage: RILL_CACHE_DIR=FOLDER rill_first_call");
    time_first_calls(cache);
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
