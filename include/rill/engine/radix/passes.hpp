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

RILL_INLINE uint digit_of(const key_bits key, const uint pass) { return (uint)(key >> 8 * pass % KEY_WIDTH) % DIGITS; }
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

/// Onesweep: a tile publishes its counts, and each work-item looks back for its digit until it meets a whole prefix.
/// With `$most_polls`, it counts the digit itself in a tile that is late.
inline constexpr library_text digit_look_back_text = R"(
#define EPOCH ($epoch + ROUND * $words + ($words > 1 ? $word : 0))
#define DIGIT_WORD(tile) ($status + 1 + (ulong)(tile) * DIGITS + digit)
#define IS_PREFIX (1ul << (PAYLOAD_BITS - 1))
#define DEPTH ($has_values ? 2 : sizeof(element_t) == 8 ? 8 : 4)

RILL_INLINE void announce_digit($parameters, const uint tile, const uint digit, const ulong payload) {
    if (!$stall_period || tile % max($stall_period, 1) != 1) store_word(DIGIT_WORD(tile), stamped(EPOCH, payload));
}

// The index in the output of the first of a tile's `count` elements with this digit. `from` starts at that tile.
RILL_INLINE sum_t digit_place($parameters, const side_t from, const uint tile, const uint digit, const uint count) {
    sum_t before = 0;
    bool done = tile == 0;
    for (uint left = tile, polls = 0; !done;) {
        ulong words[DEPTH];
        EACH(k, DEPTH) words[k] = poll_word(DIGIT_WORD(max(left, k + 1) - (k + 1)), $most_polls - polls);
        EACH(k, DEPTH) {
            if (done || epoch_of(words[k]) != EPOCH) break;
            before += words[k] % IS_PREFIX;
            done = words[k] & IS_PREFIX;
            --left, polls = 0;
        }
        if ($most_polls && !done && ++polls > $most_polls) {
            const long first = -(long)(tile - --left) * TILE;
            for (long i = first; i < first + TILE; ++i) before += digit_of(KEY_AT(from, i), $pass) == digit;
            done = left == 0, polls = 0;
        }
    }
    if (tile) announce_digit($arguments, tile, digit, IS_PREFIX | (before + count));
    const sum_t place = START(digit) + before;
    if ($has_portions && tile == $portion_size - 1) NEXT_START(digit) = place + count;
    return place;
}
)";

/// Elements are put in order in local memory first, one window of ranks at a time, so that those with one digit leave
/// side by side. Narrow values follow the same way; for wide ones only their places in the tile do.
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

// A slot is a rank within the `window`. With two windows, a word holds the ranks of two elements.
#define WINDOW ($window_rows * GROUP)
#define WINDOWS ($window_rows < ROWS ? 2 : 1)
#define RANK_WORDS ((ROWS + WINDOWS - 1) / WINDOWS)

// Only plain elements get their digits twice.
#define DIGIT(r) ($is_plain ? digit_of(KEY_OF(x[r]), pass) : digits[r])

// With `$overlays_bins`, the elements take the place of the bins once all are ranked.
typedef struct {
    group_memory group;
    sum_t shifts[DIGITS];
#if !$overlays_bins
    rank_memory rank;
#define RANK_MEMORY memory->rank
#endif
    union {
        struct { element_t elements[WINDOW]; uchar digits[$is_plain ? 1 : WINDOW]; } sorted;
        staged_t values[$has_values ? TILE : 1];
#if $overlays_bins
        rank_memory rank;
#define RANK_MEMORY memory->staged.rank
#endif
    } staged;
} tile_memory;
#define BINS_OF(warp) RANK_MEMORY.bins[warp]

RILL_INLINE void fill_slot(const uint slot, const uint r, const element_t* x, const uint* digits,
                           __local tile_memory* memory) {
    memory->staged.sorted.elements[slot] = x[r];
    if (!$is_plain) memory->staged.sorted.digits[slot] = digits[r];
}

