#pragma once

#include <rill/engine/transfer.hpp>

namespace rill::detail {

/// Whether a kernel copies, rather than the driver's command. On a CPU, drivers copy on one core. On a GPU, they are
/// quicker than a kernel for bytes that are not aligned. A loop can record only kernels.
inline bool copies_by_kernel(const memory_window<std::byte>& from, const memory_window<std::byte>& to,
                             const device_traits& traits, sparing spared) {
    constexpr std::size_t worth_all_cores = std::size_t{1} << 22;
    if (call_recorder::active()) return true;
    if (traits.chosen_schedule == schedule::cpu) return from.size >= worth_all_cores;
    return spared == sparing::time && from.memory->wide_aligned && to.memory->wide_aligned &&
           (from.offset | to.offset) % 16 == 0;
}

RILL_BODY void copy_bytes(const memory_window<std::byte>& from, const memory_window<std::byte>& to,
                          optional_queue queue, sparing spared) {
    if (from.size == 0) return;
    const target where(queue, from.memory.get());
    const std::size_t source = from.memory->origin + from.offset, destination = to.memory->origin + to.offset;
    if (from.memory->shares_allocation_with(*to.memory) && source < destination + to.size &&
        destination < source + from.size) {
        const auto staged = scratch_view<std::byte>(where, from.size);
        copy_bytes(from, staged.window(), where.queue());
        copy_bytes(staged.window(), to, where.queue());
    } else if (copies_by_kernel(from, to, where.traits(), spared)) {
        run_map(buffer_view<std::byte>(from), buffer_view<std::byte>(to), where.queue());
    } else {
        where.copy(*from.memory, from.offset, *to.memory, to.offset, from.size);
    }
}

} // namespace rill::detail
