// Host threads, which live no longer than the call that starts them.
#pragma once

#include <rill/core/body.hpp>
#include <rill/core/function_ref.hpp>

#include <cstddef>

namespace rill::detail {

/// Calls `work(k)` for each `k` below `count`, all at once, and `work(0)` on the caller's thread. All have ended when
/// it returns or throws.
void side_by_side(std::size_t count, function_ref<void(std::size_t)> work);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/side_by_side.ipp>
#endif