RILL_INLINE void fill_window(const uint window, const element_t* x, const uint* digits, const uint* ranks,
                             __local tile_memory* memory) {
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, ROWS) {
        const uint slot = WINDOWS == 1 ? ranks[r] : (ranks[r / 2] >> r % 2 * 16 & 0xffff) - window * WINDOW;
        if (WINDOWS == 1 || slot < WINDOW) fill_slot(slot, r, x, digits, memory);
    }
}

// Also gives the `places` that the caller's slots have gone to.
RILL_INLINE void drain_window($parameters, const uint window, const side_t to, const uint size, const uint pass,
                              sum_t* places, __local tile_memory* memory) {
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, $window_rows) if (window * $window_rows + r < ROWS) {
        const uint slot = r * GROUP + ID, rank = window * WINDOW + slot;
        const element_t moved = memory->staged.sorted.elements[slot];
        const uint digit = $is_plain ? digit_of(KEY_OF(moved), pass) : memory->staged.sorted.digits[slot];
        places[r] = memory->shifts[digit] + rank;
        if (rank < size) PUT(to, places[r], moved);
    }
}

// A tile is one of many that groups sort at once, or is the next of those that one group sorts.
typedef enum { SHARED, IN_TURN } tile_role;

// Moves `size` elements from the start of `from`. IN_TURN, the caller keeps the `next_places` of its own digits. A
// short tile is padded with digits that rank behind all of its own.
RILL_INLINE void sort_tile($parameters, const side_t from, const side_t to, const uint size, const uint pass,
                           const tile_role role, const uint tile, sum_t* next_places, __local tile_memory* memory) {
    const uint own = WARP * 32 * ROWS + LANE;
    element_t x[ROWS];
    uint digits[ROWS];
#if $is_plain
    if (size == TILE) EACH(r, ROWS) x[r] = GET(from, own + 32 * r);
    else EACH(r, ROWS) x[r] = own + 32 * r < size ? GET(from, own + 32 * r) : (element_t)$last_element;
#else
    EACH(r, ROWS) x[r] = GET(from, min(own + 32 * r, size - 1));
    EACH(r, ROWS) digits[r] = digit_of(KEY_OF(x[r]), pass) | (own + 32 * r < size ? 0 : DIGITS - 1);
#endif

    // Counting comes before ranking, so that later tiles rarely wait.
    clear_bins(&RANK_MEMORY);
    EACH(r, ROWS) atomic_inc(&BINS_OF(WARP)[DIGIT(r)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint counts[SHARE];
    sum_t share = 0, all;
    EACH_OWN_DIGIT(k, digit) {
        counts[k] = 0;
        EACH(warp, WARPS) counts[k] += BINS_OF(warp)[digit];
        if (role == SHARED) announce_digit($arguments, tile, digit, (tile ? 0 : IS_PREFIX) | counts[k]);
        share += counts[k];
    }

    const sum_t earlier = group_scan($arguments, share, &memory->group, &all);
    uint first = ID ? earlier : 0, next = first;
    EACH_OWN_DIGIT(k, digit) EACH(warp, WARPS) {
        const uint count = BINS_OF(warp)[digit];
        BINS_OF(warp)[digit] = next;
        next += count;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint ranks[RANK_WORDS] = {0};
    EACH(r, ROWS) {
        ranks[r / WINDOWS] |= next_rank(DIGIT(r), &RANK_MEMORY) << r % WINDOWS * 16;
        if (!$overlays_bins) fill_slot(ranks[r], r, x, digits, memory);
    }
#ifdef RILL_OPAQUE_WORD
    if (WINDOWS > 1) EACH(w, RANK_WORDS) RILL_OPAQUE_WORD(ranks[w]);
#endif
    if ($overlays_bins) fill_window(0, x, digits, ranks, memory);
    staged_t values[ROWS];
    if ($has_values) EACH(r, ROWS) values[r] = STAGED(min(own + 32 * r, size - 1));
    EACH_OWN_DIGIT(k, digit) {
        const sum_t place = role == IN_TURN ? next_places[k] : digit_place($arguments, from, tile, digit, counts[k]);
        if (role == IN_TURN) next_places[k] += counts[k];
        memory->shifts[digit] = place - first;
        first += counts[k];
    }
    sum_t places[$window_rows];
    drain_window($arguments, 0, to, size, pass, places, memory);
#if WINDOWS > 1
    fill_window(1, x, digits, ranks, memory);
    drain_window($arguments, 1, to, size, pass, places, memory);
#elif $has_values
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, ROWS) memory->staged.values[ranks[r]] = values[r];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, ROWS) if (r * GROUP + ID < size) to.values[places[r]] = UNSTAGED(memory->staged.values[r * GROUP + ID]);
#endif
}
)";

