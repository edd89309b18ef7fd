// What `RILL_LOG=time` prints and `RILL_LOG=trace` records: calls, builds, launches, transfers and waits.
#pragma once

#include <rill/runtime/environment.hpp>
#include <rill/runtime/process_state.hpp>

namespace rill::detail {

/// Does what `RILL_LOG` asks for, if that has not been done yet.
[[gnu::cold]] void start_profile();

/// Shows one command in the profile. Make it just before the command is enqueued.
class logged_command {
public:
    explicit logged_command(const command_queue& queue);

    /// Whether the command needs an event.
    explicit operator bool() const { return start_ != 0; }

    void end(const event& done, std::string_view name, std::size_t amount, const char* unit) const {
        if (start_) note(done, name, amount, unit);
    }

private:
    [[gnu::cold]] void begin();

    [[gnu::cold]] void note(const event& done, std::string_view name, std::size_t amount, const char* unit) const;

    const command_queue& queue_;
    std::int64_t start_ = 0;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/profile.ipp>
#endif
