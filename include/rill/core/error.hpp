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

/// An error that holds a status. C++ catches only by base, so another interface to the same objects catches this one,
/// and defines the members that put a status in its own words.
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
    [[gnu::cold]] static std::string to_string(cl_int code) {
#define RILL_DETAIL_STATUS(name)                                                                                       \
    case CL_##name: return "CL_" #name;
        switch (code) {
            RILL_DETAIL_STATUS(DEVICE_NOT_FOUND)
            RILL_DETAIL_STATUS(DEVICE_NOT_AVAILABLE)
            RILL_DETAIL_STATUS(COMPILER_NOT_AVAILABLE)
            RILL_DETAIL_STATUS(MEM_OBJECT_ALLOCATION_FAILURE)
            RILL_DETAIL_STATUS(OUT_OF_RESOURCES)
            RILL_DETAIL_STATUS(OUT_OF_HOST_MEMORY)
            RILL_DETAIL_STATUS(PROFILING_INFO_NOT_AVAILABLE)
            RILL_DETAIL_STATUS(MEM_COPY_OVERLAP)
            RILL_DETAIL_STATUS(IMAGE_FORMAT_MISMATCH)
            RILL_DETAIL_STATUS(IMAGE_FORMAT_NOT_SUPPORTED)
            RILL_DETAIL_STATUS(BUILD_PROGRAM_FAILURE)
            RILL_DETAIL_STATUS(MAP_FAILURE)
            RILL_DETAIL_STATUS(MISALIGNED_SUB_BUFFER_OFFSET)
            RILL_DETAIL_STATUS(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
            RILL_DETAIL_STATUS(COMPILE_PROGRAM_FAILURE)
            RILL_DETAIL_STATUS(LINKER_NOT_AVAILABLE)
            RILL_DETAIL_STATUS(LINK_PROGRAM_FAILURE)
            RILL_DETAIL_STATUS(DEVICE_PARTITION_FAILED)
            RILL_DETAIL_STATUS(KERNEL_ARG_INFO_NOT_AVAILABLE)
            RILL_DETAIL_STATUS(INVALID_VALUE)
            RILL_DETAIL_STATUS(INVALID_DEVICE_TYPE)
            RILL_DETAIL_STATUS(INVALID_PLATFORM)
            RILL_DETAIL_STATUS(INVALID_DEVICE)
            RILL_DETAIL_STATUS(INVALID_CONTEXT)
            RILL_DETAIL_STATUS(INVALID_QUEUE_PROPERTIES)
            RILL_DETAIL_STATUS(INVALID_COMMAND_QUEUE)
            RILL_DETAIL_STATUS(INVALID_HOST_PTR)
            RILL_DETAIL_STATUS(INVALID_MEM_OBJECT)
            RILL_DETAIL_STATUS(INVALID_IMAGE_FORMAT_DESCRIPTOR)
            RILL_DETAIL_STATUS(INVALID_IMAGE_SIZE)
            RILL_DETAIL_STATUS(INVALID_SAMPLER)
            RILL_DETAIL_STATUS(INVALID_BINARY)
            RILL_DETAIL_STATUS(INVALID_BUILD_OPTIONS)
            RILL_DETAIL_STATUS(INVALID_PROGRAM)
            RILL_DETAIL_STATUS(INVALID_PROGRAM_EXECUTABLE)
            RILL_DETAIL_STATUS(INVALID_KERNEL_NAME)
            RILL_DETAIL_STATUS(INVALID_KERNEL_DEFINITION)
            RILL_DETAIL_STATUS(INVALID_KERNEL)
            RILL_DETAIL_STATUS(INVALID_ARG_INDEX)
            RILL_DETAIL_STATUS(INVALID_ARG_VALUE)
            RILL_DETAIL_STATUS(INVALID_ARG_SIZE)
            RILL_DETAIL_STATUS(INVALID_KERNEL_ARGS)
            RILL_DETAIL_STATUS(INVALID_WORK_DIMENSION)
            RILL_DETAIL_STATUS(INVALID_WORK_GROUP_SIZE)
            RILL_DETAIL_STATUS(INVALID_WORK_ITEM_SIZE)
            RILL_DETAIL_STATUS(INVALID_GLOBAL_OFFSET)
            RILL_DETAIL_STATUS(INVALID_EVENT_WAIT_LIST)
            RILL_DETAIL_STATUS(INVALID_EVENT)
            RILL_DETAIL_STATUS(INVALID_OPERATION)
            RILL_DETAIL_STATUS(INVALID_GL_OBJECT)
            RILL_DETAIL_STATUS(INVALID_BUFFER_SIZE)
            RILL_DETAIL_STATUS(INVALID_MIP_LEVEL)
            RILL_DETAIL_STATUS(INVALID_GLOBAL_WORK_SIZE)
            RILL_DETAIL_STATUS(INVALID_PROPERTY)
            RILL_DETAIL_STATUS(INVALID_IMAGE_DESCRIPTOR)
            RILL_DETAIL_STATUS(INVALID_COMPILER_OPTIONS)
            RILL_DETAIL_STATUS(INVALID_LINKER_OPTIONS)
            RILL_DETAIL_STATUS(INVALID_DEVICE_PARTITION_COUNT)
        default: return "OpenCL status " + std::to_string(code);
        }
#undef RILL_DETAIL_STATUS
    }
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

[[noreturn, gnu::cold]] inline void throw_status(cl_int status, const char* call) {
    throw opencl_error(status, concat("rill: ", call, " failed with ", opencl_error::to_string(status)));
}

inline void check(cl_int status, const char* call) {
    if (status != CL_SUCCESS) throw_status(status, call);
}

/// Comes before a call that would hang in a forked child.
inline void require_own_driver() {
    fork_guard::watch();
    if (fork_guard::is_child())
        refuse("this process was forked from one that had used OpenCL, and a driver does not survive that. Fork before "
               "the first use, or call exec in the child");
}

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
