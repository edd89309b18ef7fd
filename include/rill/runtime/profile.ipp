#pragma once

#include <rill/runtime/profile.hpp>

namespace rill::detail {

inline std::int64_t nanoseconds_now() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

[[gnu::cold]] inline void print_time(const timeline::entry& what, std::int64_t nanoseconds, const char* remark = "") {
    const std::string line = concat("rill: ", what.call, what.call.empty() ? "" : ": ", what.name, ", ", what.amount,
                                    what.amount.empty() ? "" : ", ", nanoseconds / 1000, " us", remark, '\n');
    static_cast<void>(std::fputs(line.c_str(), stderr));
}

/// The `span_observer`. Whole calls go only to the trace, since each printed line names its call.
[[gnu::cold]] inline std::int64_t observe_span(const char* what, std::int64_t start) noexcept {
    const std::int64_t now = nanoseconds_now();
    if (!start || fork_guard::is_child()) return now;
    ignoring_errors([&] {
        const timeline::entry span{what, call_scope::current_name(), {}};
        if (logging().time && (span.name == "wait" || span.name == "build")) print_time(span, now - start);
        if (!logging().trace) return;
        this_process().trace_file.add(span, start, now);
        if (span.name == "wait") this_process().trace_file.write_ended_commands();
    });
    return now;
}

RILL_BODY void start_profile() {
    if (logging().trace) this_process().trace_file.open();
    if (logging().times() && !shared().span_observer) shared().span_observer = observe_span;
}

RILL_BODY logged_command::logged_command(const command_queue& queue) : queue_(queue) {
    if (logging().times()) begin();
}

RILL_BODY void logged_command::begin() {
    if (logging().time) clFinish(queue_); // a failure shows in the program's own next wait
    start_ = nanoseconds_now();
}

RILL_BODY void logged_command::note(const event& done, std::string_view name, std::size_t amount,
                                    const char* unit) const {
    const timeline::entry what{std::string(name), call_scope::current_name(), concat(amount, ' ', unit)};
    const bool has_times = (queue_.get_properties() & command_queue::enable_profiling) != 0;
    if (logging().time) {
        check(clWaitForEvents(1, &done.get()), "clWaitForEvents");
        if (has_times) print_time(what, done.duration<std::chrono::nanoseconds>().count());
        else print_time(what, nanoseconds_now() - start_, " by the host's clock, since the queue does not profile");
    }
    if (!logging().trace) return;
    if (has_times) this_process().trace_file.add(what, queue_, done, start_);
    else this_process().trace_file.add(what, start_, nanoseconds_now());
}

} // namespace rill::detail
