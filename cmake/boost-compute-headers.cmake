# Writes a header for every path of Boost.Compute, so that none of them reaches a copy that the system has.
set(rill_forwarding_dir ${PROJECT_BINARY_DIR}/boost_compute)

# rill_write_headers(TEXT PATH...) gives each boost/compute/PATH.hpp this text, in which @path@ is that PATH.
function(rill_write_headers text)
    foreach(path ${ARGN})
        file(CONFIGURE OUTPUT ${rill_forwarding_dir}/boost/compute/${path}.hpp CONTENT "${text}\n" @ONLY)
    endforeach()
endfunction()

file(CONFIGURE OUTPUT ${rill_forwarding_dir}/boost/compute.hpp CONTENT "#include <rill/compat/functional/proto.hpp>\n")

rill_write_headers("#include <rill/compat/compute.hpp>"
    algorithm algorithm/accumulate algorithm/adjacent_difference algorithm/adjacent_find algorithm/all_of
    algorithm/any_of algorithm/binary_search algorithm/copy algorithm/copy_if algorithm/copy_n algorithm/count
    algorithm/count_if algorithm/equal algorithm/equal_range algorithm/exclusive_scan algorithm/fill algorithm/fill_n
    algorithm/find algorithm/find_end algorithm/find_if algorithm/find_if_not algorithm/for_each algorithm/for_each_n
    algorithm/gather algorithm/generate algorithm/generate_n algorithm/includes algorithm/inclusive_scan
    algorithm/inner_product algorithm/inplace_merge algorithm/iota algorithm/is_partitioned algorithm/is_permutation
    algorithm/is_sorted algorithm/lexicographical_compare algorithm/lower_bound algorithm/max_element algorithm/merge
    algorithm/min_element algorithm/minmax_element algorithm/mismatch algorithm/next_permutation algorithm/none_of
    algorithm/nth_element algorithm/partial_sum algorithm/partition algorithm/partition_copy algorithm/partition_point
    algorithm/prev_permutation algorithm/random_shuffle algorithm/reduce algorithm/reduce_by_key algorithm/remove
    algorithm/remove_if algorithm/replace algorithm/replace_copy algorithm/reverse algorithm/reverse_copy
    algorithm/rotate algorithm/rotate_copy algorithm/scatter algorithm/scatter_if algorithm/search algorithm/search_n
    algorithm/set_difference algorithm/set_intersection algorithm/set_symmetric_difference algorithm/set_union
    algorithm/sort algorithm/sort_by_key algorithm/stable_partition algorithm/stable_sort algorithm/stable_sort_by_key
    algorithm/swap_ranges algorithm/transform algorithm/transform_if algorithm/transform_reduce algorithm/unique
    algorithm/unique_copy algorithm/upper_bound allocator allocator/buffer_allocator allocator/pinned_allocator closure
    container container/array container/basic_string container/detail/scalar container/dynamic_bitset container/flat_map
    container/flat_set container/mapped_view container/stack container/string container/valarray container/vector
    detail/buffer_value detail/device_ptr detail/is_buffer_iterator detail/is_contiguous_iterator
    detail/iterator_range_size detail/literal detail/meta_kernel detail/read_write_single_value experimental/clamp_range
    experimental/malloc experimental/sort_by_transform experimental/tabulate function functional functional/as
    functional/atomic functional/bind functional/common functional/convert functional/detail/unpack functional/field
    functional/geometry functional/get functional/hash functional/identity functional/integer functional/logical
    functional/math functional/operator functional/popcount functional/relational iterator iterator/buffer_iterator
    iterator/constant_buffer_iterator iterator/constant_iterator iterator/counting_iterator iterator/discard_iterator
    iterator/function_input_iterator iterator/permutation_iterator iterator/strided_iterator iterator/transform_iterator
    iterator/zip_iterator lambda/context lambda/functional lambda/get lambda/make_pair lambda/make_tuple
    lambda/placeholder lambda/placeholders lambda/result_of memory memory/svm_ptr random random/bernoulli_distribution
    random/default_random_engine random/discrete_distribution random/linear_congruential_engine
    random/mersenne_twister_engine random/normal_distribution random/threefry_engine random/uniform_int_distribution
    random/uniform_real_distribution svm type_traits type_traits/common_type type_traits/is_device_iterator
    type_traits/is_fundamental type_traits/is_vector_type type_traits/make_vector_type type_traits/result_of
    type_traits/scalar_type type_traits/type_definition type_traits/type_name type_traits/vector_size types
    types/builtin types/complex types/fundamental types/pair types/size_t types/struct types/tuple utility
    utility/invoke type_traits/detail/capture_traits)

rill_write_headers("#include <rill/compat/core.hpp>"
    async async/future async/wait async/wait_guard buffer cl_ext command_queue context core detail/vendor device event
    exception exception/context_error exception/no_device_found exception/opencl_error exception/program_build_failure
    exception/set_default_queue_error exception/unsupported_extension_error image image/image1d image/image2d
    image/image3d image/image_format image/image_object image/image_sampler image2d image3d image_format image_sampler
    kernel memory/local_buffer memory_object pipe platform program system user_event utility/dim utility/extents
    utility/program_cache utility/wait_list wait_list)

