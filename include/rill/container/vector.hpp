#pragma once

#include <rill/algorithm/compare.hpp>
#include <rill/algorithm/map.hpp>
#include <rill/container/growable_container.hpp>

#include <initializer_list>

namespace rill {
namespace detail {

template <class R>
concept any_range = device_range<R> || host_range<R>;

} // namespace detail

struct no_init_t {
    explicit no_init_t() = default;
};

/// Asks for elements with any values, for a vector that is about to be overwritten.
inline constexpr no_init_t no_init;

/// A resizable array in device memory, with the members of `std::vector`.
///
/// It lives in the context of the queue that it is made with, or in the default one. Members that take no queue use
/// that context's default queue, and Rill orders all its work on one vector, whichever queues it goes to. Members that
/// move elements from or to the host wait for them; the others only enqueue. A failed growth leaves the contents whole.
template <detail::storable T, device_allocator<T> Allocator = buffer_allocator<T>>
class vector : public detail::growable_container<T, Allocator> {
    using base = detail::growable_container<T, Allocator>;

public:
    using allocator_type = Allocator;
    using size_type = std::size_t;
    using typename base::const_iterator;
    using typename base::iterator;
    using typename base::reference;

    /// Touches no device.
    vector() = default;

    /// An empty vector that will grow in `home`.
    explicit vector(const context& home) : vector(0, home) {}

    /// @name `count` value-initialised elements
    /// @{
    explicit vector(size_type count, detail::optional_queue queue = {}) {
        this->replace_with_defaults({}, count, queue);
    }
    vector(size_type count, const context& home) : vector(count, system::default_queue(home)) {}
    /// @}

    /// `count` elements that must be written before they are read.
    vector(size_type count, no_init_t, detail::optional_queue queue = {}) { this->append_unwritten(count, queue); }

    /// `count` copies of `value`.
    vector(size_type count, const T& value, detail::optional_queue queue = {}) { assign(count, value, queue); }

    /// @name From elements on the host or on the device, converted to `T`
    /// Without a queue, a copy of device data lives in that data's context.
    /// @{
    vector(std::initializer_list<T> elements, detail::optional_queue queue = {}) { assign(elements, queue); }

    template <std::input_iterator I, std::sentinel_for<I> Sentinel>
    vector(I first, Sentinel last, detail::optional_queue queue = {}) {
        assign(std::move(first), last, queue);
    }

    template <class R>
        requires(!std::same_as<std::remove_cvref_t<R>, vector> && detail::any_range<R>)
    explicit vector(R&& elements, detail::optional_queue queue = {}) { // NOLINT(bugprone-forwarding-reference-overload)
        assign_range(elements, queue);
    }

    vector(const vector& other, detail::optional_queue queue = {}) : base() {
        if (other.memory_) assign_range(other, queue);
    }
    /// @}

    /// Leaves `other` empty.
    vector(vector&& other) noexcept { swap(other); }

    /// Takes `other`'s context with its elements, where `assign` stays in this vector's. Within one context and the
    /// capacity, it keeps its memory.
    vector& operator=(const vector& other) {
        if (this != &other) this->assign_with_context(other.as_view());
        return *this;
    }

    /// The views and iterators of `other` stay with its elements, and this vector's own are refused from now on.
    vector& operator=(vector&& other) noexcept {
        if (this == &other) return *this;
        vector taken(std::move(other));
        this->take_over(taken);
        return *this;
    }

    /// The same as `assign`.
    vector& operator=(std::initializer_list<T> elements) {
        assign(elements);
        return *this;
    }

    /// It does not wait: work that is enqueued keeps the memory alive.
    ~vector() = default;

    /// @name Exchange buffers, and with them contexts
    /// @{
    void swap(vector& other) noexcept { this->swap_memory(other); }
    friend void swap(vector& a, vector& b) noexcept { a.swap(b); }
    /// @}

    /// Compares the elements on the device, and waits.
    friend bool operator==(const vector& a, const vector& b) { return rill::equal(a, b); }

    /// Makes the capacity at least `count`.
    void reserve(size_type count, detail::optional_queue queue = {}) {
        if (!this->memory_ || count > this->capacity()) this->reallocate(count, queue);
    }

    /// Moves to a buffer that is no larger than the elements need.
    void shrink_to_fit(detail::optional_queue queue = {}) {
        if (this->size() < this->capacity()) this->reallocate(this->size(), queue);
    }

    /// Keeps the capacity.
    void clear() noexcept { this->set_size(0); }

    /// New elements are value-initialised.
    void resize(size_type count, detail::optional_queue queue = {}) {
        if (count < this->size()) this->set_size(count);
        else this->replace_with_defaults(this->at_end(), count - this->size(), queue);
    }

    /// New elements must be written before they are read.
    void resize(size_type count, no_init_t, detail::optional_queue queue = {}) {
        if (count < this->size()) this->set_size(count);
        else this->append_unwritten(count - this->size(), queue);
    }

