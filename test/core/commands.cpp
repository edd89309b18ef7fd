// A queue's commands beyond plain copies: events, boxes, mapping, images and shared virtual memory.
#include "../support/support.hpp"

#include <rill/core/future.hpp>
#include <rill/core/mapping.hpp>

#include <array>
#include <future>

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(commands)

using rill::dim;
using rill::image_format;
using support::random_values;
using support::refuses;
using support::same;

// NOLINTNEXTLINE(readability-container-size-empty): the comparison is what is tested
static_assert(dim(2, 3, 4).linear() == 24 && dim(2, 3)[1] == 3 && rill::extents<2>() == dim(0, 0));
static_assert(std::ranges::contiguous_range<rill::mapping<int>> && !std::copyable<rill::mapping<int>>);

struct on_a_queue {
    template <class T>
    rill::buffer buffer_of(std::vector<T> values) const {
        return {context, values.size() * sizeof(T), rill::buffer::copy_host_ptr, values.data()};
    }

    template <class T>
    std::vector<T> contents(const rill::buffer& memory) const {
        std::vector<T> values(memory.size() / sizeof(T));
        queue.enqueue_read_buffer(memory, 0, memory.size(), values.data());
        return values;
    }

    rill::context context = rill::system::default_context();
    rill::command_queue queue{context, context.get_device(), rill::command_queue::enable_profiling};
};

/// Drivers call back on their own threads, and when they like.
bool arrives(std::future<void> call) { return call.wait_for(std::chrono::seconds(30)) == std::future_status::ready; }

auto fulfilling(std::promise<void>& promise) {
    return [own = std::move(promise)]() mutable { own.set_value(); };
}

boost::test_tools::assertion_result has_images(boost::unit_test::test_unit_id id) {
    return support::needs(rill::system::default_device().get_info<bool>(CL_DEVICE_IMAGE_SUPPORT), "images", id);
}

#ifdef CL_VERSION_2_0
boost::test_tools::assertion_result has_svm(boost::unit_test::test_unit_id id) {
    const rill::device chosen = rill::system::default_device();
    return support::needs(chosen.check_version(2, 0) && chosen.get_info<std::uint64_t>(CL_DEVICE_SVM_CAPABILITIES) != 0,
                          "shared virtual memory", id);
}
#endif

BOOST_FIXTURE_TEST_CASE(a_user_event_holds_back_a_command_and_its_callback, on_a_queue) {
    const rill::buffer from = buffer_of<int>({7}), to = buffer_of<int>({0});
    const rill::user_event start(context);
    const rill::event copied = queue.enqueue_copy_buffer(from, to, 0, 0, sizeof(int), start);
    std::promise<void> promise;
    std::future<void> called = promise.get_future();
    copied.set_callback(fulfilling(promise));
    queue.flush();
    BOOST_TEST((called.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout));
    BOOST_TEST(start.get_status() == rill::event::submitted);
    BOOST_TEST(refuses("only a complete command", [&] { copied.duration<std::chrono::nanoseconds>(); }));

    start.set_status(rill::event::complete);
    rill::wait_for_all(start, copied);
    BOOST_TEST(arrives(std::move(called))); // NOLINT(bugprone-use-after-move): the macro loops once
    BOOST_TEST(contents<int>(to)[0] == 7);
    BOOST_TEST(copied.get_command_type() == cl_command_type{CL_COMMAND_COPY_BUFFER});
    const auto moment = [&](cl_profiling_info name) { return copied.get_profiling_info<std::int64_t>(name); };
    BOOST_TEST(copied.duration<std::chrono::nanoseconds>().count() ==
               moment(rill::event::profiling_command_end) - moment(rill::event::profiling_command_start));
}

BOOST_FIXTURE_TEST_CASE(waiting_for_a_failure_throws, on_a_queue) {
    const rill::user_event failed(context);
    failed.set_status(-42);
    BOOST_TEST(failed.status() == -42);
    BOOST_CHECK_THROW(failed.wait(), rill::opencl_error);
    BOOST_CHECK_THROW(rill::make_future(1, failed).get(), rill::opencl_error);
    BOOST_CHECK_THROW(rill::wait_list(failed).wait(), rill::opencl_error);
}

