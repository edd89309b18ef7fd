// Programs and their kernels.
#pragma once

#include <rill/core/buffer.hpp>

#include <algorithm>
#include <cstdlib>
#include <type_traits>

namespace rill {

class kernel;

namespace detail {

inline std::vector<std::string_view> split_lines(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
    }
    return lines;
}

/// The compiler's log, with the source line under each message that has a `:line:column:` in it.
[[gnu::cold]] inline std::string annotate_build_log(std::string_view log, std::string_view source) {
    const auto source_lines = split_lines(source);
    std::string annotated;
    for (const std::string_view line : split_lines(log)) {
        const std::string message(line);
        annotated += message + '\n';
        for (auto colon = message.find(':'); colon != std::string::npos; colon = message.find(':', colon + 1)) {
            char* end = nullptr;
            const std::size_t number = std::strtoull(&message[colon + 1], &end, 10);
            if (*end != ':' || number == 0) continue;
            if (number <= source_lines.size())
                annotated += concat("    ", number, " | ", source_lines[number - 1], '\n');
            break;
        }
    }
    return annotated;
}

} // namespace detail

/// OpenCL C source, or its compiled form.
class program : public detail::handle<cl_program, clRetainProgram, clReleaseProgram> {
public:
    using handle::handle;

    static program create_with_source(const std::string& source, const context& owner) {
        const char* text = source.c_str();
        return program(
            detail::create("clCreateProgramWithSource", clCreateProgramWithSource, owner.get(), 1U, &text, nullptr),
            false);
    }

    static program build_with_source(const std::string& source, const context& owner, const std::string& options = {}) {
        program made = create_with_source(source, owner);
        made.build(options);
        return made;
    }

    /// From what `binary()` gave. It still has to be built.
    static program create_with_binary(const std::vector<unsigned char>& binary, const context& owner,
                                      const device& target = {}) {
        const device chosen = target.get() ? target : owner.get_device();
        const unsigned char* bytes = binary.data();
        const std::size_t size = binary.size();
        return program(detail::create("clCreateProgramWithBinary", clCreateProgramWithBinary, owner.get(), 1U,
                                      &chosen.get(), &size, &bytes, nullptr),
                       false);
    }

    template <class T>
    T get_info(cl_program_info name) const {
        return detail::info<T>("clGetProgramInfo", clGetProgramInfo, get(), name);
    }

    template <class T>
    T get_build_info(cl_program_build_info name, const device& target) const {
        return detail::info<T>("clGetProgramBuildInfo", clGetProgramBuildInfo, get(), target.get(), name);
    }

    std::string source() const { return get_info<std::string>(CL_PROGRAM_SOURCE); }
    context get_context() const { return context(get_info<cl_context>(CL_PROGRAM_CONTEXT)); }

    std::vector<device> get_devices() const {
        const auto ids = get_info<std::vector<cl_device_id>>(CL_PROGRAM_DEVICES);
        return {ids.begin(), ids.end()};
    }

    /// Compiles for `target`, or for all of the program's devices. Throws `program_build_failure`.
    void build(const std::string& options = {}, const device& target = {}) {
        const cl_int status = clBuildProgram(get(), target.get() ? 1 : 0, target.get() ? &target.get() : nullptr,
                                             options.c_str(), nullptr, nullptr);
        if (status == CL_BUILD_PROGRAM_FAILURE) {
            const std::string log = build_log(target);
            throw program_build_failure(
                status, "rill: an OpenCL program did not compile:\n" + detail::annotate_build_log(log, source()), log);
        }
        detail::check(status, "clBuildProgram");
    }

    /// The compiler's messages for `target`, or for the first device.
    std::string build_log(const device& target = {}) const {
        return get_build_info<std::string>(CL_PROGRAM_BUILD_LOG, target.get() ? target : get_devices().front());
    }

    /// The compiled form for `target`, or for the first device.
    std::vector<unsigned char> binary(const device& target = {}) const {
        const auto devices = get_devices();
        const auto sizes = get_info<std::vector<std::size_t>>(CL_PROGRAM_BINARY_SIZES);
        std::vector<std::vector<unsigned char>> binaries(sizes.begin(), sizes.end());
        std::vector<unsigned char*> places(sizes.size());
        std::size_t wanted = 0;
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            places[i] = binaries[i].data();
            if (devices[i] == target) wanted = i;
        }
        detail::check(
            clGetProgramInfo(get(), CL_PROGRAM_BINARIES, places.size() * sizeof(void*), places.data(), nullptr),
            "clGetProgramInfo");
        return std::move(binaries[wanted]);
    }

    kernel create_kernel(const std::string& name) const;
};

/// One entry point of a program, with its arguments. Two threads must not set the arguments of one kernel at once.
class kernel : public detail::handle<cl_kernel, clRetainKernel, clReleaseKernel> {
public:
    using handle::handle;
    kernel() = default;

    kernel(const program& source, const std::string& name) : handle(create(source, name), false) {}

    template <class T>
    T get_info(cl_kernel_info name) const {
        return detail::info<T>("clGetKernelInfo", clGetKernelInfo, get(), name);
    }

    template <class T>
    T get_work_group_info(const device& target, cl_kernel_work_group_info name) const {
        return detail::info<T>("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo, get(), target.get(), name);
    }

    std::string name() const { return get_info<std::string>(CL_KERNEL_FUNCTION_NAME); }
    std::size_t arity() const { return get_info<unsigned>(CL_KERNEL_NUM_ARGS); }
    program get_program() const { return program(get_info<cl_program>(CL_KERNEL_PROGRAM)); }
    context get_context() const { return context(get_info<cl_context>(CL_KERNEL_CONTEXT)); }

    void set_arg(std::size_t index, std::size_t bytes, const void* value) {
        detail::check(clSetKernelArg(get(), static_cast<cl_uint>(index), bytes, value), "clSetKernelArg");
    }

    void set_arg(std::size_t index, const buffer& memory) { set_arg(index, sizeof(cl_mem), &memory.get()); }

    template <class T>
        requires std::is_trivially_copyable_v<T>
    void set_arg(std::size_t index, const T& value) {
        set_arg(index, sizeof(T), &value); // NOLINT(bugprone-sizeof-expression): T may be a handle
    }

    template <class... Args>
    void set_args(const Args&... args) {
        std::size_t index = 0;
        (set_arg(index++, args), ...);
    }

private:
    static cl_kernel create(const program& source, const std::string& name) {
        cl_int status = CL_SUCCESS;
        cl_kernel made = clCreateKernel(source.get(), name.c_str(), &status);
        if (status == CL_INVALID_KERNEL_NAME)
            throw opencl_error(status, detail::concat("rill: the program has no kernel named ", name, ". It has: ",
                                                      source.get_info<std::string>(CL_PROGRAM_KERNEL_NAMES)));
        detail::check(status, "clCreateKernel");
        return made;
    }
};

inline kernel program::create_kernel(const std::string& name) const { return {*this, name}; }

} // namespace rill
