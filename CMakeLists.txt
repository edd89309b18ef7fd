cmake_minimum_required(VERSION 3.22)
project(rill VERSION 0.1.0 DESCRIPTION "STL-style algorithms for any OpenCL device" LANGUAGES CXX)

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost REQUIRED CONFIG)

include(GNUInstallDirs)

# The OpenCL version macros belong to the user's program, so the target defines none.
add_library(rill INTERFACE)
add_library(rill::rill ALIAS rill)
target_compile_features(rill INTERFACE cxx_std_20)
target_include_directories(rill INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(rill INTERFACE OpenCL::OpenCL Threads::Threads Boost::headers)

# Libraries that a program loads find its state by this symbol: see core/shared_state.hpp.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    set(rill_link_options -Wl,--export-dynamic-symbol=rill_shared_state_5)
    target_link_options(rill INTERFACE ${rill_link_options})
endif()

# A unit that uses Rill has more sections than Windows' object files hold by default.
target_compile_options(rill INTERFACE
    $<$<AND:$<PLATFORM_ID:Windows>,$<COMPILE_LANG_AND_ID:CXX,GNU>>:-Wa,-mbig-obj> $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/bigobj>)

# The drop-in's paths lie in a folder of their own, so that only the programs that link it lose the real Boost.Compute.
include(cmake/boost-compute-headers.cmake)
add_library(rill_boost_compute INTERFACE)
add_library(rill::boost_compute ALIAS rill_boost_compute)
set_target_properties(rill_boost_compute PROPERTIES EXPORT_NAME boost_compute)
target_include_directories(rill_boost_compute INTERFACE
    $<BUILD_INTERFACE:${rill_forwarding_dir}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/rill-boost-compute>)
target_link_libraries(rill_boost_compute INTERFACE rill)

# Only the programs that link this target need MPI.
find_package(MPI QUIET COMPONENTS CXX)
add_library(rill_mpi INTERFACE)
add_library(rill::mpi ALIAS rill_mpi)
set_target_properties(rill_mpi PROPERTIES EXPORT_NAME mpi)
target_link_libraries(rill_mpi INTERFACE rill MPI::MPI_CXX)

option(RILL_COMPILED "Build and install rill::compiled, with which programs compile faster" OFF)
if(PROJECT_IS_TOP_LEVEL)
    option(BUILD_TESTING "Build the tests and the examples" ON)
    option(RILL_BUILD_EXAMPLES "Build the examples even without the tests" OFF)
    option(RILL_TEST_SANITIZERS "Build the tests that need the compiler's sanitizers" ON)
    option(RILL_BUILD_PERF "Build the benchmarks" OFF)
endif()

# The bodies that are no templates. Shared libraries may link it too.
if(RILL_COMPILED OR (PROJECT_IS_TOP_LEVEL AND (BUILD_TESTING OR RILL_BUILD_EXAMPLES OR RILL_BUILD_PERF)))
    add_library(rill_compiled STATIC src/compiled.cpp)
    add_library(rill::compiled ALIAS rill_compiled)
    set_target_properties(rill_compiled PROPERTIES EXPORT_NAME compiled OUTPUT_NAME rill POSITION_INDEPENDENT_CODE ON)
    target_link_libraries(rill_compiled PUBLIC rill)
    target_compile_definitions(rill_compiled INTERFACE RILL_COMPILED)
endif()

include(cmake/install.cmake)

# A project that embeds Rill gets the library alone, whatever its own BUILD_TESTING says.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Wall;-Wextra>")

if(NOT MPI_CXX_FOUND)
    message(STATUS "MPI was not found, so its tests, example and benchmark are left out")
endif()

if(BUILD_TESTING OR RILL_BUILD_EXAMPLES)
    add_subdirectory(example)
endif()
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(test)
endif()
if(RILL_BUILD_PERF)
    add_subdirectory(perf)
endif()
