// Host memory that the driver has locked in place, which a device reaches at the full speed of its bus.
#pragma once

#include <rill/runtime/target.hpp>

#include <list>

namespace rill::detail {

/// Sets `block.mapped`, for as long as the block lives.
[[gnu::cold]] inline void keep_mapped(scratch_block& block, cl_map_flags flags, const command_queue& queue) {
    block.mapped = {queue.enqueue_map_buffer(block.memory, flags, 0, block.bytes),
                    [queue, memory = block.memory](void* address) {
                        clEnqueueUnmapMemObject(queue, memory, address, 0, nullptr, nullptr);
                    }};
}

/// Mapped scratch memory. Its borrower waits for the commands that use it, so all queues share these blocks, which are
/// slow to make.
inline scratch_pool::lease pinned_block(const target& where, std::size_t bytes) {
    context_state& home = where.home();
    auto block = home.scratch().borrow(bytes, scratch_kind::pinned, home.default_queue(), [&](std::size_t rounded) {
        const auto make = [&] { return buffer(home.get_context(), rounded, buffer::alloc_host_ptr); };
        return storage{home.with_room(make), rounded, &home, {}, {}};
    });
    if (!block->mapped) keep_mapped(*block, CL_MAP_READ | CL_MAP_WRITE, where.queue());
    return block;
}

/// The pinned memory that Rill has mapped for the program. OpenCL cannot be asked about an address.
class pinned_regions {
public:
    /// The bytes count as pinned until the result, which keeps `owner` alive, is gone.
    static std::shared_ptr<void> add(const void* start, std::size_t bytes, std::shared_ptr<void> owner) {
        const auto noted = all().insert(region_of(start, bytes));
        return {nullptr, [noted, owner = std::move(owner)](void*) { all().erase(noted); }};
    }

    static bool contain(const void* start, std::size_t bytes) {
        const region wanted = region_of(start, bytes);
        const std::lock_guard lock(all().mutex_);
        return std::any_of(all().regions_.begin(), all().regions_.end(),
                           [&](const region& each) { return each.first <= wanted.first && wanted.last <= each.last; });
    }

private:
    struct region {
        std::uintptr_t first, last;
    };

    static region region_of(const void* start, std::size_t bytes) {
        return {reinterpret_cast<std::uintptr_t>(start), reinterpret_cast<std::uintptr_t>(start) + bytes};
    }

    static pinned_regions& all() {
        static auto& known = *new pinned_regions; // never destroyed, since static destructors may still call Rill
        return known;
    }

    std::list<region>::iterator insert(region added) {
        const std::lock_guard lock(mutex_);
        return regions_.insert(regions_.end(), added);
    }

    void erase(std::list<region>::iterator noted) {
        const std::lock_guard lock(mutex_);
        regions_.erase(noted);
    }

    std::mutex mutex_;
    std::list<region> regions_;
};

} // namespace rill::detail
