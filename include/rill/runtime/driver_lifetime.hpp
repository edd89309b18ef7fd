// Detects that the drivers' static objects have been destroyed. The destructor of an older static object of the program
// runs after that, and may still call Rill.
#pragma once

#include <rill/core/message.hpp>
#include <rill/emit/device_traits.hpp>

#include <atomic>

namespace rill::detail {

class driver_lifetime {
public:
    /// Call it before the drivers are loaded, so that it is destroyed right after their statics.
    static void watch() { static const driver_lifetime watcher; }

    /// Throws if the drivers' statics are gone, since most drivers then crash in their compiler, which may run as late
    /// as a kernel's first launch. Only NVIDIA's compiler is known to survive.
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
