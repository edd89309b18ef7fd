# Sources are joined into batches, since much of their compile time goes on templates that they all instantiate. So no
# two sources may define the same name.
set(RILL_TEST_BATCH 7 CACHE STRING "How many test sources are joined into one translation unit")

find_package(Boost REQUIRED CONFIG COMPONENTS unit_test_framework)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Optimising takes three times as long as compiling, and the tests spend their time in the driver.
set(RILL_TEST_OPTIMISATION -O0 CACHE STRING "How the tests are optimised")
add_compile_options(${RILL_TEST_OPTIMISATION})

# rill_add_test(NAME COMMAND...) adds a test that has a time limit and keeps its compiled kernels in the build tree.
function(rill_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT RILL_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
endfunction()

# These folders mirror the library's, and make one program.
set(patterns algorithm container core device engine out_of_core random range runtime stream support trace)
list(TRANSFORM patterns APPEND /*.cpp)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
add_executable(rill_tests main.cpp ${sources})
target_link_libraries(rill_tests PRIVATE rill::compiled Boost::unit_test_framework ${CMAKE_DL_LIBS})
target_compile_definitions(rill_tests PRIVATE BOOST_TEST_DYN_LINK)
set_target_properties(rill_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${RILL_TEST_BATCH})

# The host computes the expected values, and a fused multiply-add would round them differently.
target_compile_options(rill_tests PRIVATE -ffp-contract=off)

# ccache needs these options to reuse what was built with a precompiled header.
target_precompile_headers(rill_tests PRIVATE support/support.hpp)
target_compile_options(rill_tests PRIVATE
    $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

# main.cpp must be the first to include Boost.Test.
set_source_files_properties(main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)

foreach(schedule cpu gpu gpu-portable)
    rill_add_test(device.${schedule} rill_tests --run_test=device)
    set_property(TEST device.${schedule} PROPERTY ENVIRONMENT RILL_SCHEDULE=${schedule})
endforeach()
rill_add_test(host rill_tests --run_test=host)
set_property(TEST host PROPERTY ENVIRONMENT "")

foreach(schedule cpu gpu)
    rill_add_test(checked.${schedule} rill_tests --run_test=checked)
    set_property(TEST checked.${schedule} PROPERTY ENVIRONMENT RILL_CHECK=1 RILL_SCHEDULE=${schedule})
endforeach()

# Asking PoCL for a binary makes it compile each kernel twice, and it has a disk cache of its own.
set(suites device.cpu device.gpu device.gpu-portable host checked.cpu checked.gpu)
set_property(TEST ${suites} APPEND PROPERTY ENVIRONMENT RILL_CACHE_DIR=)
set_tests_properties(${suites} PROPERTIES TIMEOUT 1200 COST 300)

# A test case outside these suites would never run.
rill_add_test(no_stray_cases rill_tests --run_test=!host --run_test=!device --run_test=!checked)
set_property(TEST no_stray_cases PROPERTY PASS_REGULAR_EXPRESSION "no test cases matching filter")

# In GNU's dialect, which is the compilers' default, the standard's traits count the 128-bit integers as numbers.
add_executable(rill_gnu_tests main.cpp trace/more_numbers.cpp)
target_link_libraries(rill_gnu_tests PRIVATE rill::compiled Boost::unit_test_framework)
target_compile_definitions(rill_gnu_tests PRIVATE BOOST_TEST_DYN_LINK)
target_compile_options(rill_gnu_tests PRIVATE -ffp-contract=off)
set_target_properties(rill_gnu_tests PROPERTIES CXX_EXTENSIONS ON)
rill_add_test(gnu_dialect rill_gnu_tests)
set_property(TEST gnu_dialect PROPERTY ENVIRONMENT RILL_CACHE_DIR=)

add_subdirectory(compat)
add_subdirectory(compile_fail)
add_subdirectory(doc)
add_subdirectory(example)
add_subdirectory(foreign)
add_subdirectory(hardware)
add_subdirectory(interop)
add_subdirectory(mpi)
add_subdirectory(package)
add_subdirectory(process)
add_subdirectory(tour)
if(RILL_TEST_SANITIZERS)
    add_subdirectory(sanitizers)
endif()
