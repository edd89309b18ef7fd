// Fills a range from the Mersenne Twister.
//
// The recurrence lets 227 work-items make words side by side. A long range is also cut into parts, and the group of
// each part jumps ahead to its start. On the `cpu` schedule a group is one work-item, whose loops vectorise.
#pragma once

#include <rill/engine/random/draw.hpp>
#include <rill/engine/random/twister_jump.hpp>

namespace rill::detail::twister {

/// The window `w` holds a state, and after it the `STEP` words that follow.
inline constexpr engine_text window_text = R"(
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

inline constexpr engine_text generate_text = R"(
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

/// All that decides the words to come.
struct place {
    std::uint32_t seed = 0;
    __uint128_t used = 0;

    bool operator==(const place&) const = default;
};

/// The state at which the last call left off, kept on the device so that the next need not wait for it. It is only a
/// cache: the state of any other place, or for another context, is worked out on the host. So a copy starts empty.
class device_cache {
public:
    device_cache() = default;
    device_cache(const device_cache&) {}
    device_cache& operator=(const device_cache&) { return *this; } // NOLINT(*-unhandled-self-assignment)
    ~device_cache() = default;

    /// Fills `out`, which is not empty, with the draws from `start` on, and gives the place after them.
    template <random_draw Draw, view Out>
    place generate(const place& start, const Draw& draw, const Out& out, optional_queue queue) {
        engine_kernel kernel(out.size());
        use_draw(kernel, draw, out);
        kernel.aim(queue);
        return launch(kernel, start, out.size() * Draw::words);
    }

private:
    place launch(engine_kernel& kernel, const place& start, std::size_t words) {
        // Parts are a power of two long, so there may be only half as many as are asked for.
        const std::size_t most_parts = kernel.traits().compute_units * (kernel.traits().is_gpu ? 1 : 2);
        const std::size_t part = std::bit_ceil(std::max(least_twister_part, divide_up(words, most_parts)));
        load(start, kernel.where());
        if (words > part) load_jumps(kernel.where());

        if (kernel.is_on(schedule::cpu)) kernel.use_chunks(engine::random, 1);
        else kernel.use_tiles(engine::random, {1});
        kernel.append(window_text).append(generate_text).constant("workers", kernel.group());
        kernel.constant("jump_words", std::tuple_size_v<polynomial>).argument("part_bits", std::countr_zero(part));
        kernel.bind("jumps", type_of<std::uint32_t>(), jumps_);
        kernel.bind("state", type_of<std::uint32_t>(), states_, current_);
        kernel.bind("next_state", type_of<std::uint32_t>(), states_, state_words - current_);
        kernel.launch_groups("generate", divide_up(words, part));

        current_ = state_words - current_;
        return held_.emplace(place{start.seed, start.used + words});
    }

    void load(const place& start, const target& where) {
        const bool is_here = states_ && states_->home == &where.home();
        if (is_here && held_ == start) return;
        held_.reset();
        if (!is_here) {
            jumps_.reset();
            states_ = where.home().allocate(2, sizeof(state));
        }
        where.write(*states_, current_ * sizeof(std::uint32_t), sizeof(state),
                    state_after(start.seed, start.used).data());
    }

    void load_jumps(const target& where) {
        if (jumps_) return;
        const std::vector<polynomial>& jumps = doubling_jumps();
        shared_storage loaded = where.home().allocate(jumps.size(), sizeof(polynomial));
        where.write(*loaded, 0, loaded->bytes, jumps.data());
        jumps_ = std::move(loaded);
    }

    shared_storage states_; ///< two, since one group writes the next state while others may yet read the current one
    shared_storage jumps_;
    std::size_t current_ = 0; ///< where in `states_` the state of `held_` starts
    std::optional<place> held_;
};

} // namespace rill::detail::twister
