// What a traced function needs in order to share its row, as `sharing_writer.hpp` describes.
#pragma once

#include <string_view>

namespace rill::detail {

/// `device/team.hpp` defines these functions. All lanes of a team call them together.
inline constexpr std::string_view sharing_text = R"(
typedef struct { uint size, lane; __local uint* words; bool is_in_step; uint members; } rill_team;

// The `word` of `lane`. With `is_near`, that is among the same 32 lanes as the caller.
RILL_INLINE uint rill_team_word(rill_team team, uint word, uint lane, bool is_near);
RILL_INLINE bool rill_team_all(rill_team team, bool holds);
// Puts what the lanes have done to global memory before what they will do.
RILL_INLINE void rill_team_barrier(rill_team team);

// Each nest has `stride` bytes of `kept`, in which the results of the row's pieces start at the element `first`.
typedef struct { uint index, count, phase; bool is_last_phase; __global uchar* kept; ulong stride, first; } rill_piece;
#define RILL_KEPT(type) ((__global type*)(piece.kept + rill_nests_done * piece.stride) + piece.first)

#define RILL_MOVABLE(type, name) union { uint words[(sizeof(type) + 3) / 4]; type value; } name = {{0}}
#define RILL_TAKE(to, from, lane, is_near)                       \
    RILL_UNROLL for (uint w = 0; w < sizeof from.words / 4; ++w) \
        to.words[w] = rill_team_word(team, from.words[w], lane, is_near)
)";

} // namespace rill::detail
