#pragma once

#include <rill/runtime/pinned.hpp>
#include <rill/runtime/process_state.hpp>
#include <rill/runtime/side_by_side.hpp>
#include <rill/runtime/staging.hpp>

#include <cstring>
#include <thread>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace rill::detail {

/// Only a long transfer repays starting many threads. Each gets at least two blocks.
inline staging_shape staging_shape_for(std::size_t bytes) {
    constexpr std::size_t mebibyte = std::size_t{1} << 20;
    const auto [most_threads, block_bytes] =
        bytes < 256 * mebibyte ? staging_shape{8, 2 * mebibyte} : staging_shape{16, 4 * mebibyte};
    const std::size_t cores = std::thread::hardware_concurrency();
    return {std::clamp<std::size_t>(std::min(cores, bytes / (2 * block_bytes)), 2, most_threads), block_bytes};
}

RILL_BODY bool is_worth_staging(const device_traits& traits, const void* host, std::size_t bytes) {
    return bytes >= least_staged_bytes && !traits.shares_host_memory && !this_process().pinned.contain({host, bytes});
}

/// Calls `move(pinned, at, size)`, which waits for its command, for each block of a transfer of `bytes`. No command is
/// running when it returns or throws.
inline void stage_blocks(const target& where, storage& memory, std::size_t bytes, staging_shape shape,
                         function_ref<void(void*, std::size_t, std::size_t)> move) {
    std::vector<scratch_pool::lease> blocks(shape.threads);
    for (auto& block : blocks) block = pinned_block(where, shape.block_bytes);

    // A thread that waits for a driver spins, so one alone waits for the earlier work.
    event earlier_work;
    where.submit(std::array{&memory}, 0, [&] { earlier_work = where.queue().enqueue_marker(); });
    earlier_work.wait();

    std::atomic<std::size_t> next = 0;
    side_by_side(shape.threads, [&](std::size_t thread) {
        try {
            for (std::size_t at = 0; (at = next.fetch_add(shape.block_bytes)) < bytes;)
                move(blocks[thread]->mapped.get(), at, std::min(shape.block_bytes, bytes - at));
        } catch (...) {
            next = bytes;
            clFinish(where.queue()); // its status adds nothing to the first failure
            throw;
        }
    });
}

RILL_BODY void staged_write(const target& where, storage& to, std::size_t offset, std::size_t bytes, const void* from,
                            staging_shape shape) {
    stage_blocks(where, to, bytes, shape, [&](void* pinned, std::size_t at, std::size_t size) {
        std::memcpy(pinned, static_cast<const std::byte*>(from) + at, size);
        where.start_write(to, offset + at, size, pinned).wait();
    });
}

RILL_BODY void staged_read(const target& where, storage& from, std::size_t offset, std::size_t bytes, void* to,
                           staging_shape shape) {
    stage_blocks(where, from, bytes, shape, [&](void* pinned, std::size_t at, std::size_t size) {
        where.start_read(from, offset + at, size, pinned).wait();
        std::memcpy(static_cast<std::byte*>(to) + at, pinned, size);
    });
}

RILL_BODY void write_bytes(const target& where, storage& to, std::size_t offset, std::size_t bytes, const void* from) {
    if (!is_worth_staging(where.traits(), from, bytes)) return where.write(to, offset, bytes, from);
    staged_write(where, to, offset, bytes, from, staging_shape_for(bytes));
}

RILL_BODY void read_bytes(const target& where, storage& from, std::size_t offset, std::size_t bytes, void* to) {
    if (!is_worth_staging(where.traits(), to, bytes)) return where.read(from, offset, bytes, to);
    staged_read(where, from, offset, bytes, to, staging_shape_for(bytes));
}

RILL_BODY void fault_in([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_POPULATE_WRITE
    constexpr std::size_t huge_page = std::size_t{2} << 20, most_recycled_by_malloc = std::size_t{32} << 20;
    if (bytes <= most_recycled_by_malloc) return;
    std::align(huge_page, huge_page, start, bytes);
    const std::size_t pages = bytes / huge_page, threads = staging_shape_for(bytes).threads;
    madvise(start, pages * huge_page, MADV_HUGEPAGE);
    side_by_side(threads, [&](std::size_t thread) {
        const std::size_t first = pages * thread / threads, last = pages * (thread + 1) / threads;
        madvise(static_cast<std::byte*>(start) + first * huge_page, (last - first) * huge_page, MADV_POPULATE_WRITE);
    });
#endif
}

} // namespace rill::detail
