// What Rill does when the program starts and ends.
#pragma once

#include <rill/runtime/process_state.hpp>

#include <cstdio>
#include <cstdlib>

namespace rill::detail {

/// It is made before the program's own static objects, and so destroyed after them.
class program_end {
public:
    program_end() {
        if (!device_error_thrower) device_error_thrower = [] { this_process().errors.throw_owed(); };
        static thread_local const finisher last_act;
    }

    program_end(const program_end&) = delete;
    program_end& operator=(const program_end&) = delete;

    /// An error of the device that no wait has thrown makes the program fail.
    ~program_end() {
        if (!has_finished_ || !this_process().errors.print_unheard()) return;

        static_cast<void>(std::fflush(nullptr));
        std::_Exit(EXIT_FAILURE);
    }

private:
    /// Waits for the used queues. PoCL compiles on its own threads as a kernel starts, and crashes if static
    /// destructors take its compiler away meanwhile. Only the main thread's own objects are sure to be destroyed before
    /// the statics that a driver makes late.
    struct finisher {
        ~finisher() {
            if (fork_guard::is_child()) return;
            for (const command_queue& each : this_process().used_queues.all())
                if (each) clFinish(each); // there is nobody left to tell of a failure
            ignoring_errors([] { this_process().errors.settle_oldest(); });
            ignoring_errors([] { this_process().trace_file.write_ended_commands(); });
            has_finished_ = true;
        }
    };

    static inline bool has_finished_ = false;
};

inline const program_end end_of_program;

} // namespace rill::detail
