// What each schedule does with one tile of an exact sum. A tile is cut into pieces of ROWS terms, each with a trial.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

/// Each work-item has a piece. ROWS is odd, which keeps the pieces in different banks.
inline constexpr library_text trial_tile_text = R"(
#define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define OWN_TERM(k) memory->terms[ID * ROWS + (k)]
#define COARSE (sizeof(real) == 8 ? 24 : 0) // the bits that a bound drops, to fit an atomic `int`

typedef struct { real terms[TILE]; real_bits ends[GROUP]; group_memory group; int stop, low, high; } sum_memory;

RILL_INLINE void load_terms($parameters, const ulong tile, real* terms) {
    const ulong first = tile * TILE + ID;
    if (tile * TILE + TILE <= $size) EACH(r, ROWS) terms[r] = TERM(first + r * GROUP);
    else EACH(r, ROWS) terms[r] = first + r * GROUP < $size ? TERM(first + r * GROUP) : NO_TERM;
}

RILL_INLINE void stage_terms($parameters, const ulong tile, __local sum_memory* memory) {
    real terms[ROWS];
    load_terms($arguments, tile, terms);
    EACH(r, ROWS) memory->terms[r * GROUP + ID] = terms[r];
}

RILL_INLINE real tile_total($parameters, const ulong tile, __local real* shares) {
    real terms[ROWS], total = NO_TERM;
    load_terms($arguments, tile, terms);
    EACH(r, ROWS) total += terms[r];
    shares[ID] = total;
    SYNC;
    if (ID == 0) _Pragma("unroll 32") for (uint k = 1; k < GROUP; ++k) total += shares[k];
    return total;
}

RILL_INLINE trial_t try_tile($parameters, const ulong tile, const real_bits kind, __local sum_memory* memory) {
    stage_terms($arguments, tile, memory);
    if (ID == 0) memory->low = memory->high = 0;
    SYNC;
    trial_t own, all = {kind};
    TRY_TERMS(own, kind, OWN_TERM)
    const sum_t before = group_scan($arguments, own.adds, &memory->group, &all.adds);
    const trial_t placed = ID ? shifted(own, before) : own;
    const int far = SPAN >> COARSE;
    atomic_min(&memory->low, (int)(max(placed.low, -SPAN) >> COARSE));
    atomic_max(&memory->high, own.high == SPAN || placed.high >= SPAN ? far : (int)-(-placed.high >> COARSE));
    SYNC;
    all.low = (offset_t)memory->low * (1 << COARSE), all.high = (offset_t)memory->high << COARSE;
    return all;
}

// Work-items before `first` take no part.
RILL_INLINE uint advance($parameters, const trial_t own, const uint first, real_bits* sum, __local sum_memory* memory) {
    const sum_t none = {0, 0};
    sum_t all;
    if (ID == 0) memory->stop = GROUP;
    const sum_t before = group_scan($arguments, ID < first ? none : own.adds, &memory->group, &all);
    const real_bits start = ID ? added(*sum, before) : *sum;
    if (ID >= first) memory->ends[ID] = added(start, own.adds);
    if (ID >= first && !fits(own, start)) atomic_min(&memory->stop, (int)ID);
    SYNC;
    const uint stop = memory->stop;
    if (stop > first) *sum = memory->ends[stop - 1];
    SYNC;
    return stop;
}

// Each piece is on its way while the one before it is added.
RILL_INLINE void add_in_order($parameters, const uint first, const uint end, real sum, __local sum_memory* memory) {
    real next[ROWS];
    EACH(k, ROWS) next[k] = memory->terms[min(first, GROUP - 1u) * ROWS + k];
    RILL_IN_ORDER for (uint piece = first; piece < end; ++piece) {
        const __local real* const later = memory->terms + min(piece + 1, GROUP - 1u) * ROWS;
        EACH(k, ROWS) sum += next[k], next[k] = later[k];
        memory->ends[piece] = as_$bits(sum);
    }
}

