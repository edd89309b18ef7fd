// A layer between the tests and the OpenCL loader, which counts what is made, makes chosen calls fail, and
// disguises the device as a lesser one.
#pragma once

#include <rill/core/opencl.hpp>

#include <cstdint>
#include <functional>

namespace layer {

/// These three count from the start of the program.
std::size_t builds();
std::size_t allocations();
std::size_t allocated_bytes();

/// These three count the OpenCL objects to which the program holds a reference.
std::size_t live_objects();
std::size_t live_contexts();
std::size_t live_bytes();

/// Has the next build of a program call `pause` first, on the thread that builds.
void before_next_build(std::function<void()> pause);

enum class call : std::uint8_t {
    allocation,
    build, ///< of a program, or of a kernel in it
    enqueue,
};

/// While it lives, `skipped` calls of one kind pass, and then `count` fail with `status`.
class fault {
public:
    fault(call kind, std::size_t skipped, cl_int status, std::size_t count = 1);
    fault(const fault&) = delete;
    fault& operator=(const fault&) = delete;
    ~fault();

    bool has_struck() const { return seen_ > skipped_; }

    /// Counts a call of this kind, and gives the status that it must fail with, or CL_SUCCESS.
    cl_int verdict(call kind);

private:
    call kind_;
    std::size_t skipped_, count_, seen_ = 0;
    cl_int status_;
};

/// What a device claims and enforces in the place of its own abilities.
struct guise {
    bool lacks_double = false, lacks_long_atomics = false, flushes_denormals = false;
    bool lacks_long = false; ///< it has the embedded profile
    std::size_t kernel_group_limit = SIZE_MAX;
};

/// The limits of Apple's GPUs and those of phones. With `RILL_TEST_MODEST` set, every device has them by default.
inline constexpr guise modest{
    .lacks_double = true, .lacks_long_atomics = true, .flushes_denormals = true, .kernel_group_limit = 64};

/// While it lives, every device has the limits of a guise. Rill queries a device once for each context, so a test must
/// make a new context to see them.
class disguise {
public:
    explicit disguise(const guise& worn);
    disguise(const disguise&) = delete;
    disguise& operator=(const disguise&) = delete;
    ~disguise();

private:
    guise before_;
};

} // namespace layer
