# Installs the headers, the optional library, the CMake package and the pkg-config modules.
# The installed tree can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/rill)

install(DIRECTORY include/rill TYPE INCLUDE)
install(DIRECTORY ${rill_forwarding_dir}/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rill-boost-compute)
install(TARGETS rill rill_boost_compute rill_mpi EXPORT rill-targets)
set(modules rill rill-boost-compute)
if(RILL_COMPILED)
    install(TARGETS rill_compiled EXPORT rill-targets)
    list(APPEND modules rill-compiled)
else()
    set(any_architecture ARCH_INDEPENDENT)
endif()
install(EXPORT rill-targets NAMESPACE rill:: DESTINATION ${package_dir})

write_basic_package_version_file(rill-config-version.cmake COMPATIBILITY SameMajorVersion ${any_architecture})
install(FILES cmake/rill-config.cmake ${PROJECT_BINARY_DIR}/rill-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH include_from_pc_file ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH library_from_pc_file ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR})
foreach(module ${modules})
    configure_file(cmake/${module}.pc.in ${module}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
endforeach()
