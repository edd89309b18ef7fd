#pragma once

#include <rill/core/command_queue.hpp>
#include <rill/core/storable.hpp>

namespace rill {
namespace detail {
struct map_to_host_function;
}

/// Elements of a buffer as a contiguous range on the host, for as long as this object lives. With a const `T` it is
/// read-only, and the device may read the buffer meanwhile; otherwise the device must leave the buffer alone.
///
/// Making one waits for the queue, and so does destroying it, after which every queue sees what the host wrote.
/// `map_to_host` makes one of a container.
template <detail::viewable T>
class mapping {
public:
    using value_type = std::remove_const_t<T>;
    using iterator = T*;

    /// Empty.
    mapping() = default;

    /// All the whole elements of `memory`.
    mapping(const buffer& memory, const command_queue& queue) : mapping(memory, 0, memory.size() / sizeof(T), queue) {}

    /// `count` elements from element `first`.
    mapping(const buffer& memory, std::size_t first, std::size_t count, const command_queue& queue) {
        const std::size_t all = memory.size() / sizeof(T);
        if (first > all || count > all - first)
            detail::refuse("a buffer of ", all, " elements has no ", count, " elements from element ", first);
        if (count == 0) return;
        const cl_map_flags flags = command_queue::map_read | (std::is_const_v<T> ? 0 : command_queue::map_write);
        held_ = {memory, queue, nullptr, count, nullptr};
        held_.address = queue.enqueue_map_buffer(memory, flags, first * sizeof(T), count * sizeof(T));
    }

    /// @name Moving leaves the other one empty
    /// @{
    mapping(mapping&& other) noexcept : held_(std::exchange(other.held_, {})) {}

    mapping& operator=(mapping other) noexcept {
        std::swap(held_, other.held_);
        return *this;
    }
    /// @}

    ~mapping() {
        detail::ignoring_errors([&] { unmap(); });
    }

    /// Gives the memory back now, and leaves this range empty. Unlike the destructor, it reports a failure.
    void unmap() {
        const state was = std::exchange(held_, {});
        if (was.address && was.memory) was.queue.enqueue_unmap_buffer(was.memory, was.address).wait();
    }

    /// @name As for a `std::span`
    /// @{
    T* data() const noexcept { return static_cast<T*>(held_.address); }
    std::size_t size() const noexcept { return held_.size; }
    bool empty() const noexcept { return size() == 0; }
    T* begin() const noexcept { return data(); }
    T* end() const noexcept { return data() + size(); }
    T& operator[](std::size_t index) const { return data()[index]; }
    /// @}

private:
    friend detail::map_to_host_function;

    struct state {
        buffer memory; ///< null if the elements are the host's own, and needed no mapping
        command_queue queue;
        void* address = nullptr;
        std::size_t size = 0;
        std::shared_ptr<void> loan; ///< of a container's memory, which ends after the unmapping
    };

    state held_;
};

} // namespace rill
