// Usage: hardware [--full]
// In full it takes a GPU with 40 GiB, and buffers of 9 GiB. Otherwise it is a rehearsal that any device can run.
#include "huge.hpp"
#include "races.hpp"

#include <chrono>
#include <cstdlib>

namespace {

void run_in_full() {
    hardware::race(10'000, 1 << 25);
    hardware::huge_sizes huge(hardware::huge_sizes::periods_past_2_to_the_32);
    huge.run_main_engines();
    huge.run_other_engines();
}

void rehearse() {
    hardware::race(100, 1 << 16);
    hardware::huge_sizes(1001).run_main_engines();
}

} // namespace

int main(int argc, char** argv) {
    const bool in_full = argc == 2 && std::string_view(argv[1]) == "--full";
    if (argc > 1 && !in_full) {
        std::cerr << "Usage: hardware [--full]\n";
        return 2;
    }
    const rill::device device = rill::system::default_device();
    std::cout << device.name() << ", schedule " << rill::system::schedule_name(device) << '\n';

    // A thread that waits for a hung device cannot be joined.
    constexpr std::chrono::minutes limit(10);
    auto trials = std::async(std::launch::async, in_full ? run_in_full : rehearse);
    if (trials.wait_for(limit) == std::future_status::timeout) {
        std::cerr << "Not finished after " << limit.count() << " minutes\n";
        std::_Exit(1);
    }
    try {
        trials.get();
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
    std::cout << "All results are right\n";
}
