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
    if (row < $size) map_row($arguments, team_of($lanes, 0), row);
}
)";

/// The teams leave their long rows out, and the whole group then takes those in turn.
inline constexpr library_text uneven_rows_text = R"(
KERNEL map_rows($parameters) {
    __local uint words[GROUP], is_left[TEAMS];
    const ulong first = (ulong)get_group_id(0) * TEAMS, row = first + ID / $lanes;
    const bool is_short = row < $size && $in_row_length(row) <= $longest_short_row;
    const bool is_long = row < $size && !is_short && !leaves_to_pieces($arguments, row, ID % $lanes);
    if (ID % $lanes == 0) is_left[ID / $lanes] = is_long;
#if $lanes == 1
    if (is_short) $out(row, $in(row));
#else
    if (is_short) map_row($arguments, team_of($lanes, 0), row);
#endif
    const rill_team group = team_of(GROUP, words);
    const uint turns = all_in_group(group, !is_long) ? 0 : TEAMS;
    for (uint k = 0; k < turns; ++k)
        if (is_left[k]) map_row($arguments, group, first + k);
    LAST_BARRIER;
}
)";

} // namespace rill::detail
