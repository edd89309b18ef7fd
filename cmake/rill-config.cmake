include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
find_dependency(Threads)
find_dependency(Boost CONFIG)

# Only the programs that link rill::mpi need it.
find_package(MPI QUIET COMPONENTS CXX)

include("${CMAKE_CURRENT_LIST_DIR}/rill-targets.cmake")
