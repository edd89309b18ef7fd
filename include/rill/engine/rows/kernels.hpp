// A map whose positions have rows. Each row gets a team of `$lanes` work-items, which all compute its result.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

inline constexpr library_text row_chunk_text = R"(
KERNEL map_rows($parameters) {
    for (ulong row = CHUNK_BEGIN, end = CHUNK_END; row < end; ++row)
        if (!leaves_to_pieces($arguments, row, 0)) $out(row, $in(row));
}
)";

inline constexpr library_text team_row_text = R"(
#define TEAMS (GROUP / $lanes)

// The output may be an input, so no lane may still have to read that.
RILL_INLINE void map_row($parameters, const rill_team team, const ulong row) {
    const $item x = $in_in_team(team, row);
    rill_team_barrier(team);
    if (team.lane == 0) $out(row, x);
}
)";

inline constexpr library_text group_rows_text = R"(
KERNEL map_rows($parameters) {
    __local uint words[GROUP];
    const ulong row = get_group_id(0);
    if (!leaves_to_pieces($arguments, row, ID)) map_row($arguments, team_of(GROUP, words), row);
    LAST_BARRIER;
}
)";

inline constexpr library_text even_rows_text = R"(
KERNEL map_rows($parameters) {
    const ulong row = (ulong)get_group_id(0) * TEAMS + ID / $lanes;
    rill_team team = team_of($lanes, 0);
#if $in_step
    team.is_in_step = true, team.members = lanes_where(row < $size);
#endif
    if (row < $size) map_row($arguments, team, row);
}
)";

/// The teams leave their long rows out. Each warp then takes its own middling ones in turn, and the group the rest.
inline constexpr library_text uneven_rows_text = R"(
KERNEL map_rows($parameters) {
    __local uint words[GROUP], takers[TEAMS];
    enum { FOR_NONE, FOR_LANES, FOR_WARP, FOR_GROUP };
    const ulong first = (ulong)get_group_id(0) * TEAMS, row = first + ID / $lanes;
    uint taker = FOR_NONE;
    if (row < $size && !leaves_to_pieces($arguments, row, ID % $lanes)) {
        const ulong length = $in_row_length(row);
        const bool fits_warp = $warp > $lanes && length <= $most_for_warp;
        taker = length <= $most_for_lanes ? FOR_LANES : fits_warp ? FOR_WARP : FOR_GROUP;
    }
    if (ID % $lanes == 0) takers[ID / $lanes] = taker;
#if $warp == 1
    if (taker == FOR_LANES) $out(row, $in(row));
#else
    if (taker == FOR_LANES) map_row($arguments, team_of($lanes, 0), row);
#endif
#if $warp > $lanes
    for (uint left = lanes_where(taker == FOR_WARP && ID % $lanes == 0); left; left &= left - 1)
        map_row($arguments, team_of($warp, 0), first + (ID - ID % $warp + popcount(~left & (left - 1))) / $lanes);
#endif
    const rill_team group = team_of(GROUP, words);
    const uint turns = all_in_group(group, taker != FOR_GROUP) ? 0 : TEAMS;
    for (uint k = 0; k < turns; ++k)
        if (takers[k] == FOR_GROUP) map_row($arguments, group, first + k);
    LAST_BARRIER;
}
)";

} // namespace rill::detail
