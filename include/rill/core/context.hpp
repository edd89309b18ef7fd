#pragma once

#include <rill/core/device.hpp>

namespace rill {

/// The devices that share a set of buffers and programs.
class context : public detail::handle<cl_context, clRetainContext, clReleaseContext> {
public:
    using handle::handle;
    context() = default;

    /// A new context for one device. `properties` is null, or ends in zero.
    explicit context(const device& target, const cl_context_properties* properties = nullptr);

    /// The same for several devices of one platform.
    explicit context(const std::vector<device>& targets, const cl_context_properties* properties = nullptr);

    /// The answer of `clGetContextInfo`.
    template <detail::info_answer T>
    T get_info(cl_context_info name) const {
        return detail::info<T>("clGetContextInfo", clGetContextInfo, get(), name);
    }

    /// The same, in the type that OpenCL gives for `Name`.
    template <unsigned Name>
    detail::info_t<Name> get_info() const {
        return get_info<detail::info_t<Name>>(Name);
    }

    /// The devices that it was made for.
    std::vector<device> get_devices() const;

    /// The first of the context's devices.
    device get_device() const { return get_devices().front(); }

private:
    static cl_context create(const std::vector<cl_device_id>& ids, const cl_context_properties* properties);
};

} // namespace rill

#ifndef RILL_COMPILED
#include <rill/core/context.ipp>
#endif
