// The OpenCL objects and their errors.
#include "../support/support.hpp"

#include <array>
#include <filesystem>
#include <fstream>

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(core)

using rill::system;
using support::refuses;

static_assert(std::derived_from<rill::error, std::runtime_error>);
static_assert(std::derived_from<rill::no_device_found, rill::error>);
static_assert(std::derived_from<rill::program_build_failure, rill::opencl_error>);
static_assert(std::is_nothrow_copy_constructible_v<rill::program_build_failure>);
static_assert(!std::is_convertible_v<cl_mem, rill::buffer>, "taking a raw handle is a decision about its reference");
static_assert(!std::is_convertible_v<rill::command_queue, bool>, "a queue must not pass for a value");

constexpr const char* add_source = R"(
    __kernel void add(__global int* x, const int amount) { x[get_global_id(0)] += amount; })";

unsigned references(const rill::buffer& memory) { return memory.reference_count(); }

BOOST_AUTO_TEST_CASE(the_default_device_is_listed_and_describes_itself) {
    const rill::device chosen = system::default_device();
    BOOST_TEST(std::ranges::count(system::devices(), chosen) == 1);
    BOOST_TEST(std::ranges::count(system::platforms(), chosen.platform()) == 1);
    BOOST_TEST(std::ranges::count(chosen.platform().devices(chosen.type()), chosen) == 1);
    const auto is_accelerator = [](const rill::device& each) { return (each.type() & rill::device::accelerator) != 0; };
    const auto accelerators = std::ranges::count_if(chosen.platform().devices(), is_accelerator);
    BOOST_TEST(std::cmp_equal(chosen.platform().device_count(rill::device::accelerator), accelerators));

    BOOST_TEST(chosen.version().starts_with("OpenCL "));
    BOOST_TEST(chosen.name().find('\0') == std::string::npos);
    BOOST_TEST(chosen.compute_units() > 0U);
    BOOST_TEST(chosen.max_memory_alloc_size() <= chosen.global_memory_size());
    BOOST_TEST(chosen.supports_extension("cl_khr_byte_addressable_store"));
    BOOST_TEST(!chosen.supports_extension("cl_khr_byte"));

    BOOST_TEST((system::default_context().get_device() == chosen));
    BOOST_TEST((system::default_queue().get_device() == chosen));
    BOOST_TEST((system::default_queue().get_context() == system::default_context()));
    BOOST_TEST((system::default_queue(system::default_context()) == system::default_queue()));
}

BOOST_AUTO_TEST_CASE(devices_and_platforms_answer_as_the_c_api_does) {
    const rill::device chosen = system::default_device();
    const auto lists_what_it_supports = [](const auto& object) {
        const auto supported = [&](const std::string& name) {
            return !name.empty() && object.supports_extension(name);
        };
        return !object.extensions().empty() && std::ranges::all_of(object.extensions(), supported);
    };
    BOOST_TEST(lists_what_it_supports(chosen));
    BOOST_TEST(lists_what_it_supports(chosen.platform()));
    BOOST_TEST((chosen.profile().ends_with("_PROFILE") && chosen.platform().profile().ends_with("_PROFILE")));
    BOOST_TEST((chosen.check_version(1, 2) && !chosen.platform().check_version(99, 0)));
    BOOST_TEST(system::default_queue().check_device_version(1, 2));
    BOOST_TEST(chosen.get_info<bool>(CL_DEVICE_AVAILABLE));
    BOOST_TEST(chosen.max_work_item_dimensions() >= 3U);
    BOOST_TEST(chosen.address_bits() % 32 == 0U);
    BOOST_TEST(!chosen.platform().get_extension_function_address("clNoSuchFunctionEXT"));

    const auto width = [&](cl_device_info name) { return chosen.get_info<unsigned>(name); };
    BOOST_TEST(chosen.preferred_vector_width<char>() == width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR));
    BOOST_TEST(chosen.preferred_vector_width<std::uint64_t>() == width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG));
    BOOST_TEST(chosen.preferred_vector_width<float>() == width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT));
    BOOST_TEST(chosen.preferred_vector_width<double>() == width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE));
}

