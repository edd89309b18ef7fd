// Devices and the platforms that hold them.
#pragma once

#include <rill/core/handle.hpp>

namespace rill {

class platform;

/// An OpenCL device.
class device : public detail::handle<cl_device_id, clRetainDevice, clReleaseDevice> {
public:
    static constexpr cl_device_type cpu = CL_DEVICE_TYPE_CPU;
    static constexpr cl_device_type gpu = CL_DEVICE_TYPE_GPU;
    static constexpr cl_device_type accelerator = CL_DEVICE_TYPE_ACCELERATOR;

    using handle::handle;

    template <class T>
    T get_info(cl_device_info name) const {
        return detail::info<T>("clGetDeviceInfo", clGetDeviceInfo, get(), name);
    }

    cl_device_id id() const noexcept { return get(); }
    cl_device_type type() const { return get_info<cl_device_type>(CL_DEVICE_TYPE); }
    rill::platform platform() const;

    std::string name() const { return get_info<std::string>(CL_DEVICE_NAME); }
    std::string vendor() const { return get_info<std::string>(CL_DEVICE_VENDOR); }
    std::string version() const { return get_info<std::string>(CL_DEVICE_VERSION); }
    std::string driver_version() const { return get_info<std::string>(CL_DRIVER_VERSION); }

    bool supports_extension(const std::string& extension) const {
        return detail::lists(get_info<std::string>(CL_DEVICE_EXTENSIONS), extension);
    }

    unsigned compute_units() const { return get_info<unsigned>(CL_DEVICE_MAX_COMPUTE_UNITS); }
    std::size_t max_work_group_size() const { return get_info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE); }
    std::uint64_t global_memory_size() const { return get_info<std::uint64_t>(CL_DEVICE_GLOBAL_MEM_SIZE); }
    std::uint64_t local_memory_size() const { return get_info<std::uint64_t>(CL_DEVICE_LOCAL_MEM_SIZE); }
    std::uint64_t max_memory_alloc_size() const { return get_info<std::uint64_t>(CL_DEVICE_MAX_MEM_ALLOC_SIZE); }
};

namespace detail {

/// Platforms live as long as the process, so there is no count to keep.
inline cl_int uncounted(cl_platform_id) { return CL_SUCCESS; }

} // namespace detail

/// One vendor's OpenCL driver.
class platform : public detail::handle<cl_platform_id, detail::uncounted, detail::uncounted> {
public:
    using handle::handle;

    template <class T>
    T get_info(cl_platform_info name) const {
        return detail::info<T>("clGetPlatformInfo", clGetPlatformInfo, get(), name);
    }

    cl_platform_id id() const noexcept { return get(); }
    std::string name() const { return get_info<std::string>(CL_PLATFORM_NAME); }
    std::string vendor() const { return get_info<std::string>(CL_PLATFORM_VENDOR); }
    std::string version() const { return get_info<std::string>(CL_PLATFORM_VERSION); }

    bool supports_extension(const std::string& extension) const {
        return detail::lists(get_info<std::string>(CL_PLATFORM_EXTENSIONS), extension);
    }

    std::size_t device_count(cl_device_type type = CL_DEVICE_TYPE_ALL) const {
        cl_uint count = 0;
        const cl_int status = clGetDeviceIDs(get(), type, 0, nullptr, &count);
        if (status == CL_DEVICE_NOT_FOUND) return 0;
        detail::check(status, "clGetDeviceIDs");
        return count;
    }

    std::vector<device> devices(cl_device_type type = CL_DEVICE_TYPE_ALL) const {
        std::vector<cl_device_id> ids(device_count(type));
        if (ids.empty()) return {};
        detail::check(clGetDeviceIDs(get(), type, static_cast<cl_uint>(ids.size()), ids.data(), nullptr),
                      "clGetDeviceIDs");
        return {ids.begin(), ids.end()};
    }
};

inline platform device::platform() const { return rill::platform(get_info<cl_platform_id>(CL_DEVICE_PLATFORM)); }

} // namespace rill
