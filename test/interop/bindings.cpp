// Conversions between Rill's objects, raw handles and the Khronos C++ bindings.
#ifdef BINDINGS_FIRST
#include <CL/opencl.hpp>
#endif

#include <rill/algorithm/copy_async.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/core/mapping.hpp>

#include <CL/opencl.hpp>

#include "units.hpp"

static_assert(CL_TARGET_OPENCL_VERSION == CL_HPP_TARGET_OPENCL_VERSION, "Rill follows the program's version");

#define REQUIRE(...) ((__VA_ARGS__) ? void() : throw std::logic_error(#__VA_ARGS__))

namespace {

/// Every way of converting gives the same object. Each result holds one reference if the object `counts` them.
template <class Binding, class Object>
void check_conversions(const Object& object, cl_uint counts = 0) {
    const auto references = [&] {
        if constexpr (std::derived_from<Object, rill::memory_object>) return object.reference_count();
        else return counts ? object.template get_info<cl_uint>(counts) : 0;
    };
    const cl_uint before = references();
    {
        const typename Binding::cl_type raw = object;
        const Binding copied = object, direct(object), braced{object};
        REQUIRE(raw == object.get() && copied() == raw && direct() == raw && braced() == raw);

        const Object copied_back = copied, direct_back(direct), braced_back{braced}, from_raw(raw);
        Object assigned;
        assigned = copied;
        REQUIRE(copied_back == object && direct_back == object && braced_back == object);
        REQUIRE(from_raw == object && assigned == object);
        REQUIRE(!counts || references() == before + 8);
    }
    REQUIRE(references() == before);

    const Binding null = Object();
    REQUIRE(!null() && !Object(null));
}

void check_all_classes() {
    const rill::device device = rill::system::default_device();
    const rill::context context(device);
    const auto program = rill::program::build_with_source("__kernel void nothing() {}", context);
    check_conversions<cl::Platform>(device.platform());
    check_conversions<cl::Device>(device);
    check_conversions<cl::Context>(context, CL_CONTEXT_REFERENCE_COUNT);
    check_conversions<cl::CommandQueue>(rill::command_queue(context, device), CL_QUEUE_REFERENCE_COUNT);
    check_conversions<cl::Buffer>(rill::buffer(context, 16), CL_MEM_REFERENCE_COUNT);
    check_conversions<cl::Program>(program, CL_PROGRAM_REFERENCE_COUNT);
    check_conversions<cl::Kernel>(program.create_kernel("nothing"), CL_KERNEL_REFERENCE_COUNT);

    const rill::user_event event(context);
    check_conversions<cl::Event>(rill::event(event), CL_EVENT_REFERENCE_COUNT);
    check_conversions<cl::UserEvent>(event, CL_EVENT_REFERENCE_COUNT);
    event.set_status(rill::event::complete);
}

void check_images() {
    const rill::context& context = rill::system::default_context();
    if (!context.get_device().get_info<bool>(CL_DEVICE_IMAGE_SUPPORT)) {
        std::puts("Images are skipped, since the device has none");
        return;
    }
    const rill::image_format format = cl::ImageFormat(CL_RGBA, CL_FLOAT);
    const rill::image2d picture(context, 2, 2, format);
    check_conversions<cl::Memory>(rill::memory_object(picture), CL_MEM_REFERENCE_COUNT);
    check_conversions<cl::Image1D>(rill::image1d(context, 2, format), CL_MEM_REFERENCE_COUNT);
    check_conversions<cl::Image2D>(picture, CL_MEM_REFERENCE_COUNT);
    check_conversions<cl::Image3D>(rill::image3d(context, 2, 2, 2, format), CL_MEM_REFERENCE_COUNT);
    check_conversions<cl::Sampler>(rill::image_sampler(context, false, CL_ADDRESS_NONE, CL_FILTER_NEAREST),
                                   CL_SAMPLER_REFERENCE_COUNT);
}

void check_algorithms_on_the_programs_objects() {
    const cl::Device device = rill::system::default_device();
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    std::array<int, 4> numbers{1, 2, 3, 4};
    const cl::Buffer memory(context, CL_MEM_READ_WRITE, sizeof numbers);
    queue.enqueueWriteBuffer(memory, CL_FALSE, 0, sizeof numbers, numbers.data());

    const rill::buffer_view<int> view(memory);
    rill::reduce_into(view, view.begin(), 100, queue);
    queue.enqueueReadBuffer(memory, CL_TRUE, 0, sizeof numbers, numbers.data());
    REQUIRE(numbers == std::array{110, 2, 3, 4});

    cl::UserEvent start(context);
    const cl::Event copied =
        rill::copy_async(view.begin(), view.begin() + 1, view.begin() + 3, start, queue).get_event();
    start.setStatus(CL_COMPLETE);
    copied.wait();
    REQUIRE(rill::mapping<const int>(memory, queue)[3] == 110);
}

/// Whether or not the bindings throw, Rill does, and its own type.
void check_errors() {
    cl_int status = CL_SUCCESS;
    try {
        const rill::buffer empty(cl::Context(rill::system::default_context()), 0);
    } catch (const rill::opencl_error& error) {
        status = error.error_code();
    }
    REQUIRE(status == CL_INVALID_BUFFER_SIZE);
}

[[maybe_unused]] const auto registered = units().insert(
    units().end(), {check_all_classes, check_images, check_algorithms_on_the_programs_objects, check_errors});

} // namespace
