// Usage: windows DLL
// What differs on Windows: its header's macros, the cache's folder, and one state for a program and its DLLs.
#include <windows.h>

#include <rill/rill.hpp>

#include <boost/compute.hpp>

#include <filesystem>
#include <iostream>
#include <thread>

namespace {

namespace fs = std::filesystem;

void expect(bool holds, const char* what) {
    if (!holds) throw std::logic_error(std::string("It is not true that ") + what);
}

void use_the_drop_in() {
    namespace compute = boost::compute;
    const std::vector<int> host{3, 1, 2};
    compute::vector<int> numbers(host.begin(), host.end());
    compute::sort(numbers.begin(), numbers.end());
    expect(numbers.front() == 1 && numbers.back() == 3, "the drop-in sorts");
}

void use_a_library(const char* path) {
    rill::vector<int> numbers{1, -2, 3};
    const HMODULE library = LoadLibraryA(path);
    expect(library != nullptr, "the DLL loads");
    const auto found = reinterpret_cast<void*>(GetProcAddress(library, "append_and_sum"));
    expect(reinterpret_cast<int (*)(rill::vector<int>&)>(found)(numbers) == 36, "the DLL shares the default context");
    FreeLibrary(library);
    expect(rill::reduce(numbers) == 32, "what the DLL made outlives it");
}

void hear_of_an_error_in_a_thread() {
    bool was_thrown = false;
    std::thread([&] {
        rill::vector<int> numbers{1, 0};
        rill::transform(numbers, numbers, [](auto x) { return 1 / x; });
        try {
            rill::system::finish();
        } catch (const rill::error&) {
            was_thrown = true;
        }
    }).join();
    expect(was_thrown, "a division by zero is thrown");
}

} // namespace

int main(int argc, char** argv) try {
    expect(argc == 2, "a DLL is named");
    const fs::path folder = fs::temp_directory_path() / L"J\u00fcrgen \u5c71\u7530";
    fs::remove_all(folder);
    _wputenv_s(L"LOCALAPPDATA", folder.c_str());

    use_the_drop_in();
    use_a_library(argv[1]);
    hear_of_an_error_in_a_thread();

    expect(!fs::is_empty(folder / "rill"), "programs are kept in %LOCALAPPDATA%");
    const rill::detail::disk_cache cache = rill::detail::disk_cache::from_environment();
    const rill::detail::disk_cache::binary bytes{'\r', '\n', 0x1a, 0, '\n'};
    for (int turn = 0; turn < 2; ++turn) cache.store("key", bytes);
    expect(cache.load("key") == bytes, "a binary comes back whole");
    rill::system::trim_disk_cache(0);
    expect(fs::is_empty(folder / "rill"), "the cache can be emptied");
    std::cout << "All is right\n";
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
