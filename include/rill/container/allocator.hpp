// Where a vector's memory comes from.
#pragma once

#include <rill/runtime/context_state.hpp>

namespace rill {

/// What a `vector` asks of its allocator. It makes one from its context whenever it needs memory, so an allocator is a
/// policy without state. There is nothing to deallocate: a buffer goes when its last user does.
template <class A, class T>
concept device_allocator = std::same_as<typename A::value_type, T> && std::constructible_from<A, const context&> &&
                           requires(A allocator, std::size_t count) {
                               { allocator.allocate(count) } -> std::convertible_to<buffer>;
                               { allocator.max_size() } -> std::convertible_to<std::size_t>;
                           };

/// Makes ordinary buffers in the device's memory.
template <class T>
class buffer_allocator {
public:
    using value_type = T;
    using size_type = std::size_t;

    /// Its buffers will belong to `owner`.
    explicit buffer_allocator(context owner) : context_(std::move(owner)) {}

    /// A buffer for `count` elements, which is null if there are none.
    [[nodiscard]] buffer allocate(size_type count) const {
        if (count == 0) return {};
        const auto home = detail::context_state::of(context_);
        return home->make_buffer(home->bytes_for(count, sizeof(T)), flags_);
    }

    /// The most elements that one buffer holds.
    size_type max_size() const {
        return detail::context_state::of(context_)->first_device().traits.max_allocation / sizeof(T);
    }

    /// The context that it was made with.
    const context& get_context() const noexcept { return context_; }

protected:
    /// A derived allocator's constructor chooses the flags of its buffers.
    void set_mem_flags(cl_mem_flags flags) noexcept { flags_ = flags; }

private:
    context context_;
    cl_mem_flags flags_ = buffer::read_write;
};

/// Makes buffers that the driver backs with page-locked host memory, which is quick to map and to copy from.
template <class T>
class pinned_allocator : public buffer_allocator<T> {
public:
    /// Its buffers will belong to `owner`.
    explicit pinned_allocator(const context& owner) : buffer_allocator<T>(owner) {
        this->set_mem_flags(buffer::read_write | buffer::alloc_host_ptr);
    }
};

namespace detail {

/// Memory for `count` elements in `home`.
template <class Allocator>
shared_storage allocate_with(context_state& home, std::size_t count) {
    constexpr std::size_t element_size = sizeof(typename Allocator::value_type);
    const std::size_t bytes = home.bytes_for(count, element_size);
    before_command();
    if (count == 0) return home.allocate(0, element_size);
    Allocator allocator(home.get_context());
    shared_storage made = context_state::adopt(home.with_room([&] { return buffer(allocator.allocate(count)); }));
    if (!made || made->bytes < bytes)
        refuse("the allocator gave ", made ? made->bytes : 0, " bytes when it was asked for ", bytes);
    if (made->home != &home)
        refuse("the allocator gave a buffer of another context than the one that it was made with");
    return context_state::counted_when_dropped(std::move(made));
}

} // namespace detail
} // namespace rill
