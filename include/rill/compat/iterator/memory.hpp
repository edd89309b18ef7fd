// Iterators into device memory.
#pragma once

#include <rill/compat/iterator/facade.hpp>

namespace boost::compute {
namespace detail {

using borrowed_buffer = rill::detail::borrowed<buffer>;

inline borrowed_buffer buffer_of(const rill::detail::shared_storage& owner) {
    return borrowed_buffer(owner ? owner->memory.get() : nullptr);
}

/// An index into a buffer, which it does not keep alive. It may reach all of the buffer, as a pointer would.
template <class Derived, class T, memory_object::address_space Space>
class memory_iterator : public iterator_facade<Derived, T> {
public:
    static constexpr bool starts_its_view = false;

    memory_iterator() = default;
    explicit memory_iterator(const rill::buffer& memory, size_t index = 0)
        : memory_(memory.get()), index_(static_cast<std::ptrdiff_t>(index)) {}

    /// Into a container, on which Rill orders its work across queues.
    memory_iterator(const rill::detail::shared_storage& owner, size_t index)
        : memory_(buffer_of(owner)), owner_(owner), index_(static_cast<std::ptrdiff_t>(index)) {}

    const buffer& get_buffer() const { return *memory_; }
    size_t get_index() const { return static_cast<size_t>(index_); }

    /// @name Blocking transfers of the element
    /// @{
    T read(optional_queue queue) const { return detail::read_element(static_cast<const Derived&>(*this), queue); }
    void write(const T& value, optional_queue queue) const {
        detail::write_element(static_cast<const Derived&>(*this), value, queue);
    }
    /// @}

    void advance(std::ptrdiff_t n) { index_ += n; }
    std::ptrdiff_t distance_from(const memory_iterator& other) const { return index_ - other.index_; }
    bool shares_memory_with(const memory_iterator& other) const { return get_buffer() == other.get_buffer(); }
    std::ptrdiff_t index() const { return index_; }
    rill::buffer_view<T> whole() const {
        auto memory = owner();
        if (!memory) memory = rill::detail::context_state::adopt(get_buffer());
        const size_t bytes = memory ? memory->bytes - (stops_at_size_ ? memory->spare_bytes : 0) : 0;
        return rill::buffer_view<T>(rill::detail::memory_window<T>{memory, 0, bytes / sizeof(T)});
    }
    Derived stopping_at_size() const {
        Derived copy = static_cast<const Derived&>(*this);
        copy.stops_at_size_ = true;
        return copy;
    }
    auto text_at(const auto& at) const { return memory_text(static_cast<const Derived&>(*this), at, Space); }

protected:
    /// The container's memory, if there is one.
    rill::detail::shared_storage owner() const { return owner_.lock(); }

private:
    borrowed_buffer memory_;
    std::weak_ptr<rill::detail::storage> owner_;
    std::ptrdiff_t index_ = 0;
    bool stops_at_size_ = false;
};

} // namespace detail

/// The iterator of all containers, and of any buffer.
template <class T>
class buffer_iterator : public detail::memory_iterator<buffer_iterator<T>, T, memory_object::global_memory> {
public:
    using buffer_iterator::memory_iterator::memory_iterator;

