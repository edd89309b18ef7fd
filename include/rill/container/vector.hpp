#pragma once

#include <rill/algorithm/copy.hpp>
#include <rill/algorithm/map.hpp>

#include <initializer_list>

namespace rill {

/// A resizable array in device memory.
///
/// It lives in the context of the queue that it is made with, or in the default one. Members that take no queue use
/// that context's default queue, and Rill orders all its work on one vector, whichever queues it goes to. Access to a
/// single element is a blocking transfer. A failed growth leaves the contents whole.
template <detail::storable T>
class vector {
public:
    using value_type = T;
    using size_type = std::size_t;
    using difference_type = std::ptrdiff_t;
    using iterator = detail::view_iterator<buffer_view<T>>;
    using const_iterator = detail::view_iterator<buffer_view<const T>>;
    using reference = typename iterator::reference;
    using const_reference = T;

    /// Touches no device.
    vector() = default;

    /// An empty vector that will grow in `home`.
    explicit vector(const context& home) : vector(0, home) {}

    /// `count` value-initialised elements.
    explicit vector(size_type count, detail::optional_queue queue = {}) { resize(count, queue); }
    vector(size_type count, const context& home) : vector(count, system::default_queue(home)) {}

    vector(size_type count, const T& value, detail::optional_queue queue = {}) { resize(count, value, queue); }

    vector(std::initializer_list<T> elements, detail::optional_queue queue = {})
        : vector(elements.begin(), elements.end(), queue) {}

    template <detail::host_iterator I, std::sentinel_for<I> Sentinel>
    vector(I first, Sentinel last, detail::optional_queue queue = {}) {
        detail::with_host_array<T>(std::move(first), last, [&](const T* elements, size_type count) {
            allocate(count, detail::target(queue, nullptr));
            detail::upload(elements, as_view(), queue);
        });
    }

    template <detail::host_range R>
    explicit vector(R&& elements, detail::optional_queue queue = {}) // NOLINT(bugprone-forwarding-reference-overload)
        : vector(std::begin(elements), std::end(elements), queue) {}

    /// From a view, or a vector of another type, in the context that its data lives in.
    template <device_range R>
        requires(!std::same_as<std::remove_cvref_t<R>, vector>)
    explicit vector(R&& elements, detail::optional_queue queue = {}) { // NOLINT(bugprone-forwarding-reference-overload)
        copy_from(detail::view_of(elements), queue);
    }

    template <device_iterator I>
    vector(const I& first, const I& last, detail::optional_queue queue = {})
        : vector(detail::between(first, last), queue) {}

    vector(const vector& other, detail::optional_queue queue = {}) {
        if (other.memory_) copy_from(other.as_view(), queue);
    }

    vector(vector&& other) noexcept { swap(other); }

    vector& operator=(vector other) noexcept {
        swap(other);
        return *this;
    }

    ~vector() = default;

    void swap(vector& other) noexcept {
        std::swap(memory_, other.memory_);
        std::swap(size_, other.size_);
    }
    friend void swap(vector& a, vector& b) noexcept { a.swap(b); }

    iterator begin() { return as_view().begin(); }
    iterator end() { return as_view().end(); }
    const_iterator begin() const { return as_view().begin(); }
    const_iterator end() const { return as_view().end(); }
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }

    size_type size() const noexcept { return size_; }
    bool empty() const noexcept { return size_ == 0; }
    size_type capacity() const noexcept { return memory_ ? memory_->bytes / sizeof(T) : 0; }

    /// All of these check the index.
    reference operator[](size_type index) { return as_view()[index]; }
    T operator[](size_type index) const { return as_view()[index]; }
    reference at(size_type index) { return (*this)[index]; }
    T at(size_type index) const { return (*this)[index]; }
    reference front() { return *begin(); }
    T front() const { return *begin(); }
    reference back() { return end()[-1]; }
    T back() const { return end()[-1]; }

    /// The memory, for the program's own OpenCL calls. Null while the capacity is zero.
    buffer get_buffer() const { return memory_ ? memory_->memory : buffer(); }

    void clear() noexcept { size_ = 0; }

    void reserve(size_type count, detail::optional_queue queue = {}) {
        if (memory_ && count <= capacity()) return;
        const detail::target where(queue, memory_.get());
        if (memory_) where.require_same_context(*memory_);
        vector larger;
        larger.allocate(count, where);
        larger.size_ = size_;
        detail::copy_elements(as_view(), larger.as_view(), queue);
        swap(larger);
    }

    /// New elements are value-initialised.
    void resize(size_type count, detail::optional_queue queue = {}) {
        if constexpr (std::is_trivially_default_constructible_v<T>) {
            grow(count, queue, [&](const buffer_view<T>& added) {
                detail::target(queue, memory_.get()).zero(*memory_, size_ * sizeof(T), added.size() * sizeof(T));
            });
        } else {
            resize(count, T{}, queue);
        }
    }

    void resize(size_type count, const T& value, detail::optional_queue queue = {}) {
        grow(count, queue, [&](const buffer_view<T>& added) { detail::replicate(value, added, queue); });
    }

private:
    friend detail::internals;

    buffer_view<T> as_view() { return buffer_view<T>(detail::memory_window<T>{memory_, 0, size_}); }
    buffer_view<const T> as_view() const { return buffer_view<const T>(detail::memory_window<T>{memory_, 0, size_}); }

    void allocate(size_type count, const detail::target& where) {
        memory_ = where.home().allocate(count, sizeof(T));
        size_ = count;
    }

    template <class View>
    void copy_from(const View& elements, detail::optional_queue queue) {
        const detail::target where = detail::target_of(elements, queue);
        if constexpr (sized_device_range<View>) allocate(detail::finite(elements.size()), where);
        else allocate(detail::run_count(elements, where.queue()), where);
        if (!empty()) rill::copy(elements, begin(), where.queue());
    }

    template <class Initialise>
    void grow(size_type count, detail::optional_queue queue, const Initialise& initialise) {
        size_type roomy = capacity() + capacity() / 2; // so that growing in small steps takes linear time
        if (memory_) roomy = std::min(roomy, memory_->home->first_device().traits.max_allocation / sizeof(T));
        reserve(count > capacity() ? std::max(count, roomy) : count, queue);
        if (count > size_) initialise(buffer_view<T>(detail::memory_window<T>{memory_, size_, count - size_}));
        size_ = count;
    }

    detail::shared_storage memory_;
    size_type size_ = 0;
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
        return vector<value_t<R>>(view_of(range), queue);
    }
};

} // namespace detail

/// `to_vector(range)`: its elements, in a `rill::vector`. A view without a size is counted first, so the result takes
/// no more memory than it needs.
inline constexpr detail::algorithm<detail::to_vector_function> to_vector;

} // namespace rill
