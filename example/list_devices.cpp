// Lists the OpenCL platforms and devices of this machine, with their limits and the schedule that Rill picks for each.
#include "command_line.hpp"

#include <rill/runtime/system.hpp>

#include <iomanip>
#include <iostream>

namespace {

/// In the largest unit of which there are at least ten.
std::string in_units(std::uint64_t bytes) {
    for (const char* unit : {" bytes", " KiB", " MiB"}) {
        if (bytes < 10 * 1024) return std::to_string(bytes) + unit;
        bytes /= 1024;
    }
    return std::to_string(bytes) + " GiB";
}

const char* type_of(const rill::device& device) {
    if (device.type() & rill::device::cpu) return "CPU";
    return device.type() & rill::device::gpu ? "GPU" : "accelerator";
}

void describe(const rill::device& device) {
    const auto row = [](const char* label, const auto& value) {
        std::cout << "    " << std::left << std::setw(20) << label << value << '\n';
    };
    std::cout << "  " << device.name() << (device == rill::system::default_device() ? " (the default)\n" : "\n");
    row("Type", type_of(device));
    row("Version", device.version());
    row("Driver", device.driver_version());
    row("Compute units",
        std::to_string(device.compute_units()) + " at " + std::to_string(device.clock_frequency()) + " MHz");
    row("Memory", in_units(device.global_memory_size()));
    row("Largest buffer", in_units(device.max_memory_alloc_size()));
    row("Local memory", in_units(device.local_memory_size()));
    row("Largest work-group", device.max_work_group_size());
    row("Doubles", device.preferred_vector_width<double>() > 0 ? "yes" : "no");
    row("Images", device.get_info<bool>(CL_DEVICE_IMAGE_SUPPORT) ? "yes" : "no");
    row("Rill's schedule", rill::system::schedule_name(device));
}

} // namespace

int main() try {
    rill::system::default_device(); // if there is none, this says what to install
    for (const rill::platform& platform : rill::system::platforms()) {
        std::cout << platform.name() << ", " << platform.version() << '\n';
        for (const rill::device& device : platform.devices()) describe(device);
    }
    finish_output();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
