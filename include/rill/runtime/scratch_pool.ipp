#pragma once

#include <rill/runtime/scratch_pool.hpp>

namespace rill::detail {

RILL_BODY void scratch_pool::clear() {
    const std::lock_guard lock(mutex_);
    free_.clear();
}

RILL_BODY std::size_t scratch_pool::free_bytes() {
    const std::lock_guard lock(mutex_);
    return bytes_in_free_blocks();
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
        const scratch_block& block = **at;
        const bool fits = block.kind == kind && block.bytes >= bytes && block.last_queue == queue;
        if (fits && (best == free_.end() || block.bytes < (*best)->bytes)) best = at;
    }
    if (best == free_.end()) return nullptr;
    std::unique_ptr<scratch_block> taken = std::move(*best);
    free_.erase(best);
    taken->doubt.reset();
    taken->awaited.clear();
    return taken;
}

RILL_BODY void scratch_pool::give_back(std::unique_ptr<scratch_block> block) {
    if (block->bytes > max_bytes_) return; // rather than push out all the others first
    const std::lock_guard lock(mutex_);
    free_.push_back(std::move(block));
    while (free_.size() > max_blocks || bytes_in_free_blocks() > max_bytes_) free_.erase(free_.begin());
}

RILL_BODY std::size_t scratch_pool::bytes_in_free_blocks() const {
    std::size_t bytes = 0;
    for (const auto& each : free_) bytes += each->bytes;
    return bytes;
}

} // namespace rill::detail
