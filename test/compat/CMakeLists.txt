# The drop-in has a program of its own, since its include path hides the system's Boost.Compute.
set(snippets ${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp)
add_custom_command(OUTPUT ${snippets}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${snippets} ${PROJECT_SOURCE_DIR}/doc/boost_compute.md
    DEPENDS extract.py ${PROJECT_SOURCE_DIR}/doc/boost_compute.md)

find_package(Eigen3 REQUIRED CONFIG)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

# Debian has OpenCV's CMake package only with all of its modules.
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)

# clients.cpp comes first, and interop.cpp last, since X11's headers define macros with common names.
add_executable(rill_compat_tests
    ../main.cpp clients.cpp algorithms.cpp containers.cpp errors.cpp functions.cpp ${snippets} interop.cpp)
target_include_directories(rill_compat_tests PRIVATE .)
target_include_directories(rill_compat_tests SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_link_libraries(rill_compat_tests PRIVATE
    rill::boost_compute rill::compiled Boost::unit_test_framework
    Eigen3::Eigen OpenGL::OpenGL OpenGL::EGL ${OPENCV_CORE_LIBRARY})
target_compile_definitions(rill_compat_tests PRIVATE BOOST_TEST_DYN_LINK)
target_compile_options(rill_compat_tests PRIVATE -Wconversion)
set_target_properties(rill_compat_tests PROPERTIES UNITY_BUILD ON)
set_source_files_properties(../main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Only how a function's text enters a kernel depends on the schedule. The engines have their own tests.
foreach(schedule cpu gpu gpu-portable)
    rill_add_test(compat.${schedule} rill_compat_tests --run_test=device)
    set_property(TEST compat.${schedule} APPEND PROPERTY ENVIRONMENT RILL_SCHEDULE=${schedule})
endforeach()
rill_add_test(compat.host rill_compat_tests --run_test=host)

# Mesa draws without a display, and a stand-in shares its objects with PoCL.
add_library(gl_sharing MODULE gl_sharing.cpp)
target_link_libraries(gl_sharing PRIVATE rill::compiled OpenGL::OpenGL OpenGL::EGL ${CMAKE_DL_LIBS})
rill_add_test(compat.sharing rill_compat_tests --run_test=sharing)
set_property(TEST compat.sharing APPEND PROPERTY ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:gl_sharing>)

# Each of these must be the first to ask for a device.
foreach(case adopts_a_queue heeds_the_environment)
    rill_add_test(compat.${case} rill_compat_tests --run_test=alone/${case})
endforeach()

rill_add_test(compat.paths ${CMAKE_CURRENT_SOURCE_DIR}/check-paths ${CMAKE_CXX_COMPILER} ${rill_forwarding_dir}
    ${Boost_INCLUDE_DIRS})
