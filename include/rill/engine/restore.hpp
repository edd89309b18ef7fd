// Keeps the elements of a range that takes several commands to rewrite, should one of them fail.
#pragma once

#include <rill/engine/transfer.hpp>

namespace rill::detail {

/// Calls `rewrite`. If that throws, `data` first gets the elements of `copy`.
template <view V, view Copy, class Rewrite>
void restoring_on_failure(const V& data, const Copy& copy, const target& where, const Rewrite& rewrite) {
    try {
        rewrite();
    } catch (...) {
        copy_elements(copy, data, where.queue());
        throw;
    }
}

} // namespace rill::detail
