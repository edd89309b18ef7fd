#pragma once

#include <rill/core/context.hpp>

namespace rill {

RILL_BODY context::context(const device& target, const cl_context_properties* properties)
    : context(std::vector{target}, properties) {}

RILL_BODY context::context(const std::vector<device>& targets, const cl_context_properties* properties)
    : handle(create({targets.begin(), targets.end()}, properties), false) {}

RILL_BODY std::vector<device> context::get_devices() const {
    const auto ids = get_info<std::vector<cl_device_id>>(CL_CONTEXT_DEVICES);
    return {ids.begin(), ids.end()};
}

RILL_BODY cl_context context::create(const std::vector<cl_device_id>& ids, const cl_context_properties* properties) {
    return detail::create("clCreateContext", clCreateContext, properties, static_cast<cl_uint>(ids.size()), ids.data(),
                          nullptr, nullptr);
}

} // namespace rill
