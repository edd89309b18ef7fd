// What the containers with a buffer of their own share.
#pragma once

#include <rill/compat/iterator/memory.hpp>

namespace boost::compute::detail {

/// Elements side by side from the start of one buffer.
template <class T>
class buffer_container {
public:
    using value_type = T;
    using size_type = size_t;
    using difference_type = std::ptrdiff_t;
    using iterator = buffer_iterator<T>;
    using const_iterator = iterator;
    using pointer = iterator;
    using const_pointer = iterator;
    using reverse_iterator = std::reverse_iterator<iterator>;
    using const_reverse_iterator = reverse_iterator;
    using reference = buffer_value<T>;
    using const_reference = const reference;

    /// @name As for a `std::vector`. Reverse iterators serve only the host
    /// @{
    iterator begin() const { return iterator(memory_, 0); }
    iterator end() const { return iterator(memory_, size_); }
    iterator cbegin() const { return begin(); }
    iterator cend() const { return end(); }
    reverse_iterator rbegin() const { return reverse_iterator(end()); }
    reverse_iterator rend() const { return reverse_iterator(begin()); }
    reverse_iterator crbegin() const { return rbegin(); }
    reverse_iterator crend() const { return rend(); }
    size_type size() const { return size_; }
    bool empty() const { return size_ == 0; }
    reference operator[](size_type index) const { return *iterator(memory_, index); }
    reference front() const { return *begin(); }
    reference back() const { return *(end() - 1); }
    reference at(size_type index) const {
        if (index >= size_) throw std::out_of_range(concat("rill: there is no element ", index, " among ", size_));
        return (*this)[index];
    }
    /// @}

    /// Null if there is no memory.
    const buffer& get_buffer() const { return *buffer_; }

protected:
    friend rill::detail::internals;

    /// This makes it a range of Rill's.
    rill::buffer_view<T> as_view() const {
        return rill::buffer_view<T>(rill::detail::memory_window<T>{memory_, 0, size_});
    }

    /// A member that is given no queue has done its work when it returns.
    void settle(optional_queue queue) const {
        if (!queue.get() && memory_) memory_->home->default_queue().finish();
    }

    const rill::detail::shared_storage& memory() const { return memory_; }

    /// Gives the memory that it had before.
    rill::detail::shared_storage replace_memory(rill::detail::shared_storage fresh) noexcept {
        buffer_ = buffer_of(fresh);
        return std::exchange(memory_, std::move(fresh));
    }

    size_type size_ = 0;

private:
    rill::detail::shared_storage memory_;
    borrowed_buffer buffer_;
};

} // namespace boost::compute::detail
