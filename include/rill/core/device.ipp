#pragma once

#include <rill/core/device.hpp>
#include <rill/core/lists.hpp>

namespace rill::detail {

RILL_BODY std::vector<std::string> parts_between(std::string_view text, char separator) {
    std::vector<std::string> parts;
    while (!text.empty()) {
        parts.emplace_back(text.substr(0, text.find(separator)));
        text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
    }
    return parts;
}

inline std::vector<std::string> listed_words(std::string_view list) {
    std::vector<std::string> words = parts_between(list, ' ');
    erase_equal(words, "");
    return words;
}

/// Whether `word` is one of the space-separated words of `list`.
inline bool has_word(const std::string& list, const std::string& word) {
    return (' ' + list + ' ').find(' ' + word + ' ') != std::string::npos;
}

RILL_BODY bool is_at_least(const std::string& version, long major, long minor) {
    char* dot = nullptr;
    const long has_major = std::strtol(version.c_str() + version.find(' ') + 1, &dot, 10);
    return has_major != major ? has_major > major : *dot == '.' && std::strtol(dot + 1, nullptr, 10) >= minor;
}

} // namespace rill::detail

namespace rill {

RILL_BODY std::string device::name() const { return get_info<std::string>(CL_DEVICE_NAME); }

RILL_BODY std::string device::vendor() const { return get_info<std::string>(CL_DEVICE_VENDOR); }

RILL_BODY std::string device::profile() const { return get_info<std::string>(CL_DEVICE_PROFILE); }

RILL_BODY std::string device::version() const { return get_info<std::string>(CL_DEVICE_VERSION); }

RILL_BODY std::string device::driver_version() const { return get_info<std::string>(CL_DRIVER_VERSION); }

RILL_BODY std::vector<std::string> device::extensions() const {
    return detail::listed_words(get_info<std::string>(CL_DEVICE_EXTENSIONS));
}

RILL_BODY bool device::supports_extension(const std::string& extension) const {
    return detail::has_word(get_info<std::string>(CL_DEVICE_EXTENSIONS), extension);
}

RILL_BODY std::size_t device::profiling_timer_resolution() const {
    return get_info<std::size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION);
}

RILL_BODY std::vector<device> device::partition(const cl_device_partition_property* properties) const {
    cl_uint count = 0;
    detail::check(clCreateSubDevices(get(), properties, 0, nullptr, &count), "clCreateSubDevices");
    std::vector<cl_device_id> ids(count);
    std::vector<device> parts;
    parts.reserve(count);
    detail::check(clCreateSubDevices(get(), properties, count, ids.data(), nullptr), "clCreateSubDevices");
    for (cl_device_id each : ids) parts.emplace_back(each, false);
    return parts;
}

RILL_BODY std::vector<device> device::partition_by_counts(std::vector<std::size_t> units) const {
    units.push_back(CL_DEVICE_PARTITION_BY_COUNTS_LIST_END);
    return partition(CL_DEVICE_PARTITION_BY_COUNTS, units);
}

RILL_BODY std::vector<device> device::partition(cl_device_partition_property scheme,
                                                const std::vector<std::size_t>& values) const {
    std::vector<cl_device_partition_property> properties(values.size() + 2);
    properties.front() = scheme;
    std::copy(values.begin(), values.end(), properties.begin() + 1);
    return partition(properties.data());
}

RILL_BODY std::string platform::name() const { return get_info<std::string>(CL_PLATFORM_NAME); }

RILL_BODY std::string platform::vendor() const { return get_info<std::string>(CL_PLATFORM_VENDOR); }

RILL_BODY std::string platform::profile() const { return get_info<std::string>(CL_PLATFORM_PROFILE); }

RILL_BODY std::string platform::version() const { return get_info<std::string>(CL_PLATFORM_VERSION); }

RILL_BODY std::vector<std::string> platform::extensions() const {
    return detail::listed_words(get_info<std::string>(CL_PLATFORM_EXTENSIONS));
}

RILL_BODY bool platform::supports_extension(const std::string& extension) const {
    return detail::has_word(get_info<std::string>(CL_PLATFORM_EXTENSIONS), extension);
}

RILL_BODY std::size_t platform::device_count(cl_device_type type) const {
    cl_uint count = 0;
    const cl_int status = clGetDeviceIDs(get(), type, 0, nullptr, &count);
    if (status == CL_DEVICE_NOT_FOUND) return 0;
    detail::check(status, "clGetDeviceIDs");
    return count;
}

RILL_BODY std::vector<device> platform::devices(cl_device_type type) const {
    std::vector<cl_device_id> ids(device_count(type));
    if (ids.empty()) return {};
    detail::check(clGetDeviceIDs(get(), type, static_cast<cl_uint>(ids.size()), ids.data(), nullptr), "clGetDeviceIDs");
    return {ids.begin(), ids.end()};
}

RILL_BODY std::vector<device> device::partition_equally(std::size_t units) const {
    return partition(CL_DEVICE_PARTITION_EQUALLY, {units});
}

RILL_BODY std::vector<device> device::partition_by_affinity_domain(cl_device_affinity_domain domain) const {
    return partition(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, {domain});
}

} // namespace rill
