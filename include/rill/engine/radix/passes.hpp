// The kernels of the radix sort's passes on the GPU schedules.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// Each work-item looks after its `SHARE` of the digits.
inline constexpr library_text radix_digits_text = R"(
#define SHARE ((DIGITS + GROUP - 1) / GROUP)
#define EACH_OWN_DIGIT(k, digit)                                              \
    RILL_UNROLL for (uint k = 0, digit = ID * SHARE; k < SHARE; ++k, ++digit) \
        if (GROUP * SHARE == DIGITS || digit < DIGITS)

RILL_INLINE uint digit_of(const key_bits key, const uint pass) {
    return (uint)(ordered(key) >> 8 * pass % KEY_WIDTH) % DIGITS;
}
)";

/// A pass takes its tiles in portions of `$portion_size`, one after the other, since each tile of a portion needs a
/// word of scratch memory for each digit. `tile` counts from the start of the portion.
inline constexpr library_text radix_portions_text = R"(
#define PASSES ((uint)sizeof(key_bits))
#define PORTION ($has_portions ? $portion : 0)
#define ROUND (PORTION * PASSES + $pass)
#define TILE_START(tile) ((ulong)(PORTION * $portion_size + (tile)) * TILE)

// Where the first key with a digit goes, of this portion and of the next.
#define START(digit) $starts[ROUND * DIGITS + (digit)]
#define NEXT_START(digit) $starts[(ROUND + PASSES) * DIGITS + (digit)]
)";

// Each schedule defines `announce_digit`, which passes on how many keys of a tile have a digit, and `digit_place`,
// which gives the index in the output of the first of them.

/// Onesweep: a tile publishes its counts, and each work-item looks back for its digit until it meets a whole prefix.
inline constexpr library_text digit_look_back_text = R"(
#define DIGIT_WORD(tile) ($status + 1 + (ulong)(tile) * DIGITS + digit)
#define IS_PREFIX (1ul << (PAYLOAD_BITS - 1))
#define DEPTH ($has_values ? 2 : 4)

RILL_INLINE void announce_digit($parameters, const uint tile, const uint digit, const uint count,
                                const bool counts_only) {
    store_word(DIGIT_WORD(tile), stamped($epoch + ROUND, (tile ? 0 : IS_PREFIX) | count));
}

RILL_INLINE sum_t digit_place($parameters, const uint tile, const uint digit, const uint count) {
    sum_t before = 0;
    bool done = tile == 0;
    for (uint left = tile; !done;) {
        ulong words[DEPTH];
        EACH(k, DEPTH) words[k] = load_word(DIGIT_WORD(max(left, k + 1) - (k + 1)));
        EACH(k, DEPTH) {
            if (done || epoch_of(words[k]) != $epoch + ROUND) break;
            before += words[k] % IS_PREFIX;
            done = words[k] & IS_PREFIX;
            --left;
        }
    }
    if (tile) store_word(DIGIT_WORD(tile), stamped($epoch + ROUND, IS_PREFIX | (before + count)));
    const sum_t place = START(digit) + before;
    if ($has_portions && tile == $portion_size - 1) NEXT_START(digit) = place + count;
    return place;
}
)";

inline constexpr library_text digit_totals_text = R"(
#define DIGIT_TOTAL(tile) $totals[(ulong)digit * $portion_size + (tile)]

RILL_INLINE void announce_digit($parameters, const uint tile, const uint digit, const uint count,
                                const bool counts_only) {
    if (counts_only) DIGIT_TOTAL(tile) = count;
}

RILL_INLINE sum_t digit_place($parameters, const uint tile, const uint digit, const uint count) {
    return DIGIT_TOTAL(tile);
}
)";

/// Keys are put in order in local memory first, so that those with one digit leave side by side. Narrow values follow
/// the same way; for wide ones only their places in the tile do.
inline constexpr library_text radix_tile_text = R"(
#if $stages_values
typedef value_t staged_t;
#define STAGED(index) from.values[index]
#define UNSTAGED(staged) (staged)
#else
typedef ushort staged_t;
#define STAGED(index) (index)
#define UNSTAGED(staged) from.values[staged]
#endif

