// The host's own memory, lent to the device.
#pragma once

#include <rill/runtime/target.hpp>

#include <list>

namespace rill::detail {

/// A driver may keep its own copy of lent memory, so two loans of the same bytes would miss each other's writes.
/// While a claim lives, it refuses others that overlap it, unless both only read.
class host_memory_claim {
public:
    host_memory_claim(const void* start, std::size_t bytes, bool writes) {
        const auto first = reinterpret_cast<std::uintptr_t>(start);
        const std::lock_guard lock(all().mutex);
        for (const region& other : all().regions) {
            const std::uintptr_t from = std::max(first, other.first), to = std::min(first + bytes, other.last);
            if (from < to && (writes || other.writes))
                refuse(to - from,
                       " bytes of this host memory already have a mapped_view. Use that one, or a copy of it");
        }
        own_ = all().regions.insert(all().regions.end(), {first, first + bytes, writes});
    }

    host_memory_claim(const host_memory_claim&) = delete;
    host_memory_claim& operator=(const host_memory_claim&) = delete;

    ~host_memory_claim() {
        const std::lock_guard lock(all().mutex);
        all().regions.erase(own_);
    }

private:
    struct region {
        std::uintptr_t first, last;
        bool writes;
    };

    struct registry {
        std::mutex mutex;
        std::list<region> regions;
    };

    static registry& all() {
        static auto& known = *new registry; // never destroyed, since static destructors may still call Rill
        return known;
    }

    std::list<region>::iterator own_;
};

/// A buffer that is the host's memory. It does not end before the host has what Rill's work wrote.
class host_storage : public storage {
public:
    host_storage(context_state& owner, const void* start, std::size_t size, bool writes) {
        const cl_mem_flags flags = buffer::use_host_ptr | (writes ? buffer::read_write : buffer::read_only);
        if (size > 0)
            memory =
                owner.with_room([&] { return buffer(owner.get_context(), size, flags, const_cast<void*>(start)); });
        bytes = size;
        home = &owner;
        keep_home = owner.shared_from_this();
        wide_aligned = reinterpret_cast<std::uintptr_t>(start) % 16 == 0;
        if (!writes) constant_original = start;
    }

    host_storage(const host_storage&) = delete;
    host_storage& operator=(const host_storage&) = delete;
    ~host_storage() { settle(); }

    /// Waits until the host's memory is up to date, and keeps the device away from it.
    void map(cl_map_flags flags, const target& on) {
        on.submit(std::array<storage*, 1>{this}, [] {});
        if (bytes > 0) address_ = on.queue().enqueue_map_buffer(memory, flags, 0, bytes);
        lent_to_host = mapped_ = true;
    }

    /// Waits until the device has what the host wrote. After that no work is left to follow.
    void unmap(const command_queue& queue) {
        if (!mapped_) refuse("the mapped_view is not mapped");
        if (bytes > 0) queue.enqueue_unmap_buffer(memory, address_).wait();
        lent_to_host = mapped_ = false;
        last_queue = {};
    }

    /// Waits for Rill's work, if there has been any since the last time, and brings its results to the host.
    void settle() noexcept {
        ignoring_errors([&] {
            const command_queue queue = queue_of_last_work();
            if (!queue || (lent_to_host && !mapped_)) return; // a `mapping` has it, and keeps this object alive
            if (constant_original) return queue.finish();
            if (!mapped_) map(command_queue::map_read, target(queue, this));
            unmap(queue);
        });
    }

private:
    command_queue queue_of_last_work() const {
        const std::lock_guard lock(home->launch_mutex());
        return last_queue;
    }

    bool mapped_ = false;
    void* address_ = nullptr;
};

/// What the copies of one `mapped_view` share. Iterators hold only the storage, so an algorithm's result that is
/// kept does not delay the return of the memory.
struct host_memory_loan {
    host_memory_loan(context_state& owner, const void* start, std::size_t bytes, bool writes)
        : claim(start, bytes, writes), memory(std::make_shared<host_storage>(owner, start, bytes, writes)) {}

    host_memory_loan(const host_memory_loan&) = delete;
    host_memory_loan& operator=(const host_memory_loan&) = delete;
    ~host_memory_loan() { memory->settle(); }

    host_memory_claim claim;
    std::shared_ptr<host_storage> memory;
};

} // namespace rill::detail