BOOST_FIXTURE_TEST_CASE(a_future_is_an_event_with_a_result, on_a_queue) {
    const rill::user_event done(context);
    std::promise<void> promise;
    std::future<void> called = promise.get_future();
    const rill::future<int> answer = rill::make_future(42, done).then(fulfilling(promise));
    const rill::future<void> plain = answer; // NOLINT(performance-unnecessary-copy-initialization)

    rill::wait_list list{answer, done};
    list.insert(plain);
    BOOST_TEST(std::count(list.begin(), list.end(), done) == 3);
    BOOST_TEST((list[2] == list.get_event_ptr()[0]));
    list.clear();
    BOOST_TEST((list.empty() && list.begin() == list.end() && !list.get_event_ptr()));

    done.set_status(rill::event::complete);
    BOOST_TEST((answer.valid() && answer.get() == 42));
    BOOST_TEST(arrives(std::move(called))); // NOLINT(bugprone-use-after-move): the macro loops once
    BOOST_TEST(refuses("no work behind it", [] { rill::future<int>().get(); }));
    BOOST_TEST(refuses("no work behind it", [&] { list.insert(rill::future<void>()); }));
}

BOOST_FIXTURE_TEST_CASE(a_callback_is_destroyed_if_the_driver_refuses_it, on_a_queue) {
    const auto token = std::make_shared<int>();
    BOOST_CHECK_THROW(rill::event().set_callback([token] {}), rill::opencl_error);
    BOOST_TEST(token.use_count() == 1);
}

BOOST_FIXTURE_TEST_CASE(a_buffer_calls_back_when_its_last_copy_goes, on_a_queue) {
    std::promise<void> promise;
    std::future<void> called = promise.get_future();
    rill::buffer first(context, 16), second = first;
    first.set_destructor_callback(fulfilling(promise));
    first = {};
    BOOST_TEST((called.wait_for(std::chrono::seconds(0)) == std::future_status::timeout));
    second = {};
    BOOST_TEST(arrives(std::move(called))); // NOLINT(bugprone-use-after-move): the macro loops once
}

BOOST_FIXTURE_TEST_CASE(a_sub_buffer_shares_memory_and_a_clone_does_not, on_a_queue) {
    const std::size_t step = context.get_device().base_address_alignment();
    auto want = random_values<char>(4 * step, 1, 99);
    const rill::buffer whole = buffer_of(want), clone = whole.clone(queue),
                       part = whole.create_subbuffer(0, step, 2 * step);
    const rill::buffer inner = part.create_subbuffer(0, step, 5);
    const char zero = 0;
    queue.enqueue_fill_buffer(inner, &zero, 1, 0, inner.size());
    queue.enqueue_migrate_memory_objects(1, &clone.get(), rill::command_queue::migrate_to_host);
    BOOST_TEST(same(contents<char>(clone), want));
    std::fill_n(&want[2 * step], 5, zero);
    BOOST_TEST(same(contents<char>(whole), want));

    BOOST_TEST(refuses("a buffer of 5 bytes has no 6 bytes from byte 0", [&] { inner.create_subbuffer(0, 0, 6); }));
    BOOST_TEST(refuses("has no", [&] { whole.create_subbuffer(0, step, SIZE_MAX); }));
    BOOST_TEST(
        refuses("byte 1, which is no multiple of " + std::to_string(step), [&] { whole.create_subbuffer(0, 1, 1); }));
}

BOOST_FIXTURE_TEST_CASE(a_fill_far_into_a_buffer_sets_exactly_its_bytes, on_a_queue) {
    constexpr std::size_t far = std::size_t{1} << 30;
    const rill::buffer large(context, far + 16);
    std::string seen(16, '.');
    queue.enqueue_write_buffer(large, far - 4, seen.size(), seen.data());
    queue.enqueue_fill_buffer(large, "ab", 2, far - 2, 10);
    BOOST_TEST(refuses("CL_INVALID_VALUE", [&] { queue.enqueue_fill_buffer(large, "xy", 2, far + 1, 2); }));
    BOOST_TEST(refuses("CL_INVALID_VALUE", [&] { queue.enqueue_fill_buffer(large, "xy", 2, far, 18); }));
    queue.enqueue_read_buffer(large, far - 4, seen.size(), seen.data());
    BOOST_TEST(seen == "..ababababab....");
}

