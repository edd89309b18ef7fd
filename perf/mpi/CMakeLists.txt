if(MPI_CXX_FOUND)
    add_executable(rill_mpi_perf sort.cpp)
    target_link_libraries(rill_mpi_perf PRIVATE rill::mpi rill::compiled)
endif()
