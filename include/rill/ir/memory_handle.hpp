// Device memory as a trace knows it: enough to tell what overlaps, and nothing of the driver's.
#pragma once

#include <cstddef>
#include <memory>

namespace rill::detail {

/// The base of the runtime's `storage`.
struct memory_handle {
    std::size_t bytes = 0;
    const void* allocation = nullptr; ///< the same for all parts of one buffer
    std::size_t origin = 0;           ///< where it starts in that, in bytes
    bool wide_aligned = true;         ///< starts on a 16-byte boundary
    bool is_temporary = false;        ///< stands for scratch memory, which it gets only while a plan runs

    bool shares_allocation_with(const memory_handle& other) const { return allocation == other.allocation; }
};

using shared_memory = std::shared_ptr<memory_handle>;

} // namespace rill::detail
