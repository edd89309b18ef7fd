#pragma once

#include <rill/range/iterator.hpp>
#include <rill/runtime/context_state.hpp>

namespace rill {

/// Consecutive elements of an OpenCL buffer, as a range. With a const `T` it is read-only.
template <class T>
class buffer_view : public detail::view_interface<buffer_view<T>> {
public:
    using value_type = std::remove_const_t<T>;
    static constexpr bool writable = !std::is_const_v<T>;

    buffer_view() = default;

    /// All the whole elements of a buffer that the program made itself, which may be a `cl::Buffer`. Rill orders
    /// its own work on this view and on its copies across queues; other work on the buffer is the program's to order.
    explicit buffer_view(const buffer& memory)
        : window_{detail::context_state::adopt(memory), 0, memory.size() / sizeof(T)} {}

    explicit buffer_view(detail::memory_window<value_type> window) : window_(std::move(window)) {}

    template <std::same_as<value_type> Mutable>
        requires std::is_const_v<T>
    buffer_view(const buffer_view<Mutable>& other) : window_(other.window()) {}

    std::size_t size() const { return window_.size; }

    // The protocol of views, which programs have no need of.
    const detail::memory_window<value_type>& window() const { return window_; }
    auto read(const detail::position& at) const { return window_.load(at); }
    void write(const detail::position& at, const auto& value) const { window_.store(at, value); }

private:
    detail::memory_window<value_type> window_;
};

} // namespace rill
