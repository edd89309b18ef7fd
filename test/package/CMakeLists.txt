foreach(method find_package FetchContent add_subdirectory pkg-config)
    rill_add_test(package.${method} ${CMAKE_CURRENT_SOURCE_DIR}/check ${method} ${CMAKE_COMMAND})
    set_property(TEST package.${method} APPEND PROPERTY ENVIRONMENT
        CXX=${CMAKE_CXX_COMPILER} CMAKE_GENERATOR=${CMAKE_GENERATOR} HAS_MPI=$<BOOL:${MPI_CXX_FOUND}>)
endforeach()
