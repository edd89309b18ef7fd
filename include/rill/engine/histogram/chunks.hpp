// The histogram engine on the `cpu` schedule: each part of the input is folded into a table of its own.
#pragma once

#include <rill/device/pairwise.hpp>
#include <rill/engine/histogram/tables.hpp>

namespace rill::detail {

/// A small table has several `$ways` for each bin. They are used in turn, so an update need not wait for the last.
inline constexpr library_text chunk_table_text = R"(
#define CELL(bin, turn) $tables[table + (ulong)(bin) * $ways + (turn) % $ways]
#define WASTE_CELLS 8

// The bins that one work-item keeps, and the first of its waste cells, which lie behind the table.
typedef struct { uint first, count, waste; } slice_t;

// Sums that round have three `$levels` of tables. A bin's sum moves up from time to time, so none grows much larger
// than what is added to it. One `turn` in SPILL_PERIOD goes on to the third.
#define SPILL_PERIOD 128
RILL_INLINE void spill($parameters, ulong table, const uint bin, const ulong turn) {
    for (uint level = 1; level < (turn % SPILL_PERIOD ? 2 : 3); ++level, table += $table_size) {
        for (uint way = 0; way < $ways; ++way) {
            __global sum_t* const cell = &CELL(bin, way);
            cell[$table_size] = $combine(cell[$table_size], *cell);
            *cell = $identity;
        }
    }
}
)";

/// The entries of a block are computed in vector registers, and then folded without a branch. A loop that stores
/// structs does not vectorise, so each word of the sums has an array of its own.
inline constexpr library_text fold_blocks_text = R"(
#define WORDS (sizeof(sum_t) / sizeof($word))
#define EACH_WORD(w) RILL_UNROLL for (uint w = 0; w < WORDS; ++w)
typedef union { sum_t sum; $word words[WORDS]; } sum_words;

RILL_INLINE void fold_part($parameters, ulong i, const ulong end, const ulong table, const slice_t slice) {
    for (; i + BLOCK <= end; i += BLOCK) {
        uint bins[BLOCK];
        $word words[WORDS][BLOCK];
        RILL_VECTORISED for (ulong j = 0; j < BLOCK; ++j) {
            const $entry x = $in(i + j);
            bins[j] = x.first - slice.first < slice.count ? x.first : slice.waste + (uint)j % WASTE_CELLS;
            const sum_words parts = {x.second};
            EACH_WORD(w) words[w][j] = parts.words[w];
        }
        _Pragma("unroll 8") for (ulong j = 0; j < BLOCK; ++j) {
            sum_words parts;
            EACH_WORD(w) parts.words[w] = words[w][j];
            CELL(bins[j], j) = $combine(CELL(bins[j], j), parts.sum);
        }
        // The bin of one element of the block, so each is picked as often as it needs.
        const uint picked = bins[mul_hi((uint)(i / BLOCK) * 0x9e3779b1u, (uint)BLOCK)];
        if ($levels > 1 && picked < $bins) spill($arguments, table, picked, i / BLOCK);
    }
    for (; i < end; ++i) {
        const $entry x = $in(i);
        if (x.first - slice.first < slice.count) CELL(x.first, 0) = $combine(CELL(x.first, 0), x.second);
    }
}
)";

inline constexpr library_text fold_visits_text = R"(
RILL_INLINE void fold_part($parameters, ulong i, const ulong end, const ulong table, const slice_t slice) {
    for (; i < end; ++i) {
        $visit(i, table, slice.first, slice.count);
        const ulong turn = i / SPILL_PERIOD;
        if ($levels > 1 && i % SPILL_PERIOD == 0 && slice.count)
            spill($arguments, table, slice.first + turn % slice.count, turn / slice.count);
    }
}
)";

inline constexpr library_text tally_chunk_text = R"(
RILL_INLINE void clear($parameters, const ulong table, const uint first, const uint count) {
    for (ulong bin = first; bin < (ulong)first + count; ++bin)
        for (uint turn = 0; turn < $ways; ++turn) CELL(bin, turn) = $identity;
}

KERNEL tally($parameters) {
    const ulong part = CHUNK / $slices, table = part * $levels * $table_size;
    const uint own = CHUNK % $slices, first = own * $slice_size;
    const slice_t slice = {first, min($slice_size, sub_sat($bins, first)), $bins + (own + 1) * $gap};
    for (uint level = 0; level < $levels; ++level)
        clear($arguments, table + level * $table_size, slice.first, slice.count);
    clear($arguments, table, slice.waste, WASTE_CELLS);
    fold_part($arguments, part * $chunk_size, min((part + 1) * $chunk_size, $size), table, slice);
}

KERNEL merge_tables($parameters) {
    const ulong end = $bins * (CHUNK + 1) / get_num_groups(0);
    for (ulong bin = $bins * CHUNK / get_num_groups(0); bin < end; ++bin) {
        sum_t sum = $identity;
        for (ulong table = 0; table < $table_count * $table_size; table += $table_size)
            for (uint turn = 0; turn < $ways; ++turn) sum = $combine(sum, CELL(bin, turn));
        $out(bin, $finish(sum));
    }
}
)";

/// A part must be several times as long as its table. If that leaves cores idle, they read the same part, and each
/// keeps a slice of its bins.
inline void tally_chunks(plan_builder& kernel, const tally_job& job) {
    constexpr std::size_t small_table_bytes = 8192, least_slice = 4096;
    constexpr std::size_t gap = 128; // cells, which keep the waste of different cores in different cache lines
    const device_type* word =
        job.sum()->is_number() ? job.sum() : word_of_size(std::min<std::size_t>(job.sum()->alignment, 8));
    const std::size_t parts =
        kernel.use_chunks(tuning_row::histogram, std::max({word->size, job.sum()->size / 8, sizeof(std::uint32_t)}),
                          std::max<std::size_t>(kernel.size() / job.bins / 4, 1));
    const std::size_t most_slices = divide_up(job.bins, least_slice);
    const std::size_t slices = std::clamp<std::size_t>(kernel.traits().compute_units / parts, 1, most_slices);
    const std::size_t ways = !job.visits && job.bins * job.sum()->size <= small_table_bytes ? 4 : 1;

    const std::size_t levels = rounds(job.sum()) ? 3 : 1;
    use_tables(kernel, job, parts * levels, (job.bins + (slices + 1) * gap) * ways);
    kernel.append(chunk_table_text).append(job.visits ? fold_visits_text : fold_blocks_text);
    kernel.append(tally_chunk_text).constant("ways", ways).constant("gap", gap).constant("levels", levels);
    kernel.type("word", word);
    kernel.argument("slices", static_cast<std::uint32_t>(slices));
    kernel.argument("slice_size", static_cast<std::uint32_t>(divide_up(job.bins, slices)));
    kernel.launch("tally", parts * slices);
    kernel.launch("merge_tables", std::min(parts * slices, most_slices));
}

} // namespace rill::detail
