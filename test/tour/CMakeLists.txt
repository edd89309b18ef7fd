# A tour of every engine, and its runs under Oclgrind's checks of races and bounds.

add_library(tour_stops OBJECT tour.cpp)
target_include_directories(tour_stops INTERFACE .)
target_link_libraries(tour_stops PUBLIC rill::compiled)

add_executable(tour main.cpp)
target_link_libraries(tour PRIVATE tour_stops)

# One jump of the Mersenne Twister takes the simulator longer than all else, and a portable radix pass takes seconds.
set(too_slow twister_in_parts)
set(too_slow_on_gpu-portable radix_keys_passes radix_pairs_passes radix_wide_pairs radix_shortcuts)

set(simulate ${CMAKE_CURRENT_SOURCE_DIR}/simulate $<TARGET_FILE:tour> --gpu-tiles)
foreach(schedule cpu gpu gpu-portable)
    rill_add_test(oclgrind.${schedule} ${simulate} --except segmented_reduce_refused ${too_slow}
        ${too_slow_on_${schedule}})
    set_property(TEST oclgrind.${schedule} PROPERTY ENVIRONMENT RILL_SCHEDULE=${schedule})

    # A kernel that notes an error first reads its report without an atomic, which is a race by design.
    rill_add_test(oclgrind.bad_offsets.${schedule} ${simulate} segmented_reduce_refused)
    set_property(TEST oclgrind.bad_offsets.${schedule} PROPERTY ENVIRONMENT RILL_SCHEDULE=${schedule} ALLOW_RACES=1)
endforeach()

# Barriers that order no memory leave the simulator's results right, so only its report can tell.
rill_add_test(oclgrind.notices_a_race ${simulate} scan)
set_tests_properties(oclgrind.notices_a_race PROPERTIES
    ENVIRONMENT "RILL_SCHEDULE=gpu;KERNEL_OPTIONS=-Dbarrier(fences)=barrier(0)"
    PASS_REGULAR_EXPRESSION "Oclgrind reports:.*data race at local memory")
