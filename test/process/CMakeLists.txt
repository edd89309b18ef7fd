# What takes a process of its own: the environment variables, the disk cache between runs, shared libraries, and the
# end of a program.
add_executable(scenario scenario.cpp)
target_link_libraries(scenario PRIVATE rill::compiled ${CMAKE_DL_LIBS})

# It is header-only, and shares its state with a program that is not.
add_library(plugin MODULE plugin.cpp)
target_link_libraries(plugin PRIVATE rill::rill)
set_target_properties(plugin PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

rill_add_test(process Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check.py $<TARGET_FILE:scenario>
    $<TARGET_FILE:plugin>)
