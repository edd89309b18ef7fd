foreach(name fizz_buzz word_count)
    rill_add_test(example.${name} Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py $<TARGET_FILE:${name}>)
endforeach()

# These check their own results.
rill_add_test(example.opencl_interop opencl_interop)
rill_add_test(example.query query 100000)
