// Boost.Compute's exceptions.
#pragma once

#include <rill/compat/core/device.hpp>

namespace boost::compute::detail {

/// Boost.Compute's spelling of one word in the name of a status.
inline std::string spelled_out(std::string word, cl_int code) {
    if (word == "MEM") return "Memory";
    if (word == "PTR") return "Pointer";
    if (word == "ARG") return "Argument";
    if (word == "ARGS") return "Arguments";
    if (word == "OF") return "of";
    if (word == "INFO" && code == CL_PROFILING_INFO_NOT_AVAILABLE) return "Information";
    if (word == "GL" || word == "MIP") return word;
    for (std::size_t i = 1; i < word.size(); ++i) word[i] = static_cast<char>(word[i] - 'A' + 'a');
    return word;
}

} // namespace boost::compute::detail

inline std::string rill::detail::status_error::to_string(cl_int code) {
    if (code == CL_SUCCESS) return "Success";
    const std::string name = opencl_error::to_string(code);
    if (!name.starts_with("CL_")) return concat("Unknown OpenCL Error (", code, ')');
    std::string text;
    for (const std::string& word : parts_between(name.substr(3), '_'))
        text += concat(text.empty() ? "" : " ", boost::compute::detail::spelled_out(word, code));
    return text;
}

inline rill::detail::status_error::status_error(cl_int code) : status_error(code, to_string(code)) {}
inline std::string rill::detail::status_error::error_string() const { return to_string(code_); }

namespace boost::compute {

/// @name Rill's own, since it is Rill that throws them
/// @{
using opencl_error = rill::detail::status_error;
using program_build_failure = rill::program_build_failure;
/// @}

/// There is no device, or none that the environment asks for.
class no_device_found : public rill::no_device_found {
public:
    no_device_found() : rill::no_device_found("No OpenCL device found") {}
    explicit no_device_found(const rill::no_device_found& cause) : rill::no_device_found(cause) {}
};

/// A queue was offered as the default one too late.
class set_default_queue_error : public rill::error {
public:
    set_default_queue_error()
        : rill::error("rill: this queue cannot become the default one, since another default is in use already") {}
};

/// The device lacks an extension.
class unsupported_extension_error : public rill::error {
public:
    explicit unsupported_extension_error(const char* extension)
        : rill::error(rill::detail::concat("OpenCL extension ", extension, " not supported")), name_(extension) {}

    std::string extension_name() const { return name_.what(); }

private:
    std::runtime_error name_; // a string that copies without throwing
};

/// What a driver reports to a context's callback.
class context_error : public rill::error {
public:
    context_error(const context* owner, const char* message, const void* details, size_t size)
        : rill::error(message), owner_(owner), details_(details), size_(size) {}

    const context* get_context_ptr() const noexcept { return owner_; }
    const void* get_private_info_ptr() const noexcept { return details_; }
    size_t get_private_info_size() const noexcept { return size_; }

private:
    const context* owner_;
    const void* details_;
    size_t size_;
};

} // namespace boost::compute
