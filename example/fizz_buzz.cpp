// Fizz buzz in two hand-written kernels. The first measures each line, `accumulate` sizes the text, `exclusive_scan`
// places each line, and the second kernel writes it.
#include "command_line.hpp"

#include <rill/rill.hpp>

#include <iostream>

namespace {

constexpr rill::kernel_text kernels = R"(
__constant char words[] = "FizzBuzz";

__kernel void measure($parameters) {
    const ulong i = get_global_id(0), n = i + 1;
    uint length = 4 * (n % 3 == 0) + 4 * (n % 5 == 0);
    if (length == 0)
        for (ulong rest = n; rest > 0; rest /= 10) ++length;
    $lengths[i] = length + 1;
}

__kernel void print($parameters) {
    const ulong i = get_global_id(0), n = i + 1;
    __global char* line = $text + $starts[i];
    const uint length = $lengths[i] - 1;
    if (n % 3 == 0 || n % 5 == 0) {
        for (uint k = 0; k < length; ++k) line[k] = words[n % 3 == 0 ? k : k + 4];
    } else {
        for (ulong rest = n, k = length; k > 0; rest /= 10) line[--k] = '0' + rest % 10;
    }
    line[length] = '\n';
})";

std::vector<char> fizz_buzz(std::size_t count) {
    rill::vector<std::uint8_t> lengths(count);
    rill::vector<std::uint64_t> starts(count);
    rill::vector<char> text;
    const auto run = [&](const char* name) {
        rill::meta_kernel(kernels)
            .pointer("lengths", lengths)
            .pointer("starts", starts)
            .pointer("text", text)
            .run(name, count);
    };

    run("measure");
    text.resize(rill::accumulate(lengths, std::size_t{0}));
    rill::exclusive_scan(lengths, starts.begin(), std::uint64_t{0});
    run("print");
    return rill::to_host(text);
}

} // namespace

int main(int argc, char** argv) try {
    if (argc > 2) throw std::invalid_argument("usage: fizz_buzz [COUNT]");
    const std::vector<char> text = fizz_buzz(argc == 2 ? parse_count(argv[1]) : 100);
    std::cout << std::string_view(text.data(), text.size());
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
