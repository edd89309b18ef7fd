#pragma once

#include <rill/container/host_memory.hpp>
#include <rill/runtime/process_state.hpp>

namespace rill::detail {

RILL_BODY std::shared_ptr<void> claim_host_memory(const host_region& wanted) {
    return this_process().lent.add(wanted, [&](const host_region& other) {
        const std::size_t shared = wanted.bytes_shared_with(other);
        if (shared > 0 && (wanted.writes || other.writes))
            refuse(shared, " bytes of this host memory already have a mapped_view. Use that one, or a copy of it");
    });
}

RILL_BODY host_storage::host_storage(context_state& owner, const void* start, std::size_t size, bool writes)
    : start_(start) {
    const cl_mem_flags flags = buffer::use_host_ptr | (writes ? buffer::read_write : buffer::read_only);
    if (size > 0)
        memory = owner.with_room([&] { return buffer(owner.get_context(), size, flags, const_cast<void*>(start)); });
    bytes = size;
    allocation = memory.get();
    home = &owner;
    keep_home = owner.shared_from_this();
    wide_aligned = reinterpret_cast<std::uintptr_t>(start) % 16 == 0;
    if (!writes) constant_original = start;
}

RILL_BODY host_storage::~host_storage() {
    before_use = nullptr;
    settle();
}

RILL_BODY void host_storage::map(cl_map_flags flags, const target& on) {
    on.follow(*this);
    if (bytes > 0) address_ = home->with_room([&] { return on.queue().enqueue_map_buffer(memory, flags, 0, bytes); });
    lent_to_host = mapped_ = true;
}

RILL_BODY void host_storage::unmap(const command_queue& queue) {
    if (!mapped_) refuse("the mapped_view is not mapped");
    const wait_mode_scope quiet(wait_mode::holds_back);
    if (bytes > 0) queue.enqueue_unmap_buffer(memory, address_).wait();
    lent_to_host = mapped_ = false;
    last_queue = {};
}

RILL_BODY void host_storage::end_loan() noexcept {
    settle();
    before_use = [this](const command_queue& queue) { borrow_for_call(queue); };
}

RILL_BODY void host_storage::borrow_for_call(const command_queue& queue) {
    call_scope& call = call_scope::current();
    if (bytes == 0 || call.holds_for(this) || wait_mode_scope::current() == wait_mode::helps) return;
    const auto claim = claim_host_memory({start_, bytes, !constant_original});
    call.hold_for(this, {nullptr, [claim, self = shared_from_this()](void*) { self->settle(); }});
    const target on(queue, this);
    if (!on.traits().shares_host_memory) on.write(*this, 0, bytes, start_); // the host may have changed it
}

RILL_BODY void host_storage::settle() noexcept {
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

RILL_BODY command_queue host_storage::queue_of_last_work() const {
    const std::lock_guard lock(home->launch_mutex());
    return last_queue;
}

RILL_BODY host_memory_loan::host_memory_loan(context_state& owner, const void* start, std::size_t bytes, bool writes)
    : claim(claim_host_memory({start, bytes, writes})),
      memory(std::make_shared<host_storage>(owner, start, bytes, writes)) {}

} // namespace rill::detail
