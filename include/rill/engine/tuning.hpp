// The one table of launch shapes.
#pragma once

#include <rill/emit/device_traits.hpp>

#include <algorithm>
#include <array>

namespace rill::detail {

/// An engine, or one use of it that has a shape of its own.
enum class tuning_row : std::uint8_t {
    map,
    ragged_map, ///< of elements that cannot move in words
    reduce,
    fold,
    exact_sum,
    scan,
    compact,
    expand,
    radix,
    radix_long,         ///< elements of 8 bytes
    radix_wide,         ///< elements of more than 8 bytes
    radix_numbers,      ///< many elements of 4 bytes that are their own keys, without values
    radix_long_numbers, ///< the same of 8 bytes, unless the device `has_fast_memory`
    radix_pairs,
    radix_byte_pairs,
    radix_long_pairs,
    radix_piece, ///< it has the group of the passes, and at most 30 items
    lone_radix,
    merge,
    short_merge,
    merge_sort,
    short_segments,
    few_segments,
    knockout, ///< at most 32 items
    find,
    extremum,
    keyed_scan,
    group_fold,
    histogram,
    segmented_reduce,
    random,
    grid,
    transpose,
    set,
    flat_map,
    staged_rows, ///< a group's rows fill up to `waves` tiles
    rows,        ///< `group` is the largest team, and a chunk is a piece
    count
};

/// Whether an engine gains from giving a heavy function more work-items. A merge would only need more passes, and one
/// work-item does all of a serial fold.
constexpr bool spreads_heavy_work(tuning_row row) {
    using enum tuning_row;
    return row != fold && row != merge && row != short_merge && row != merge_sort && row != set && row != random &&
           row != transpose && row != staged_rows;
}

enum class hardware : std::uint8_t {
    nvidia,    ///< measured on Hopper
    other_gpu, ///< modest shapes that any GPU can hold
    other,     ///< a GPU schedule forced on something else: small tiles compile quickly
};

inline hardware hardware_of(const device_traits& traits) {
    return traits.nvidia_architecture ? hardware::nvidia : traits.is_gpu ? hardware::other_gpu : hardware::other;
}

/// OpenCL tells no bandwidth, but NVIDIA's largest cards have far more of it for each compute unit: an H200 has
/// 1.4 times that of an H100. A buffer may take a quarter of a card.
inline bool has_fast_memory(const device_traits& traits) {
    return traits.nvidia_architecture && traits.max_allocation > std::uint64_t{32} << 30;
}

/// A wave is one group for each compute unit.
struct tile_tuning {
    std::size_t group; ///< work-items in a group
    std::size_t bytes; ///< that each work-item holds at once
    std::size_t items; ///< the most elements that each work-item holds, however narrow they are
    std::size_t waves; ///< launched by a kernel that loops over tiles; for any other, how far ahead it prefetches
};

struct row_tuning {
    std::array<tile_tuning, 3> tiles; ///< by `hardware`
    std::size_t least_chunk;          ///< on the `cpu` schedule, in elements
    std::size_t chunks_per_core; ///< at most. PoCL gives one core a chunk more than its share, so they must be small
};

struct tuning {
    std::array<row_tuning, static_cast<std::size_t>(tuning_row::count)> rows;

    /// Up to this size, launches take most of a GPU's time. Each parameter adds 65 ns to one on NVIDIA's driver, so
    /// short kernels get their numbers in vectors. Long ones do not: its compiler then takes up to 60% more registers.
    std::size_t most_short_size = std::size_t{1} << 21;

    /// A loop whose calls have no more positions than this becomes one kernel, with this many work-items for each
    /// compute unit.
    std::size_t most_fused_size = std::size_t{1} << 20, fused_work_items = 512;

    /// A loop with a condition that is not fused waits for each of its first steps. Running ahead takes other programs
    /// and wastes launches at the end, which only a longer loop repays.
    std::size_t most_awaited_steps = 16;

    /// A pass of the radix sort is not divided until it has more tiles than this, since short launches leave a GPU
    /// idle.
    std::size_t most_undivided_tiles = 1024;

    /// A radix pass saves local memory, at some cost, if its tile needs more than the device has, or than this. Tests
    /// lower it.
    std::size_t most_window_bytes = SIZE_MAX;

    /// By `hardware`: a sort takes no radix passes while its keys fill only this many waves for each of their first
    /// three bytes.
    std::array<std::size_t, 3> small_sort_waves{1, 1, 8};

    /// A left fold of fewer reals than this runs on one work-item. A CPU needs 8 times as many, and this many cores.
    std::size_t least_exact_sum = 1 << 15, least_cores_for_exact_sum = 8;

    /// From this many bytes on, a radix sort looks for shortcuts, which takes five or six more launches.
    std::size_t least_long_sort = std::size_t{1} << 25;

    /// Keys of several words take a radix sort for each, so fewer elements than this are merged.
    std::size_t least_size_for_long_keys = std::size_t{1} << 20;

