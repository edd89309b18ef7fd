// What Rill does when the program starts and ends.
#pragma once

#include <rill/core/body.hpp>

namespace rill::detail {

/// It is made before the program's own static objects, and so destroyed after them.
class program_end {
public:
    program_end();

    program_end(const program_end&) = delete;
    program_end& operator=(const program_end&) = delete;

    /// An error of the device that no wait has thrown makes the program fail.
    ~program_end();

private:
    /// Waits for the used queues. PoCL compiles on its own threads as a kernel starts, and crashes if static
    /// destructors take its compiler away meanwhile. Only the main thread's own objects are sure to be destroyed before
    /// the statics that a driver makes late.
    struct finisher {
        ~finisher();
    };

    static inline bool has_finished_ = false;
};

inline const program_end end_of_program;

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/program_end.ipp>
#endif
