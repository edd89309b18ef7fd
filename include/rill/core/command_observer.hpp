// Lets the runtime hear of a thread's commands and waits, while that runs the body of a loop which is being recorded.
#pragma once

#include <rill/core/body.hpp>
#include <rill/core/shared_state.hpp>

namespace rill::detail {

class command_observer {
public:
    command_observer() = default;
    command_observer(const command_observer&) = delete;
    command_observer& operator=(const command_observer&) = delete;
    virtual ~command_observer() = default;

    /// Comes before anything that no plan describes.
    virtual void before_command() = 0;

    virtual void after_wait() = 0;
};

inline void before_command() {
    if (this_thread().observer) this_thread().observer->before_command();
}

} // namespace rill::detail
