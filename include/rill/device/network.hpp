// Batcher's network, which sorts what one work-item holds in registers.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// Every exchange puts the later element on the higher wire. So wires at either end may be left out, with their
/// exchanges.
inline constexpr library_text network_text = R"(
// On 2^depth wires, merges each two sorted runs of 2^level, for the levels from `first` up to `end`.
#define MERGE_WIRES(depth, first, end, EXCHANGE)                                                          \
    RILL_UNROLL for (uint level = first; level < end; ++level) EACH(step, end) EACH(k, 1 << (depth - 1)) { \
        const uint apart = 1 << level >> step, low = k + (k & -apart) + (step ? apart : 0);               \
        if (step <= level && low >> level >> 1 == (low + apart) >> level >> 1) EXCHANGE(low, low + apart); \
    }
)";

} // namespace rill::detail