    /// By `hardware`: a heavy function gets fewer elements for each work-item, until each compute unit has this many
    /// work-items.
    std::array<std::size_t, 3> busy_work_items{1024, 1024, 0};

    /// A compaction works in place only on a device that `has_host_buffers`. Its count then has a second way to the
    /// host, and without the count the elements would be lost. Tests lift this rule to run the kernel on other devices.
    bool packs_in_place_anywhere = false;

    /// On `gpu-portable`, a group that has polled this often for another's sums does that one's work itself. To provoke
    /// that, tests make one tile in each `stall_period` keep its sums to itself.
    std::size_t most_polls = 256, stall_period = 0;

    /// The loop in which a sweep does that work takes registers, so its work-items hold no more than this.
    std::size_t most_bytes_when_helping = 224;

    /// A jump of the Mersenne Twister takes about as long as making this many words.
    std::size_t least_twister_part = std::size_t{1} << 20;

    row_tuning& operator[](tuning_row row) { return rows[static_cast<std::size_t>(row)]; }
    const row_tuning& operator[](tuning_row row) const { return rows[static_cast<std::size_t>(row)]; }
};

// clang-format off
inline constexpr tuning tuning_table{{{
    //  nvidia                 other_gpu            other            least_chunk  chunks_per_core
    {{{{256,  64, 16,  0},    {256,  64, 16, 0},   {32, 32, 8, 0}}},   1 << 10,     64},  // map
    {{{{256,  32, 16,  0},    {256,  32, 16, 0},   {32, 32, 8, 0}}},   1 << 10,     64},  // ragged_map
    {{{{256,  64, 64,  8},    {256,  64, 32, 8},   {32, 32, 8, 4}}},   1 << 15,     64},  // reduce
    {{{{256,  64, 16,  0},    {256,  32,  8, 0},   {32, 32, 8, 0}}},   1 << 15,     64},  // fold
    {{{{256, 128, 32,  0},    {128,  64, 16, 0},   {32, 56, 7, 0}}},   1 << 15,     64},  // exact_sum
    {{{{128, 256, 64,  1},    {256,  64, 16, 0},   {32, 32, 8, 0}}},   1 << 15,     64},  // scan
    {{{{128, 256, 64,  2},    {256,  64, 16, 0},   {32, 32, 8, 0}}},   1 << 15,     64},  // compact
    {{{{256,  64,  8,  0},    {256,  64,  8, 0},   {32, 32, 8, 0}}},   1 << 12,     64},  // expand
    {{{{384, 132, 22,  1},    {128,  64, 16, 0},   {32, 32, 4, 0}}},   1 << 15,     16},  // radix
    {{{{256, 160, 19,  1},    {128,  64, 16, 0},   {32, 32, 4, 0}}},   1 << 15,     16},  // radix_long
    {{{{256, 200, 22,  1},    {128,  96, 16, 0},   {32, 64, 4, 0}}},   1 << 15,     16},  // radix_wide
    {{{{384, 120, 30,  1},    {128,  64, 16, 0},   {32, 32, 4, 0}}},   1 << 15,     16},  // radix_numbers
    {{{{256, 256, 32,  1},    {128,  64, 16, 0},   {32, 32, 4, 0}}},   1 << 15,     16},  // radix_long_numbers
    {{{{256, 136, 34,  1},    {128,  48, 12, 0},   {32, 32, 4, 0}}},   1 << 15,     16},  // radix_pairs
    {{{{256, 136, 20,  1},    {128,  48, 12, 0},   {32, 32, 4, 0}}},   1 << 15,     16},  // radix_byte_pairs
    {{{{256, 152, 34,  0},    {128,  48, 12, 0},   {32, 32, 4, 0}}},   1 << 15,     16},  // radix_long_pairs
    {{{{  0, 120, 30,  2},    {  0, 120, 30, 0},   { 0, 80, 10, 0}}},   1 << 15,     16},  // radix_piece
    {{{{256, 160, 20,  0},    {128,  64, 16, 0},   {64, 32, 4, 0}}},   1 << 15,     16},  // lone_radix
    {{{{128, 156, 39,  3},    {128,  64, 11, 0},   {32, 48, 3, 0}}},   1 << 14,     64},  // merge
    {{{{128, 156, 11,  3},    {128,  64, 11, 0},   {32, 48, 3, 0}}},   1 << 14,     64},  // short_merge
    {{{{128, 176, 17,  0},    {128,  64, 11, 0},   {32, 48, 3, 0}}},   1 << 12,     64},  // merge_sort
    {{{{128, 256, 32,  0},    { 64, 128, 32, 0},   {32, 64, 8, 0}}},   1 << 12,     64},  // short_segments
    {{{{512,  64,  4,  0},    {256,  64,  4, 0},   {32, 64, 4, 0}}},   1 << 12,     64},  // few_segments
    {{{{256, 128, 16,  0},    {256,  64,  8, 0},   {32, 32, 4, 0}}},   1 << 12,     64},  // knockout
    {{{{512,  64, 64,  2},    {256,  64, 32, 4},   {32, 32, 8, 4}}},   1 << 15,     64},  // find
    {{{{256,  64, 64,  8},    {256,  64, 32, 8},   {32, 32, 8, 4}}},   1 << 15,     64},  // extremum
    {{{{128, 256, 32,  1},    {256,  64, 16, 0},   {32, 32, 4, 0}}},   1 << 15,     64},  // keyed_scan
    {{{{128, 320, 32,  1},    {128,  64, 16, 0},   {32, 32, 4, 0}}},   1 << 15,     64},  // group_fold
    {{{{512,  64, 64,  2},    {256,  64, 16, 4},   {32, 32, 4, 4}}},   1 << 15,      4},  // histogram
    {{{{128, 128, 32,  4},    {256,  64, 16, 4},   {32, 32, 8, 4}}},   1 << 15,     64},  // segmented_reduce
    {{{{256,  64, 16,  0},    {256,  32, 16, 0},   {32, 32, 8, 0}}},   1 << 15,     64},  // random
    {{{{128,  32,  8,  0},    {128,  32,  8, 0},   {32, 32, 2, 0}}},   1 << 10,     64},  // grid
    {{{{256,  64,  8,  0},    {256,  32,  4, 0},   {32, 32, 2, 0}}},   1 << 14,     64},  // transpose
    {{{{128, 156, 31,  6},    {128,  64, 11, 0},   {32, 48, 3, 0}}},   1 << 14,     64},  // set
    {{{{256,  60, 15,  0},    {256,  28,  7, 0},   {32, 12, 3, 0}}},   1 << 14,     64},  // flat_map
    {{{{128,  96,  6,  3},    {128,  96,  6, 3},   {32, 96, 3, 3}}},   1 << 13,     64},  // staged_rows
    {{{{1024, 128, 32, 0},    {256,  64, 16, 0},   {32, 32, 4, 0}}},   1 << 13,     64},  // rows
}}};
// clang-format on
static_assert(tuning_table.rows.back().least_chunk != 0, "a row is missing");

/// The waves that count a radix sort's digits, and that copy its result back.
inline constexpr std::size_t counting_waves = 4, copying_waves = 8;

/// A tile of the radix sort needs room for an element for each work-item.
inline constexpr std::size_t widest_radix_element = 256;

/// A launch whose size is on the device has at most this many waves, and each group takes several turns. The number of
/// groups that fit one compute unit is likely to divide 24.
inline constexpr std::size_t looping_waves = 24;

/// One launch of a fused loop has at most these many steps and stages, and takes at most these many nanoseconds.
inline constexpr std::size_t most_fused_steps = 1024, most_fused_stages = 32, most_fused_time = 100'000'000;

/// A plan with more launches than this keeps them apart. Joined, they get so many work-items for each compute unit.
inline constexpr std::size_t most_joined_launches = 64, joined_work_items = 768;

/// Up to this many waves, the groups of a short merge find their own splits.
inline constexpr std::size_t most_searching_waves = 12;

/// The search for a merge's splits waits for memory at each step, so while a GPU has room it probes several places.
inline constexpr std::size_t probes_per_unit = 512, most_probes = 32;

/// A tile's function is inlined once for each element held, so long functions get fewer elements.
inline constexpr std::size_t most_unrolled_instructions = 8192;

/// A row gets no more lanes than have this many of its elements each. Among uneven rows, a warp takes those that have
/// up to `most_items_in_warp` for each lane.
inline constexpr std::size_t least_items_per_lane = 8, most_items_in_warp = 64;

/// A group of teams that are no larger than a warp, and the runs that a lane loads at once if it cannot hold its row.
/// A lane that is alone takes more, so that most rows need one batch.
inline constexpr std::size_t small_team_group = 128, runs_in_batch = 4, runs_in_lone_batch = 6;

/// The terms of a plain fold are staged if the rows are shorter than this in the mean, and the terms no wider.
inline constexpr std::size_t least_unstaged_row = 64, widest_staged_term = 32;

/// Uneven rows are cut into pieces only if all of them together fill this many, and even rows only if each does.
inline constexpr std::size_t least_uneven_pieces = 64, least_even_pieces = 16;

/// On the `cpu` schedule, a heavy function's chunks may be this many times shorter than `least_chunk`.
inline constexpr std::size_t heavy_chunk_divisor = 64;

/// The most rows of a stream that one work-item folds. Rows that are a power of two apart share a set of a CPU's cache,
/// which has only a few ways.
inline std::size_t most_folded_rows(const device_traits& traits) {
    return traits.chosen_schedule == schedule::cpu ? 8 : 32;
}

/// All that a planner knows of a device.
struct device_profile {
    const device_traits& traits;
    const tuning& tuned = tuning_table;

    /// The device's own entry in a table that has one for each kind of `hardware`.
    template <class T>
    const T& pick(const std::array<T, 3>& by_hardware) const {
        return by_hardware[static_cast<std::size_t>(hardware_of(traits))];
    }

    const tile_tuning& tile(tuning_row row) const { return pick(tuned[row].tiles); }
};

} // namespace rill::detail
