// The end of the drivers' own static objects, which comes before that of the program's older ones.
#pragma once

#include <rill/core/message.hpp>
#include <rill/emit/device_traits.hpp>

#include <atomic>

namespace rill::detail {

class driver_lifetime {
public:
    /// Call it before the drivers are loaded, so that it is destroyed right after their statics.
    static void watch() { static const driver_lifetime watcher; }

    /// Most drivers compile as late as a kernel's first launch, and crash without their statics. Only NVIDIA's is known
    /// to outlive them.
    static void require_compiler(const device_traits& traits);

    driver_lifetime(const driver_lifetime&) = delete;
    driver_lifetime& operator=(const driver_lifetime&) = delete;

private:
    driver_lifetime() = default;
    ~driver_lifetime() { has_ended_ = true; }

    static inline std::atomic<bool> has_ended_ = false;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/driver_lifetime.ipp>
#endif