    /// New elements are copies of `value`.
    void resize(size_type count, const T& value, detail::optional_queue queue = {}) {
        if (count < this->size()) this->set_size(count);
        else this->replace_with_copies(this->at_end(), count - this->size(), value, queue);
    }

    /// @name Replace all elements
    /// The new ones may be on the host or on the device, and may be a view of this vector.
    /// @{
    void assign(size_type count, const T& value, detail::optional_queue queue = {}) {
        this->replace_with_copies(this->everything(), count, value, queue);
    }

    void assign(std::initializer_list<T> elements, detail::optional_queue queue = {}) { assign_range(elements, queue); }

    template <std::input_iterator I, std::sentinel_for<I> Sentinel>
    void assign(I first, Sentinel last, detail::optional_queue queue = {}) {
        this->replace_with_range(this->everything(), std::move(first), last, queue);
    }

    template <detail::any_range R>
    void assign_range(R&& elements, detail::optional_queue queue = {}) {
        this->replace_with_range(this->everything(), elements, queue);
    }
    /// @}

    /// @name Insert before `at`, and give the first new element
    /// The new ones may be on the host or on the device, and may be a view of this vector.
    /// @{
    iterator insert(const const_iterator& at, const T& value, detail::optional_queue queue = {}) {
        return insert(at, std::addressof(value), std::addressof(value) + 1, queue);
    }

    iterator insert(const const_iterator& at, size_type count, const T& value, detail::optional_queue queue = {}) {
        const auto old = this->gap_between(at, at);
        this->replace_with_copies(old, count, value, queue);
        return detail::advanced(this->begin(), old.first);
    }

    iterator insert(const const_iterator& at, std::initializer_list<T> elements, detail::optional_queue queue = {}) {
        return insert_range(at, elements, queue);
    }

    template <std::input_iterator I, std::sentinel_for<I> Sentinel>
    iterator insert(const const_iterator& at, I first, Sentinel last, detail::optional_queue queue = {}) {
        const auto old = this->gap_between(at, at);
        this->replace_with_range(old, std::move(first), last, queue);
        return detail::advanced(this->begin(), old.first);
    }

    template <detail::any_range R>
    iterator insert_range(const const_iterator& at, R&& elements, detail::optional_queue queue = {}) {
        const auto old = this->gap_between(at, at);
        this->replace_with_range(old, elements, queue);
        return detail::advanced(this->begin(), old.first);
    }

    template <class... Args>
        requires std::constructible_from<T, Args...>
    iterator emplace(const const_iterator& at, Args&&... args) {
        const T made = T(std::forward<Args>(args)...);
        return insert(at, made);
    }
    /// @}

    /// @name Insert at the end
    /// One element takes amortised constant time, but it is a blocking transfer, so append many at once if you can.
    /// @{
    void push_back(const T& value, detail::optional_queue queue = {}) { insert(this->cend(), value, queue); }

    template <class... Args>
        requires std::constructible_from<T, Args...>
    reference emplace_back(Args&&... args) {
        return *emplace(this->cend(), std::forward<Args>(args)...);
    }

    template <detail::any_range R>
    void append_range(R&& elements, detail::optional_queue queue = {}) {
        insert_range(this->cend(), elements, queue);
    }
    /// @}

    /// @name Remove elements, and give the one that followed them
    /// @{
    iterator erase(const const_iterator& at, detail::optional_queue queue = {}) { return erase(at, at + 1, queue); }

    iterator erase(const const_iterator& first, const const_iterator& last, detail::optional_queue queue = {}) {
        const auto old = this->gap_between(first, last);
        this->remove(old, queue);
        return detail::advanced(this->begin(), old.first);
    }
    /// @}

    /// Removes the last element, which must exist. It touches no device.
    void pop_back() {
        if (this->empty()) detail::refuse("pop_back was called on an empty vector");
        this->set_size(this->size() - 1);
    }
};

template <detail::host_range R, class... Queue>
    requires(detail::queue_like<Queue> && ...)
vector(R&&, const Queue&...) -> vector<std::iter_value_t<decltype(std::begin(std::declval<R&>()))>>;

template <std::input_iterator I, class... Queue>
vector(I, I, const Queue&...) -> vector<std::iter_value_t<I>>;

namespace detail {

struct to_vector_function {
    template <device_range R>
    [[nodiscard]] vector<value_t<R>> operator()(R&& range, optional_queue queue = {}) const {
        const call_scope call("to_vector");
        return vector<value_t<R>>(view_of(range), queue);
    }
};

} // namespace detail

/// `to_vector(range)`: its elements, in a `rill::vector`. A view without a size is counted first, so the result takes
/// no more memory than it needs.
inline constexpr detail::algorithm<detail::to_vector_function> to_vector;

} // namespace rill