/// Which passes are needed is known only on the device, so that the host never waits. The histograms borrow the
/// spare side's memory, which is idle until the first pass. For a long input, each group also notes how neighbouring
/// keys follow each other, and draws some of a random `$sample`.
inline constexpr library_text radix_kernels_text = R"(
#define HISTOGRAMS IDLE_MEMORY

// What the kernels note for each other. All but the first are for long inputs alone.
#define IS_NEEDED $notes               // for each pass
#define ENDING $notes[PASSES]
#define VARYING $notes[PASSES + 1]     // a bit for each byte in which the keys differ
#define LOW_BITS $notes[PASSES + 2]    // that the passes leave alone
#define LEFT_PIECES $notes[PASSES + 3] // how many
#define TRENDS ($notes + PASSES + 4)   // for each histogram
enum { BY_PASSES, IN_PIECES, TURNED, MIRRORED };
enum { ASCENDS = 1, DESCENDS = 2, TIES = 4 };

RILL_INLINE bool is_in_spare_before($parameters, const uint pass) {
    uint made = 0;
    EACH(earlier, PASSES) made += earlier < pass && IS_NEEDED[earlier];
    return made % 2;
}

RILL_INLINE uint trend_of(const key_bits key, const key_bits next) {
    return key < next ? ASCENDS : next < key ? DESCENDS : TIES;
}

// The column of a bin tells its pass. Neighbouring work-items count the digits of their keys in different orders, so
// they never meet in a bank.
#define COLUMNS $columns
RILL_INLINE void count_key(const key_bits key, __local uint* bins) {
    const key_bits turned = rotate(key, (key_bits)(KEY_WIDTH - 8 * (ID % PASSES)));
    EACH(k, PASSES) atomic_inc(&bins[digit_of(turned, k) * COLUMNS + (ID + k) % COLUMNS]);
}

KERNEL count_all_digits($parameters) {
    __local uint bins[DIGITS * COLUMNS], all_trends;
    for (uint k = ID; k < DIGITS * COLUMNS; k += GROUP) bins[k] = 0;
    if (ID == 0) all_trends = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const side_t home = side_at($arguments, false, 0);
    const ulong step = get_num_groups(0) * GROUP;
    ulong i = get_group_id(0) * GROUP + ID;
    draw_sample($arguments);
    uint trends = $is_long ? 0 : ASCENDS | DESCENDS;
    for (; i + 7 * step + 1 < $size; i += 8 * step) {
        key_bits keys[8];
        EACH(r, 8) keys[r] = KEY_AT(home, i + r * step);
        if (~trends & (ASCENDS | DESCENDS)) EACH(r, 8) trends |= trend_of(keys[r], KEY_AT(home, i + r * step + 1));
        EACH(r, 8) count_key(keys[r], bins);
    }
    for (; i < $size; i += step) {
        const key_bits key = KEY_AT(home, i);
        if ($is_long && i + 1 < $size) trends |= trend_of(key, KEY_AT(home, i + 1));
        count_key(key, bins);
    }
    if ($is_long) atomic_or(&all_trends, trends);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = ID; k < PASSES * DIGITS; k += GROUP) {
        const uint digit = k / PASSES, pass = k % PASSES;
        uint count = 0;
        EACH(copy, COLUMNS / PASSES) count += bins[digit * COLUMNS + (k + copy * PASSES) % COLUMNS];
        HISTOGRAMS[(get_group_id(0) * PASSES + pass) * DIGITS + digit] = count;
    }
    if ($is_long && ID == 0) TRENDS[get_group_id(0)] = all_trends;
}

