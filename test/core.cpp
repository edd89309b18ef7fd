// The OpenCL objects and their errors.
#include "support.hpp"

#include <array>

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

unsigned references(const rill::buffer& memory) { return memory.get_info<unsigned>(CL_MEM_REFERENCE_COUNT); }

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

BOOST_AUTO_TEST_CASE(a_failed_call_names_itself_and_its_status) {
    const auto empty_buffer = [] { return rill::buffer(system::default_context(), 0); };
    BOOST_CHECK_EXCEPTION(empty_buffer(), rill::opencl_error,
                          [](const auto& error) { return error.error_code() == CL_INVALID_BUFFER_SIZE; });
    BOOST_TEST(refuses("clCreateBuffer failed with CL_INVALID_BUFFER_SIZE", empty_buffer));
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
