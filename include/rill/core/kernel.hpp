// A program's entry points, and what they take as arguments. `program.hpp` includes this and makes them.
#pragma once

#include <rill/core/buffer.hpp>
#include <rill/core/image_format.hpp>
#include <rill/core/storable.hpp>
#include <rill/core/svm.hpp>

#include <type_traits>

namespace rill {

class program;

/// The argument for a `__local T*` parameter.
template <detail::storable T>
class local_buffer {
public:
    /// Each work-group gets `count` elements.
    explicit local_buffer(std::size_t count) : count_(count) {}

    /// In elements.
    std::size_t size() const noexcept { return count_; }

private:
    std::size_t count_;
};

/// One entry point of a program, with its arguments. Two threads must not set the arguments of one kernel at once.
class kernel : public detail::handle<cl_kernel, clRetainKernel, clReleaseKernel> {
public:
    using handle::handle;
    kernel() = default;

    /// The kernel `name` of a built program.
    kernel(const program& source, const std::string& name);

    /// Builds `source` and gives its kernel `name`.
    static kernel create_with_source(const std::string& source, const std::string& name, const context& owner);

    /// The answer of `clGetKernelInfo`.
    template <detail::info_answer T>
    T get_info(cl_kernel_info name) const {
        return detail::info<T>("clGetKernelInfo", clGetKernelInfo, get(), name);
    }

    /// The same, in the type that OpenCL gives for `Name`.
    template <unsigned Name>
    detail::info_t<Name> get_info() const {
        return get_info<detail::info_t<Name>>(Name);
    }

    /// The answer of `clGetKernelArgInfo`. The program must have been built with `-cl-kernel-arg-info`.
    template <detail::info_answer T>
    T get_arg_info(std::size_t index, cl_kernel_arg_info name) const {
        return detail::info<T>("clGetKernelArgInfo", clGetKernelArgInfo, get(), static_cast<cl_uint>(index), name);
    }

    /// The answer of `clGetKernelWorkGroupInfo`.
    template <detail::info_answer T>
    T get_work_group_info(const device& target, cl_kernel_work_group_info name) const {
        return detail::info<T>("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo, get(), target.get(), name);
    }

    /// @name Single answers of `get_info`
    /// @{
    std::string name() const;
    std::size_t arity() const { return get_info<unsigned>(CL_KERNEL_NUM_ARGS); }
    program get_program() const;
    context get_context() const { return context(get_info<cl_context>(CL_KERNEL_CONTEXT)); }
    /// @}

    /// Sets an argument to these bytes.
    void set_arg(std::size_t index, std::size_t bytes, const void* value) {
        detail::check(clSetKernelArg(get(), static_cast<cl_uint>(index), bytes, value), "clSetKernelArg");
    }

    /// @name Set an argument to a value, a buffer, an image, a sampler, local memory or a container's buffer
    /// @{
    template <class T>
        requires std::is_trivially_copyable_v<T>
    void set_arg(std::size_t index, const T& value) {
        set_arg(index, sizeof(T), &value); // NOLINT(bugprone-sizeof-expression): T may be a handle
    }

    void set_arg(std::size_t index, const memory_object& memory) { set_arg(index, memory.get()); }
    void set_arg(std::size_t index, const image_sampler& sampler) { set_arg(index, sampler.get()); }

    template <class T>
    void set_arg(std::size_t index, const local_buffer<T>& local) {
        if (local.size() > SIZE_MAX / sizeof(T)) detail::refuse(local.size(), " elements do not fit local memory");
        set_arg(index, local.size() * sizeof(T), nullptr);
    }

    template <class Container>
        requires requires(const Container& container) { container.get_buffer(); }
    void set_arg(std::size_t index, const Container& container) {
        set_arg(index, container.get_buffer());
    }
    /// @}

    /// Sets the first arguments, in order.
    template <class... Args>
    void set_args(const Args&... args) {
        std::size_t index = 0;
        (set_arg(index++, args), ...);
    }

#ifdef CL_VERSION_2_0
    /// @name Set an argument to an address in shared virtual memory
    /// @{
    void set_arg_svm_ptr(std::size_t index, const void* address) {
        detail::check(clSetKernelArgSVMPointer(get(), static_cast<cl_uint>(index), address),
                      "clSetKernelArgSVMPointer");
    }

    template <class T>
    void set_arg(std::size_t index, const svm_ptr<T>& address) {
        set_arg_svm_ptr(index, address.get());
    }
    /// @}

    /// Calls `clSetKernelExecInfo`, which names the shared virtual memory that the kernel reaches through pointers.
    void set_exec_info(cl_kernel_exec_info name, std::size_t bytes, const void* value) {
        detail::check(clSetKernelExecInfo(get(), name, bytes, value), "clSetKernelExecInfo");
    }
#endif

#ifdef CL_VERSION_2_1
    /// Another kernel, whose arguments start as this one's and are its own.
    kernel clone() const { return kernel(detail::create("clCloneKernel", clCloneKernel, get()), false); }
#endif
};

} // namespace rill

#ifndef RILL_COMPILED
#include <rill/core/kernel.ipp>
#endif
