// A driver's threads and locks do not survive `fork`, so a child that called it would wait for ever.
#pragma once

#include <rill/core/body.hpp>

#include <pthread.h>

namespace rill::detail {

class fork_guard {
public:
    /// Call it before any use of a driver.
    static void watch() {
        [[maybe_unused]] static const int status = pthread_atfork(nullptr, nullptr, [] { is_child_ = true; });
    }

    /// Whether this process was forked from one that had used a driver.
    static bool is_child() { return is_child_; }

private:
    RILL_SHARED_STATE static inline bool is_child_ = false;
};

} // namespace rill::detail