BOOST_FIXTURE_TEST_CASE(boxes_are_read_written_and_copied, on_a_queue) {
    // Two slices of three rows of four bytes, each byte holding its own offset.
    std::vector<char> grid(24);
    std::iota(grid.begin(), grid.end(), char{0});
    const rill::buffer source = buffer_of(grid), target = buffer_of(std::vector<char>(12));

    std::vector<char> box(8), flat(6);
    queue.enqueue_read_buffer_rect(source, {1, 1}, {0}, dim(2, 2, 2), 4, 12, 0, 0, box.data());
    BOOST_TEST(same(box, std::array{5, 6, 9, 10, 17, 18, 21, 22}));
    const std::size_t origin[] = {3, 0, 1};
    queue.enqueue_read_buffer_rect_async(source, origin, {1}, {1, 3}, 4, 12, 2, 0, flat.data()).wait();
    BOOST_TEST(same(flat, std::array{0, 15, 0, 19, 0, 23}));

    queue.enqueue_write_buffer_rect(target, {1}, {0, 1}, {2, 2}, 3, 0, 4, 0, grid.data());
    queue.enqueue_write_buffer_rect_async(target, {0, 3}, {7}, {1}, 3, 0, 0, 0, grid.data());
    queue.enqueue_copy_buffer_rect(source, target, {0, 0, 1}, {2, 2}, {1, 2}, 4, 12, 3, 0);
    BOOST_TEST(same(contents<char>(target), std::array{0, 4, 5, 0, 8, 9, 0, 0, 12, 7, 0, 16}));
}

BOOST_FIXTURE_TEST_CASE(a_buffer_is_mapped_by_commands, on_a_queue) {
    const rill::buffer memory = buffer_of<int>({1, 2, 3});
    void* last = queue.enqueue_map_buffer(memory, rill::command_queue::map_write_invalidate_region, 8, 4);
    *static_cast<int*>(last) = 30;
    rill::event done = queue.enqueue_unmap_buffer(memory, last);

    void* all = queue.enqueue_map_buffer_async(memory, rill::command_queue::map_read, 0, 12, done, done);
    done.wait();
    BOOST_TEST(done.get_command_type() == cl_command_type{CL_COMMAND_MAP_BUFFER});
    BOOST_TEST(same(std::span(static_cast<int*>(all), 3), std::array{1, 2, 30}));
    queue.enqueue_unmap_mem_object(memory, all).wait();
}

BOOST_FIXTURE_TEST_CASE(a_mapping_is_a_host_range_until_it_ends, on_a_queue) {
    const rill::buffer memory = buffer_of<int>({9, 3, 1, 2, 0});
    {
        rill::mapping<int> middle(memory, 1, 3, queue), moved;
        moved = std::move(middle);
        BOOST_TEST(middle.empty()); // NOLINT(bugprone-use-after-move)
        std::ranges::sort(moved);
        BOOST_TEST(memory.get_info<unsigned>(CL_MEM_MAP_COUNT) == 1U);
    }
    BOOST_TEST(memory.get_info<unsigned>(CL_MEM_MAP_COUNT) == 0U);
    BOOST_TEST(same(rill::mapping<const int>(memory, rill::system::default_queue()), std::array{9, 1, 2, 3, 0}));
    BOOST_TEST(rill::mapping<int>(memory, 5, 0, queue).empty());
    BOOST_TEST(refuses("a buffer of 5 elements has no 3 elements from element 3",
                       [&] { return rill::mapping<int>(memory, 3, 3, queue); }));
}

