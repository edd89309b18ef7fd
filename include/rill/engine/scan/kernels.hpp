// The scan engine's part of a sweep.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

inline constexpr library_text scan_tile_text = R"(
typedef struct { sweep_memory sweep; sum_t runs[SLOTS]; } tile_memory;

RILL_INLINE void process_tile($parameters, const uint tile, __local tile_memory* memory, const bool totals_only) {
    item_t x[ROWS][RUN];
    load_tile($arguments, (ulong)tile * TILE, $size, x);
    EACH(r, ROWS) {
        sum_t sum = $term(x[r][0]);
        EACH(j, RUN - 1) sum = $combine(sum, $term(x[r][j + 1]));
        memory->runs[SLOT(RUN_AT(r))] = sum;
    }
    const sum_t total = scan_runs($arguments, tile, memory->runs, &memory->sweep, totals_only, true);
    if (totals_only) return;

    const sum_t prefix = tile_prefix($arguments, tile, total, &memory->sweep);
    if (LEAVES_TILE(&memory->sweep)) return;
    const bool has_prefix = tile || $seeded;
    EACH(r, ROWS) {
        const bool is_first = RUN_AT(r) == 0;
        const sum_t in_tile = memory->runs[SLOT(RUN_AT(r))];
        sum_t before = is_first ? prefix : has_prefix ? $combine(prefix, in_tile) : in_tile;
        $result y[RUN];
        EACH(j, RUN) {
            const sum_t after = j || has_prefix || !is_first ? $combine(before, $term(x[r][j])) : $term(x[r][j]);
            y[j] = $outcome(x[r][j], before, after);
            before = after;
        }
        const ulong first = (ulong)tile * TILE + RUN_AT(r) * RUN;
        if (first + RUN <= $size) $out_run(first, y);
        else EACH(j, RUN) if (first + j < $size) $out(first + j, y[j]);
    }
}
)";

inline constexpr library_text scan_chunk_text = R"(
RILL_INLINE $sum chunk_total($parameters, ulong i, const ulong end) {
    $sum sum = $term($in(i));
    WIDE while (++i < end) sum = $combine(sum, $term($in(i)));
    return sum;
}

RILL_INLINE void write_chunk($parameters, ulong i, const ulong end, $sum before) {
    if (i == 0 && !$seeded) {
        const $item x = $in(0);
        before = $term(x);
        $out(i++, $outcome(x, before, before));
    }
    _Pragma("unroll 8") for (; i < end; ++i) {
        const $item x = $in(i);
        const $sum after = $combine(before, $term(x));
        $out(i, $outcome(x, before, after));
        before = after;
    }
}
)";

} // namespace rill::detail
