# Writes every engine's programs for devices that are not here. `.ci/kernels` compiles them.
add_executable(foreign_sources sources.cpp)
target_link_libraries(foreign_sources PRIVATE rill::compiled)
