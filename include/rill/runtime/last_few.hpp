// Keeps recently used handles alive.
#pragma once

#include <rill/core/lists.hpp>

#include <array>
#include <mutex>

namespace rill::detail {

/// Holds on to the last `Count` different values that it was given. It is thread-safe.
template <class T, std::size_t Count>
class last_few {
public:
    void keep(const T& value) {
        T evicted; // released after the lock
        const std::lock_guard lock(mutex_);
        if (!contains(kept_, value)) evicted = std::exchange(kept_[given_++ % Count], value);
    }

    /// @name Places that are not in use hold null
    /// @{
    std::array<T, Count> all() {
        const std::lock_guard lock(mutex_);
        return kept_;
    }

    std::array<T, Count> take_all() {
        const std::lock_guard lock(mutex_);
        return std::exchange(kept_, {});
    }
    /// @}

private:
    std::mutex mutex_;
    std::array<T, Count> kept_;
    std::size_t given_ = 0;
};

} // namespace rill::detail
