function(rill_test_example name script)
    rill_add_test(example.${name} Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:${name}>)
endfunction()

rill_test_example(fizz_buzz fizz_buzz.py)
rill_test_example(fizz_buzz_expand fizz_buzz.py)
rill_test_example(word_count word_count.py)
rill_test_example(brook_pack brook_pack.py)
rill_test_example(mandelbrot pictures.py)
rill_test_example(thumbnail pictures.py)

# These check their own results.
rill_add_test(example.group_by group_by 100000)
rill_add_test(example.k_means k_means 20000 k_means.png)
rill_add_test(example.list_devices list_devices)
rill_add_test(example.monte_carlo monte_carlo 100000)
rill_add_test(example.opencl_interop opencl_interop)
rill_add_test(example.particles particles 100000)
rill_add_test(example.query query 100000)
