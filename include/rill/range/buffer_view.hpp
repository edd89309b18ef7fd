#pragma once

#include <rill/range/iterator.hpp>
#include <rill/range/raw.hpp>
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

    /// `has_grown` is for the view of a vector that has no memory yet. The vector sets it when it gets some, which
    /// makes this view stale.
    explicit buffer_view(detail::memory_window<value_type> window, std::shared_ptr<const bool> has_grown = nullptr)
        : window_(std::move(window)), has_grown_(std::move(has_grown)) {}

    template <std::same_as<value_type> Mutable>
        requires std::is_const_v<T>
    buffer_view(const buffer_view<Mutable>& other)
        : window_(other.window_), has_grown_(other.has_grown_), follows_size_(other.follows_size_) {}

    /// Throws if the container has moved to new memory since this view was made, or has lost some of these elements.
    std::size_t size() const {
        if (window_.memory ? window_.memory->is_abandoned : has_grown_ && *has_grown_) detail::refuse_stale_view();
        if (follows_size_) return (window_.memory->bytes - window_.memory->spare_bytes) / sizeof(T);
        window_.require_elements();
        return window_.size;
    }

    // The protocol of views, which programs have no need of.
    const detail::memory_window<value_type>& window() const { return window_; }
    auto read(const detail::position& at) const { return window_.load(at); }
    void write(const detail::position& at, const auto& value) const { window_.store(at, value); }

    /// This view with a size that follows the vector's. A vector's iterators hold one, and so stay valid while it grows
    /// and shrinks within its capacity. Read it only through `part`.
    buffer_view following_size() && {
        follows_size_ = window_.memory && window_.memory->guards_spare_bytes;
        return std::move(*this);
    }

    std::ptrdiff_t start() const { return static_cast<std::ptrdiff_t>(window_.offset); }

    buffer_view part(std::size_t first, std::size_t count) const {
        return buffer_view({window_.memory, window_.offset + first, count}, has_grown_);
    }

    auto raw() const {
        using words = detail::words_t<value_type>;
        return buffer_view<std::conditional_t<writable, words, const words>>(
            {window_.memory, window_.offset, window_.size}, has_grown_);
    }

private:
    friend buffer_view<const T>;

    detail::memory_window<value_type> window_;
    std::shared_ptr<const bool> has_grown_;
    bool follows_size_ = false;
};

} // namespace rill
