// Large transfers between a device and ordinary host memory.
//
// A driver copies such memory to pinned memory of its own, on one core, which is several times slower than the bus.
// Here a few threads each pass blocks through a pinned one, so that the bus works for some while the others copy.
#pragma once

#include <rill/runtime/target.hpp>

namespace rill::detail {

struct staging_shape {
    std::size_t threads, block_bytes;
};

/// Below this a transfer is over before threads would pay.
inline constexpr std::size_t least_staged_bytes = std::size_t{16} << 20;

bool is_worth_staging(const device_traits& traits, const void* host, std::size_t bytes);

// On NVIDIA's driver, blocking commands from several threads are a quarter slower than waiting for events.

void staged_write(const target& where, storage& to, std::size_t offset, std::size_t bytes, const void* from,
                  staging_shape shape);

void staged_read(const target& where, storage& from, std::size_t offset, std::size_t bytes, void* to,
                 staging_shape shape);

/// `target::write`, staged where that is faster.
void write_bytes(const target& where, storage& to, std::size_t offset, std::size_t bytes, const void* from);

/// `target::read`, staged where that is faster.
void read_bytes(const target& where, storage& from, std::size_t offset, std::size_t bytes, void* to);

/// Advises the system that all of a new allocation is about to be written. Faulting its pages in one by one would take
/// many times as long as the transfer that fills them.
void fault_in(void* start, std::size_t bytes);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/staging.ipp>
#endif
