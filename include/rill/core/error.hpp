// The exceptions for OpenCL's failures, and the one place where an OpenCL status becomes one.
#pragma once

#include <rill/core/fork_guard.hpp>
#include <rill/core/message.hpp>
#include <rill/core/opencl.hpp>
#include <rill/core/waits.hpp>

namespace rill {

/// There is no OpenCL device, or none that `RILL_DEVICE` names.
class no_device_found : public error {
public:
    using error::error;
};

namespace detail {

/// An error that holds an OpenCL status. The Boost.Compute drop-in uses this class as its `opencl_error`, so that it
/// catches what Rill throws. The members without bodies are defined there, in `compat/core/errors.hpp`.
class status_error : public error {
public:
    status_error(cl_int code, const std::string& message) : error(message), code_(code) {}
    explicit status_error(cl_int code);

    cl_int error_code() const noexcept { return code_; }
    std::string error_string() const;
    static std::string to_string(cl_int code);

private:
    cl_int code_;
};

} // namespace detail

/// An OpenCL call failed.
class opencl_error : public detail::status_error {
public:
    opencl_error(cl_int code, const std::string& message) : status_error(code, message) {}

    /// The message is the name of the status.
    explicit opencl_error(cl_int code) : opencl_error(code, to_string(code)) {}

    /// The status that the call gave.
    cl_int error_code() const noexcept { return status_error::error_code(); }

    /// That status by name.
    std::string error_string() const { return to_string(error_code()); }

    /// The name of a status, such as "CL_OUT_OF_RESOURCES".
    [[gnu::cold]] static std::string to_string(cl_int code);
};

/// A program did not compile. `what()` holds the compiler's log and the source lines that it points to.
class program_build_failure : public opencl_error {
public:
    program_build_failure(cl_int code, const std::string& message, const std::string& log)
        : opencl_error(code, message), log_(log) {}

    /// The compiler's messages, as it gave them.
    std::string build_log() const { return log_.what(); }

private:
    std::runtime_error log_; // a string that copies without throwing
};

namespace detail {

[[noreturn, gnu::cold]] void throw_status(cl_int status, const char* call);

inline void check(cl_int status, const char* call) {
    if (status != CL_SUCCESS) throw_status(status, call);
}

/// Throws in a process that was forked after its parent had used OpenCL, where a call to the driver would hang.
void require_own_driver();

/// Calls one of the functions that return an object and report their status through a last parameter.
template <class Function, class... Args>
auto create(const char* call, Function function, Args... args) {
    require_own_driver();
    cl_int status = CL_SUCCESS;
    const auto made = function(args..., &status);
    check(status, call);
    return made;
}

} // namespace detail
} // namespace rill

#ifndef RILL_COMPILED
#include <rill/core/error.ipp>
#endif
