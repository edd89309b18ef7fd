// The grid engine's kernels. Each has the function twice: for the interior, and with all its clamps for the border.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

inline constexpr library_text grid_interior_text = R"(
#define HAS_INNER_ROWS(plane, row, count) \
    (plane >= $first_plane && plane < $end_plane && row >= $first_row && row + count <= $end_row)
)";

/// A work-item takes one column of a band of ROWS rows. It loads all before it stores, so the compiler loads what those
/// rows share only once. The rows are spelt out, since it would unroll a loop too late to see that.
inline constexpr library_text grid_tile_text = R"(
#if ROWS > 16
#error "a band has at most 16 rows"
#endif
#define READ(r) if (r < ROWS) x[(r) % ROWS] = $read(i + (r) * $columns, plane, row + r, column, true);
#define READ_FOUR(r) READ(r) READ(r + 1) READ(r + 2) READ(r + 3)

KERNEL map_grid($parameters) {
    const $count own = get_global_id(0), band = own / ($count)$columns, bands = ($rows_in_plane + ROWS - 1) / ROWS;
    const $count band_plane = $has_planes ? band / bands : 0;
    const ulong plane = band_plane, row = (ulong)(band - band_plane * bands) * ROWS;
    const ulong column = own - band * ($count)$columns, i = (plane * $rows_in_plane + row) * $columns + column;
    if (i >= $size) return;

    if (HAS_INNER_ROWS(plane, row, ROWS) && column >= $first_column && column < $end_column) {
        $item x[ROWS];
        READ_FOUR(0) READ_FOUR(4) READ_FOUR(8) READ_FOUR(12)
        EACH(r, ROWS) $write(i + r * $columns, plane, row + r, column, x[r]);
    } else {
        _Pragma("unroll 1") for (ulong r = 0; r < min((ulong)ROWS, $rows_in_plane - row); ++r) {
            const ulong at = i + r * $columns;
            $write(at, plane, row + r, column, $read(at, plane, row + r, column, false));
        }
    }
}
)";

inline constexpr library_text grid_chunk_text = R"(
KERNEL map_grid($parameters) {
    for (ulong line = CHUNK_BEGIN / $columns, start; (start = line * $columns) < CHUNK_END; ++line) {
        const ulong plane = line / $rows_in_plane, row = line % $rows_in_plane;
        const ulong end = min(CHUNK_END - start, $columns);
        const ulong inner_end = HAS_INNER_ROWS(plane, row, 1) ? min(end, $end_column) : 0;
        for (ulong column = sub_sat(CHUNK_BEGIN, start); column < end;) {
            const ulong i = start + column;
            if (column >= $first_column && column < inner_end) {
                const ulong count = min((ulong)BLOCK, inner_end - column);
                $item x[BLOCK];
#if $is_long_function // whose chain of operations would leave a core waiting
                WIDE
#else
                RILL_VECTORISED
#endif
                for (ulong j = 0; j < count; ++j) x[j] = $read(i + j, plane, row, column + j, true);
                RILL_VECTORISED for (ulong j = 0; j < count; ++j) $write(i + j, plane, row, column + j, x[j]);
                column += count;
            } else {
                $write(i, plane, row, column, $read(i, plane, row, column, false));
                ++column;
            }
        }
    }
}
)";

} // namespace rill::detail
