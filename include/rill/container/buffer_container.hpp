// What all containers share: their elements lie side by side from the start of one buffer.
#pragma once

#include <rill/engine/transfer.hpp>

namespace rill::detail {

/// A buffer's elements from last to first. Unlike `views::reverse`, it converts to its read-only form, and reaches
/// single elements without a kernel.
template <class T>
class reversed_buffer_view : public view_interface<reversed_buffer_view<T>> {
public:
    using value_type = std::remove_const_t<T>;
    static constexpr bool writable = !std::is_const_v<T>;

    reversed_buffer_view() = default;
    explicit reversed_buffer_view(buffer_view<T> base) : base_(std::move(base)) {}

    template <std::same_as<value_type> Mutable>
        requires std::is_const_v<T>
    reversed_buffer_view(const reversed_buffer_view<Mutable>& other) : base_(other.base()) {}

    const buffer_view<T>& base() const { return base_; }
    std::size_t size() const { return base_.size(); }
    std::ptrdiff_t start() const { return -base_.start() - static_cast<std::ptrdiff_t>(base_.window().size); }
    auto raw() const {
        return reversed_buffer_view<std::conditional_t<writable, words_t<value_type>, const words_t<value_type>>>(
            base_.raw());
    }

    auto read(const position& at) const { return base_.read(at.mapped(size() - 1, -1)); }
    void write(const position& at, const auto& value) const { base_.write(at.mapped(size() - 1, -1), value); }

private:
    buffer_view<T> base_;
};

template <class T>
struct host_access<reversed_buffer_view<T>> {
    static std::remove_const_t<T> read(const reversed_buffer_view<T>& from, std::size_t index) {
        return from.base()[from.size() - 1 - index];
    }

    static void write(const reversed_buffer_view<T>& to, std::size_t index, const T& value) {
        host_access<buffer_view<T>>::write(to.base(), to.size() - 1 - index, value);
    }
};

/// With a const `T` the container is read-only.
template <class T>
class buffer_container {
public:
    using value_type = std::remove_const_t<T>;
    using size_type = std::size_t;
    using difference_type = std::ptrdiff_t;
    using iterator = view_iterator<buffer_view<T>>;
    using const_iterator = view_iterator<buffer_view<const T>>;
    using reverse_iterator = view_iterator<reversed_buffer_view<T>>;
    using const_reverse_iterator = view_iterator<reversed_buffer_view<const T>>;
    using reference = typename iterator::reference;
    using const_reference = value_type;

    /// @name Iterators, all of which the algorithms take
    /// They keep the memory alive, and know where the container ends. Once it has moved to new memory, they are
    /// refused.
    /// @{
    iterator begin() { return as_view().following_size().begin(); }
    iterator end() { return as_view().following_size().end(); }
    const_iterator begin() const { return as_view().following_size().begin(); }
    const_iterator end() const { return as_view().following_size().end(); }
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }
    reverse_iterator rbegin() { return reversed_buffer_view(as_view()).begin(); }
    reverse_iterator rend() { return reversed_buffer_view(as_view()).end(); }
    const_reverse_iterator rbegin() const { return reversed_buffer_view(as_view()).begin(); }
    const_reverse_iterator rend() const { return reversed_buffer_view(as_view()).end(); }
    const_reverse_iterator crbegin() const { return rbegin(); }
    const_reverse_iterator crend() const { return rend(); }
    /// @}

    /// @name The number of elements
    /// @{
    size_type size() const noexcept { return size_; }
    bool empty() const noexcept { return size_ == 0; }
    /// @}

    /// @name Single elements
    /// All of these check the index, and read the element in a blocking transfer. A write is another.
    /// @{
    reference operator[](size_type index) { return as_view()[index]; }
    value_type operator[](size_type index) const { return as_view()[index]; }
    RILL_DETAIL_FORBID(class Index, void operator[](const traced<Index>&) const,
                       "a device function cannot index a container. Capture rill::span(v), and index that");
    reference at(size_type index) { return (*this)[index]; }
    value_type at(size_type index) const { return (*this)[index]; }
    reference front() { return *begin(); }
    value_type front() const { return *begin(); }
    reference back() { return end()[-1]; }
    value_type back() const { return end()[-1]; }
    /// @}

    /// The memory, for the program's own OpenCL calls. Null while there is none.
    buffer get_buffer() const { return memory_ ? memory_->memory : buffer(); }

    /// The queue of the calls on this container that name none.
    command_queue& default_queue() const { return memory_ ? memory_->home->default_queue() : system::default_queue(); }

    /// The context that it lives in.
    context get_context() const { return memory_ ? memory_->home->get_context() : system::default_context(); }

protected:
    friend internals;

    buffer_container() = default;
    buffer_container(const buffer_container&) = default;
    buffer_container& operator=(const buffer_container&) = default;
    ~buffer_container() = default;

    buffer_view<T> part(size_type first, size_type count) const {
        return buffer_view<T>(memory_window<value_type>{memory_, first, count}, memory_ ? nullptr : has_grown_);
    }

    buffer_view<T> as_view() { return part(0, size_); }
    buffer_view<const T> as_view() const { return part(0, size_); }

    void swap_memory(buffer_container& other) noexcept {
        std::swap(memory_, other.memory_);
        std::swap(size_, other.size_);
        std::swap(has_grown_, other.has_grown_);
    }

    /// Where a member's work goes. A queue of another context is refused even if there turns out to be no work.
    target where(optional_queue queue) const {
        target chosen(queue, memory_.get());
        if (memory_) chosen.require_same_context(*memory_);
        return chosen;
    }

    shared_storage memory_;
    size_type size_ = 0;
    std::shared_ptr<bool> has_grown_; ///< tells views that were made without memory that they are out of date
};

} // namespace rill::detail
