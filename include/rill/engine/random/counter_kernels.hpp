// The kernels of the counter-based generators.
//
// Draws are numbered from the start of the first block. The first `$skipped` of them were used by an earlier call, and
// `$size` counts them too.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

inline constexpr library_text counter_block_text = R"(
#define PER_BLOCK (4 / WORDS)

RILL_INLINE void make_block($parameters, const ulong block, uint* words) {
    const $block_array made = $make_block(block);
    RILL_UNROLL for (uint k = 0; k < 4; ++k) words[k] = made.item[k];
}
)";

/// A work-item's `$span` of consecutive draws is both whole blocks and whole runs.
inline constexpr library_text counter_tile_text = R"(
KERNEL generate($parameters) {
    for (uint r = 0; r < ROWS; ++r) {
        const ulong first = (((ulong)get_group_id(0) * ROWS + r) * GROUP + ID) * $span;
        uint words[$span * WORDS];
        $item x[$span];
        EACH(b, $span / PER_BLOCK) make_block($arguments, first / PER_BLOCK + b, words + 4 * b);
        EACH(j, $span) x[j] = draw($arguments, words + j * WORDS);
        if ($skipped == 0 && first + $span <= $size) {
            EACH(k, $span / RUN) $out_run(first + k * RUN, x + k * RUN);
        } else {
            EACH(j, $span) if (first + j >= $skipped && first + j < $size) $out(first + j - $skipped, x[j]);
        }
    }
}
)";

inline constexpr library_text counter_chunk_text = R"(
KERNEL generate($parameters) {
    const ulong end = CHUNK_END;
    for (ulong first = CHUNK_BEGIN; first < end; first += BLOCK) {
        uint words[BLOCK * WORDS];
        WIDE for (ulong b = 0; b < BLOCK / PER_BLOCK; ++b) make_block($arguments, first / PER_BLOCK + b, words + 4 * b);
        const ulong count = min((ulong)BLOCK, end - first);
        RILL_VECTORISED for (ulong j = sub_sat($skipped, first); j < count; ++j)
            $out(first + j - $skipped, draw($arguments, words + j * WORDS));
    }
}
)";

} // namespace rill::detail
