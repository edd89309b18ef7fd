// How the radix sort of a long input on the GPU schedules does with fewer passes.
//
// Keys that are in order need none, and keys in the opposite order are turned around. Otherwise, after passes over the
// top bytes alone, the keys that agree in those lie in runs. If a sample shows that runs will be short and their keys
// spread out, groups finish pieces of whole runs in local memory.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// The groups that count the digits draw the sample.
inline constexpr library_text draw_sample_text = R"(
RILL_INLINE ulong scrambled(ulong x) {
    EACH(round, 2) x = (x ^ x >> 32) * 0xd6e8feb86659fd93ul;
    return x ^ x >> 32;
}

RILL_INLINE void draw_sample($parameters) {
    for (ulong k = ID * get_num_groups(0) + get_group_id(0); k < $samples; k += get_global_size(0))
        $sample[k] = KEY_AT(side_at($arguments, false, 0), mul_hi(scrambled(k + 1), $size));
}
)";

inline constexpr library_text no_sample_text = R"(
RILL_INLINE void draw_sample($parameters) {}
)";

/// A level of the survey stands for the top `2 * level + 2` bits. For each, it counts the pairs of samples that agree
/// in those, and the most that do. Several groups share a level, each with a table for its share of the hashes.
inline constexpr library_text radix_survey_text = R"(
#define LEVELS (KEY_WIDTH / 2)
#define PIECE (GROUP * $piece_rows)
#define PAIRS(level, share) $survey[2 * ((level) * $shares + (share))]
#define MOST(level, share) $survey[2 * ((level) * $shares + (share)) + 1]

KERNEL survey_keys($parameters) {
    __local uint tags[$slots], counts[$slots], totals[2];
    const uint level = get_group_id(0) / $shares, share = get_group_id(0) % $shares;
    for (uint k = ID; k < $slots; k += GROUP) tags[k] = counts[k] = 0;
    if (ID < 2) totals[ID] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint pairs = 0, most = 0;
    for (uint first = ID; first < $samples; first += 8 * GROUP) {
        key_bits keys[8];
        EACH(r, 8) keys[r] = $sample[first + r * GROUP];
        EACH(r, 8) {
            const ulong hash = scrambled(~(ulong)(keys[r] >> (KEY_WIDTH - 2 - 2 * level)));
            const uint tag = (uint)hash | 1;
            if ((hash >> 48) * $shares >> 16 != share) continue;
            for (uint probe = 0, slot = hash >> 32; probe < 32; ++probe, ++slot) {
                const uint found = atomic_cmpxchg(&tags[slot % $slots], 0, tag);
                if (found != 0 && found != tag) continue;
                const uint earlier = atomic_inc(&counts[slot % $slots]);
                pairs += earlier, most = max(most, earlier + 1);
                break;
            }
        }
    }
    atomic_add(&totals[0], pairs), atomic_max(&totals[1], most);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ID == 0) PAIRS(level, share) = totals[0], MOST(level, share) = totals[1];
}

// The passes that pieces can stand in for, from the first on. `mates` tells with how many keys a key shares the bits of
// each level, in the mean.
RILL_INLINE uint passes_to_leave($parameters, const __local float* mates, const __local uint* most,
                                 const uint varying) {
    const float most_in_run = 8 + 4.0f * PIECE * $samples / $size;
    uint left = PASSES - 1;
    while (left > 0 && (mates[LEVELS - 1 - 4 * left] > 0.6f * PIECE || most[LEVELS - 1 - 4 * left] > most_in_run))
        --left;

    // A piece spreads its keys evenly over as many bins. So those are as fine as the keys are dense around it.
    uint around = 0;
    while (around < LEVELS && mates[around] >= 16 * PIECE) ++around;
    const uint bin_bits = 2 * around + ilogb(around ? mates[around - 1] : (float)$size);
    const uint saved = popcount(varying & ((1 << left) - 1));
    return saved >= 2 && mates[min(bin_bits / 2, LEVELS - 1)] <= 5 * saved ? left : 0;
}

