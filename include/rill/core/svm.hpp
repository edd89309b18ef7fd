// Shared virtual memory, whose addresses mean the same on the host and on the device. It needs OpenCL 2.0.
#pragma once

#include <rill/core/context.hpp>
#include <rill/core/storable.hpp>

#ifdef CL_VERSION_2_0

namespace rill {

/// An address in shared virtual memory, and its context. It is a kernel argument, and does not own the memory.
template <class T>
class svm_ptr {
public:
    using value_type = T;
    using difference_type = std::ptrdiff_t;

    /// Null.
    svm_ptr() = default;

    /// `address` must lie in memory that was allocated in `owner`.
    svm_ptr(T* address, context owner) : address_(address), context_(std::move(owner)) {}

    /// The host may use it while the memory is mapped, or at any time if the memory is fine-grained.
    T* get() const noexcept { return address_; }

    /// The context that the memory belongs to.
    const context& get_context() const noexcept { return context_; }

    /// @name As for a plain pointer
    /// @{
    friend svm_ptr operator+(const svm_ptr& at, difference_type n) { return {at.address_ + n, at.context_}; }
    friend svm_ptr operator-(const svm_ptr& at, difference_type n) { return {at.address_ - n, at.context_}; }
    friend difference_type operator-(const svm_ptr& a, const svm_ptr& b) { return a.address_ - b.address_; }
    friend bool operator==(const svm_ptr& a, const svm_ptr& b) { return a.address_ == b.address_; }
    /// @}

private:
    T* address_ = nullptr;
    context context_;
};

/// Memory for `count` elements, which lasts until `svm_free`. It is coarse-grained unless `flags` has
/// `CL_MEM_SVM_FINE_GRAIN_BUFFER`. With no elements the address is null.
template <detail::storable T>
[[nodiscard]] svm_ptr<T> svm_alloc(const context& owner, std::size_t count, cl_svm_mem_flags flags = CL_MEM_READ_WRITE,
                                   unsigned alignment = 0) {
    if (count == 0) return {nullptr, owner};
    const device first = owner.get_device();
    const std::size_t limit = first.max_memory_alloc_size();
    void* address = count <= limit / sizeof(T) ? clSVMAlloc(owner.get(), flags, count * sizeof(T), alignment) : nullptr;
    if (!address)
        detail::refuse(first.name(), " gave no shared virtual memory for ", count, " elements of ", sizeof(T),
                       " bytes with flags ", flags, " and alignment ", alignment, ". It allocates at most ", limit,
                       " bytes, and only of the kinds in its CL_DEVICE_SVM_CAPABILITIES");
    return {static_cast<T*>(address), owner};
}

/// Frees what `svm_alloc` gave, at once: no command may still use it. `enqueue_svm_free` takes its turn instead.
template <class T>
void svm_free(const svm_ptr<T>& memory) {
    if (memory.get()) clSVMFree(memory.get_context().get(), memory.get());
}

} // namespace rill

#endif
