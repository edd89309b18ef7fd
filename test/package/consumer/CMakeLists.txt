cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

option(BUILD_TESTING "The consumer's own tests, which must not switch on Rill's" ON)

if(METHOD STREQUAL "find_package")
    find_package(rill 0.1 REQUIRED)
elseif(METHOD STREQUAL "FetchContent")
    include(FetchContent)
    FetchContent_Declare(rill SOURCE_DIR ${RILL_CHECKOUT})
    FetchContent_MakeAvailable(rill)
else()
    add_subdirectory(${RILL_CHECKOUT} rill)
endif()

if(TARGET rill_tests OR TARGET fizz_buzz)
    message(FATAL_ERROR "Rill added its tests or examples to a project that uses it")
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE rill::rill)

# Conan's package and vcpkg's have only headers.
if(TARGET rill::compiled)
    add_executable(linked main.cpp)
    target_link_libraries(linked PRIVATE rill::compiled)

    add_executable(ported ported.cpp)
    target_link_libraries(ported PRIVATE rill::boost_compute rill::compiled)
endif()

if(USE_MPI)
    add_executable(ranked ranked.cpp)
    target_link_libraries(ranked PRIVATE rill::mpi rill::compiled)
endif()
