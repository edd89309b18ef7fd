// Remembers which calls are not new.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

namespace rill::detail {

/// The lengths of the last few traces of one function that were found not to depend on host state. Its address also
/// tells that function from others. It is thread-safe.
class vetted_lengths {
public:
    bool has(std::uint32_t length) const {
        return std::any_of(lengths_.begin(), lengths_.end(),
                           [&](const auto& each) { return each.load(std::memory_order_relaxed) == length; });
    }

    void add(std::uint32_t length) { lengths_[added_++ % lengths_.size()] = length; }

private:
    std::array<std::atomic<std::uint32_t>, 16> lengths_{};
    std::atomic<std::uint32_t> added_ = 0;
};

template <class F>
inline vetted_lengths history_of;

} // namespace rill::detail