BOOST_AUTO_TEST_CASE(versions_are_compared_as_numbers) {
    using rill::detail::is_at_least;
    BOOST_TEST(
        (is_at_least("OpenCL 2.1 x", 2, 1) && is_at_least("OpenCL 3.0", 2, 1) && is_at_least("OpenCL 2.10", 2, 2)));
    BOOST_TEST((!is_at_least("OpenCL 2.0 x", 2, 1) && !is_at_least("OpenCL 1.2", 2, 0) && !is_at_least("", 1, 0)));
}

BOOST_AUTO_TEST_CASE(a_device_is_divided_if_it_can_be) {
    const rill::device whole = system::default_device();
    BOOST_TEST(!whole.is_subdevice());
    if (whole.get_info<unsigned>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) < 2) {
        BOOST_TEST(refuses("clCreateSubDevices", [&] { whole.partition_by_counts({1, 1}); }));
        return;
    }
    BOOST_TEST(whole.partition_equally(1).size() == whole.compute_units());
    const auto parts = whole.partition_by_counts({1});
    BOOST_TEST_REQUIRE(parts.size() == 1U);
    BOOST_TEST((parts[0].is_subdevice() && parts[0].compute_units() == 1));
    const auto compiled = rill::program::build_with_source(add_source, system::default_context());
    BOOST_TEST(refuses("not one of its devices", [&] { compiled.binary(parts[0]); }));
}

BOOST_AUTO_TEST_CASE(devices_are_found_by_part_of_their_name) {
    const std::string name = system::default_device().name();
    BOOST_TEST(system::find_device(name.substr(1)).name() == name);
    BOOST_TEST(system::find_device(rill::detail::lowercase(name)).name() == name);
    BOOST_CHECK_THROW(system::find_device("abacus"), rill::no_device_found);
    BOOST_TEST(refuses(name, [] { system::find_device("abacus"); }));
}

BOOST_AUTO_TEST_CASE(copies_share_and_moves_transfer) {
    const rill::buffer memory(system::default_context(), 64);
    BOOST_TEST(memory.size() == 64U);
    {
        rill::buffer copy = memory;
        BOOST_TEST((copy == memory && copy == memory.get()));
        BOOST_TEST(references(memory) == 2U);

        rill::buffer moved = std::move(copy);
        BOOST_TEST(!copy); // NOLINT(bugprone-use-after-move)
        BOOST_TEST(references(memory) == 2U);

        const rill::buffer& itself = moved;
        moved = itself;
        BOOST_TEST(references(memory) == 2U);

        const rill::buffer shared(memory.get());
        BOOST_TEST(references(memory) == 3U);

        clRetainMemObject(memory);
        const rill::buffer adopted(memory.get(), false);
        BOOST_TEST(references(memory) == 4U);
    }
    BOOST_TEST(references(memory) == 1U);
    BOOST_TEST(rill::buffer().size() == 0U);
}

BOOST_AUTO_TEST_CASE(a_queue_moves_bytes) {
    const rill::command_queue& queue = system::default_queue();
    const rill::buffer a(queue.get_context(), 16), b(queue.get_context(), 16);
    const std::array<int, 2> pair{1, 2};
    const int nine = 9;
    queue.enqueue_fill_buffer(b, &nine, sizeof nine, 0, 16);
    const rill::event written = queue.enqueue_write_buffer_async(a, 8, 8, pair.data());
    const rill::event copied = queue.enqueue_copy_buffer(a, b, 8, 4, 8, written);

    std::array<int, 4> result{};
    const rill::event read = queue.enqueue_read_buffer_async(b, 0, 16, result.data(), {written, copied});
    rill::wait_list(read).wait();
    BOOST_TEST(read.status() == rill::event::complete);
    BOOST_TEST(support::same(result, std::array{9, 1, 2, 9}));
}

