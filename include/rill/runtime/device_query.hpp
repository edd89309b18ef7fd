// Asks the driver for a device's traits, and chooses its schedule.
#pragma once

#include <rill/core/device.hpp>
#include <rill/emit/device_traits.hpp>
#include <rill/runtime/environment.hpp>

namespace rill::detail {

[[gnu::cold]] device_traits traits_of(const device& target);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/device_query.ipp>
#endif