KERNEL choose_shortcut($parameters) {
    __local float mates[LEVELS];
    __local uint most[LEVELS], all_trends;
    if (ID == 0) all_trends = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = ID; k < $histogram_count; k += GROUP) atomic_or(&all_trends, TRENDS[k]);
    if ($has_pieces && ID < LEVELS) {
        float pairs = 0;
        uint highest = 0;
        for (uint share = 0; share < $shares; ++share)
            pairs += PAIRS(ID, share), highest = max(highest, MOST(ID, share));
        mates[ID] = 2 * pairs * $size / $samples / $samples, most[ID] = highest;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ID > 0) return;

    uint varying = 0, left = 0, ending = BY_PASSES;
    EACH(pass, PASSES) varying |= IS_NEEDED[pass] << pass;
    const bool may_turn = $has_alike_ties || !(all_trends & TIES);
    if (!(all_trends & DESCENDS)) left = PASSES;
    else if (!(all_trends & ASCENDS) && (may_turn || popcount(varying) > 2))
        left = PASSES, ending = may_turn ? TURNED : MIRRORED;
    else if ($has_pieces && (left = passes_to_leave($arguments, mates, most, varying))) ending = IN_PIECES;
    EACH(pass, PASSES) if (pass < left) IS_NEEDED[pass] = false;
    ENDING = ending, VARYING = varying, LOW_BITS = 8 * left, LEFT_PIECES = 0;
}
)";

inline constexpr library_text radix_turn_text = R"(
// How many keys after the one at i, or before it, agree with it in all but their `low_bits`. Those must lie together.
RILL_INLINE ulong run_beside($parameters, const side_t side, const ulong i, const bool after, const uint low_bits) {
#define AGREES(distance) (KEY_AT(side, after ? i + (distance) : i - (distance)) >> low_bits == prefix)
    const key_bits prefix = KEY_AT(side, i) >> low_bits;
    ulong inside = 0, outside = after ? $size - i : i + 1;
    for (ulong far = low_bits ? 64 : 1; far < outside; far *= 8) {
        if (AGREES(far)) inside = far;
        else outside = far;
    }
    while (outside - inside > 1) {
        const ulong middle = (inside + outside) / 2;
        if (AGREES(middle)) inside = middle;
        else outside = middle;
    }
    return inside;
}

#define SWAPS (sizeof(element_t) > 4 ? 4 : 8) // that a work-item has under way

// TURNED keys change places. MIRRORED ones go to the spare side, where equal ones keep their order.
RILL_INLINE void turn_around($parameters) {
    const side_t home = side_at($arguments, false, 0), spare = side_at($arguments, true, 0);
    const ulong half_size = ENDING == TURNED ? $size / 2 : 0, step = get_global_size(0);
    for (ulong first = get_global_id(0); first < half_size; first += SWAPS * step) {
        element_t early[SWAPS], late[SWAPS];
        EACH(r, SWAPS) {
            const ulong i = first + r * step < half_size ? first + r * step : first;
            early[r] = GET(home, i), late[r] = GET(home, $size - 1 - i);
        }
        EACH(r, SWAPS) {
            const ulong i = first + r * step, other = $size - 1 - i;
            if (i >= half_size) break;
            PUT(home, i, late[r]), PUT(home, other, early[r]);
            if ($has_values) for (uint w = 0; w < $value_words; ++w) {
                const $value_word word = home.values[i].words[w];
                home.values[i].words[w] = home.values[other].words[w];
                home.values[other].words[w] = word;
            }
        }
    }
    for (ulong i = get_global_id(0), end = !$has_alike_ties && ENDING == MIRRORED ? $size : 0; i < end; i += step) {
        const ulong before = run_beside($arguments, home, i, false, 0);
        const ulong after = run_beside($arguments, home, i, true, 0);
        const ulong place = $size - 1 - i - after + before;
        PUT(spare, place, GET(home, i));
        if ($has_values) spare.values[place] = home.values[i];
    }
}
)";

/// Both endings share a launch, since a GPU takes long even to start the groups of all pieces. With `$turns_apart`,
/// turning has a kernel of its own.
inline constexpr library_text radix_ending_text = R"(
#if $has_pieces
KERNEL end_shortcut($parameters) {
    __local piece_memory memory;
    if (ENDING == IN_PIECES) sort_piece($arguments, &memory);
    else if (!$turns_apart) turn_around($arguments);
}
#endif

#if $turns_apart
KERNEL turn_keys($parameters) { turn_around($arguments); }
#endif
)";

} // namespace rill::detail
