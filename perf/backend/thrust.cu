#include "backend/thrust.cuh"

namespace perf {

std::string thrust_device() {
    cudaDeviceProp device{};
    check(cudaGetDeviceProperties(&device, 0));
    return "CCCL " + std::to_string(THRUST_MAJOR_VERSION) + '.' + std::to_string(THRUST_MINOR_VERSION) + " on " +
           device.name;
}

} // namespace perf
