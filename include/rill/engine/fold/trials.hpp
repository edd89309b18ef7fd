// How a sum of reals from left to right is found in parallel, with the very same roundings.
//
// While a sum keeps its sign and exponent, its possible values are evenly spaced. So what some terms add to its bits
// depends only on whether those are even or odd. A *trial* adds the terms to one start of each parity. It can be made
// as soon as the sign and the exponent can be guessed, and it tells the outcome for every true start that it `fits`.
// Terms whose trial does not fit are added in order.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// Sums travel as their bits. A sum's `kind` is the middle of those with its sign and exponent. Each zero and each
/// infinity is a kind of its own, and so are all NaNs. A trial of those fits only if it ends where it began.
inline constexpr library_text trials_text = R"(
typedef $state real;
typedef $bits real_bits;
typedef $offset offset_t; // between the bits of two sums
#define SIGN ((real_bits)1 << (8 * sizeof(real) - 1))
#define SPAN ((offset_t)1 << $fraction_bits) // the sums of one kind
#define INFINITE (~SIGN & -SPAN)
#define NO_TERM as_$state(SIGN) // adding -0.0 changes nothing
#define TERM(i) $step(NO_TERM, $in(i))

RILL_INLINE bool stands_alone(const real_bits sum) { return (sum & ~SIGN) == 0 || (sum & ~SIGN) >= INFINITE; }

RILL_INLINE real_bits kind_of(const real_bits sum) {
    return (sum & ~SIGN) > INFINITE ? INFINITE | SPAN / 2 : stands_alone(sum) ? sum : (sum & -SPAN) | SPAN / 2;
}

// What terms add to an even sum and to an odd one.
typedef struct { real_bits even, odd; } sum_t;

RILL_INLINE real_bits added(const real_bits sum, const sum_t adds) { return sum + (sum % 2 ? adds.odd : adds.even); }

RILL_INLINE sum_t joined(const sum_t first, const sum_t second) {
    const sum_t both = {added(first.even, second), added(first.odd + 1, second) - 1};
    return both;
}
#define COMBINE(a, b) joined(a, b)

// On its way, the sum stays from `low` to `high` above its start.
typedef struct { real_bits kind; sum_t adds; offset_t low, high; } trial_t;

RILL_INLINE trial_t empty_trial(const real_bits kind, const bool can_fit) {
    const trial_t trial = {kind, {0, 0}, 0, can_fit ? 0 : SPAN};
    return trial;
}

RILL_INLINE bool fits(const trial_t trial, const real_bits sum) {
    return kind_of(sum) == trial.kind && kind_of(sum + trial.low) == trial.kind &&
           kind_of(sum + trial.high) == trial.kind;
}

// The bounds of `trial`, from the start of the terms that add `before`.
RILL_INLINE trial_t shifted(trial_t trial, const sum_t before) {
    trial.low += min(as_$offset(before.even), as_$offset(before.odd));
    trial.high += max(as_$offset(before.even), as_$offset(before.odd));
    return trial;
}

// Sets `trial` for the ROWS terms `READ(k)`. The way of the odd sum is within 1 of the even one's. Below a power of two
// the spacing is finer, so a sum may touch one only if no term pulls it toward zero.
#define TRY_TERMS(trial, guess, READ) {                                                          \
    real even = as_$state(guess), odd = as_$state((guess) + 1);                                  \
    offset_t low = 0, high = 0;                                                                  \
    bool pulls = false;                                                                          \
    RILL_UNROLL for (uint k = 0; k < ROWS; ++k) {                                                \
        const real term = READ(k);                                                               \
        even += term, odd += term;                                                               \
        const offset_t offset = as_$offset(as_$bits(even) - (guess));                            \
        low = low < offset ? low : offset, high = high > offset ? high : offset;                 \
        pulls |= as_$state(as_$bits(term) ^ ((guess) & SIGN)) < 0;                               \
    }                                                                                            \
    const bool is_spaced = !stands_alone(guess) & (low > 2 - SPAN / 2) & (high < SPAN / 2 - 1);  \
    trial.kind = guess;                                                                          \
    trial.adds.even = is_spaced ? as_$bits(even) - (guess) : 0;                                  \
    trial.adds.odd = is_spaced ? as_$bits(odd) - (guess) - 1 : 0;                                \
    trial.low = is_spaced & pulls ? low - 2 : 0;                                                 \
    trial.high = is_spaced ? high + 1 : stands_alone(guess) & (kind_of(as_$bits(even)) == (guess)) ? 0 : SPAN; }
)";

