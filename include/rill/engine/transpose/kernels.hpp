// The transpose engine's kernels.
//
// A patch is $height by $width elements of the output. Its rows are consecutive there, and if the kernel `$turns`, its
// columns are consecutive in the input. So it is read and written in whole cache lines. The other two axes are `outer`
// and `inner`.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

inline constexpr library_text patch_text = R"(
typedef struct { ulong source, target; uint height, width; } patch_t;

RILL_INLINE patch_t patch_at($parameters, const $count number) {
    const $count across = ($x_extent + $width - 1) / $width, down = ($y_extent + $height - 1) / $height;
    const $count band = number / across, plane = band / down, outer = plane / ($count)$inner_extent;
    const ulong x = (ulong)(number - band * across) * $width, y = (ulong)(band - plane * down) * $height;
    const ulong inner = plane - outer * ($count)$inner_extent;
    const patch_t patch = {outer * $outer_in + inner * $inner_in + y * $y_in + x * $x_in,
                           outer * $outer_out + inner * $inner_out + y * $y_out + x,
                           min($y_extent - y, (ulong)$height), min($x_extent - x, (ulong)$width)};
    return patch;
}

#define READ(patch, y, x) $in(patch.source + ($turns ? (y) + (x) * $x_in : (y) * $y_in + (x)))
#define WRITE(patch, y, x, item) $out(patch.target + (y) * $y_out + (x), item)
)";

/// The sides and GROUP are powers of two. An odd pitch keeps a column of the patch in different banks.
inline constexpr library_text transpose_tile_text = R"(
#define PITCH ($width | 1)
#define ALONG(r, side) ((r) * GROUP % (side) + ID % (side))
#define APART(r, side) ((r) * GROUP / (side) + ID / (side))

KERNEL transpose($parameters) {
    __local item_t staged[$height * PITCH];
    const patch_t patch = patch_at($arguments, get_group_id(0));
    EACH(r, $height * $width / GROUP) {
        const uint y = $turns ? ALONG(r, $height) : APART(r, $width), x = $turns ? APART(r, $height) : ALONG(r, $width);
        staged[y * PITCH + x] = READ(patch, min(y, patch.height - 1), min(x, patch.width - 1));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, $height * $width / GROUP) {
        const uint y = APART(r, $width), x = ALONG(r, $width);
        if (y < patch.height && x < patch.width) WRITE(patch, y, x, staged[y * PITCH + x]);
    }
}
)";

inline constexpr library_text transpose_chunk_text = R"(
KERNEL transpose($parameters) {
    const ulong share = ($patches + get_num_groups(0) - 1) / get_num_groups(0);
    for (ulong k = CHUNK * share; k < min(CHUNK * share + share, $patches); ++k) {
        const patch_t patch = patch_at($arguments, k);
        item_t staged[$width][$height];
        for (ulong x = 0; x < ($turns ? patch.width : 0); ++x)
            for (ulong y = 0; y < patch.height; ++y) staged[x][y] = READ(patch, y, x);
        for (ulong y = 0; y < patch.height; ++y)
            for (ulong x = 0; x < patch.width; ++x) WRITE(patch, y, x, $turns ? staged[x][y] : READ(patch, y, x));
    }
}
)";

} // namespace rill::detail
