find_package(benchmark REQUIRED)
find_package(hwy REQUIRED CONFIG)
find_package(TBB REQUIRED)

add_executable(rill_perf
    main.cpp
    tracing.cpp
    backend/boost_compute.cpp
    backend/rill.cpp
    backend/std.cpp
    backend/vqsort.cpp
    harness/options.cpp
    harness/parallel.cpp
    harness/race.cpp
    harness/suite.cpp
    harness/table.cpp)
target_include_directories(rill_perf PRIVATE .)
target_link_libraries(rill_perf PRIVATE rill::rill benchmark::benchmark Boost::headers hwy::hwy_contrib TBB::tbb)
set_source_files_properties(backend/boost_compute.cpp PROPERTIES COMPILE_DEFINITIONS CL_TARGET_OPENCL_VERSION=120)

# libstdc++ implements the "unseq" of par_unseq with OpenMP's simd pragmas, which are ignored without this flag.
set_source_files_properties(backend/std.cpp PROPERTIES
    COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-fopenmp-simd>)

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
        set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "GPU architectures that Thrust is compiled for")
    endif()
    enable_language(CUDA)

    # A target of its own keeps the host compiler's options away from nvcc.
    add_library(rill_perf_thrust STATIC backend/thrust.cu)
    target_include_directories(rill_perf_thrust PRIVATE .)
    # CMake knows nvcc's C++20 flag only from 3.25.2 on.
    target_compile_options(rill_perf_thrust PRIVATE -std=c++20)
    set_target_properties(rill_perf rill_perf_thrust PROPERTIES CUDA_RUNTIME_LIBRARY Static)
    target_link_libraries(rill_perf PRIVATE rill_perf_thrust)
else()
    target_sources(rill_perf PRIVATE backend/no_thrust.cpp)
endif()

add_executable(rill_tune tune.cpp)
target_link_libraries(rill_tune PRIVATE rill::rill)
