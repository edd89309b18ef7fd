// The Mersenne Twister's kernel.
//
// The recurrence lets 227 work-items make words side by side. A long range is also cut into parts, and the group of
// each part jumps ahead to its start. On the `cpu` schedule a group is one work-item, whose loops vectorise.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail::twister {

/// The window `w` holds a state, and after it the `STEP` words that follow.
inline constexpr library_text window_text = R"(
#define STATE 624
#define STEP 608
#define SIDE_BY_SIDE 227
#if $workers > 1
#define SHARE(k, count) for (uint k = get_local_id(0); k < (count); k += $workers)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#else
#define SHARE(k, count) for (size_t k = 0; k < (count); ++k)
#define SYNC
#endif

// No barrier is needed within, since the only new word that a work-item reads is one that it made itself.
RILL_INLINE void extend(__local uint* w) {
    RILL_UNROLL for (uint first = 0; first < STEP; first += SIDE_BY_SIDE) {
        SHARE(j, min((uint)SIDE_BY_SIDE, STEP - first)) {
            const uint joined = (w[first + j] & 0x80000000u) | (w[first + j + 1] & 0x7fffffffu);
            w[first + j + STATE] = w[first + j + STATE - SIDE_BY_SIDE] ^ joined >> 1 ^ (-(joined & 1) & 0x9908b0dfu);
        }
    }
    SYNC;
}

RILL_INLINE void slide(__local uint* w) {
    SHARE(k, STEP) w[k] = w[k + STEP];
    SHARE(k, STATE - STEP) w[k + STEP] = w[k + 2 * STEP];
    SYNC;
}

// Moves the state ahead by a polynomial, whose terms pick the states to add up.
RILL_INLINE void jump(__local uint* w, __local uint* sum, __global const uint* terms) {
    SHARE(k, STATE) sum[k] = 0;
    for (uint step = 0; step < $jump_words; step += STEP / 32) {
        extend(w);
        for (uint m = 0; m < STEP / 32; ++m) {
            const uint picks = terms[step + m];
            SHARE(k, STATE) {
                uint picked = sum[k];
                RILL_UNROLL for (uint b = 0; b < 32; ++b) picked ^= w[k + 32 * m + b] & -(picks >> b & 1);
                sum[k] = picked;
            }
        }
        SYNC;
        slide(w);
    }
    SHARE(k, STATE) w[k] = sum[k];
    SYNC;
}
)";

inline constexpr library_text generate_text = R"(
#define PER_STEP (STEP / WORDS)

RILL_INLINE uint tempered(uint y) {
    y ^= y >> 11;
    y ^= y << 7 & 0x9d2c5680u;
    y ^= y << 15 & 0xefc60000u;
    return y ^ y >> 18;
}

RILL_INLINE void write_draws($parameters, __local const uint* w, const ulong first, const uint count) {
    SHARE(j, count) {
        uint words[WORDS];
        RILL_UNROLL for (uint k = 0; k < WORDS; ++k) words[k] = tempered(w[j * WORDS + k]);
        $out(first + j, draw($arguments, words));
    }
}

KERNEL generate($parameters) {
    __local uint w[STATE + STEP], sum[STATE];
    SHARE(k, STATE) w[k] = $state[k];
    SYNC;

    const ulong part = get_group_id(0);
    for (ulong distance = part << $part_bits; distance != 0; distance &= distance - 1)
        jump(w, sum, $jumps + (63 - clz(distance & -distance)) * $jump_words);

    ulong i = (part << $part_bits) / WORDS;
    const ulong end = min(((part + 1) << $part_bits) / WORDS, $size);
    for (; end - i > PER_STEP; i += PER_STEP) {
        write_draws($arguments, w, i, PER_STEP);
        extend(w);
        slide(w);
    }
    write_draws($arguments, w, i, end - i);
    extend(w);
    SHARE(k, end == $size ? STATE : 0) $next_state[k] = w[(end - i) * WORDS + k];
    SYNC;
}
)";

} // namespace rill::detail::twister
