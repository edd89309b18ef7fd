// The libraries under test. Each folder of cases/ is a family: its cases.hpp gives each case's operands and the host
// model that all must match, and each library has a source file there that enters the cases that it can run.
#pragma once

#include "harness/contender.hpp"

// As in <CL/cl.h>, which each library includes under its own version macro.
using cl_device_id = struct _cl_device_id*;

namespace perf {

struct opencl_device {
    cl_device_id id;
    std::string name;
    bool is_gpu;
};

// The device that Rill runs on.
opencl_device rill_device();

// The version of CCCL and the CUDA device's name. Throws std::runtime_error if Thrust cannot run here.
std::string thrust_device();

// The case that measures the driver's own buffer copy, with which each case's bandwidth is compared.
inline constexpr std::string_view yardstick = "device_copy";

// Registers the function that adds a backend's contenders for one family of cases. Each source file of cases/ defines
// one at namespace scope.
struct entry {
    entry(std::string_view backend, void (*add)(roster&)) : backend(backend), add(add) { all().push_back(*this); }

    static std::vector<entry>& all() {
        static std::vector<entry> entries;
        return entries;
    }

    std::string_view backend;
    void (*add)(roster&);
};

} // namespace perf
