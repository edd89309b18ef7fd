# Trials for a real GPU, which `hardware --full` runs. CTest runs only a small version of them.
add_executable(hardware main.cpp)
target_link_libraries(hardware PRIVATE rill::compiled)

rill_add_test(hardware.rehearsal hardware)
set_property(TEST hardware.rehearsal PROPERTY ENVIRONMENT RILL_SCHEDULE=gpu RILL_CACHE_DIR=)
