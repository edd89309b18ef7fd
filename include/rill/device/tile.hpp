// A tile: the elements that a group holds in registers at once.
#pragma once

#include <rill/device/operands.hpp>

namespace rill::detail {

/// A tile is `ROWS` rows, and in each row every work-item holds a run of `RUN` consecutive elements: one 16-byte load.
inline constexpr library_text tile_text = R"(
#define ROWS $rows
#define RUN $run
#define TILE (GROUP * ROWS * RUN)
#define RUN_AT(row) ((row) * GROUP + ID) // the index of the caller's run in a row
)";

inline void use_tile(kernel_description& kernel, std::size_t rows, std::size_t run) {
    kernel.runs.length = run, kernel.runs.count = rows;
    kernel.append(tile_text).constant("rows", rows).constant("run", run);
}

inline constexpr library_text tile_load_text = R"(
// Loads the tile that starts at `first`. From `end` on, `x` gets padding.
RILL_INLINE void load_tile($parameters, const ulong first, const ulong end, item_t x[ROWS][RUN]) {
    if (first + TILE <= end) {
        $in_runs(first + ID * RUN, GROUP * RUN, x);
    } else {
        const uint count = sub_sat(end, first);
        const item_t padding = $padding;
        EACH(r, ROWS) EACH(j, RUN) {
            const uint i = RUN_AT(r) * RUN + j;
            x[r][j] = i < count ? $in(first + i) : padding;
        }
    }
}
)";

inline void use_tile_load(kernel_description& kernel, const traced_input& in, const traced_value& padding) {
    use_items(kernel, in);
    kernel.append(tile_load_text).fill("padding", padding);
}

} // namespace rill::detail
