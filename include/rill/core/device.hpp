// Devices and the platforms that hold them.
#pragma once

#include <rill/core/handle.hpp>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdlib>

namespace rill {

class platform;

namespace detail {

/// The parts of `text` between its separators. They may be empty, except the last.
std::vector<std::string> parts_between(std::string_view text, char separator);

/// `version` reads "OpenCL major.minor" and goes on as its vendor likes.
bool is_at_least(const std::string& version, long major, long minor);

/// A type with the shape of a `std::chrono::duration`, such as Boost.Chrono's.
template <class T>
concept duration_like = requires {
    typename T::rep;
    typename T::period;
};

template <duration_like Duration>
Duration from_nanoseconds(std::uint64_t count) {
    using period = std::ratio<Duration::period::num, Duration::period::den>;
    using standard = std::chrono::duration<typename Duration::rep, period>;
    return Duration(std::chrono::duration_cast<standard>(std::chrono::nanoseconds(count)).count());
}

/// Platforms live as long as the process, so there is no count to keep.
inline cl_int uncounted(cl_platform_id) { return CL_SUCCESS; }

} // namespace detail

/// An OpenCL device.
class device : public detail::handle<cl_device_id, clRetainDevice, clReleaseDevice> {
public:
    /// @name Bits of `type()`
    /// @{
    static constexpr cl_device_type cpu = CL_DEVICE_TYPE_CPU;
    static constexpr cl_device_type gpu = CL_DEVICE_TYPE_GPU;
    static constexpr cl_device_type accelerator = CL_DEVICE_TYPE_ACCELERATOR;
    /// @}

    using handle::handle;

    /// The answer of `clGetDeviceInfo`.
    template <detail::info_answer T>
    T get_info(cl_device_info name) const {
        return detail::info<T>("clGetDeviceInfo", clGetDeviceInfo, get(), name);
    }

    /// The same, in the type that OpenCL gives for `Name`.
    template <unsigned Name>
    detail::info_t<Name> get_info() const {
        return get_info<detail::info_t<Name>>(Name);
    }

    /// @name What it is
    /// @{
    cl_device_id id() const noexcept { return get(); }
    cl_device_type type() const { return get_info<cl_device_type>(CL_DEVICE_TYPE); }
    rill::platform platform() const;
    std::string name() const;
    std::string vendor() const;
    std::string profile() const;
    std::string version() const;
    std::string driver_version() const;
    std::vector<std::string> extensions() const;
    bool is_subdevice() const { return get_info<cl_device_id>(CL_DEVICE_PARENT_DEVICE) != nullptr; }
    /// @}

    /// Whether `extension` is one of `extensions()`.
    bool supports_extension(const std::string& extension) const;

    /// Whether it has at least this version of OpenCL.
    bool check_version(int major, int minor) const { return detail::is_at_least(version(), major, minor); }

    /// @name Its limits, with memory in bytes, the clock in MHz and the timer in nanoseconds
    /// @{
    unsigned address_bits() const { return get_info<unsigned>(CL_DEVICE_ADDRESS_BITS); }
    unsigned compute_units() const { return get_info<unsigned>(CL_DEVICE_MAX_COMPUTE_UNITS); }
    unsigned clock_frequency() const { return get_info<unsigned>(CL_DEVICE_MAX_CLOCK_FREQUENCY); }
    std::size_t max_work_group_size() const { return get_info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE); }
    unsigned max_work_item_dimensions() const { return get_info<unsigned>(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS); }
    std::uint64_t global_memory_size() const { return get_info<std::uint64_t>(CL_DEVICE_GLOBAL_MEM_SIZE); }
    std::uint64_t local_memory_size() const { return get_info<std::uint64_t>(CL_DEVICE_LOCAL_MEM_SIZE); }
    std::uint64_t max_memory_alloc_size() const { return get_info<std::uint64_t>(CL_DEVICE_MAX_MEM_ALLOC_SIZE); }
    std::size_t base_address_alignment() const { return get_info<unsigned>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8; }
    std::size_t profiling_timer_resolution() const;
    /// @}

