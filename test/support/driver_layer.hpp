// A layer between the tests and the OpenCL loader, which counts what is made and makes chosen calls fail.
#pragma once

#include <rill/core/opencl.hpp>

#include <cstdint>
#include <functional>

namespace layer {

/// Since the program began.
std::size_t builds();
std::size_t allocations();
std::size_t allocated_bytes();

/// Of the objects to which the program holds a reference.
std::size_t live_objects();
std::size_t live_contexts();
std::size_t live_bytes();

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

    /// What a call of this kind is to give.
    cl_int verdict(call kind);

private:
    call kind_;
    std::size_t skipped_, count_, seen_ = 0;
    cl_int status_;
};

} // namespace layer
