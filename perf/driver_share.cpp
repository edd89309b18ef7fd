// Shows how much of a short call's time on a CPU is the driver's. It times `rill::accumulate` on 2^24 integers, a
// hand-written kernel for the same sum, and an empty kernel.
#include <rill/rill.hpp>

#include <chrono>
#include <cstdio>

namespace {

void report(const char* what, const auto& call) {
    std::vector<double> times(301);
    for (double& each : times) {
        const auto start = std::chrono::steady_clock::now();
        call();
        each = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    }
    std::sort(times.begin(), times.end());
    std::printf("%-60s %8.1f us\n", what, times[times.size() / 2]);
}

constexpr const char* source = R"(
__kernel void nothing(__global const uint* in, __global uint* totals, const uint share) {}

__kernel void sum(__global const uint* in, __global uint* totals, const uint share) {
    uint total = 0;
    for (size_t i = get_global_id(0) * share, end = i + share; i < end; ++i) total += in[i];
    totals[get_global_id(0)] = total;
}
)";

} // namespace

int main() try {
    constexpr std::uint32_t size = 1 << 24;
    rill::command_queue& queue = rill::system::default_queue();
    const std::size_t cores = queue.get_device().compute_units();
    std::printf("%s, %zu cores\n", queue.get_device().name().c_str(), cores);
    const rill::vector<std::uint32_t> in(size, 1U), totals(64 * cores);
    std::vector<std::uint32_t> on_host(totals.size());
    const rill::program program = rill::program::build_with_source(source, queue.get_context());

    for (const char* name : {"nothing", "sum"}) {
        for (const std::size_t groups : {std::size_t{1}, cores, 4 * cores, totals.size()}) {
            rill::kernel kernel(program, name);
            kernel.set_args(in.get_buffer(), totals.get_buffer(), static_cast<std::uint32_t>(size / groups));
            const std::string what = "the kernel `" + std::string(name) + "` in " + std::to_string(groups) + " groups";
            report(what.c_str(), [&] { queue.enqueue_1d_range_kernel(kernel, 0, groups, 1), queue.finish(); });
            report("  and a read of its totals", [&] {
                queue.enqueue_1d_range_kernel(kernel, 0, groups, 1);
                queue.enqueue_read_buffer(totals.get_buffer(), 0, groups * sizeof(std::uint32_t), on_host.data());
            });
        }
    }
    report("rill::accumulate", [&] {
        if (rill::accumulate(in, 0U) != size) throw std::runtime_error("the sum is wrong");
    });
} catch (const std::exception& failure) {
    static_cast<void>(std::fprintf(stderr, "%s\n", failure.what()));
    return 1;
}
