# The host's side of every engine under the sanitizers: with faults injected, and from many threads.
function(add_sanitized name sanitizers)
    add_executable(${name} ../main.cpp ../tour/tour.cpp ${ARGN})
    target_link_libraries(${name} PRIVATE rill::rill Boost::unit_test_framework ${CMAKE_DL_LIBS})
    target_compile_definitions(${name} PRIVATE BOOST_TEST_DYN_LINK)
    target_compile_options(${name} PRIVATE -fsanitize=${sanitizers} -fno-sanitize-recover=all)
    target_link_options(${name} PRIVATE -fsanitize=${sanitizers})
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
    set_source_files_properties(../main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

add_sanitized(rill_faults address,undefined ../support/driver_layer.cpp faults.cpp)
add_sanitized(rill_threads thread threads.cpp)

function(add_sanitized_test name schedule)
    rill_add_test(${name}.${schedule} rill_${name})
    set_tests_properties(${name}.${schedule} PROPERTIES TIMEOUT 1200 COST 100 ENVIRONMENT
        "RILL_SCHEDULE=${schedule};RILL_CACHE_DIR=;${ARGN}")
endfunction()

foreach(schedule cpu gpu)
    add_sanitized_test(faults ${schedule} LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/driver-leaks.txt)
    add_sanitized_test(threads ${schedule})
endforeach()
