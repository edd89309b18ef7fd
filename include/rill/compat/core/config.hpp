// The macros that describe Boost.Compute and the version of OpenCL. It comes before any header of OpenCL's.
#pragma once

#if defined(BOOST_COMPUTE_MAX_CL_VERSION) && !defined(CL_TARGET_OPENCL_VERSION)
#if BOOST_COMPUTE_MAX_CL_VERSION >= 202
#define CL_TARGET_OPENCL_VERSION 220
#elif BOOST_COMPUTE_MAX_CL_VERSION == 201
#define CL_TARGET_OPENCL_VERSION 210
#elif BOOST_COMPUTE_MAX_CL_VERSION == 200
#define CL_TARGET_OPENCL_VERSION 200
#else
#define CL_TARGET_OPENCL_VERSION 120
#endif
#endif

#include <rill/core/opencl.hpp>

/// Tells the drop-in from the real Boost.Compute.
#define RILL_BOOST_COMPUTE 1

#define BOOST_COMPUTE_VERSION_MAJOR 0
#define BOOST_COMPUTE_VERSION_MINOR 5
#define BOOST_COMPUTE_VERSION_PATCH 0

#define BOOST_COMPUTE_CL_VERSION_1_0
#define BOOST_COMPUTE_CL_VERSION_1_1
#define BOOST_COMPUTE_CL_VERSION_1_2
#ifdef CL_VERSION_2_0
#define BOOST_COMPUTE_CL_VERSION_2_0
#endif
#ifdef CL_VERSION_2_1
#define BOOST_COMPUTE_CL_VERSION_2_1
#endif
#ifdef CL_VERSION_2_2
#define BOOST_COMPUTE_CL_VERSION_2_2
#endif

#define BOOST_COMPUTE_CL_CALLBACK CL_CALLBACK

#ifndef BOOST_COMPUTE_MAX_ARITY
#define BOOST_COMPUTE_MAX_ARITY 10
#endif

/// Its arguments as a string literal.
#define BOOST_COMPUTE_STRINGIZE_SOURCE(...) #__VA_ARGS__

/// @name Around calls of deprecated functions
/// @{
#define BOOST_COMPUTE_DISABLE_DEPRECATED_DECLARATIONS()                                                                \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"")
#define BOOST_COMPUTE_ENABLE_DEPRECATED_DECLARATIONS() _Pragma("GCC diagnostic pop")
/// @}
