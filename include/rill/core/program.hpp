#pragma once

#include <rill/core/kernel.hpp>

namespace rill {

namespace detail {

/// The compiler's log, with the source line under each message that has a `:line:column:` in it.
[[gnu::cold]] std::string annotate_build_log(std::string_view log, std::string_view source);

[[gnu::cold]] std::string contents_of_file(const std::string& path);

} // namespace detail

/// OpenCL C source, or its compiled form.
class program : public detail::handle<cl_program, clRetainProgram, clReleaseProgram> {
public:
    using handle::handle;

    /// @name From source, which still has to be built
    /// @{
    static program create_with_source(const std::string& source, const context& owner);

    static program create_with_source_file(const std::string& path, const context& owner) {
        return create_with_source(detail::contents_of_file(path), owner);
    }
    /// @}

    /// @name From source, and built
    /// @{
    static program build_with_source(const std::string& source, const context& owner, const std::string& options = {});

    static program build_with_source_file(const std::string& path, const context& owner,
                                          const std::string& options = {});
    /// @}

    /// @name From what `binary()` gave for `target`, or for the first device. It still has to be built
    /// @{
    static program create_with_binary(const unsigned char* bytes, std::size_t size, const context& owner,
                                      const device& target = {});

    static program create_with_binary(const std::vector<unsigned char>& binary, const context& owner,
                                      const device& target = {});

    static program create_with_binary_file(const std::string& path, const context& owner, const device& target = {});
    /// @}

    /// Joins programs that `compile` has compiled into one that is built. Throws `program_build_failure`.
    static program link(const std::vector<program>& parts, const context& owner, const std::string& options = {});

    /// The answer of `clGetProgramInfo`.
    template <detail::info_answer T>
    T get_info(cl_program_info name) const {
        return detail::info<T>("clGetProgramInfo", clGetProgramInfo, get(), name);
    }

    /// The same, in the type that OpenCL gives for `Name`.
    template <unsigned Name>
    detail::info_t<Name> get_info() const {
        return get_info<detail::info_t<Name>>(Name);
    }

    /// The answer of `clGetProgramBuildInfo`.
    template <detail::info_answer T>
    T get_build_info(cl_program_build_info name, const device& target) const {
        return detail::info<T>("clGetProgramBuildInfo", clGetProgramBuildInfo, get(), target.get(), name);
    }

    /// @name Single answers of `get_info`
    /// @{
    std::string source() const;
    context get_context() const { return context(get_info<cl_context>(CL_PROGRAM_CONTEXT)); }

    std::vector<device> get_devices() const;
    /// @}

    /// Compiles for `target`, or for all of the program's devices. Throws `program_build_failure`.
    void build(const std::string& options = {}, const device& target = {});

    /// Compiles for `link`. Each of `headers` is a name for `#include` and its source. Throws `program_build_failure`.
    void compile(const std::string& options = {}, const std::vector<std::pair<std::string, program>>& headers = {});

    /// The compiler's messages for `target`, or for the first device.
    std::string build_log(const device& target = {}) const;

    /// The compiled form for `target`, or for the first device.
    std::vector<unsigned char> binary(const device& target = {}) const;

    /// The kernel `name` of this program, which must be built.
    kernel create_kernel(const std::string& name) const;

private:
    void check_compiled(cl_int status, const char* call, const device& target) const;
};

inline kernel::kernel(const program& source, const std::string& name) : kernel(source.create_kernel(name)) {}

inline program kernel::get_program() const { return program(get_info<cl_program>(CL_KERNEL_PROGRAM)); }

} // namespace rill

#ifndef RILL_COMPILED
#include <rill/core/program.ipp>
#endif
