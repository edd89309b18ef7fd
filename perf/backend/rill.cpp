// Rill's device, and the driver's buffer copy that every case's bandwidth is compared with.
#include "backend/rill.hpp"

namespace perf {
namespace {

outcome copied(std::size_t n) { return tabulated(n, words{}); }

void add(roster& contenders) {
    constexpr case_of<words, output<word>> device_copy({yardstick, copied});
    column(contenders, rill_column, rill_platform{}).add(device_copy, [](auto& in, auto& out) {
        rill_platform::copy(in, out);
    });
}

const entry entered("rill", add);

} // namespace

opencl_device rill_device() {
    const auto& device = rill::system::default_device();
    return {device.get(), device.name(), (device.type() & CL_DEVICE_TYPE_GPU) != 0};
}

} // namespace perf
