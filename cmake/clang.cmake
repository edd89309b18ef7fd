# Toolchain file for Clang 16 or later. Plain clang++ may be older, and then cannot parse libstdc++'s ranges.
foreach(version RANGE 16 30)
    list(PREPEND clang_names clang++-${version})
endforeach()
find_program(CMAKE_CXX_COMPILER NAMES ${clang_names} clang++ REQUIRED)
