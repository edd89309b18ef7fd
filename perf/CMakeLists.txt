find_package(benchmark REQUIRED)
find_package(hwy REQUIRED CONFIG)
find_package(TBB REQUIRED)

set(RILL_PERF_SOURCES "*/*" CACHE STRING "Which files of perf/cases to build, such as sorting/* or basic/rill;basic/std")
foreach(suffix cpp cu)
    list(TRANSFORM RILL_PERF_SOURCES REPLACE ".+" "cases/\\0.${suffix}" OUTPUT_VARIABLE patterns)
    file(GLOB cases_${suffix} CONFIGURE_DEPENDS ${patterns})
endforeach()

file(GLOB harness CONFIGURE_DEPENDS harness/*.cpp)
add_executable(rill_perf main.cpp backend/rill.cpp ${harness} ${cases_cpp})
target_include_directories(rill_perf PRIVATE .)
target_link_libraries(rill_perf PRIVATE rill::compiled benchmark::benchmark Boost::headers hwy::hwy_contrib TBB::tbb)

set(boost_cases ${cases_cpp})
list(FILTER boost_cases INCLUDE REGEX "/boost_compute.cpp$")
set_source_files_properties(${boost_cases} PROPERTIES COMPILE_DEFINITIONS CL_TARGET_OPENCL_VERSION=120)

# The same cases against the drop-in, joined into one unit. It defines the names that the real Boost.Compute does, so
# a macro moves it into a namespace of its own.
list(TRANSFORM boost_cases REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE includes)
list(JOIN includes "" includes)
file(CONFIGURE OUTPUT drop_in.cpp CONTENT "@includes@" @ONLY)
add_library(rill_perf_drop_in OBJECT ${CMAKE_CURRENT_BINARY_DIR}/drop_in.cpp)
target_include_directories(rill_perf_drop_in PRIVATE .)
target_link_libraries(rill_perf_drop_in PRIVATE rill::boost_compute rill::compiled)
target_compile_definitions(rill_perf_drop_in PRIVATE compute=rill_drop_in)
target_sources(rill_perf PRIVATE $<TARGET_OBJECTS:rill_perf_drop_in>)

# libstdc++ implements the "unseq" of par_unseq with OpenMP's simd pragmas, which are ignored without the first flag.
# Rill's kernels are compiled for the CPU that runs them, so its rival is too.
file(GLOB std_cases cases/*/std.cpp)
set_source_files_properties(${std_cases} PROPERTIES
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU,Clang>:-fopenmp-simd;-march=native>")

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
        set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "GPU architectures that Thrust is compiled for")
    endif()
    enable_language(CUDA)

    # A target of its own keeps the host compiler's options away from nvcc.
    add_library(rill_perf_thrust OBJECT backend/thrust.cu ${cases_cu})
    target_include_directories(rill_perf_thrust PRIVATE .)
    # CMake knows nvcc's C++20 flag only from 3.25.2 on.
    target_compile_options(rill_perf_thrust PRIVATE -std=c++20 --expt-relaxed-constexpr)
    find_package(CUDAToolkit REQUIRED)
    target_link_libraries(rill_perf_thrust PUBLIC CUDA::cusparse)

    set(RILL_PERF_CCCL "" CACHE PATH "A checkout of NVIDIA/cccl to race, in the place of the one that comes with nvcc")
    if(RILL_PERF_CCCL)
        if(NOT EXISTS ${RILL_PERF_CCCL}/cub/cub/cub.cuh)
            message(FATAL_ERROR "RILL_PERF_CCCL is ${RILL_PERF_CCCL}, which has no cub/cub/cub.cuh")
        endif()
        target_include_directories(rill_perf_thrust BEFORE PRIVATE
            ${RILL_PERF_CCCL}/cub ${RILL_PERF_CCCL}/thrust ${RILL_PERF_CCCL}/libcudacxx/include)
    endif()
    set_target_properties(rill_perf rill_perf_thrust PROPERTIES CUDA_RUNTIME_LIBRARY Static)
    target_link_libraries(rill_perf PRIVATE rill_perf_thrust)
else()
    target_sources(rill_perf PRIVATE backend/no_thrust.cpp)
endif()

add_executable(rill_first_call first_call.cpp)
target_link_libraries(rill_first_call PRIVATE rill::compiled)

add_executable(rill_driver_share driver_share.cpp)
target_link_libraries(rill_driver_share PRIVATE rill::compiled)

add_executable(rill_tune tune/main.cpp)
target_link_libraries(rill_tune PRIVATE rill::compiled)

add_subdirectory(mpi)
add_subdirectory(programs)