BOOST_AUTO_TEST_CASE(a_program_runs_from_source_and_from_its_binary) {
    const rill::context& context = system::default_context();
    const rill::command_queue queue(context, context.get_device(), rill::command_queue::enable_profiling);
    const auto compiled = rill::program::build_with_source(add_source, context);
    auto reloaded = rill::program::create_with_binary(compiled.binary(), context);
    reloaded.build();
    BOOST_TEST(compiled.source() == add_source);

    std::array<int, 4> numbers{1, 2, 3, 4};
    const rill::buffer memory(context, sizeof numbers, rill::buffer::copy_host_ptr, numbers.data());
    for (const rill::program& each : {compiled, reloaded}) {
        rill::kernel add = each.create_kernel("add");
        BOOST_TEST(add.name() == "add");
        BOOST_TEST(add.arity() == 2U);
        BOOST_TEST((add.get_program() == each));
        add.set_args(memory, 10);
        const rill::event done = queue.enqueue_1d_range_kernel(add, 1, 2, 0);
        done.wait();
        BOOST_CHECK_NO_THROW(done.duration<std::chrono::nanoseconds>());
    }
    queue.enqueue_read_buffer(memory, 0, sizeof numbers, numbers.data());
    BOOST_TEST(support::same(numbers, std::array{1, 22, 23, 4}));
}

BOOST_AUTO_TEST_CASE(programs_come_from_files) {
    const rill::context& context = system::default_context();
    const auto path = std::filesystem::temp_directory_path() / ("rill-test-" + std::to_string(std::random_device()()));
    std::ofstream(path) << add_source;
    const auto compiled = rill::program::build_with_source_file(path, context);
    BOOST_TEST(compiled.source() == add_source);
    BOOST_TEST(rill::program::create_with_source_file(path, context).source() == add_source);

    const auto binary = compiled.binary();
    std::ofstream(path, std::ios::binary) << std::string(binary.begin(), binary.end());
    auto reloaded = rill::program::create_with_binary_file(path, context);
    reloaded.build();
    BOOST_TEST(rill::kernel(reloaded, "add").arity() == 2U);

    std::filesystem::remove(path);
    for (const auto& unreadable : {path, path.parent_path()})
        BOOST_TEST(refuses(unreadable.string() + " cannot be read",
                           [&] { rill::program::create_with_source_file(unreadable, context); }));
}

BOOST_AUTO_TEST_CASE(programs_are_compiled_with_headers_and_linked) {
    const rill::context& context = system::default_context();
    const auto source = [&](const char* text) { return rill::program::create_with_source(text, context); };
    auto library = source("int twice(int x) { return 2 * x; }");
    auto user = source("#include \"twice.h\"\n__kernel void use(__global int* x) { x[0] = twice(x[0]); }");
    BOOST_CHECK_THROW(source("#include \"twice.h\"").compile(), rill::program_build_failure);
    library.compile();
    user.compile("", {{"twice.h", source("int twice(int x);")}});

    rill::vector<int> number{21};
    rill::kernel use = rill::program::link({user, library}, context).create_kernel("use");
    use.set_arg(0, number);
    system::default_queue().enqueue_task(use);
    BOOST_TEST(number.front() == 42);
}

BOOST_AUTO_TEST_CASE(a_kernel_takes_local_memory_and_a_grid_of_two_dimensions) {
    const auto compiled = rill::program::build_with_source(R"(
        __kernel void transpose(__global int* x, __local int* tile) {
            const size_t column = get_global_id(0), row = get_global_id(1);
            tile[2 * row + column] = x[2 * row + column];
            barrier(CLK_LOCAL_MEM_FENCE);
            x[2 * row + column] = tile[2 * column + row];
        })",
                                                           system::default_context(), "-cl-kernel-arg-info");
    rill::kernel transpose(compiled, "transpose");
    BOOST_TEST(transpose.get_arg_info<std::string>(1, CL_KERNEL_ARG_NAME) == "tile");
    BOOST_TEST(
        refuses("do not fit local memory", [&] { transpose.set_arg(1, rill::local_buffer<int>(SIZE_MAX / 4 + 2)); }));

    rill::vector<int> square{1, 2, 3, 4};
    transpose.set_args(square, rill::local_buffer<int>(4));
    system::default_queue().enqueue_nd_range_kernel(transpose, {}, rill::dim(2, 2), {2, 2});
    BOOST_TEST(support::same(rill::to_host(square), std::array{1, 3, 2, 4}));
}

