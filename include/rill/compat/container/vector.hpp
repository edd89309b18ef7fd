#pragma once

#include <rill/compat/algorithm/copy.hpp>
#include <rill/compat/container/allocator.hpp>
#include <rill/compat/container/buffer_container.hpp>

namespace boost::compute {

/// A resizable array in device memory. New elements that are given no value are not initialised.
template <class T, class Allocator = buffer_allocator<T>>
class vector : public detail::buffer_container<T> {
    using base = detail::buffer_container<T>;
    using base::memory;
    using base::size_;
    using optional_queue = detail::optional_queue;

public:
    using allocator_type = Allocator;
    using typename base::iterator;

    /// @name It lives in the given context, else in that of the queue, else in the default one
    /// @{
    vector() : vector(system::default_context()) {}
    explicit vector(const context& owner) : vector(0, owner) {}
    explicit vector(size_t count, const context& owner = system::default_context()) : allocator_(owner) {
        reallocate(std::max(count, least_capacity), {});
        set_size(count);
    }
    vector(size_t count, const T& value, optional_queue queue = {}) : vector(count, detail::context_of(queue)) {
        assign(count, value, queue);
    }
    template <class I>
        requires(!std::integral<I>)
    vector(I first, I last, optional_queue queue = {}) : vector(size_if_known(first, last), detail::context_of(queue)) {
        assign(first, last, queue);
    }
    template <class Other>
    vector(const std::vector<T, Other>& elements, optional_queue queue = {})
        : vector(elements.begin(), elements.end(), queue) {}
    vector(std::initializer_list<T> elements, optional_queue queue = {})
        : vector(elements.begin(), elements.end(), queue) {}
    /// @}

    /// @name A copy lives in the context of its original, and so does what is moved, which leaves no buffer behind
    /// @{
    vector(const vector& other, optional_queue queue = {}) : vector(other.size(), other.allocator_.get_context()) {
        copy_of(other, queue);
    }
    template <class Other>
    vector(const vector<T, Other>& other, optional_queue queue = {})
        : vector(other.size(), other.get_allocator().get_context()) {
        copy_of(other, queue);
    }
    vector(vector&& other) noexcept : allocator_(other.allocator_) { // NOLINT(performance-move-constructor-init)
        swap(other);
    }
    vector& operator=(vector&& other) noexcept { return vector(std::move(other)).swap(*this), *this; }
    void swap(vector& other) noexcept {
        std::swap(allocator_, other.allocator_);
        this->replace_memory(other.replace_memory(memory()));
        std::swap(size_, other.size_);
    }
    /// @}

    ~vector() = default;

    /// @name Replace all elements. A vector of another context brings that context with it
    /// @{
    vector& operator=(const vector& other) { // NOLINT(bugprone-unhandled-self-assignment): copies may overlap
        return operator=<Allocator>(other);
    }
    template <class Other>
    vector& operator=(const vector<T, Other>& other) {
        if (other.get_allocator().get_context() != allocator_.get_context()) return *this = vector(other);
        assign(other.begin(), other.end());
        return *this;
    }
    template <class Other>
    vector& operator=(const std::vector<T, Other>& elements) {
        return assign(elements.begin(), elements.end()), *this;
    }
    vector& operator=(std::initializer_list<T> elements) { return assign(elements.begin(), elements.end()), *this; }
    void assign(size_t count, const T& value, optional_queue queue = {}) {
        resize(count, queue);
        compute::fill(this->begin(), this->end(), value, queue);
        this->settle(queue);
    }
    template <class I>
        requires(!std::integral<I>)
    void assign(I first, I last, optional_queue queue = {}) {
        if constexpr (detail::is_single_pass<I>) {
            const std::vector<T> elements(first, last);
            assign(elements.begin(), elements.end(), queue);
        } else {
            resize(detail::iterator_range_size(first, last), queue);
            compute::copy(first, last, this->begin(), queue);
            this->settle(queue);
        }
    }
    /// @}

