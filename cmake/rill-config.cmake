include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
find_dependency(Threads)
find_dependency(Boost CONFIG)

include("${CMAKE_CURRENT_LIST_DIR}/rill-targets.cmake")