rill_write_headers("#include <rill/compat/core/config.hpp>"
    cl config detail/cl_versions detail/diagnostic source utility/source version)

rill_write_headers("#include <rill/compat/standalone/getenv.hpp>" detail/getenv)

rill_write_headers("#include <rill/compat/standalone/lru_cache.hpp>" detail/lru_cache)

rill_write_headers("#include <rill/compat/standalone/sha1.hpp>" detail/sha1)

# rill_write_additions(HEADERS PATH...) gives each PATH all of the drop-in, and then this list of headers.
function(rill_write_additions headers)
    list(JOIN headers ">\n#include <" joined)
    rill_write_headers("#include <rill/compat/compute.hpp>\n#include <${joined}>" ${ARGN})
endfunction()

rill_write_additions(rill/compat/functional/proto.hpp lambda)
rill_write_additions(rill/compat/interop/eigen.hpp interop/eigen interop/eigen/core)
rill_write_additions(rill/compat/interop/opencv.hpp interop/opencv/core interop/opencv/ocl)
rill_write_additions("rill/compat/interop/opencv.hpp;opencv2/highgui.hpp" interop/opencv interop/opencv/highgui)
rill_write_additions("rill/compat/interop/opengl.hpp;boost/compute/interop/opengl/gl.hpp"
    interop/opengl/acquire interop/opengl/opengl_buffer interop/opengl/opengl_renderbuffer interop/opengl/opengl_texture)
rill_write_headers("#include <boost/compute/interop/opengl/acquire.hpp>\n#ifdef __linux__\n#include <GL/glx.h>\n#endif"
    interop/opengl interop/opengl/context)
rill_write_headers("#include <rill/compat/core/config.hpp>\n#include <rill/compat/interop/window_system.hpp>"
    interop/opengl/cl_gl interop/opengl/cl_gl_ext)
rill_write_headers("#ifdef __APPLE__\n#include <OpenGL/gl.h>\n#else\n#include <GL/gl.h>\n#endif" interop/opengl/gl)

rill_write_additions(rill/compat/interop/qt_core.hpp interop/qt/qpoint interop/qt/qpointf interop/qt/qtcore
    interop/qt/qvector)
rill_write_additions(rill/compat/interop/qt_gui.hpp interop/qt/qimage interop/qt/qtgui)
rill_write_additions("rill/compat/interop/qt_core.hpp;rill/compat/interop/qt_gui.hpp" interop/qt)
rill_write_additions(rill/compat/interop/vtk.hpp interop/vtk interop/vtk/bounds interop/vtk/data_array
    interop/vtk/matrix4x4 interop/vtk/points)

# Internals of Boost.Compute that programs use. They are in compat/internals/.
rill_write_headers("#include <rill/compat/compute.hpp>"
    algorithm/detail/binary_find algorithm/detail/copy_on_device algorithm/detail/copy_to_device
    algorithm/detail/copy_to_host algorithm/detail/count_if_with_ballot algorithm/detail/count_if_with_reduce
    algorithm/detail/count_if_with_threads algorithm/detail/find_extrema algorithm/detail/find_extrema_on_cpu
    algorithm/detail/find_extrema_with_atomics algorithm/detail/find_extrema_with_reduce
    algorithm/detail/find_if_with_atomics algorithm/detail/inplace_reduce algorithm/detail/insertion_sort
    algorithm/detail/merge_sort_on_cpu algorithm/detail/merge_sort_on_gpu algorithm/detail/merge_with_merge_path
    algorithm/detail/radix_sort algorithm/detail/random_fill algorithm/detail/reduce_by_key
    algorithm/detail/reduce_by_key_with_scan algorithm/detail/reduce_on_cpu algorithm/detail/reduce_on_gpu
    algorithm/detail/scan algorithm/detail/scan_on_cpu algorithm/detail/scan_on_gpu algorithm/detail/serial_accumulate
    algorithm/detail/serial_count_if algorithm/detail/serial_find_extrema algorithm/detail/serial_merge
    algorithm/detail/serial_reduce algorithm/detail/serial_reduce_by_key algorithm/detail/serial_scan
    detail/assert_cl_success detail/duration detail/get_object_info detail/global_static detail/iterator_plus_distance
    detail/iterator_traits detail/mpl_vector_to_tuple detail/nvidia_compute_capability detail/parameter_cache
    detail/print_range detail/variadic_macros detail/work_size functional/detail/macros
    functional/detail/nvidia_popcount iterator/detail/get_base_iterator_buffer iterator/detail/swizzle_iterator)

rill_write_headers("#error \"Rill's drop-in for Boost.Compute does not support <boost/compute/@path@.hpp>\""
    algorithm/detail/balanced_path algorithm/detail/compact algorithm/detail/merge_path algorithm/detail/search_all
    detail/path functional/detail/nvidia_ballot)
