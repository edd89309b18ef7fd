// Where a vector's memory comes from.
#pragma once

#include <rill/compat/iterator/memory.hpp>

namespace boost::compute {

/// Makes ordinary buffers, each of which lasts until it is deallocated.
template <class T>
class buffer_allocator {
public:
    using value_type = T;
    using pointer = buffer_iterator<T>;
    using const_pointer = pointer;
    using size_type = size_t;
    using difference_type = std::ptrdiff_t;

    explicit buffer_allocator(context owner) : context_(std::move(owner)) {}

    /// Throws `opencl_error` if the device has no such buffer.
    pointer allocate(size_type count) {
        if (count > max_size())
            throw opencl_error(CL_INVALID_BUFFER_SIZE, detail::concat("rill: ", count,
                                                                      " elements do not fit one buffer, "
                                                                      "which holds at most ",
                                                                      max_size()));
        const buffer made = rill::detail::context_state::of(context_)->with_room(
            [&] { return buffer(context_, count * sizeof(T), flags_); });
        clRetainMemObject(made);
        return pointer(made);
    }
    void deallocate(const pointer& memory, size_type /*count*/) { clReleaseMemObject(memory.get_buffer()); }

    size_type max_size() const { return context_.get_device().max_memory_alloc_size() / sizeof(T); }
    context get_context() const { return context_; }

protected:
    /// A derived allocator's constructor chooses the flags of its buffers.
    void set_mem_flags(cl_mem_flags flags) { flags_ = flags; }

private:
    context context_;
    cl_mem_flags flags_ = buffer::read_write;
};

/// Makes buffers in page-locked host memory.
template <class T>
class pinned_allocator : public buffer_allocator<T> {
public:
    explicit pinned_allocator(const context& owner) : buffer_allocator<T>(owner) {
        this->set_mem_flags(buffer::read_write | buffer::alloc_host_ptr);
    }
};

} // namespace boost::compute
