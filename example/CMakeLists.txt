find_package(PNG REQUIRED)

# Each source file is one program of the same name.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE rill::rill PNG::PNG)
endforeach()
