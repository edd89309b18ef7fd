// Teams: the work-items that share one row. A team is a whole group, or with PTX also a warp or a part of one. Its size
// is a power of two. `emit/sharing_text.hpp` declares these functions for the traced code.
#pragma once

#include <rill/emit/device_traits.hpp>
#include <rill/emit/kernel_description.hpp>

namespace rill::detail {

inline constexpr library_text group_team_text = R"(
// `words` has one for each work-item of the group.
RILL_INLINE rill_team team_of(const uint size, __local uint* words) {
    const rill_team team = {size, ID % size, words};
    return team;
}

RILL_INLINE uint word_in_group(const rill_team team, const uint word, const uint lane) {
    team.words[team.lane] = word;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint taken = team.words[lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    return taken;
}

RILL_INLINE bool all_in_group(const rill_team team, const bool holds) {
    if (team.lane == 0) team.words[0] = true;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!holds) atomic_xchg(team.words, false);
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool all_hold = team.words[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return all_hold;
}
)";

inline constexpr library_text local_team_text = R"(
RILL_INLINE uint rill_team_word(const rill_team team, const uint word, const uint lane, const bool is_near) {
    return word_in_group(team, word, lane);
}

RILL_INLINE bool rill_team_all(const rill_team team, const bool holds) { return all_in_group(team, holds); }

RILL_INLINE void rill_team_barrier(const rill_team team) { barrier(CLK_GLOBAL_MEM_FENCE); }
)";

/// The teams of one warp may be on different paths, so each instruction names the lanes that take part. A GPU is
/// quicker if all name the same, so a team that `is_in_step` with the others names the `members` of them all.
inline constexpr library_text ptx_team_text = R"(
RILL_INLINE uint first_in_warp(const rill_team team) { return (ID - team.lane) % 32; }

RILL_INLINE uint members_in_warp(const rill_team team) {
    if (team.size >= 32) return ~0u;
    return team.is_in_step ? team.members : ((1u << team.size) - 1) << first_in_warp(team);
}

RILL_INLINE uint rill_team_word(const rill_team team, uint word, const uint lane, const bool is_near) {
    if (team.size == 1) return word;
    if (team.size > 32 && !is_near) return word_in_group(team, word, lane);
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;"
                 : "+r"(word) : "r"(first_in_warp(team) + lane % 32), "r"(members_in_warp(team)));
    return word;
}

RILL_INLINE bool rill_team_all(const rill_team team, const bool holds) {
    if (team.size == 1) return holds;
    if (team.size > 32) return all_in_group(team, holds);
    uint all_hold = holds;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.all.pred p, p, %1; selp.u32 %0, 1, 0, p; }"
                 : "+r"(all_hold) : "r"(members_in_warp(team)));
    return all_hold;
}

// A bit for each lane of the warp, which all call this.
RILL_INLINE uint lanes_where(const bool holds) {
    uint lanes = holds;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, -1; }" : "+r"(lanes));
    return lanes;
}

RILL_INLINE void rill_team_barrier(const rill_team team) {
    if (team.size > 32) barrier(CLK_GLOBAL_MEM_FENCE);
    else if (team.size > 1) asm volatile("bar.warp.sync %0;" : : "r"(members_in_warp(team)) : "memory");
}
)";

/// The largest team that is not a whole group.
inline std::size_t largest_part_team(const device_traits& traits) { return traits.runs_ptx() ? 32 : 1; }

/// Gives `team_of`, `all_in_group`, and the functions that an input's `_in_team` form calls. With PTX it gives
/// `lanes_where` too.
inline void use_teams(kernel_description& kernel, const device_traits& traits) {
    kernel.append(group_team_text).append(traits.runs_ptx() ? ptx_team_text : local_team_text);
}

} // namespace rill::detail
