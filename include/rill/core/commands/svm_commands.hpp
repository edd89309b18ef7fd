// The commands of `command_queue` for shared virtual memory. They need OpenCL 2.0.
#pragma once

#include <rill/core/commands/image_commands.hpp>

namespace rill::detail {

/// Sizes are in bytes.
class svm_commands : public image_commands {
public:
    using image_commands::image_commands;

#ifdef CL_VERSION_2_0
    /// Returns when the bytes have arrived. Either side may be the host's own memory, and the two must not overlap.
    event enqueue_svm_memcpy(void* to, const void* from, std::size_t size, const wait_list& after = {}) const {
        return enqueue_and_wait("clEnqueueSVMMemcpy", clEnqueueSVMMemcpy, after, blocking, to, from, size);
    }

    /// The bytes have arrived when the event is complete.
    event enqueue_svm_memcpy_async(void* to, const void* from, std::size_t size, const wait_list& after = {}) const {
        return enqueue("clEnqueueSVMMemcpy", clEnqueueSVMMemcpy, after, at_once, to, from, size);
    }

    /// `pattern_size` is a power of two up to 128 that divides the address and `size`.
    event enqueue_svm_fill(void* to, const void* pattern, std::size_t pattern_size, std::size_t size,
                           const wait_list& after = {}) const {
        return fill_in_pieces(size, reach_of_a_fill, after,
                              [&](std::size_t at, std::size_t bytes, const wait_list& earlier) {
                                  void* start = static_cast<std::byte*>(to) + at;
                                  return enqueue("clEnqueueSVMMemFill", clEnqueueSVMMemFill, earlier, start, pattern,
                                                 pattern_size, bytes);
                              });
    }

    /// Returns when the host may use these bytes, which it may until it unmaps them. If it throws, nothing is mapped.
    event enqueue_svm_map(void* address, std::size_t size, cl_map_flags flags, const wait_list& after = {}) const {
        const observed_span waiting("wait");
        event done = enqueue("clEnqueueSVMMap", clEnqueueSVMMap, after, blocking, flags, address, size);
        try {
            after_wait();
        } catch (...) {
            clEnqueueSVMUnmap(get(), address, 0, nullptr, nullptr);
            throw;
        }
        return done;
    }

    /// Gives mapped bytes back to the device.
    event enqueue_svm_unmap(void* address, const wait_list& after = {}) const {
        return enqueue("clEnqueueSVMUnmap", clEnqueueSVMUnmap, after, address);
    }

    /// Frees what `svm_alloc` gave, when this command's turn comes.
    event enqueue_svm_free(void* address, const wait_list& after = {}) const {
        return enqueue("clEnqueueSVMFree", clEnqueueSVMFree, after, 1U, &address, nullptr, nullptr);
    }
#endif

#ifdef CL_VERSION_2_1
    /// Moves memory to the queue's device, or to the host, ahead of its use. A `size` of zero is the whole allocation.
    event enqueue_svm_migrate_memory(const void* address, std::size_t size = 0, cl_mem_migration_flags flags = 0,
                                     const wait_list& after = {}) const {
        return enqueue("clEnqueueSVMMigrateMem", clEnqueueSVMMigrateMem, after, 1U, &address, &size, flags);
    }
#endif
};

} // namespace rill::detail
