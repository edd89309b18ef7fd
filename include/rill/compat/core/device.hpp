// Devices, platforms and contexts. Each of Boost.Compute's OpenCL objects derives from Rill's class of that name and
// converts from it, so the two interfaces take each other's objects.
#pragma once

#include <rill/compat/core/config.hpp>
#include <rill/core/context.hpp>

namespace boost::compute {

using std::size_t; // NOLINT(misc-unused-using-decls)

namespace detail {

template <class Own>
class object : public Own {
    using raw = std::remove_cvref_t<decltype(std::declval<Own>().get())>;

public:
    using Own::Own;
    object() = default;
    object(Own own) : Own(std::move(own)) {}

    /// Programs pass `&object.get()` to OpenCL and to other libraries, which take no pointer to const and may write.
    raw& get() const { return const_cast<raw&>(Own::get()); }

    /// Unlike Rill's, it converts further: a program may print the object, or order it in a map.
    operator raw() const { return get(); }
};

/// Rill's objects as the drop-in's.
template <class T>
std::vector<T> each_as(const auto& list) {
    return {list.begin(), list.end()};
}

} // namespace detail

class platform;

/// @name As Rill's
/// @{
class device : public detail::object<rill::device> {
public:
    enum type { cpu = CL_DEVICE_TYPE_CPU, gpu = CL_DEVICE_TYPE_GPU, accelerator = CL_DEVICE_TYPE_ACCELERATOR };

    using object::object;

    cl_device_type type() const { return object::type(); }
    compute::platform platform() const;
    std::vector<device> partition(const cl_device_partition_property* properties) const {
        return detail::each_as<device>(object::partition(properties));
    }
    std::vector<device> partition_equally(size_t units) const {
        return detail::each_as<device>(object::partition_equally(units));
    }
    std::vector<device> partition_by_counts(const std::vector<size_t>& units) const {
        return detail::each_as<device>(object::partition_by_counts(units));
    }
    std::vector<device> partition_by_affinity_domain(cl_device_affinity_domain domain) const {
        return detail::each_as<device>(object::partition_by_affinity_domain(domain));
    }
};

class platform : public detail::object<rill::platform> {
public:
    using object::object;

    std::vector<device> devices(cl_device_type type = CL_DEVICE_TYPE_ALL) const {
        return detail::each_as<device>(object::devices(type));
    }
};

inline platform device::platform() const { return object::platform(); }

class context : public detail::object<rill::context> {
public:
    using object::object;
    context() = default;
    explicit context(const std::vector<device>& targets, const cl_context_properties* properties = nullptr)
        : object(detail::each_as<rill::device>(targets), properties) {}

    std::vector<device> get_devices() const { return detail::each_as<device>(object::get_devices()); }
    device get_device() const { return object::get_device(); }
};
/// @}

namespace detail {

/// An object that lives in a context.
template <class Own>
class context_object : public object<Own> {
public:
    using object<Own>::object;

    context get_context() const { return Own::get_context(); }
};

} // namespace detail
} // namespace boost::compute
