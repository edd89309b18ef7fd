#pragma once

#include <rill/runtime/process_state.hpp>
#include <rill/runtime/program_end.hpp>

#include <cstdio>
#include <cstdlib>

namespace rill::detail {

RILL_BODY program_end::program_end() {
    if (!shared().device_error_thrower) shared().device_error_thrower = [] { this_process().errors.throw_owed(); };
    static thread_local const finisher at_thread_end;
}

RILL_BODY program_end::~program_end() {
    if (!has_finished_ || !this_process().errors.print_unheard()) return;

    static_cast<void>(std::fflush(nullptr));
    std::_Exit(EXIT_FAILURE);
}

RILL_BODY program_end::finisher::~finisher() {
    if (fork_guard::is_child()) return;
    for (const command_queue& each : this_process().used_queues.all())
        if (each) clFinish(each); // there is nobody left to tell of a failure
    ignoring_errors([] { this_process().errors.settle_oldest(); });
    ignoring_errors([] { this_process().trace_file.write_ended_commands(); });
    has_finished_ = true;
}

} // namespace rill::detail
