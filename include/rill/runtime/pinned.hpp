// Host memory that the driver has locked in place, which a device reaches at the full speed of its bus.
#pragma once

#include <rill/runtime/host_region.hpp>
#include <rill/runtime/target.hpp>

namespace rill::detail {

/// A block of pinned host memory from the scratch pool. Such blocks are slow to make, so all queues share them, and the
/// borrower must wait for its commands before it lets go.
scratch_pool::lease pinned_block(const target& where, std::size_t bytes);

/// The bytes count as pinned until the result, which keeps `owner` alive, is gone.
std::shared_ptr<void> note_as_pinned(const host_region& bytes, std::shared_ptr<void> owner);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/pinned.ipp>
#endif
