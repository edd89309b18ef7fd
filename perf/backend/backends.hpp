// The libraries under test. Each has a translation unit of its own, and enters the cases that it can run.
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

void add_rill(roster& contenders);
void add_std_sequential(roster& contenders);
void add_std_parallel(roster& contenders);
void add_vqsort(roster& contenders);
void add_boost_compute(roster& contenders, cl_device_id id);

// Returns the CUDA device's name. Throws std::runtime_error, and adds nothing, if Thrust cannot run here.
std::string add_thrust(roster& contenders);

} // namespace perf
