# One test for each case in cases.cpp. The control builds the precompiled header that they share.
set(check Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check.py ${CMAKE_CXX_COMPILER} ${CMAKE_CURRENT_BINARY_DIR})
set(includes "-DRILL_COMPILED$<SEMICOLON>-I$<JOIN:$<TARGET_PROPERTY:rill_tests,INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")

rill_add_test(compile_fail.control ${check} control ${includes})
set_property(TEST compile_fail.control PROPERTY FIXTURES_SETUP compile_fail)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cases.cpp)
file(STRINGS cases.cpp cases REGEX "^#ifdef ")
list(TRANSFORM cases REPLACE "^#ifdef " "")
list(TRANSFORM cases TOLOWER)
foreach(case ${cases})
    rill_add_test(compile_fail.${case} ${check} ${case} ${includes})
    set_property(TEST compile_fail.${case} PROPERTY FIXTURES_REQUIRED compile_fail)
endforeach()