    /// The same index in the same buffer, read as another type.
    template <class U>
    buffer_iterator<U> cast() const {
        if (const auto memory = this->owner()) return buffer_iterator<U>(memory, this->get_index());
        return buffer_iterator<U>(this->get_buffer(), this->get_index());
    }
};

/// The same in a `meta_kernel`'s `__constant` memory. The algorithms read it as global memory.
template <class T>
class constant_buffer_iterator
    : public detail::memory_iterator<constant_buffer_iterator<T>, T, memory_object::constant_memory> {
public:
    using constant_buffer_iterator::memory_iterator::memory_iterator;
};

/// @name Element `index` of a buffer that is read as `T`
/// @{
template <class T>
buffer_iterator<T> make_buffer_iterator(const rill::buffer& memory, size_t index = 0) {
    return buffer_iterator<T>(memory, index);
}
template <class T>
constant_buffer_iterator<T> make_constant_buffer_iterator(const rill::buffer& memory, size_t index = 0) {
    return constant_buffer_iterator<T>(memory, index);
}
/// @}

namespace detail {

template <class T>
using device_ptr = buffer_iterator<T>;

template <class T>
using buffer_value = element_proxy<buffer_iterator<T>, T>;

template <class I>
struct is_buffer_iterator : boost::false_type {};
template <class T>
struct is_buffer_iterator<buffer_iterator<T>> : boost::true_type {};
template <class I>
struct is_buffer_iterator<const I> : is_buffer_iterator<I> {};

template <class I>
struct is_contiguous_iterator : boost::integral_constant<bool, std::contiguous_iterator<I>> {};

template <class T>
T read_single_value(const buffer& memory, size_t index, optional_queue queue) {
    return buffer_iterator<T>(memory, index).read(queue);
}

template <class T>
void write_single_value(const T& value, const buffer& memory, size_t index, optional_queue queue) {
    buffer_iterator<T>(memory, index).write(value, queue);
}

/// One `T` in device memory.
template <class T>
class scalar {
public:
    using value_type = T;

    scalar(const context& owner) : memory_(owner, sizeof(T)) {}

    T read(optional_queue queue) const { return read_single_value<T>(memory_, 0, queue); }
    void write(const T& value, optional_queue queue) { write_single_value(value, memory_, 0, queue); }
    const buffer& get_buffer() const { return memory_; }

private:
    buffer memory_;
};

} // namespace detail

#ifdef CL_VERSION_2_0
/// An address in shared virtual memory, which is a kernel argument and an iterator. It does not own the memory.
template <class T>
class svm_ptr : public detail::iterator_facade<svm_ptr<T>, T> {
public:
    svm_ptr() = default;

    /// The algorithms take it only if `address` is the start of an allocation whose `count` is given.
    svm_ptr(void* address, const context& owner, size_t count = 0)
        : first_(static_cast<T*>(address), owner), count_(count) {}

    void* get() const { return first_.get() + index_; }
    context get_context() const { return first_.get_context(); }

    static constexpr bool starts_its_view = false;
    void advance(std::ptrdiff_t n) { index_ += n; }
    std::ptrdiff_t distance_from(const svm_ptr& other) const { return first_ - other.first_ + index_ - other.index_; }
    bool shares_memory_with(const svm_ptr& other) const { return get_context() == other.get_context(); }
    std::ptrdiff_t index() const { return index_; }
    auto text_at(const auto& at) const { return detail::memory_text(*this, at); }

    /// A buffer on an allocation's own address is that allocation. The pointers that share it release it.
    rill::buffer_view<T> whole() const {
        if (count_ == 0) return {};
        std::call_once(alias_->made, [&] {
            alias_->view =
                rill::buffer_view<T>(buffer(get_context(), count_ * sizeof(T), buffer::use_host_ptr, first_.get()));
        });
        return alias_->view;
    }

    /// Frees what `svm_alloc` gave. No command may still use it.
    void free() const {
        alias_->view = {};
        rill::svm_free(first_);
    }

private:
    struct alias {
        std::once_flag made;
        rill::buffer_view<T> view;
    };

    rill::svm_ptr<T> first_;
    size_t count_ = 0;
    std::ptrdiff_t index_ = 0;
    std::shared_ptr<alias> alias_ = std::make_shared<alias>();
};

/// @name As Rill's
/// @{
template <class T>
svm_ptr<T> svm_alloc(const context& owner, size_t count, cl_svm_mem_flags flags = CL_MEM_READ_WRITE,
                     unsigned alignment = 0) {
    return {rill::svm_alloc<T>(owner, count, flags, alignment).get(), owner, count};
}
template <class T>
void svm_free(const svm_ptr<T>& memory) {
    memory.free();
}
template <class T>
void svm_free(const context& /*owner*/, const svm_ptr<T>& memory) {
    memory.free();
}
/// @}

template <class T>
struct detail::set_kernel_arg<svm_ptr<T>> {
    void operator()(kernel& target, size_t index, const svm_ptr<T>& at) const {
        target.set_arg_svm_ptr(index, at.get());
    }
};
#endif

} // namespace boost::compute
