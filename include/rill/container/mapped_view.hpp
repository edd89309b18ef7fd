#pragma once

#include <rill/container/buffer_container.hpp>
#include <rill/container/host_memory.hpp>
#include <rill/range/host_array.hpp>

namespace rill {

/// The host's own memory as a device range. A device that shares the host's memory uses it in place; another may keep
/// a copy. With a const `T` it is read-only. Copies of a view share the memory.
///
/// The memory is the device's until the last copy of the view is destroyed, which waits for Rill's work and brings the
/// results to the host: after `rill::sort(rill::mapped_view(numbers));` the numbers are sorted. Meanwhile the host may
/// use it only between `map` and `unmap`, except that it may always read a read-only one. A second view of the same
/// bytes is refused unless both are read-only.
template <detail::viewable T>
class mapped_view : public detail::buffer_container<T> {
public:
    /// Empty. Touches no device.
    mapped_view() = default;

    /// @name `count` elements from `first`, which needs no more alignment than `T` does
    /// @{
    mapped_view(T* first, std::size_t count, detail::optional_queue queue = {}) {
        lend(first, count, detail::target(queue, nullptr).home());
    }

    mapped_view(T* first, std::size_t count, const context& home)
        : mapped_view(first, count, system::default_queue(home)) {}
    /// @}

    /// A contiguous host range. A temporary that owns its elements is not accepted.
    template <detail::lasting_host_array R>
        requires std::convertible_to<detail::host_element_t<R> (*)[], T (*)[]>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a mapped_view is no host range
    explicit mapped_view(R&& elements, detail::optional_queue queue = {})
        : mapped_view(std::ranges::data(elements), std::ranges::size(elements), queue) {}

    /// @name Copying shares the memory, and moving leaves the other view empty
    /// @{
    mapped_view(const mapped_view&) = default;
    mapped_view(mapped_view&& other) noexcept { swap(other); }

    mapped_view& operator=(mapped_view other) noexcept {
        swap(other);
        return *this;
    }

    void swap(mapped_view& other) noexcept {
        this->swap_memory(other);
        std::swap(first_, other.first_);
        std::swap(loan_, other.loan_);
    }
    /// @}

    ~mapped_view() = default;

    /// The first element, on the host.
    T* get_host_ptr() const noexcept { return first_; }

    /// Views `count` elements from the same address, which must exist. A view that has copies cannot grow past the
    /// memory that they share.
    void resize(std::size_t count) {
        if (count <= (loan_ ? this->memory_->bytes / sizeof(T) : 0)) {
            this->size_ = count;
            return;
        }
        if (loan_.use_count() > 1)
            detail::refuse("a mapped_view cannot grow to ", count, " elements while it has copies");
        const detail::target on = this->where({});
        on.home().bytes_for(count, sizeof(T));
        T* const first = first_;
        const std::size_t size = this->size_;
        *this = mapped_view(); // its own claim would stand in the way
        try {
            lend(first, count, on.home());
        } catch (...) {
            lend(first, size, on.home());
            throw;
        }
    }

    /// @name Wait for Rill's work, and give the memory to the host
    /// Until `unmap`, Rill refuses all work on it. With `CL_MAP_READ` alone, the host must not write.
    /// @{
    void map(detail::optional_queue queue = {})
        requires(!std::is_const_v<T>)
    {
        map(CL_MAP_READ | CL_MAP_WRITE, queue);
    }

    void map(cl_map_flags flags, detail::optional_queue queue = {})
        requires(!std::is_const_v<T>)
    {
        if (loan_) loan_->memory->map(flags, this->where(queue));
    }
    /// @}

    /// Gives the memory back to the device, and waits until it has what the host wrote.
    void unmap(detail::optional_queue queue = {})
        requires(!std::is_const_v<T>)
    {
        if (loan_) loan_->memory->unmap(this->where(queue).queue());
    }

private:
    void lend(T* first, std::size_t count, detail::context_state& home) {
        const std::size_t bytes = home.bytes_for(count, sizeof(T));
        if (!first && count > 0) detail::refuse("a mapped_view of ", count, " elements cannot start at a null pointer");
        if (const std::size_t past = reinterpret_cast<std::uintptr_t>(first) % alignof(T))
            detail::refuse("the address is ", past, " bytes past a multiple of ", alignof(T),
                           ", the alignment of its elements");
        loan_ = std::make_shared<detail::host_memory_loan>(home, first, bytes, !std::is_const_v<T>);
        this->memory_ = loan_->memory;
        this->size_ = count;
        first_ = first;
    }

    T* first_ = nullptr;
    std::shared_ptr<detail::host_memory_loan> loan_;
};

template <detail::lasting_host_array R, class... Queue>
mapped_view(R&&, const Queue&...) -> mapped_view<detail::host_element_t<R>>;

} // namespace rill
