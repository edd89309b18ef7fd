// Where a vector's memory comes from.
#pragma once

#include <rill/compat/iterator/memory.hpp>

#include <rill/container/allocator.hpp>

namespace boost::compute {

/// Rill's allocator, but each buffer lasts until it is deallocated.
template <class T>
class buffer_allocator : public rill::buffer_allocator<T> {
    using base = rill::buffer_allocator<T>;

public:
    using pointer = buffer_iterator<T>;
    using const_pointer = pointer;
    using difference_type = std::ptrdiff_t;

    using base::base;

    /// Throws `opencl_error` if the device has no such buffer.
    pointer allocate(size_t count) {
        if (count > this->max_size())
            throw rill::opencl_error(
                CL_INVALID_BUFFER_SIZE,
                detail::concat("rill: ", count, " elements do not fit one buffer, which holds ", this->max_size()));
        buffer made =
            rill::detail::context_state::of(this->get_context())->with_room([&] { return base::allocate(count); });
        pointer first(made);
        made.get() = nullptr; // the reference is now the caller's
        return first;
    }
    void deallocate(const pointer& memory, size_t /*count*/) {
        const buffer released(memory.get_buffer().get(), false);
    }

protected:
    explicit buffer_allocator(const base& own) : base(own) {}
};

/// The same for Rill's `pinned_allocator`.
template <class T>
class pinned_allocator : public buffer_allocator<T> {
public:
    explicit pinned_allocator(const context& owner) : buffer_allocator<T>(rill::pinned_allocator<T>(owner)) {}
};

} // namespace boost::compute
