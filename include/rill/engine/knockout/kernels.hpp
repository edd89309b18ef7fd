// In each round of a knockout, a group picks the `$most` best elements of a tile one after the other, and those go on.
// The round that has only one tile writes the result.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// A work-item has consecutive elements, so a group's scan breaks ties by position. The rounds write to the two sides
/// of `$winners` in turn.
inline constexpr library_text knockout_text = R"(
#define WINNERS(round) ($winners + (round) % 2 * $side_size)
#define TILE_IN(round) ((round) ? TILE - TILE % $most : TILE)

RILL_INLINE uint entrants_in_round($parameters) {
    uint entrants = $size;
    for (uint round = 0; round < $round; ++round)
        entrants = entrants / TILE_IN(round) * $most + min(entrants % TILE_IN(round), $most);
    return entrants;
}

// The best of the caller's elements that have a bit in `left`. Its number tells its place in the tile.
RILL_INLINE sum_t own_best($parameters, const item_t x[ROWS], const uint left) {
    sum_t best[ROWS];
    EACH(r, ROWS) best[r] = $entrant(left >> r & 1 ? ID * ROWS + r + 1 : 0, x[r]);
    EACH(level, 5) EACH(r, ROWS)
        if (r % (2 << level) == 0 && r + (1 << level) < ROWS) best[r] = COMBINE(best[r], best[r + (1 << level)]);
    return best[0];
}

KERNEL play_round($parameters) {
    __local group_memory memory[2];
    __local item_t picked[16];
    const uint entrants = entrants_in_round($arguments), first = get_group_id(0) * TILE_IN($round);
    const uint size = min(entrants - first, TILE_IN($round));
    const bool is_final = size == entrants;
    const uint picks = is_final ? $count : min(size, $most);
    item_t x[ROWS];
    if ($round == 0) EACH(r, ROWS) x[r] = $in(first + min(ID * ROWS + r, size - 1));
    else EACH(r, ROWS) x[r] = WINNERS($round - 1)[first + min(ID * ROWS + r, size - 1)];
    uint left = (1ul << min(sub_sat(size, ID * ROWS), (uint)ROWS)) - 1;

    sum_t own;
    bool has_won = true;
    for (uint k = 0; k < picks; ++k) {
        if (has_won) own = own_best($arguments, x, left);
        const uint place = group_total($arguments, own, &memory[k % 2]).first - 1;
        has_won = place / ROWS == ID;
        if (has_won) picked[k] = own.second, left ^= 1u << place % ROWS;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (ID < picks && is_final) $out(ID, picked[ID]);
    else if (ID < picks) WINNERS($round)[get_group_id(0) * $most + ID] = picked[ID];
}
)";

} // namespace rill::detail
