// The OpenCL C API, at the version that the program asked for, or else 3.0.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#ifdef CL_HPP_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION CL_HPP_TARGET_OPENCL_VERSION
#else
#define CL_TARGET_OPENCL_VERSION 300
#endif
#endif

#if CL_TARGET_OPENCL_VERSION < 120
#error "Rill needs OpenCL 1.2 or later: set CL_TARGET_OPENCL_VERSION to at least 120"
#endif

#include <CL/cl.h>
#include <CL/cl_ext.h>
