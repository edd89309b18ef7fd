// A driver's threads and locks do not survive `fork`, so a child that called it would wait for ever.
#pragma once

#include <rill/core/shared_state.hpp>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace rill::detail {

class fork_guard {
public:
    /// Call it before any use of a driver.
    static void watch() {
#ifndef _WIN32
        [[maybe_unused]] static const int status = pthread_atfork(nullptr, nullptr, [] { shared().is_forked = true; });
#endif
    }

    /// Whether this process was forked from one that had used a driver.
    static bool is_child() { return shared().is_forked; }
};

} // namespace rill::detail
