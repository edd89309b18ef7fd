// The environment variables that Rill reads, other than the one for the disk cache.
#pragma once

#include <rill/core/device.hpp>

#include <cstdlib>

namespace rill::detail {

/// Empty when the variable is not set.
std::string environment(const char* name);

/// What `RILL_LOG`, a comma-separated list, asks to see.
struct log_topics {
    bool source = false;
    bool time = false;
    bool trace = false;

    bool times() const { return time || trace; }
};

const log_topics& logging();

/// Whether `RILL_CHECK` asks that the errors which only the device can see come from the call itself.
bool throws_at_once();

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/environment.ipp>
#endif
