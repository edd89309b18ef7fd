// The host's own memory, lent to the device.
#pragma once

#include <rill/runtime/host_region.hpp>
#include <rill/runtime/target.hpp>

namespace rill::detail {

/// A driver may keep its own copy of lent memory, so two loans of the same bytes would miss each other's writes.
/// While a claim lives, it refuses others that overlap it, unless both only read.
std::shared_ptr<void> claim_host_memory(const host_region& wanted);

/// A buffer on the host's own memory. Its destructor waits until the host has what Rill's work wrote.
class host_storage : public storage, public std::enable_shared_from_this<host_storage> {
public:
    host_storage(context_state& owner, const void* start, std::size_t size, bool writes);

    host_storage(const host_storage&) = delete;
    host_storage& operator=(const host_storage&) = delete;
    ~host_storage();

    /// Waits until the host's memory is up to date, and keeps the device away from it.
    void map(cl_map_flags flags, const target& on);

    /// Waits until the device has what the host wrote. After that no work is left to follow.
    void unmap(const command_queue& queue);

    /// Gives the memory back to the host for good. An iterator or a view may outlive the loan, so each call that uses
    /// one borrows the memory anew, and returns it at the end of the call.
    void end_loan() noexcept;

private:
    void borrow_for_call(const command_queue& queue);

    /// Waits for Rill's work, if there has been any since the last time, and brings its results to the host. An error
    /// of that work cannot be thrown from here, so it is printed, and stays for the next wait.
    void settle() noexcept;

    command_queue queue_of_last_work() const;

    const void* start_;
    bool mapped_ = false;
    void* address_ = nullptr;
};

/// What the copies of one `mapped_view` share. Iterators hold only the storage, so an algorithm's result that is
/// kept does not delay the return of the memory.
struct host_memory_loan {
    host_memory_loan(context_state& owner, const void* start, std::size_t bytes, bool writes);

    host_memory_loan(const host_memory_loan&) = delete;
    host_memory_loan& operator=(const host_memory_loan&) = delete;
    ~host_memory_loan() { memory->end_loan(); }

    std::shared_ptr<void> claim;
    std::shared_ptr<host_storage> memory;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/container/host_memory.ipp>
#endif