typedef struct {
    group_memory group;
    rank_memory rank;
    sum_t shifts[DIGITS];
    union { key_bits keys[TILE]; staged_t values[$has_values ? TILE : 1]; } staged;
} tile_memory;

// The last tile is padded with keys that rank behind all of its own.
RILL_INLINE void sort_tile($parameters, const uint tile, const uint pass, const bool from_spare,
                           __local tile_memory* memory, const bool counts_only) {
    const side_t from = side_at($arguments, from_spare, TILE_START(tile)), to = side_at($arguments, !from_spare, 0);
    const uint size = min((ulong)TILE, $size - TILE_START(tile)), own = WARP * 32 * ROWS + LANE;
    key_bits keys[ROWS];
    if (size == TILE) EACH(r, ROWS) keys[r] = from.keys[own + 32 * r];
    else EACH(r, ROWS) keys[r] = own + 32 * r < size ? from.keys[own + 32 * r] : LAST_KEY;

    // Counting comes before ranking, so that later tiles rarely wait.
    clear_bins(&memory->rank);
    EACH(r, ROWS) atomic_inc(&memory->rank.bins[WARP][digit_of(keys[r], pass)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint counts[SHARE];
    sum_t share = 0, all;
    EACH_OWN_DIGIT(k, digit) {
        counts[k] = 0;
        EACH(warp, WARPS) counts[k] += memory->rank.bins[warp][digit];
        announce_digit($arguments, tile, digit, counts[k], counts_only);
        share += counts[k];
    }
    if (counts_only) return;

    const sum_t earlier = group_scan($arguments, share, &memory->group, &all);
    uint first = ID ? earlier : 0, next = first;
    EACH_OWN_DIGIT(k, digit) EACH(warp, WARPS) {
        const uint count = memory->rank.bins[warp][digit];
        memory->rank.bins[warp][digit] = next;
        next += count;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint ranks[ROWS];
    EACH(r, ROWS) memory->staged.keys[ranks[r] = next_rank(digit_of(keys[r], pass), &memory->rank)] = keys[r];
    staged_t values[ROWS];
    if ($has_values) EACH(r, ROWS) values[r] = STAGED(min(own + 32 * r, size - 1));
    EACH_OWN_DIGIT(k, digit) {
        memory->shifts[digit] = digit_place($arguments, tile, digit, counts[k]) - first;
        first += counts[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    sum_t places[ROWS];
    EACH(r, ROWS) {
        const key_bits key = memory->staged.keys[r * GROUP + ID];
        places[r] = memory->shifts[digit_of(key, pass)] + r * GROUP + ID;
        if (r * GROUP + ID < size) to.keys[places[r]] = key;
    }
    if (!$has_values) return;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, ROWS) memory->staged.values[ranks[r]] = values[r];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, ROWS) if (r * GROUP + ID < size) to.values[places[r]] = UNSTAGED(memory->staged.values[r * GROUP + ID]);
}
)";

/// Which passes are needed is known only on the device, so that the host never waits. The histograms borrow the
/// spare keys' memory, which is idle until the first pass.
inline constexpr library_text radix_kernels_text = R"(
#define HISTOGRAMS ((__global uint*)$spare_keys)

RILL_INLINE bool is_in_spare_before($parameters, const uint pass) {
    uint made = 0;
    EACH(earlier, PASSES) made += earlier < pass && $is_needed[earlier];
    return made % 2;
}

KERNEL count_all_digits($parameters) {
    __local uint bins[PASSES * DIGITS];
    for (uint k = ID; k < PASSES * DIGITS; k += GROUP) bins[k] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const ulong step = get_num_groups(0) * GROUP;
    ulong i = get_group_id(0) * GROUP + ID;
    for (; i + 7 * step < $size; i += 8 * step) {
        key_bits keys[8];
        EACH(r, 8) keys[r] = $keys[i + r * step];
        EACH(r, 8) EACH(pass, PASSES) atomic_inc(&bins[pass * DIGITS + digit_of(keys[r], pass)]);
    }
    for (; i < $size; i += step) EACH(pass, PASSES) atomic_inc(&bins[pass * DIGITS + digit_of($keys[i], pass)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = ID; k < PASSES * DIGITS; k += GROUP) HISTOGRAMS[get_group_id(0) * PASSES * DIGITS + k] = bins[k];
}

// One group for each pass.
KERNEL plan_passes($parameters) {
    __local group_memory memory;
    const uint pass = get_group_id(0), first_digit = digit_of($keys[0], pass);
    sum_t counts[SHARE], share = 0, all;
    EACH_OWN_DIGIT(k, digit) {
        counts[k] = 0;
        // A condition in this loop would make each load wait for the last. With a 32-bit index, PoCL does not finish
        // building it.
        _Pragma("unroll 16") for (uint h = 0; h < $histogram_count; ++h)
            counts[k] += HISTOGRAMS[((ulong)h * PASSES + pass) * DIGITS + digit];
        if (digit == first_digit) $is_needed[pass] = counts[k] != $size;
        share += counts[k];
    }
    const sum_t earlier = group_scan($arguments, share, &memory, &all);
    sum_t start = ID ? earlier : 0;
    EACH_OWN_DIGIT(k, digit) {
        $starts[pass * DIGITS + digit] = start;
        start += counts[k];
    }
}

KERNEL sort_by_digit($parameters) {
    __local tile_memory memory;
    if (!$is_needed[$pass]) return;
    const uint tile = claim_tile($arguments, &memory.group);
    const bool from_spare = is_in_spare_before($arguments, $pass);
    const ulong ahead = TILE_START((ulong)tile + $tiles_ahead);
    if ($tiles_ahead && ID == 0 && ahead + TILE <= $size) {
        const side_t later = side_at($arguments, from_spare, ahead);
        RILL_PREFETCH(later.keys, TILE * sizeof(key_bits));
        const side_t own = side_at($arguments, from_spare, TILE_START(tile));
        if ($has_values) RILL_PREFETCH(own.values, TILE * sizeof(value_t));
    }
    sort_tile($arguments, tile, $pass, from_spare, &memory, false);
    LAST_BARRIER;
}

#define COPY_ALL(type, to, from, first, end)                                                      \
    for (ulong i = (first) + get_global_id(0), step = get_global_size(0); i < (end); i += 4 * step) { \
        type held[4];                                                                             \
        EACH(r, 4) held[r] = ((__global type*)from)[min(i + r * step, (end) - 1)];                \
        EACH(r, 4) if (i + r * step < (end)) ((__global type*)to)[i + r * step] = held[r];        \
    }

// Copies `count` words, as many as possible 16 bytes at a time.
#define COPY_WORDS(word, to, from, count) {                                          \
    const ulong wide = (size_t)to % 16 ? 0 : (count) / (16 / sizeof(word));          \
    COPY_ALL(uint4, to, from, 0, wide)                                               \
    COPY_ALL(word, to, from, wide * (16 / sizeof(word)), count) }

// Leaves in the data's own place what `$pass` would read.
KERNEL bring_home($parameters) {
    if (!is_in_spare_before($arguments, $pass)) return;
    COPY_WORDS(key_bits, $keys, $spare_keys, $size)
    if ($has_values) COPY_WORDS($value_word, $values, $spare_values, $size * $value_words)
}
)";

inline constexpr library_text radix_totals_kernels_text = R"(
KERNEL count_digit($parameters) {
    __local tile_memory memory;
    if (!$is_needed[$pass]) return;
    sort_tile($arguments, get_group_id(0), $pass, is_in_spare_before($arguments, $pass), &memory, true);
    LAST_BARRIER;
}

// One group for each digit.
KERNEL place_digit($parameters) {
    __local group_memory memory;
    const uint digit = get_group_id(0), tiles_left = ($size - TILE_START(0) + TILE - 1) / TILE;
    const uint tiles = $is_needed[$pass] ? min(tiles_left, $portion_size) : 0;
    sum_t place = START(digit), all;
    for (uint first = 0; first < tiles; first += GROUP) {
        const uint tile = first + ID;
        const sum_t earlier = group_scan($arguments, tile < tiles ? DIGIT_TOTAL(tile) : 0, &memory, &all);
        if (tile < tiles) DIGIT_TOTAL(tile) = place + (ID ? earlier : 0);
        place += all;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (ID == 0) NEXT_START(digit) = place;
}
)";

} // namespace rill::detail
