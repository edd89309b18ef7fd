#pragma once

#include <rill/runtime/scratch_pool.hpp>

namespace rill::detail {

RILL_BODY scratch_pool::lease scratch_pool::borrow(std::size_t bytes, scratch_kind kind, const command_queue& queue,
                                                   function_ref<storage(std::size_t)> allocate) {
    std::unique_ptr<scratch_block> block = take(bytes, kind, queue);
    if (!block) {
        block = std::make_unique<scratch_block>(scratch_block{allocate(rounded(bytes)), kind});
        block->last_queue = queue;
    }
    return {block.release(), [this](scratch_block* used) { give_back(std::unique_ptr<scratch_block>(used)); }};
}

RILL_BODY void scratch_pool::clear() {
    const std::lock_guard lock(mutex_);
    free_.clear();
    free_bytes_ = 0;
}

RILL_BODY std::size_t scratch_pool::free_bytes() {
    const std::lock_guard lock(mutex_);
    return free_bytes_;
}

RILL_BODY std::size_t scratch_pool::rounded(std::size_t bytes) {
    std::size_t step = 256;
    while (step <= bytes / 128) step *= 2;
    return std::max(step, (bytes + step - 1) / step * step);
}

RILL_BODY std::unique_ptr<scratch_block> scratch_pool::take(std::size_t bytes, scratch_kind kind,
                                                            const command_queue& queue) {
    const std::lock_guard lock(mutex_);
    auto best = free_.end();
    for (auto at = free_.begin(); at != free_.end(); ++at) {
        const bool is_better =
            at->kind == kind && at->bytes >= bytes && (best == free_.end() || at->bytes < best->bytes);
        if (is_better && at->block->last_queue == queue) best = at;
    }
    if (best == free_.end()) return nullptr;
    std::unique_ptr<scratch_block> taken = remove(best);
    taken->doubt.reset();
    taken->awaited.clear();
    return taken;
}

RILL_BODY void scratch_pool::give_back(std::unique_ptr<scratch_block> block) {
    if (block->bytes > max_bytes_) return; // rather than push out all the others first
    const std::lock_guard lock(mutex_);
    free_.push_back({block->bytes, block->kind, std::move(block)});
    free_bytes_ += free_.back().bytes;
    while (free_.size() > max_blocks || free_bytes_ > max_bytes_) remove(free_.begin());
}

RILL_BODY std::unique_ptr<scratch_block> scratch_pool::remove(std::vector<free_block>::iterator at) {
    std::unique_ptr<scratch_block> block = std::move(at->block);
    free_bytes_ -= at->bytes;
    free_.erase(at);
    return block;
}

} // namespace rill::detail
