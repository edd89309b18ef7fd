# Installs the headers, the CMake package and the pkg-config module. The installed tree can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/rill)

install(DIRECTORY include/rill TYPE INCLUDE)
install(TARGETS rill EXPORT rill-targets)
install(EXPORT rill-targets NAMESPACE rill:: DESTINATION ${package_dir})

write_basic_package_version_file(rill-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES cmake/rill-config.cmake ${PROJECT_BINARY_DIR}/rill-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH include_from_pc_file ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/rill.pc.in rill.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/rill.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