/// The kernels that all schedules share. Each schedule first defines a `sum_memory`, and these, which a whole group
/// calls:
///
/// - `tile_total`: the sum of a tile's terms in any order.
/// - `try_tile`: the trial of a whole tile.
/// - `advance`: takes a sum through the trials of the work-items while they fit, and gives how many did. It leaves the
///   sum after each in `ends`.
/// - `fold_tile`: takes a sum through a tile's terms if that is wanted, and may write each sum on the way.
/// - `SYNC`, a barrier.
inline constexpr library_text exact_sum_text = R"(
#define TILES (($size + TILE - 1) / TILE)
#define TRIALS ((__global trial_t*)$trials)
#define FRONT $front[0]     // the first tile whose start is not known for sure
#define FRONT_SUM $front[1]
#define EACH_OWN_TILE(tile) \
    for (ulong tile = get_group_id(0) * $tiles_each, turn = 0; turn < $tiles_each && tile < TILES; ++tile, ++turn)

KERNEL total_tiles($parameters) {
    __local real shares[GROUP];
    EACH_OWN_TILE(tile) {
        const real total = tile_total($arguments, tile, shares);
        if (ID == 0) $totals[tile] = total, TRIALS[tile].kind = 1; // which no sum has
    }
}

// Tries each tile whose guess has changed. What it then adds, with its roundings, makes the next guesses better.
KERNEL try_tiles($parameters) {
    __local sum_memory memory;
    EACH_OWN_TILE(tile) {
        const real_bits kind = kind_of($starts[tile]);
        if (tile < FRONT || TRIALS[tile].kind == kind) continue;
        const trial_t trial = try_tile($arguments, tile, kind, &memory);
        if (ID == 0) TRIALS[tile] = trial;
        if (ID == 0 && !stands_alone(kind) && fits(trial, kind))
            $totals[tile] = as_$state(kind + trial.adds.even) - as_$state(kind);
    }
    LAST_BARRIER;
}

RILL_INLINE void guess_starts($parameters, const ulong front, const real_bits sum, __local sum_memory* memory) {
    const ulong share = (TILES - front + GROUP - 1) / GROUP;
    const ulong first = front + ID * share, end = min(first + share, TILES);
    real own = NO_TERM, guess = as_$state(sum);
    _Pragma("unroll 8") for (ulong tile = first; tile < end; ++tile) own += $totals[tile];
    memory->ends[ID] = as_$bits(own);
    SYNC;
    _Pragma("unroll 8") for (uint k = 0; k < (first < end ? ID : 0); ++k) guess += as_$state(memory->ends[k]);
    for (ulong tile = first; tile < end; guess += $totals[tile++]) $starts[tile] = as_$bits(guess);
}

// One group finds the true start of one tile after another. Once `$most_misses` guesses were wrong, it guesses anew.
KERNEL walk($parameters) {
    __local sum_memory memory;
    ulong tile = $goes_on ? FRONT : 0;
    real_bits sum = $goes_on ? FRONT_SUM : as_$bits((real)$init);
    for (uint misses = 0, stretch = 0; tile < TILES && misses < $most_misses;) {
        const real_bits start = sum;
        const bool has_trial = $goes_on && tile + ID < TILES;
        const uint count = advance($arguments, has_trial ? TRIALS[tile + ID] : empty_trial(0, false), 0, &sum, &memory);
        if (ID < count) $starts[tile + ID] = ID ? memory.ends[ID - 1] : start;
        tile += count;
        if (count > 0) stretch = 0;
        const bool is_stuck = count < GROUP && tile < TILES;
        if (is_stuck && ID == 0) $starts[tile] = sum;
        misses += is_stuck && $goes_on && TRIALS[tile].kind != kind_of(sum);
        sum = fold_tile($arguments, tile, is_stuck, sum, &stretch, false, &memory);
        tile += is_stuck;
    }
    SYNC;
    if (ID == 0) FRONT = tile, FRONT_SUM = sum;
    if (ID == 0 && $most_misses == UINT_MAX) $out(0, as_$state(sum));
    guess_starts($arguments, tile, sum, &memory);
}
)";

inline constexpr library_text write_sums_text = R"(
KERNEL write_sums($parameters) {
    __local sum_memory memory;
    uint stretch = 0;
    EACH_OWN_TILE(tile) fold_tile($arguments, tile, true, $starts[tile], &stretch, true, &memory);
    LAST_BARRIER;
}
)";

} // namespace rill::detail
