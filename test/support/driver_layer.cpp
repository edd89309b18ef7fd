// A program's own definition of an OpenCL function hides the loader's.
#include "driver_layer.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

namespace layer {
namespace {

struct object {
    std::size_t references = 0, bytes = 0;
    bool is_context = false;
};

struct ledger {
    std::mutex mutex;
    std::unordered_map<const void*, object> objects;
    std::size_t builds = 0, allocations = 0, allocated_bytes = 0;
    fault* armed = nullptr;
    std::function<void()> pause;
    guise worn = std::getenv("RILL_TEST_MODEST") ? modest : guise{};
};

ledger& the_ledger() {
    static auto& all = *new ledger; // outlives static destructors
    return all;
}

auto in_ledger(const auto& use) {
    const std::lock_guard lock(the_ledger().mutex);
    return use(the_ledger());
}

template <class Handle>
void note_reference(Handle held, std::size_t bytes = 0) {
    if (!held) return;
    in_ledger([&](ledger& all) {
        object& known = all.objects[held];
        known = {known.references + 1, known.bytes + bytes, std::is_same_v<Handle, cl_context>};
    });
}

/// Objects that were made by a function that the layer does not have are unknown to it.
void note_release(const void* held) {
    in_ledger([&](ledger& all) {
        const auto known = all.objects.find(held);
        if (known != all.objects.end() && --known->second.references == 0) all.objects.erase(known);
    });
}

cl_int verdict_on(call kind) {
    return in_ledger([&](ledger& all) { return all.armed ? all.armed->verdict(kind) : CL_SUCCESS; });
}

guise worn() { return in_ledger(std::mem_fn(&ledger::worn)); }

/// Changes each `word` in an answer to another of the same length.
void overwrite(char* answer, const char* word, const char* other) {
    while ((answer = std::strstr(answer, word))) std::copy_n(other, std::strlen(word), answer);
}

template <class Function>
Function* original(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// `make` calls a function that gives an object and sets `*status`.
auto made_unless_faulty(call kind, cl_int* status, const auto& make) {
    const cl_int verdict = verdict_on(kind);
    if (verdict == CL_SUCCESS) return make();
    if (status) *status = verdict;
    return decltype(make()){};
}

std::size_t sum_over_objects(const auto& term) {
    return in_ledger([&](const ledger& all) {
        std::size_t sum = 0;
        for (const auto& each : all.objects) sum += term(each.second);
        return sum;
    });
}

} // namespace

std::size_t builds() { return in_ledger(std::mem_fn(&ledger::builds)); }
std::size_t allocations() { return in_ledger(std::mem_fn(&ledger::allocations)); }
std::size_t allocated_bytes() { return in_ledger(std::mem_fn(&ledger::allocated_bytes)); }
std::size_t live_contexts() { return sum_over_objects(std::mem_fn(&object::is_context)); }
std::size_t live_bytes() { return sum_over_objects(std::mem_fn(&object::bytes)); }

std::size_t live_objects() {
    return in_ledger([](const ledger& all) { return all.objects.size(); });
}

void before_next_build(std::function<void()> pause) {
    in_ledger([&](ledger& all) { all.pause = std::move(pause); });
}

fault::fault(call kind, std::size_t skipped, cl_int status, std::size_t count)
    : kind_(kind), skipped_(skipped), count_(count), status_(status) {
    in_ledger([&](ledger& all) { all.armed = this; });
}

fault::~fault() {
    in_ledger([](ledger& all) { all.armed = nullptr; });
}

disguise::disguise(const guise& worn)
    : before_(in_ledger([&](ledger& all) { return std::exchange(all.worn, worn); })) {}

disguise::~disguise() {
    in_ledger([&](ledger& all) { all.worn = before_; });
}

cl_int fault::verdict(call kind) {
    return kind == kind_ && ++seen_ > skipped_ && seen_ - skipped_ <= count_ ? status_ : CL_SUCCESS;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define LAYER_NEXT(function) static const auto next = original<decltype(function)>(#function)
#define LAYER_LIST(...) __VA_ARGS__

#define LAYER_COUNTED(Name, type)                                                                                      \
    extern "C" cl_int clRetain##Name(type held) {                                                                      \
        LAYER_NEXT(clRetain##Name);                                                                                    \
        note_reference(held);                                                                                          \
        return next(held);                                                                                             \
    }                                                                                                                  \
    extern "C" cl_int clRelease##Name(type held) {                                                                     \
        LAYER_NEXT(clRelease##Name);                                                                                   \
        note_release(held);                                                                                            \
        return next(held);                                                                                             \
    }
LAYER_COUNTED(Context, cl_context)
LAYER_COUNTED(CommandQueue, cl_command_queue)
LAYER_COUNTED(MemObject, cl_mem)
LAYER_COUNTED(Program, cl_program)
LAYER_COUNTED(Kernel, cl_kernel)
LAYER_COUNTED(Event, cl_event)

#define LAYER_CREATE(type, Name, parameters, arguments)                                                                \
    extern "C" type clCreate##Name(LAYER_LIST parameters, cl_int* status) {                                            \
        LAYER_NEXT(clCreate##Name);                                                                                    \
        type made = next(LAYER_LIST arguments, status);                                                                \
        note_reference(made);                                                                                          \
        return made;                                                                                                   \
    }
LAYER_CREATE(cl_context, Context,
             (const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
              void (*notify)(const char*, const void*, size_t, void*), void* data),
             (properties, count, devices, notify, data))
LAYER_CREATE(cl_command_queue, CommandQueue, (cl_context owner, cl_device_id device, cl_command_queue_properties flags),
             (owner, device, flags))
LAYER_CREATE(cl_program, ProgramWithSource, (cl_context owner, cl_uint count, const char** texts, const size_t* sizes),
             (owner, count, texts, sizes))

#define LAYER_ENQUEUE(Name, parameters, arguments, ...)                                                                \
    extern "C" cl_int clEnqueue##Name(LAYER_LIST parameters, cl_uint count, const cl_event* after, cl_event* done) {   \
        LAYER_NEXT(clEnqueue##Name);                                                                                   \
        __VA_ARGS__;                                                                                                   \
        cl_int status = verdict_on(call::enqueue);                                                                     \
        if (status == CL_SUCCESS) status = next(LAYER_LIST arguments, count, after, done);                             \
        if (status == CL_SUCCESS && done) note_reference(*done);                                                       \
        return status;                                                                                                 \
    }
LAYER_ENQUEUE(NDRangeKernel,
              (cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t* first, const size_t* size,
               const size_t* group),
              (queue, kernel, rank, first, size, group),
              if (group && *group > worn().kernel_group_limit) return CL_INVALID_WORK_GROUP_SIZE)
LAYER_ENQUEUE(ReadBuffer, (cl_command_queue queue, cl_mem from, cl_bool waits, size_t first, size_t bytes, void* to),
              (queue, from, waits, first, bytes, to))
LAYER_ENQUEUE(WriteBuffer,
              (cl_command_queue queue, cl_mem to, cl_bool waits, size_t first, size_t bytes, const void* from),
              (queue, to, waits, first, bytes, from))
LAYER_ENQUEUE(CopyBuffer, (cl_command_queue queue, cl_mem from, cl_mem to, size_t first, size_t place, size_t bytes),
              (queue, from, to, first, place, bytes))
LAYER_ENQUEUE(FillBuffer,
              (cl_command_queue queue, cl_mem to, const void* pattern, size_t period, size_t first, size_t bytes),
              (queue, to, pattern, period, first, bytes))
LAYER_ENQUEUE(MarkerWithWaitList, (cl_command_queue queue), (queue))
LAYER_ENQUEUE(BarrierWithWaitList, (cl_command_queue queue), (queue))

extern "C" void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool waits, cl_map_flags flags,
                                    size_t first, size_t bytes, cl_uint count, const cl_event* after, cl_event* done,
                                    cl_int* status) {
    LAYER_NEXT(clEnqueueMapBuffer);
    void* address = made_unless_faulty(call::enqueue, status, [&] {
        return next(queue, memory, waits, flags, first, bytes, count, after, done, status);
    });
    if (address && done) note_reference(*done);
    return address;
}

extern "C" cl_mem clCreateBuffer(cl_context owner, cl_mem_flags flags, size_t bytes, void* host, cl_int* status) {
    LAYER_NEXT(clCreateBuffer);
    cl_mem made = made_unless_faulty(call::allocation, status, [&] { return next(owner, flags, bytes, host, status); });
    note_reference(made, bytes);
    if (made) in_ledger([&](ledger& all) { ++all.allocations, all.allocated_bytes += bytes; });
    return made;
}

extern "C" cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                                 void (*notify)(cl_program, void*), void* data) {
    LAYER_NEXT(clBuildProgram);
    if (const auto pause = in_ledger([](ledger& all) { return ++all.builds, std::exchange(all.pause, {}); })) pause();
    const cl_int verdict = verdict_on(call::build);
    std::string all = options ? options : "";
    if (worn().flushes_denormals) all += " -cl-denorms-are-zero";
    return verdict == CL_SUCCESS ? next(program, count, devices, all.c_str(), notify, data) : verdict;
}

extern "C" cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
    LAYER_NEXT(clCreateKernel);
    cl_kernel made = made_unless_faulty(call::build, status, [&] { return next(program, name, status); });
    note_reference(made);
    return made;
}

extern "C" cl_int clGetDeviceInfo(cl_device_id device, cl_device_info asked, size_t room, void* answer, size_t* size) {
    LAYER_NEXT(clGetDeviceInfo);
    const guise shown = worn();
    if (asked == CL_DEVICE_PROFILE && shown.lacks_long) {
        const std::string profile = "EMBEDDED_PROFILE";
        if (answer) std::memcpy(answer, profile.c_str(), std::min(room, profile.size() + 1));
        if (size) *size = profile.size() + 1;
        return CL_SUCCESS;
    }
    const cl_int status = next(device, asked, room, answer, size);
    if (status != CL_SUCCESS || !answer) return status;
    auto* const abilities = static_cast<cl_device_fp_config*>(answer);
    if (asked == CL_DEVICE_DOUBLE_FP_CONFIG && shown.lacks_double) *abilities = 0;
    if (asked == CL_DEVICE_SINGLE_FP_CONFIG && shown.flushes_denormals)
        *abilities &= ~cl_device_fp_config{CL_FP_DENORM};
    if (asked == CL_DEVICE_EXTENSIONS && shown.lacks_double) overwrite(static_cast<char*>(answer), "fp64", "none");
    if (asked == CL_DEVICE_EXTENSIONS && shown.lacks_long_atomics)
        overwrite(static_cast<char*>(answer), "int64", "never");
    return status;
}

extern "C" cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info asked,
                                           size_t room, void* answer, size_t* size) {
    LAYER_NEXT(clGetKernelWorkGroupInfo);
    const cl_int status = next(kernel, device, asked, room, answer, size);
    auto* const limit = static_cast<std::size_t*>(answer);
    if (status == CL_SUCCESS && limit && asked == CL_KERNEL_WORK_GROUP_SIZE)
        *limit = std::min(*limit, worn().kernel_group_limit);
    return status;
}

#pragma GCC diagnostic pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)

} // namespace layer
