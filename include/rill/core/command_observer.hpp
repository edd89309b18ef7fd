// Lets the runtime hear of a thread's commands and waits, while that runs the body of a loop which is being recorded.
#pragma once

#include <rill/core/body.hpp>

namespace rill::detail {

class command_observer {
public:
    RILL_SHARED_STATE static inline thread_local command_observer* current = nullptr;

    command_observer() = default;
    command_observer(const command_observer&) = delete;
    command_observer& operator=(const command_observer&) = delete;
    virtual ~command_observer() = default;

    /// Comes before anything that no plan describes.
    virtual void before_command() = 0;

    virtual void after_wait() = 0;
};

inline void before_command() {
    if (command_observer::current) command_observer::current->before_command();
}

} // namespace rill::detail
