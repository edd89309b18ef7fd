// Containers whose memory does not move.
#pragma once

#include <rill/compat/container/vector.hpp>

#include <boost/array.hpp>

namespace boost::compute {

/// `N` elements in device memory, which start without values.
template <class T, size_t N>
class array : public detail::buffer_container<T> {
public:
    static constexpr size_t static_size = N;

    /// @name A copy lives in the context of its original
    /// @{
    explicit array(const context& owner = system::default_context()) {
        this->replace_memory(rill::detail::context_state::of(owner)->allocate(N, sizeof(T)));
        this->size_ = N;
    }
    array(const boost::array<T, N>& elements, const context& owner = system::default_context()) : array(owner) {
        *this = elements;
    }
    array(const array& other, detail::optional_queue queue = {}) : array(other.memory()->home->get_context()) {
        assign(other, queue);
    }
    /// @}

    ~array() = default;

    /// @name These copy elements, so iterators stay valid
    /// @{
    array& operator=(const array& other) { // NOLINT(bugprone-unhandled-self-assignment): copies may overlap
        return assign(other, {}), *this;
    }
    array& operator=(const boost::array<T, N>& elements) { return assign(elements, {}), *this; }
    void fill(const T& value, detail::optional_queue queue = {}) {
        compute::fill(this->begin(), this->end(), value, queue);
        this->settle(queue);
    }
    void swap(array& other, detail::optional_queue queue = {}) {
        const array own(*this, queue);
        assign(other, queue);
        other.assign(own, queue);
    }
    /// @}

    static constexpr size_t max_size() { return N; }

private:
    void assign(const auto& elements, detail::optional_queue queue) {
        compute::copy(elements.begin(), elements.end(), this->begin(), queue);
        this->settle(queue);
    }
};

/// The host's own memory as a device range. The host sees the device's writes only between `map` and `unmap`. Copies
/// share the buffer.
template <class T>
class mapped_view : public detail::buffer_container<T> {
public:
    /// @name Through a const pointer it is read-only
    /// @{
    mapped_view() = default;
    mapped_view(T* first, size_t count, const context& owner = system::default_context())
        : first_(first), flags_(buffer::read_write), context_(owner) {
        resize(count);
    }
    mapped_view(const T* first, size_t count, const context& owner = system::default_context())
        : first_(const_cast<T*>(first)), context_(owner) {
        resize(count);
    }
    /// @}

    /// Views `count` elements from the same address, through a new buffer.
    void resize(size_t count) {
        const cl_mem_flags flags = flags_ | buffer::use_host_ptr;
        this->replace_memory(
            rill::detail::context_state::adopt(count ? buffer(context_, count * sizeof(T), flags, first_) : buffer()));
        this->size_ = count;
    }

    /// @name The first element, on the host
    /// @{
    T* get_host_ptr() { return first_; }
    const T* get_host_ptr() const { return first_; }
    /// @}

    /// @name Give the memory to the host once the device is done with it, and give it back
    /// @{
    void map(const rill::command_queue& queue) { map(CL_MAP_READ | CL_MAP_WRITE, queue); }
    void map(cl_map_flags flags, const rill::command_queue& queue) {
        if (this->empty()) return;
        rill::detail::target(queue, this->memory().get()).follow(*this->memory());
        mapped_ = queue.enqueue_map_buffer(this->get_buffer(), flags, 0, this->size() * sizeof(T));
    }
    void unmap(const rill::command_queue& queue) {
        if (mapped_) queue.enqueue_unmap_buffer(this->get_buffer(), std::exchange(mapped_, nullptr)).wait();
    }
    /// @}

private:
    T* first_ = nullptr;
    cl_mem_flags flags_ = buffer::read_only;
    context context_;
    void* mapped_ = nullptr;
};

} // namespace boost::compute
