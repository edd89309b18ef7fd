#include "backend/thrust.cuh"

namespace perf {

std::string thrust_device() {
    cudaDeviceProp device{};
    check(cudaGetDeviceProperties(&device, 0));
    return device.name;
}

} // namespace perf
