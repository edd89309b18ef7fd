# What takes a process of its own: the environment variables, the disk cache between runs, and the end of a program.
add_executable(scenario scenario.cpp)
target_link_libraries(scenario PRIVATE rill::rill)
rill_add_test(process Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check.py $<TARGET_FILE:scenario>)