BOOST_FIXTURE_TEST_CASE(a_host_function_runs_where_the_device_offers_that, on_a_queue) {
    int ran = 0, *flag = &ran;
    const auto run = [&] {
        queue.enqueue_native_kernel([](void* copy) { **static_cast<int**>(copy) = 1; }, &flag, sizeof flag).wait();
    };
    if (context.get_device().get_info<std::uint64_t>(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL) {
        run();
        BOOST_TEST(ran == 1);
    } else {
        BOOST_CHECK_THROW(run(), rill::opencl_error);
    }
}

constexpr image_format bytes_rgba(image_format::rgba, image_format::unsigned_int8);

template <std::size_t N>
void check_round_trip(const on_a_queue& on, const rill::basic_image<N>& image, const rill::extents<N>& size) {
    BOOST_TEST((image.size() == size && image.format() == bytes_rgba));
    BOOST_TEST(image.width() * image.height() * image.depth() == size.linear());
    BOOST_TEST(image.template get_info<std::size_t>(CL_IMAGE_ELEMENT_SIZE) == 4U);
    BOOST_TEST(image.is_supported_format(bytes_rgba, on.context));

    const auto pixels = random_values<std::uint32_t>(size.linear(), 0, UINT32_MAX);
    std::vector<std::uint32_t> back(pixels.size());
    on.queue.enqueue_write_image(image, image.origin(), size, pixels.data());
    const rill::basic_image<N> clone = image.clone(on.queue);
    const std::array<unsigned, 4> color{7, 7, 7, 7};
    on.queue.enqueue_fill_image(image, color.data(), image.origin(), size);
    on.queue.enqueue_read_image(clone, clone.origin(), size, back.data());
    BOOST_TEST(same(back, pixels));
    on.queue.enqueue_read_image(image, image.origin(), size, back.data());
    BOOST_TEST(same(back, std::vector(back.size(), 0x07070707U)));
}

BOOST_FIXTURE_TEST_CASE(images_of_each_dimension_keep_their_pixels, on_a_queue,
                        *boost::unit_test::precondition(has_images)) {
    check_round_trip(*this, rill::image1d(context, 7, bytes_rgba), dim(7));
    check_round_trip(*this, rill::image2d(context, 5, 3, bytes_rgba), dim(5, 3));
    check_round_trip(*this, rill::image3d(context, 4, 3, 2, bytes_rgba), dim(4, 3, 2));
    BOOST_TEST(!rill::image2d::is_supported_format(image_format(image_format::rgb, image_format::float32), context));
    BOOST_TEST(refuses("width is 1073741824 pixels", [&] { return rill::image2d(context, 1 << 30, 1, bytes_rgba); }));
}

BOOST_FIXTURE_TEST_CASE(parts_of_an_image_are_copied_and_mapped, on_a_queue,
                        *boost::unit_test::precondition(has_images)) {
    std::vector<int> padded{1, 2, 3, -1, 4, 5, 6, -1};
    const rill::image2d image(context, 3, 2, bytes_rgba, rill::image2d::copy_host_ptr, padded.data(), 16);
    const rill::buffer memory = buffer_of(std::vector<int>(5));
    queue.enqueue_copy_image_to_buffer(image, memory, {1, 0}, {2, 2}, 4);
    BOOST_TEST(same(contents<int>(memory), std::array{0, 2, 3, 5, 6}));
    queue.enqueue_copy_buffer_to_image(memory, image, 8, {0, 0}, {1, 2});

    std::size_t row_pitch = 0, slice_pitch = 0;
    auto* column = static_cast<int*>(
        queue.enqueue_map_image(image, rill::command_queue::map_write, {2, 0}, {1, 2}, row_pitch, slice_pitch));
    column[row_pitch / sizeof(int)] = 60;
    rill::event done = queue.enqueue_unmap_image(image, column);
    void* corner =
        queue.enqueue_map_image_async(image, rill::command_queue::map_read, {2, 1}, {1}, row_pitch, slice_pitch, done);
    done.wait();
    BOOST_TEST(*static_cast<int*>(corner) == 60);
    queue.enqueue_unmap_image(image, corner);

    queue.enqueue_read_image(image, image.origin(), image.size(), padded.data(), 16);
    BOOST_TEST(same(padded, std::array{3, 2, 3, -1, 5, 5, 60, -1}));
}

BOOST_FIXTURE_TEST_CASE(a_sampler_decides_what_lies_between_and_beyond_pixels, on_a_queue,
                        *boost::unit_test::precondition(has_images)) {
    auto sample = rill::kernel::create_with_source(R"(
        __kernel void sample_red(read_only image2d_t image, sampler_t how, float x, __global float* out) {
            *out = read_imagef(image, how, (float2)(x, 0.5f)).x;
        })",
                                                   "sample_red", context);
    std::array<float, 8> pixels{10, 0, 0, 0, 20, 0, 0, 0};
    const rill::image2d image(context, 2, 1, image_format(image_format::rgba, image_format::float32),
                              rill::image2d::read_only | rill::image2d::copy_host_ptr, pixels.data());
    const rill::buffer out(context, sizeof(float));
    using sampler = rill::image_sampler;
    const auto red_at = [&](float x, const sampler& how) {
        BOOST_TEST((how.get_context() == context));
        sample.set_args(image, how, x, out);
        queue.enqueue_task(sample);
        return contents<float>(out)[0];
    };
    BOOST_TEST(red_at(1, sampler(context, false, sampler::clamp_to_edge, sampler::linear)) == 15);
    BOOST_TEST(red_at(9, sampler(context, false, sampler::clamp_to_edge, sampler::nearest)) == 20);
    BOOST_TEST(red_at(9, sampler(context, false, sampler::clamp, sampler::nearest)) == 0);
    BOOST_TEST(red_at(1.25F, sampler(context, true, sampler::repeat, sampler::nearest)) == 10);
}

