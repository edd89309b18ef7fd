// The radix sort on the GPU schedules: one read finds the histograms of all 8-bit digits, and then each digit on which
// the keys differ takes one stable pass.
#pragma once

#include <rill/engine/radix/keys.hpp>
#include <rill/engine/tile_status.hpp>

namespace rill::detail {

// A tile is ranked in teams of 32 work-items, each on consecutive keys and with bins of its own. `next_rank` is called
// by a whole group with one digit each. It gives the bin's value plus the number of earlier teammates with the same
// digit, and adds all of them to the bin.

inline constexpr kernel_text radix_bins_text = R"(
#define DIGITS 256
#define TEAMS (GROUP / 32)
#define TEAM (ID / 32)
#define EACH_OWN_DIGIT(k, digit) \
    RILL_UNROLL for (uint k = 0, digit = ID * SHARE; k < SHARE; ++k, ++digit) if (GROUP * SHARE == DIGITS || digit < DIGITS)
#define SHARE ((DIGITS + GROUP - 1) / GROUP)

RILL_INLINE uint digit_of(const key_bits key, const uint pass) { return (uint)(ordered(key) >> 8 * pass % KEY_WIDTH) % DIGITS; }
)";

inline constexpr kernel_text rank_by_votes_text = R"(
typedef struct { uint bins[TEAMS][DIGITS]; } rank_memory;

RILL_INLINE void clear_bins(__local rank_memory* memory) {
    EACH(k, DIGITS / 32) memory->bins[TEAM][32 * k + ID % 32] = 0;
    asm volatile("bar.warp.sync -1;" ::: "memory");
}

RILL_INLINE uint next_rank(const uint digit, __local rank_memory* memory) {
    uint peers = ~0u, earlier, rank = 0;
    EACH(bit, 8) {
        uint agreeing;
        asm volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
                     "vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
                     : "=r"(agreeing) : "r"(digit), "r"(1u << bit));
        peers &= agreeing;
    }
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(earlier));
    uint last;
    asm("bfind.u32 %0, %1;" : "=r"(last) : "r"(peers));
    const uint before = popcount(peers & earlier);
    if (ID % 32 == last) rank = atomic_add(&memory->bins[TEAM][digit], before + 1);
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(rank) : "r"(last) : "memory");
    return rank + before;
}
)";

inline constexpr kernel_text rank_by_masks_text = R"(
typedef struct { uint bins[TEAMS][DIGITS], peers[TEAMS][DIGITS]; } rank_memory;

RILL_INLINE void clear_bins(__local rank_memory* memory) {
    EACH(k, DIGITS / 32) memory->bins[TEAM][32 * k + ID % 32] = memory->peers[TEAM][32 * k + ID % 32] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Toggling a bit off commutes with the next call's toggling on, so no third barrier is needed.
RILL_INLINE uint next_rank(const uint digit, __local rank_memory* memory) {
    const uint own = 1u << ID % 32;
    atomic_xor(&memory->peers[TEAM][digit], own);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint peers = memory->peers[TEAM][digit], rank = memory->bins[TEAM][digit] + popcount(peers & (own - 1));
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_xor(&memory->peers[TEAM][digit], own);
    if (peers / own == 1) memory->bins[TEAM][digit] = rank + 1;
    return rank;
}
)";

// Each way of running defines `announce_digit`, which passes on how many keys of a tile have a digit, and
// `digit_place`, which gives the index in the output of the first of them. `in_tile` is that key's rank in the tile.

inline constexpr kernel_text lone_tile_text = R"(
RILL_INLINE void announce_digit($parameters, const uint tile, const uint digit, const uint count, const bool counts_only) {}
RILL_INLINE sum_t digit_place($parameters, const uint tile, const uint digit, const uint count, const uint in_tile) {
    return in_tile;
}
)";