    /// How many `T` it likes in one vector; zero if it has no `T`.
    template <class T>
        requires(std::is_arithmetic_v<T> && sizeof(T) <= 8)
    unsigned preferred_vector_width() const {
        // The queries are numbered in the order char, short, int, long, float, double.
        const cl_device_info first =
            std::integral<T> ? CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR : CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT;
        return get_info<unsigned>(first +
                                  static_cast<unsigned>(std::countr_zero(sizeof(T) / (std::integral<T> ? 1 : 4))));
    }

#ifdef CL_VERSION_2_1
    /// @name The host's clock as the device sees it, alone or after the device's own: in nanoseconds, or as durations
    /// @{
    std::uint64_t get_host_timer() const {
        cl_ulong host = 0;
        detail::check(clGetHostTimer(get(), &host), "clGetHostTimer");
        return host;
    }
    std::pair<std::uint64_t, std::uint64_t> get_device_and_host_timer() const {
        cl_ulong own = 0, host = 0;
        detail::check(clGetDeviceAndHostTimer(get(), &own, &host), "clGetDeviceAndHostTimer");
        return {own, host};
    }
    template <detail::duration_like Duration>
    Duration get_host_timer() const {
        return detail::from_nanoseconds<Duration>(get_host_timer());
    }
    template <detail::duration_like Duration>
    std::pair<Duration, Duration> get_device_and_host_timer() const {
        const auto [own, host] = get_device_and_host_timer();
        return {detail::from_nanoseconds<Duration>(own), detail::from_nanoseconds<Duration>(host)};
    }
    /// @}
#endif

    /// The sub-devices that `properties`, a list that ends in zero, describes.
    std::vector<device> partition(const cl_device_partition_property* properties) const;

    /// As many sub-devices of `units` compute units as fit.
    std::vector<device> partition_equally(std::size_t units) const;

    /// One sub-device for each of these numbers of compute units.
    std::vector<device> partition_by_counts(std::vector<std::size_t> units) const;

    /// One sub-device for each NUMA node or shared cache.
    std::vector<device> partition_by_affinity_domain(cl_device_affinity_domain domain) const;

private:
    std::vector<device> partition(cl_device_partition_property scheme, const std::vector<std::size_t>& values) const;
};

/// One vendor's OpenCL driver.
class platform : public detail::handle<cl_platform_id, detail::uncounted, detail::uncounted> {
public:
    using handle::handle;

    /// The answer of `clGetPlatformInfo`.
    template <detail::info_answer T>
    T get_info(cl_platform_info name) const {
        return detail::info<T>("clGetPlatformInfo", clGetPlatformInfo, get(), name);
    }

    /// The same, in the type that OpenCL gives for `Name`.
    template <unsigned Name>
    detail::info_t<Name> get_info() const {
        return get_info<detail::info_t<Name>>(Name);
    }

    /// @name What it is
    /// @{
    cl_platform_id id() const noexcept { return get(); }
    std::string name() const;
    std::string vendor() const;
    std::string profile() const;
    std::string version() const;
    std::vector<std::string> extensions() const;
    /// @}

    /// Whether `extension` is one of `extensions()`.
    bool supports_extension(const std::string& extension) const;

    /// Whether it has at least this version of OpenCL.
    bool check_version(int major, int minor) const { return detail::is_at_least(version(), major, minor); }

    /// The address of a function of one of its extensions, or null.
    void* get_extension_function_address(const char* function) const {
        return clGetExtensionFunctionAddressForPlatform(get(), function);
    }

    /// Hints that the compiler's memory may be freed. A later build loads it again.
    void unload_compiler() const { detail::check(clUnloadPlatformCompiler(get()), "clUnloadPlatformCompiler"); }

    /// How many `devices(type)` there are.
    std::size_t device_count(cl_device_type type = CL_DEVICE_TYPE_ALL) const;

    /// Its devices that have any of the bits of `type`.
    std::vector<device> devices(cl_device_type type = CL_DEVICE_TYPE_ALL) const;
};

inline platform device::platform() const { return rill::platform(get_info<cl_platform_id>(CL_DEVICE_PLATFORM)); }

} // namespace rill

#ifndef RILL_COMPILED
#include <rill/core/device.ipp>
#endif
