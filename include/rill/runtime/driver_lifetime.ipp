#pragma once

#include <rill/runtime/driver_lifetime.hpp>

namespace rill::detail {

RILL_BODY void driver_lifetime::require_compiler(const device_traits& traits) {
    if (has_ended_ && traits.nvidia_architecture == 0)
        refuse("a static destructor needs a kernel that has not run before, but the compiler of ", traits.name,
               " has been destroyed. Make the same call once before the program ends");
}

} // namespace rill::detail