#ifdef CL_VERSION_2_0
BOOST_FIXTURE_TEST_CASE(shared_virtual_memory_serves_the_host_kernels_and_algorithms, on_a_queue,
                        *boost::unit_test::precondition(has_svm)) {
    const rill::svm_ptr<int> numbers = rill::svm_alloc<int>(context, 4);
    BOOST_TEST(((numbers + 3) - numbers == 3 && numbers + 1 - 1 == numbers && numbers.get_context() == context));
    const int five = 5;
    std::array<int, 4> host{1, 2};
    queue.enqueue_svm_fill(numbers.get(), &five, sizeof five, sizeof host);
    queue.enqueue_svm_memcpy_async(numbers.get(), host.data(), 2 * sizeof(int));
    queue.enqueue_svm_map(numbers.get(), sizeof host, rill::command_queue::map_write);
    numbers.get()[3] += 1;
    queue.enqueue_svm_unmap(numbers.get());

    auto negate =
        rill::kernel::create_with_source("__kernel void negate(__global int* x) { *x = -*x; }", "negate", context);
    negate.set_arg(0, numbers + 1);
    queue.enqueue_task(negate);
    queue.enqueue_svm_memcpy(host.data(), numbers.get(), sizeof host);
    BOOST_TEST(same(host, std::array{1, -2, 5, 6}));
    {
        const rill::buffer_view<int> view(
            rill::buffer(context, sizeof host, rill::buffer::use_host_ptr, numbers.get()));
        BOOST_TEST(rill::reduce(view, 0, queue) == 10);
    }
    queue.enqueue_svm_free(numbers.get()).wait();

    rill::svm_free(rill::svm_alloc<int>(context, 1));
    BOOST_TEST(!rill::svm_alloc<int>(context, 0).get());
    BOOST_TEST(refuses("no shared virtual memory for 4611686018427387905 elements of 4 bytes",
                       [&] { return rill::svm_alloc<int>(context, SIZE_MAX / 4 + 2); }));
}

BOOST_FIXTURE_TEST_CASE(mapping_shared_virtual_memory_throws_a_kernels_error, on_a_queue,
                        *boost::unit_test::precondition(has_svm)) {
    const rill::svm_ptr<int> number = rill::svm_alloc<int>(context, 1);
    const rill::buffer_view<int> zeros(buffer_of(std::vector{0, 0}));
    BOOST_TEST(refuses("divided by zero", [&] {
        rill::transform(zeros, zeros.begin(), 1 / rill::_1, queue);
        queue.enqueue_svm_map(number.get(), sizeof(int), rill::command_queue::map_read);
    }));
    queue.enqueue_svm_free(number.get()).wait();
}
#endif

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
