if(NOT MPI_CXX_FOUND)
    return()
endif()

add_executable(rill_mpi_tests ../main.cpp ranks.cpp)
target_link_libraries(rill_mpi_tests PRIVATE rill::mpi rill::compiled Boost::unit_test_framework ${CMAKE_DL_LIBS})
target_compile_definitions(rill_mpi_tests PRIVATE BOOST_TEST_DYN_LINK)
target_compile_options(rill_mpi_tests PRIVATE -Wconversion -Wno-sign-conversion) # MPI's ranks are signed

# Open MPI's ranks stay on this machine and talk through its memory. They may outnumber its cores, and run as root.
set(local_ranks
    OMPI_MCA_plm=isolated OMPI_MCA_oob_tcp_if_include=lo
    OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)

function(rill_add_mpi_test name ranks target)
    rill_add_test(${name} ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
        $<TARGET_FILE:${target}> ${MPIEXEC_POSTFLAGS} ${ARGN})
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT ${local_ranks})
    set_property(TEST ${name} PROPERTY PROCESSORS ${ranks})
endfunction()

# Each run finds the kernels of those before it in the disk cache, rather than build them once for each rank.
foreach(ranks RANGE 1 4)
    rill_add_mpi_test(mpi.ranks_${ranks} ${ranks} rill_mpi_tests --run_test=algorithms)
    set_property(TEST mpi.ranks_${ranks} PROPERTY DEPENDS ${earlier})
    set(earlier mpi.ranks_${ranks})
endforeach()

rill_add_mpi_test(mpi.counts 2 rill_mpi_tests --run_test=alone/counts_pass_32_bits)
rill_add_mpi_test(mpi.devices 4 rill_mpi_tests --run_test=alone/ranks_take_devices_in_turn)
set_property(TEST mpi.devices APPEND PROPERTY ENVIRONMENT "POCL_DEVICES=basic pthread pthread")

rill_add_mpi_test(example.mpi_sort 2 mpi_sort)
set_property(TEST example.mpi_sort PROPERTY DEPENDS ${earlier})