// Where a trial does not fit, one work-item adds a `stretch` of pieces in order. Stretches grow while trials gain less
// than they cost.
RILL_INLINE real_bits fold_tile($parameters, const ulong tile, const bool is_wanted, real_bits sum, uint* stretch,
                                const bool writes, __local sum_memory* memory) {
    const real_bits start = sum;
    const uint pieces = is_wanted ? min((ulong)GROUP, ($size - tile * TILE + ROWS - 1) / ROWS) : 0;
    if (is_wanted) stage_terms($arguments, tile, memory);
    SYNC;
    for (uint done = 0; done < pieces;) {
        const real_bits kind = kind_of(sum);
        trial_t own;
        TRY_TERMS(own, kind, OWN_TERM)
        const uint stop = advance($arguments, own, done, &sum, memory);
        *stretch = clamp(stop - done < GROUP / 8 ? 4 * *stretch : *stretch / 2, max(GROUP / 32u, 1u), (uint)GROUP);
        done = min(stop + *stretch, pieces);
        if (ID == 0) add_in_order($arguments, stop, done, as_$state(sum), memory);
        SYNC;
        sum = memory->ends[done - 1];
    }
    if (!writes) return sum;
    real own = as_$state(ID ? memory->ends[ID - 1] : start);
    EACH(k, ROWS) OWN_TERM(k) = own += OWN_TERM(k);
    SYNC;
    const ulong first = tile * TILE + ID;
    EACH(r, ROWS) if (first + r * GROUP < $size) $states(first + r * GROUP, memory->terms[r * GROUP + ID]);
    return sum;
}
)";

/// One work-item tries the pieces of a tile side by side, in vector registers.
inline constexpr library_text trial_chunk_text = R"(
#define ID 0
#define SYNC
#define ROWS 32
#define TILE $tile
#define PIECES (TILE / ROWS)
#define TILE_END(tile) min((tile) * TILE + TILE, $size)

typedef struct { real_bits ends[1]; } sum_memory;

RILL_INLINE void load_terms($parameters, const ulong tile, real* terms) {
    const uint count = TILE_END(tile) - tile * TILE;
    RILL_VECTORISED for (ulong k = 0; k < count; ++k) terms[k] = TERM(tile * TILE + k);
    for (ulong k = count; k < TILE; ++k) terms[k] = NO_TERM;
}

RILL_INLINE real tile_total($parameters, const ulong tile, __local real* shares) {
    real terms[TILE], total = NO_TERM;
    load_terms($arguments, tile, terms);
    RILL_VECTORISED for (uint k = 0; k < PIECES; ++k)
        RILL_UNROLL for (uint r = 1; r < ROWS; ++r) terms[k] += terms[r * PIECES + k];
    for (uint k = 0; k < PIECES; ++k) total += terms[k];
    return total;
}

RILL_INLINE trial_t try_tile($parameters, const ulong tile, const real_bits kind, __local sum_memory* memory) {
    real terms[TILE];
    trial_t pieces[PIECES], all = empty_trial(kind, true);
    load_terms($arguments, tile, terms);
#define PIECE_TERM(k) terms[piece * ROWS + (k)]
    _Pragma("clang loop vectorize(enable) ") for (uint piece = 0; piece < PIECES; ++piece)
        TRY_TERMS(pieces[piece], kind, PIECE_TERM)
    for (uint piece = 0; piece < PIECES; ++piece) {
        const trial_t placed = shifted(pieces[piece], all.adds);
        all.low = min(all.low, max(placed.low, -SPAN));
        all.high = max(all.high, pieces[piece].high == SPAN ? SPAN : min(placed.high, SPAN));
        all.adds = joined(all.adds, placed.adds);
    }
    return all;
}

RILL_INLINE uint advance($parameters, const trial_t own, const uint first, real_bits* sum, __local sum_memory* memory) {
    if (!fits(own, *sum)) return 0;
    *sum = added(*sum, own.adds);
    return 1;
}

RILL_INLINE real_bits fold_tile($parameters, const ulong tile, const bool is_wanted, const real_bits start,
                                uint* stretch, const bool writes, __local sum_memory* memory) {
    real sum = as_$state(start);
    RILL_IN_ORDER for (ulong i = tile * TILE, end = is_wanted ? TILE_END(tile) : 0; i < end; ++i) {
        sum += TERM(i);
        if (writes) $states(i, sum);
    }
    return as_$bits(sum);
}
)";

} // namespace rill::detail