/// Onesweep: a tile publishes its counts, and each work-item looks back for its digit until it meets a whole prefix.
inline constexpr kernel_text digit_look_back_text = R"(
#define DIGIT_WORD(tile) ($status + 1 + (ulong)(tile) * DIGITS + digit)
#define IS_PREFIX (1ul << (PAYLOAD_BITS - 1))
#define DEPTH 4

RILL_INLINE void announce_digit($parameters, const uint tile, const uint digit, const uint count, const bool counts_only) {
    store_word(DIGIT_WORD(tile), stamped($epoch + $pass, (tile ? 0 : IS_PREFIX) | count));
}

RILL_INLINE sum_t digit_place($parameters, const uint tile, const uint digit, const uint count, const uint in_tile) {
    sum_t before = 0;
    bool done = tile == 0;
    for (uint left = tile; !done;) {
        ulong words[DEPTH];
        EACH(k, DEPTH) words[k] = load_word(DIGIT_WORD(max(left, k + 1) - (k + 1)));
        EACH(k, DEPTH) {
            if (done || epoch_of(words[k]) != $epoch + $pass) break;
            before += words[k] % IS_PREFIX;
            done = words[k] & IS_PREFIX;
            --left;
        }
    }
    if (tile) store_word(DIGIT_WORD(tile), stamped($epoch + $pass, IS_PREFIX | (before + count)));
    return $starts[$pass * DIGITS + digit] + before;
}
)";

inline constexpr kernel_text digit_totals_text = R"(
#define DIGIT_TOTAL(tile) $totals[(ulong)digit * (($size + TILE - 1) / TILE) + (tile)]

RILL_INLINE void announce_digit($parameters, const uint tile, const uint digit, const uint count, const bool counts_only) {
    if (counts_only) DIGIT_TOTAL(tile) = count;
}

RILL_INLINE sum_t digit_place($parameters, const uint tile, const uint digit, const uint count, const uint in_tile) {
    return DIGIT_TOTAL(tile);
}
)";

/// Keys are put in order in local memory first, so that those with one digit leave side by side. Narrow values follow
/// the same way; for wide ones only their places in the tile do.
inline constexpr kernel_text radix_tile_text = R"(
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

// A lone tile makes an even number of passes, so that the data ends where it began. If `is_lean`, it
// ranks only the rows that it fills, and keys without values stay in local memory from one pass to the next.
#define LONE_PASSES max(2u, (uint)sizeof(key_bits))
#define STAYS_STAGED ($is_lean && !$has_values)
#define FILLED_ROWS ($is_lean ? (size + GROUP - 1) / GROUP : ROWS)
#define EACH_ROW(r) EACH(r, ROWS) if (r < FILLED_ROWS)

