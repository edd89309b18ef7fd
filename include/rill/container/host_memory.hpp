// The host's own memory, lent to the device.
#pragma once

#include <rill/runtime/target.hpp>

namespace rill::detail {

/// A driver may keep its own copy of lent memory, so two loans of the same bytes would miss each other's writes.
/// While a claim lives, it refuses others that overlap it, unless both only read.
inline std::shared_ptr<void> claim_host_memory(const host_region& wanted) {
    return this_process().lent.add(wanted, [&](const host_region& other) {
        const std::size_t shared = wanted.bytes_shared_with(other);
        if (shared > 0 && (wanted.writes || other.writes))
            refuse(shared, " bytes of this host memory already have a mapped_view. Use that one, or a copy of it");
    });
}

/// A buffer that is the host's memory. It does not end before the host has what Rill's work wrote.
class host_storage : public storage, public std::enable_shared_from_this<host_storage> {
public:
    host_storage(context_state& owner, const void* start, std::size_t size, bool writes) : start_(start) {
        const cl_mem_flags flags = buffer::use_host_ptr | (writes ? buffer::read_write : buffer::read_only);
        if (size > 0)
            memory =
                owner.with_room([&] { return buffer(owner.get_context(), size, flags, const_cast<void*>(start)); });
        bytes = size;
        allocation = memory.get();
        home = &owner;
        keep_home = owner.shared_from_this();
        wide_aligned = reinterpret_cast<std::uintptr_t>(start) % 16 == 0;
        if (!writes) constant_original = start;
    }

    host_storage(const host_storage&) = delete;
    host_storage& operator=(const host_storage&) = delete;
    ~host_storage() {
        before_use = nullptr;
        settle();
    }

    /// Waits until the host's memory is up to date, and keeps the device away from it.
    void map(cl_map_flags flags, const target& on) {
        on.follow(*this);
        if (bytes > 0)
            address_ = home->with_room([&] { return on.queue().enqueue_map_buffer(memory, flags, 0, bytes); });
        lent_to_host = mapped_ = true;
    }

    /// Waits until the device has what the host wrote. After that no work is left to follow.
    void unmap(const command_queue& queue) {
        if (!mapped_) refuse("the mapped_view is not mapped");
        const wait_mode_scope quiet(wait_mode::holds_back);
        if (bytes > 0) queue.enqueue_unmap_buffer(memory, address_).wait();
        lent_to_host = mapped_ = false;
        last_queue = {};
    }

    /// Gives the memory back to the host for good. A view may outlive that, so each call that uses one borrows the
    /// memory anew, and returns it when it ends.
    void end_loan() noexcept {
        settle();
        before_use = [this](const command_queue& queue) { borrow_for_call(queue); };
    }

private:
    void borrow_for_call(const command_queue& queue) {
        call_scope& call = call_scope::current();
        if (bytes == 0 || call.holds_for(this) || wait_mode_scope::current() == wait_mode::helps) return;
        const auto claim = claim_host_memory({start_, bytes, !constant_original});
        call.hold_for(this, {nullptr, [claim, self = shared_from_this()](void*) { self->settle(); }});
        const target on(queue, this);
        if (!on.traits().shares_host_memory) on.write(*this, 0, bytes, start_); // the host may have changed it
    }

    /// Waits for Rill's work, if there has been any since the last time, and brings its results to the host. An error
    /// of that work cannot be thrown from here, so it is printed, and stays for the next wait.
    void settle() noexcept {
        if (fork_guard::is_child()) return;
        ignoring_errors([&] {
            const command_queue queue = queue_of_last_work();
            if (!queue || (lent_to_host && !mapped_)) return; // a `mapping` has it, and keeps this object alive
            if (constant_original) return queue.finish();
            if (!mapped_) map(command_queue::map_read, target(queue, this));
            unmap(queue);
            this_process().errors.print_owed();
        });
    }

    command_queue queue_of_last_work() const {
        const std::lock_guard lock(home->launch_mutex());
        return last_queue;
    }

    const void* start_;
    bool mapped_ = false;
    void* address_ = nullptr;
};

/// What the copies of one `mapped_view` share. Iterators hold only the storage, so an algorithm's result that is
/// kept does not delay the return of the memory.
struct host_memory_loan {
    host_memory_loan(context_state& owner, const void* start, std::size_t bytes, bool writes)
        : claim(claim_host_memory({start, bytes, writes})),
          memory(std::make_shared<host_storage>(owner, start, bytes, writes)) {}

    host_memory_loan(const host_memory_loan&) = delete;
    host_memory_loan& operator=(const host_memory_loan&) = delete;
    ~host_memory_loan() { memory->end_loan(); }

    std::shared_ptr<void> claim;
    std::shared_ptr<host_storage> memory;
};

} // namespace rill::detail
