# Rill beside the Khronos C++ bindings, under the macros that programs set for them.

add_library(interop_main OBJECT main.cpp)

# A copy of bindings.cpp built with the given macros. Optimising would inline away what differently built units share.
function(add_interop_unit name)
    add_library(${name} OBJECT bindings.cpp)
    target_link_libraries(${name} PUBLIC rill::rill)
    target_compile_definitions(${name} PRIVATE ${ARGN})
    target_compile_options(${name} PRIVATE -O0 -Wconversion -Werror)
endfunction()

function(add_interop_test name)
    add_executable(interop_${name})
    target_link_libraries(interop_${name} PRIVATE interop_main ${ARGN})
    rill_add_test(interop.${name} interop_${name})
endfunction()

add_interop_unit(bindings_120 CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_ENABLE_EXCEPTIONS)
add_interop_unit(bindings_200 CL_HPP_TARGET_OPENCL_VERSION=200 BINDINGS_FIRST)
add_interop_unit(bindings_300 CL_HPP_TARGET_OPENCL_VERSION=300 CL_HPP_ENABLE_EXCEPTIONS BINDINGS_FIRST)
add_interop_unit(bindings_default)

# The other two are header-only.
target_link_libraries(bindings_120 PUBLIC rill::compiled)
target_link_libraries(bindings_200 PUBLIC rill::compiled)

add_interop_test(version_120 bindings_120)
add_interop_test(version_200 bindings_200)

# The linker keeps the first copy of each inline function, so both orders count.
add_interop_test(exceptions_first bindings_300 bindings_default)
add_interop_test(exceptions_last bindings_default bindings_300)

add_interop_test(compiled_first bindings_200 bindings_default)
add_interop_test(compiled_last bindings_default bindings_200)
