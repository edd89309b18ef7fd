#pragma once

#include <rill/runtime/storage.hpp>

namespace rill::detail {

RILL_BODY void refuse_stale_view() {
    refuse("this view, span or iterator is from before its container moved to new memory. Make it again");
}

RILL_BODY void storage::require_elements_up_to(std::size_t end) const {
    if (guards_spare_bytes && end > bytes - spare_bytes)
        refuse("this view or span is from before its vector shrank, and covers elements that are gone. Make it again");
}

RILL_BODY void storage::hand_to(const command_queue& queue) {
    if (is_abandoned) refuse_stale_view();
    if (lent_to_host) refuse("the data is mapped for writing on the host. Unmap it before the device uses it");
    for (; !awaited.empty(); awaited.pop_back()) queue.enqueue_barrier(awaited.back());
    if (last_queue == queue) return;
    if (last_queue.get()) {
        const event earlier_work = last_queue.enqueue_marker();
        last_queue.flush();
        queue.enqueue_barrier(earlier_work);
    }
    last_queue = queue;
}

RILL_BODY std::shared_ptr<void> lend_to_host(const shared_storage& memory) {
    memory->lent_to_host = true;
    return {nullptr, [memory](void*) { memory->lent_to_host = false; }};
}

} // namespace rill::detail