// The last tile is padded with keys that rank behind all of its own.
RILL_INLINE void sort_tile($parameters, const uint tile, const uint pass, const bool from_spare,
                           __local tile_memory* memory, const bool counts_only) {
    const side_t from = side_at($arguments, from_spare, (ulong)tile * TILE), to = side_at($arguments, !from_spare, 0);
    const uint size = min((ulong)TILE, $size - (ulong)tile * TILE), own = TEAM * 32 * FILLED_ROWS + ID % 32;
    key_bits keys[ROWS];
    if (STAYS_STAGED && pass > 0) {
        EACH_ROW(r) keys[r] = memory->staged.keys[own + 32 * r];
    } else if (size == TILE) {
        EACH(r, ROWS) keys[r] = from.keys[own + 32 * r];
    } else {
        EACH_ROW(r) keys[r] = own + 32 * r < size ? from.keys[own + 32 * r] : LAST_KEY;
    }

    // Counting comes before ranking, so that later tiles rarely wait.
    clear_bins(&memory->rank);
    EACH_ROW(r) atomic_inc(&memory->rank.bins[TEAM][digit_of(keys[r], pass)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint counts[SHARE];
    sum_t share = 0, all;
    EACH_OWN_DIGIT(k, digit) {
        counts[k] = 0;
        EACH(team, TEAMS) counts[k] += memory->rank.bins[team][digit];
        announce_digit($arguments, tile, digit, counts[k], counts_only);
        share += counts[k];
    }
    if (counts_only) return;

    const sum_t earlier = group_scan($arguments, share, &memory->group, &all);
    uint first = ID ? earlier : 0, next = first;
    EACH_OWN_DIGIT(k, digit) EACH(team, TEAMS) {
        const uint count = memory->rank.bins[team][digit];
        memory->rank.bins[team][digit] = next;
        next += count;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint ranks[ROWS];
    EACH_ROW(r) memory->staged.keys[ranks[r] = next_rank(digit_of(keys[r], pass), &memory->rank)] = keys[r];
    staged_t values[ROWS];
    if ($has_values) EACH_ROW(r) values[r] = STAGED(min(own + 32 * r, size - 1));
    EACH_OWN_DIGIT(k, digit) {
        memory->shifts[digit] = digit_place($arguments, tile, digit, counts[k], first) - first;
        first += counts[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (STAYS_STAGED && pass + 1 < LONE_PASSES) return;
    sum_t places[ROWS];
    EACH_ROW(r) {
        const key_bits key = memory->staged.keys[r * GROUP + ID];
        places[r] = memory->shifts[digit_of(key, pass)] + r * GROUP + ID;
        if (r * GROUP + ID < size) to.keys[places[r]] = key;
    }
    if (!$has_values) return;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ROW(r) memory->staged.values[ranks[r]] = values[r];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ROW(r) if (r * GROUP + ID < size) to.values[places[r]] = UNSTAGED(memory->staged.values[r * GROUP + ID]);
}
)";

/// One group makes all passes.
inline constexpr kernel_text lone_tile_kernel_text = R"(
KERNEL sort_alone($parameters) {
    __local tile_memory memory;
    for (uint pass = 0; pass < LONE_PASSES; ++pass) {
        sort_tile($arguments, 0, pass, pass % 2, &memory, false);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}
)";

/// Which passes are needed is known only on the device, so that the host never waits.
inline constexpr kernel_text radix_kernels_text = R"(
#define PASSES sizeof(key_bits)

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
    for (uint k = ID; k < PASSES * DIGITS; k += GROUP) $histograms[get_group_id(0) * PASSES * DIGITS + k] = bins[k];
}

// One group for each pass.
KERNEL plan_passes($parameters) {
    __local group_memory memory;
    const uint pass = get_group_id(0), first_digit = digit_of($keys[0], pass);
    sum_t counts[SHARE], share = 0, all;
    EACH_OWN_DIGIT(k, digit) {
        counts[k] = 0;
        _Pragma("unroll 16") for (uint h = 0; h < $histogram_count; ++h) counts[k] += $histograms[(h * PASSES + pass) * DIGITS + digit];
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
    const ulong ahead = ((ulong)tile + $tiles_ahead) * TILE;
    if ($tiles_ahead && ID == 0 && ahead + TILE <= $size) {
        const side_t later = side_at($arguments, from_spare, ahead);
        RILL_PREFETCH(later.keys, TILE * sizeof(key_bits));
        if ($has_values) RILL_PREFETCH(side_at($arguments, from_spare, (ulong)tile * TILE).values, TILE * sizeof(value_t));
    }
    sort_tile($arguments, tile, $pass, from_spare, &memory, false);
    LAST_BARRIER;
}

KERNEL bring_home($parameters) {
    if (!is_in_spare_before($arguments, PASSES)) return;
    const side_t from = side_at($arguments, true, 0), to = side_at($arguments, false, 0);
    const ulong step = get_global_size(0);
    for (ulong i = get_global_id(0); i < $size; i += 8 * step) {
        key_bits keys[8];
        EACH(r, 8) keys[r] = from.keys[min(i + r * step, $size - 1)];
        EACH(r, 8) if (i + r * step < $size) to.keys[i + r * step] = keys[r];
        if ($has_values) for (ulong k = i; k < min(i + 8 * step, $size); k += step) to.values[k] = from.values[k];
    }
}
)";

inline constexpr kernel_text radix_totals_kernels_text = R"(
KERNEL count_digit($parameters) {
    __local tile_memory memory;
    if (!$is_needed[$pass]) return;
    sort_tile($arguments, get_group_id(0), $pass, is_in_spare_before($arguments, $pass), &memory, true);
    LAST_BARRIER;
}

// One group for each digit.
KERNEL place_digit($parameters) {
    __local group_memory memory;
    const uint digit = get_group_id(0), tiles = $is_needed[$pass] ? ($size + TILE - 1) / TILE : 0;
    sum_t place = $starts[$pass * DIGITS + digit], all;
    for (uint first = 0; first < tiles; first += GROUP) {
        const uint tile = first + ID;
        const sum_t earlier = group_scan($arguments, tile < tiles ? DIGIT_TOTAL(tile) : 0, &memory, &all);
        if (tile < tiles) DIGIT_TOTAL(tile) = place + (ID ? earlier : 0);
        place += all;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
)";

/// Sorts with an aimed kernel that has `radix_keys_text` and its holes, and `$sum` and `$combine` for counts.
inline void radix_sort_tiles(engine_kernel& kernel, std::size_t key_size, std::size_t value_size,
                             const device_type* count) {
    constexpr std::size_t digits = 256;
    const device_traits& traits = kernel.traits();
    const bool votes = traits.chosen_exchange == exchange::ptx, stages_values = value_size <= 8;
    const std::size_t staged = std::max(key_size, stages_values ? value_size : 2);
    const tile_needs needs{
        .held_per_element = std::max<std::size_t>(staged, 4),
        .local_per_element = staged,
        .local_per_item = (votes ? 32 : 64) + group_memory_per_item(traits, count->size),
        .local_per_group = digits * count->size,
        .layout = tile_layout::singles,
    };
    if (traits.max_group_size < 32)
        refuse(traits.name, " allows too few work-items in a group for a GPU schedule's sort");
    const engine many = value_size ? engine::radix_pairs : engine::radix;
    const bool alone = kernel.size() <= kernel.shape_for(engine::lone_radix, needs).tile();
    const std::size_t tiles = kernel.use_tiles(alone ? engine::lone_radix : many, needs);

    use_group_scan(kernel);
    kernel.append(radix_bins_text).append(votes ? rank_by_votes_text : rank_by_masks_text);
    kernel.constant("stages_values", stages_values).constant("is_lean", alone && votes);
    if (alone) {
        kernel.append(lone_tile_text).append(radix_tile_text).append(lone_tile_kernel_text);
        return kernel.launch_groups("sort_alone", 1);
    }

    const bool portable = kernel.is_on(schedule::gpu_portable);
    const std::size_t spread = std::min(tiles, 8 * traits.compute_units),
                      histograms = std::min(tiles, 4 * traits.compute_units);
    use_tile_status(kernel, tiles * digits, portable ? count : type_of<std::uint32_t>(), key_size);
    use_prefetch(kernel, many);
    kernel.scratch("histograms", type_of<std::uint32_t>(), histograms * key_size * digits);
    kernel.scratch("starts", count, key_size * digits);
    kernel.scratch("is_needed", type_of<std::uint32_t>(), key_size);
    kernel.argument("histogram_count", static_cast<std::uint32_t>(histograms)).argument("pass", std::uint32_t{0});
    kernel.append(portable ? digit_totals_text : digit_look_back_text)
        .append(radix_tile_text)
        .append(radix_kernels_text);
    if (portable) kernel.append(radix_totals_kernels_text);

    kernel.launch_groups("count_all_digits", histograms);
    kernel.launch_groups("plan_passes", key_size);
    for (std::uint32_t pass = 0; pass < key_size; ++pass) {
        kernel.change("pass", pass);
        if (portable) {
            kernel.launch_groups("count_digit", tiles);
            kernel.launch_groups("place_digit", digits);
        }
        kernel.launch_groups("sort_by_digit", tiles);
    }
    kernel.launch_groups("bring_home", spread);
}

} // namespace rill::detail
