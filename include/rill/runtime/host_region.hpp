// A stretch of the host's memory.
#pragma once

#include <algorithm>
#include <cstdint>

namespace rill::detail {

struct host_region {
    host_region(const void* start, std::size_t bytes, bool is_written = false)
        : first(reinterpret_cast<std::uintptr_t>(start)), last(first + bytes), writes(is_written) {}

    std::size_t bytes_shared_with(const host_region& other) const {
        const std::uintptr_t from = std::max(first, other.first);
        return std::max(from, std::min(last, other.last)) - from;
    }

    std::uintptr_t first, last;
    bool writes;
};

} // namespace rill::detail
