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

// Apple's header declares 1.2 whatever is asked, so the code tests `CL_VERSION_2_0` and its kin.
#ifdef __APPLE__
#ifndef CL_SILENCE_DEPRECATION
#define CL_SILENCE_DEPRECATION
#endif
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#include <CL/cl_ext.h>
#endif