#ifdef CL_VERSION_2_1
boost::test_tools::assertion_result can_clone(boost::unit_test::test_unit_id id) {
    return support::needs(system::default_device().check_version(2, 1), "OpenCL 2.1", id);
}

BOOST_AUTO_TEST_CASE(a_cloned_kernel_has_arguments_of_its_own, *boost::unit_test::precondition(can_clone)) {
    rill::vector<int> number{0};
    auto add_one = rill::kernel::create_with_source(add_source, "add", system::default_context());
    add_one.set_args(number, 1);
    rill::kernel add_ten = add_one.clone();
    add_ten.set_arg(1, 10);
    for (const rill::kernel& each : {add_one, add_ten})
        system::default_queue().enqueue_nd_range_kernel(each, {}, rill::dim(1), {});
    BOOST_TEST(number.front() == 11);
}
#endif

BOOST_AUTO_TEST_CASE(a_failed_call_names_itself_and_its_status) {
    const auto empty_buffer = [] { return rill::buffer(system::default_context(), 0); };
    BOOST_CHECK_EXCEPTION(empty_buffer(), rill::opencl_error,
                          [](const auto& error) { return error.error_code() == CL_INVALID_BUFFER_SIZE; });
    BOOST_TEST(refuses("for 0 bytes failed with CL_INVALID_BUFFER_SIZE", empty_buffer));
    BOOST_TEST(refuses("clFinish failed with CL_INVALID_COMMAND_QUEUE", [] { rill::command_queue().finish(); }));
    BOOST_TEST(rill::opencl_error::to_string(-9999) == "OpenCL status -9999");
}

BOOST_AUTO_TEST_CASE(a_missing_kernel_is_named_beside_those_that_exist) {
    const auto compiled = rill::program::build_with_source(add_source, system::default_context());
    BOOST_TEST(refuses("no kernel named subtract. It has: add", [&] { compiled.create_kernel("subtract"); }));
}

BOOST_AUTO_TEST_CASE(a_build_failure_carries_the_log_and_the_line) {
    const auto build = [] {
        rill::program::build_with_source("__kernel void broken(__global int* x) {\n"
                                         "    x[0] = 1;\n"
                                         "    x[1] = undeclared + 41;\n"
                                         "}",
                                         system::default_context());
    };
    BOOST_CHECK_EXCEPTION(build(), rill::program_build_failure, [](const auto& error) {
        return error.error_code() == CL_BUILD_PROGRAM_FAILURE &&
               error.build_log().find("undeclared") != std::string::npos;
    });
    BOOST_TEST(refuses("3 |     x[1] = undeclared + 41;", build));
}

BOOST_AUTO_TEST_CASE(logs_of_different_compilers_are_annotated) {
    const auto annotated = [](std::string_view log) { return rill::detail::annotate_build_log(log, "one\ntwo"); };
    BOOST_TEST(annotated("<kernel>:2:5: error: no") == "<kernel>:2:5: error: no\n    2 | two\n");
    BOOST_TEST(annotated("error: /tmp/a.cl:1:7: no\n") == "error: /tmp/a.cl:1:7: no\n    1 | one\n");
    BOOST_TEST(annotated("builtins.h:900:1: note: here") == "builtins.h:900:1: note: here\n");
    BOOST_TEST(annotated("ptxas error:") == "ptxas error:\n");
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
