// Tells the runtime of a thread's commands and waits while `iterate` records the body of a loop on that thread.
#pragma once

#include <rill/core/body.hpp>
#include <rill/core/function_ref.hpp>
#include <rill/core/shared_state.hpp>

namespace rill::detail {

/// Its functions are not virtual, because GCC would then compile the loop's recorder, and all that this calls, into
/// every unit that enqueues anything.
struct command_observer {
    /// Called before each command that is not a part of a recorded plan.
    function_ref<void()> before_command;

    function_ref<void()> after_wait;
};

inline void before_command() {
    if (this_thread().observer) this_thread().observer->before_command();
}

} // namespace rill::detail