// One group for each pass.
KERNEL plan_passes($parameters) {
    __local group_memory memory;
    const uint pass = get_group_id(0), first_digit = digit_of(KEY_AT(side_at($arguments, false, 0), 0), pass);
    sum_t counts[SHARE], share = 0, all;
    EACH_OWN_DIGIT(k, digit) {
        counts[k] = 0;
        // A condition in this loop would make each load wait for the last. With a 32-bit index, PoCL does not finish
        // building it.
        _Pragma("unroll 16") for (uint h = 0; h < $histogram_count; ++h)
            counts[k] += HISTOGRAMS[((ulong)h * PASSES + pass) * DIGITS + digit];
        if (digit == first_digit) IS_NEEDED[pass] = counts[k] != $size;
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
    if (!IS_NEEDED[$pass]) return;
    const uint tile = claim_tile($arguments, &memory.group);
    const bool from_spare = is_in_spare_before($arguments, $pass);
    const side_t from = side_at($arguments, from_spare, TILE_START(tile)), to = side_at($arguments, !from_spare, 0);
    if ($tiles_ahead && ID == 0 && TILE_START((ulong)tile + $tiles_ahead + 1) <= $size) {
        FETCH(from, $tiles_ahead * TILE, TILE);
        if ($has_values) RILL_PREFETCH(from.values, TILE * sizeof(value_t));
    }
    sort_tile($arguments, from, to, min((ulong)TILE, $size - TILE_START(tile)), $pass, SHARED, tile, 0, &memory);
    LAST_BARRIER;
}

// All work-items together run `HOLD(i)` and later `DROP(i)` for each i from `first` up to `end`, four at a time.
#define EACH_OF_ALL(type, first, end, HOLD, DROP)                                                     \
    for (ulong i = (first) + get_global_id(0), step = get_global_size(0); i < (end); i += 4 * step) { \
        type held[4];                                                                                 \
        EACH(r, 4) held[r] = HOLD(min(i + r * step, (ulong)(end) - 1));                               \
        EACH(r, 4) if (i + r * step < (end)) DROP(i + r * step, held[r]);                             \
    }

// Copies `count` words, as many as possible 16 bytes at a time.
#define WIDE_AT(i) ((__global uint4*)from)[i]
#define WIDE_TO(i, x) ((__global uint4*)to)[i] = x
#define WORD_AT(i) from[i]
#define WORD_TO(i, x) to[i] = x
#define COPY_WORDS(word, target, source, count) {                                              \
    __global word *const to = target, *const from = source;                                    \
    const ulong wide = 16 % sizeof(word) || (size_t)to % 16 ? 0 : (count) * sizeof(word) / 16; \
    EACH_OF_ALL(uint4, 0, wide, WIDE_AT, WIDE_TO)                                              \
    EACH_OF_ALL(word, wide * 16 / sizeof(word), count, WORD_AT, WORD_TO) }

// Leaves in the data's own place what `$pass` would read. One pass later, a shortcut's ending has run too.
KERNEL bring_home($parameters) {
    const bool has_ended = $is_long && $pass > PASSES && ENDING != BY_PASSES;
    if (has_ended ? ENDING != MIRRORED : !is_in_spare_before($arguments, $pass)) return;
    const side_t home = side_at($arguments, false, 0), spare = side_at($arguments, true, 0);
#ifdef IS_VIEWED
#define SPARE_AT(i) GET(spare, i)
#define HOME_TO(i, x) PUT(home, i, x)
    EACH_OF_ALL(element_t, 0, $size, SPARE_AT, HOME_TO)
#else
    COPY_WORDS(element_t, home.elements, spare.elements, $size)
    if ($has_values) COPY_WORDS($value_word, home.values->words, spare.values->words, $size * $value_words)
#endif
}
)";

} // namespace rill::detail