    /// @name As for a `std::vector`. Growing to a size takes room for half as much again
    /// @{
    size_t capacity() const { return memory() ? memory()->bytes / sizeof(T) : 0; }
    size_t max_size() const { return allocator_.max_size(); }
    Allocator get_allocator() const { return allocator_; }
    void reserve(size_t count, optional_queue queue = {}) {
        if (count > capacity()) reallocate(std::max(count, std::min(count + count / 2, max_size())), queue);
    }
    void resize(size_t count, optional_queue queue = {}) { reserve(count, queue), set_size(count); }
    void shrink_to_fit(optional_queue queue = {}) {
        if (size_ < capacity()) reallocate(size_, queue);
    }
    void clear() { set_size(0); }
    void push_back(const T& value, optional_queue queue = {}) { insert(this->end(), value, queue); }
    void pop_back(optional_queue queue = {}) { erase(this->end() - 1, queue); }
    iterator insert(const iterator& at, const T& value, optional_queue queue = {}) {
        iterator gap = open_gap(at, 1, queue);
        gap.write(value, queue);
        return gap;
    }
    iterator insert(const iterator& at, size_t count, const T& value, optional_queue queue = {}) {
        iterator gap = open_gap(at, count, queue);
        compute::fill_n(gap, count, value, queue);
        this->settle(queue);
        return gap;
    }
    template <class I>
        requires(!std::integral<I>)
    iterator insert(const iterator& at, I first, I last, optional_queue queue = {}) {
        vector added(allocator_.get_context()); // the range may be made of this vector's own elements
        added.assign(first, last, queue);
        iterator gap = open_gap(at, added.size(), queue);
        compute::copy(added.begin(), added.end(), gap, queue);
        this->settle(queue);
        return gap;
    }
    iterator erase(const iterator& at, optional_queue queue = {}) { return erase(at, at + 1, queue); }
    iterator erase(const iterator& first, const iterator& last, optional_queue queue = {}) {
        const size_t kept = index_of(first), count = detail::iterator_range_size(first, last);
        compute::copy(iterator(memory(), index_of(last)), this->end(), iterator(memory(), kept), queue);
        set_size(size_ - count);
        this->settle(queue);
        return iterator(memory(), kept);
    }
    /// @}

    /// The queue of the members that are given none.
    command_queue default_queue() const { return rill::system::default_queue(allocator_.get_context()); }

private:
    static constexpr size_t least_capacity = 4;

    template <class I>
    static size_t size_if_known(const I& first, const I& last) {
        return detail::is_single_pass<I> ? 0 : detail::iterator_range_size(first, last);
    }

    /// A queue of another context cannot make the copy, so the vector's own does.
    void copy_of(const auto& other, optional_queue queue) {
        const bool serves = queue.get() && detail::context_of(queue) == allocator_.get_context();
        assign(other.begin(), other.end(), serves ? queue : optional_queue());
    }

    size_t index_of(const iterator& at) const {
        if (at.get_buffer() != this->get_buffer()) detail::refuse("the position is not an iterator of this vector");
        if (at.get_index() > size_)
            detail::refuse("the position is at ", at.index(), ", outside the vector of ", size_, " elements");
        return at.get_index();
    }

    iterator open_gap(const iterator& at, size_t count, optional_queue queue) {
        const size_t first = index_of(at);
        reserve(size_ + std::min(count, SIZE_MAX - size_), queue);
        compute::copy(iterator(memory(), first), this->end(), iterator(memory(), first + count), queue);
        set_size(size_ + count);
        return iterator(memory(), first);
    }

    /// A failure leaves the vector as it was.
    void reallocate(size_t room, optional_queue queue) {
        rill::detail::shared_storage made = room > 0 ? allocate(room) : nullptr;
        if (size_ > 0) {
            compute::copy(this->begin(), this->end(), iterator(made, 0), queue);
            this->settle(queue);
        }
        this->replace_memory(std::move(made));
        set_size(size_);
    }

    void set_size(size_t count) {
        size_ = count;
        if (memory()) memory()->spare_bytes = memory()->bytes - count * sizeof(T);
    }

    /// Memory that goes back to a copy of the allocator when its last user is done.
    rill::detail::shared_storage allocate(size_t room) {
        const auto allocation = allocator_.allocate(room);
        using rill::detail::context_state;
        auto adopted = context_state::counted_when_dropped(context_state::adopt(allocation.get_buffer()));
        return {adopted.get(), [adopted, allocation, room, allocator = allocator_](auto*) mutable {
                    adopted.reset();
                    allocator.deallocate(allocation, room);
                }};
    }

    Allocator allocator_;
};

} // namespace boost::compute
