// The group fold's part of a sweep.
#pragma once

#include <rill/emit/kernel_text.hpp>

namespace rill::detail {

inline constexpr library_text write_group_text = R"(
typedef $head head_t; // a key, and the fold of the group before

RILL_INLINE void write_head($parameters, const ulong group, const head_t head) {
    if (group < $room) $keys(group, head.first);
    if (group - 1 < $room) $folds(group - 1, head.second);
}

RILL_INLINE void write_end($parameters, const ulong groups, const $value last) {
    if (groups - 1 < $room) $folds(groups - 1, last);
    $count(groups);
}
)";

/// The last tile is padded with heads, the first of which ends the last group.
inline constexpr library_text group_fold_tile_text = R"(
typedef struct {
    sweep_memory sweep;
    union { sum_t runs[SLOTS]; head_t heads[TILE]; } shared;
    bool starts_with_head;
} tile_memory;

RILL_INLINE void process_tile($parameters, const uint tile, __local tile_memory* memory, const bool totals_only) {
    item_t x[ROWS][RUN];
    load_tile($arguments, (ulong)tile * TILE, $size, x);
    EACH(r, ROWS) {
        sum_t sum = x[r][0].first;
        EACH(j, RUN - 1) sum = $combine(sum, x[r][j + 1].first);
        memory->shared.runs[SLOT(RUN_AT(r))] = sum;
    }
    const sum_t total = scan_runs($arguments, tile, memory->shared.runs, &memory->sweep, totals_only, true);
    if (totals_only) return;

    sum_t before[ROWS];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, ROWS) before[r] = memory->shared.runs[SLOT(RUN_AT(r))];
    if (ID == 0) before[0].first = 0, memory->starts_with_head = x[0][0].first.first;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, ROWS) EACH(j, RUN) {
        if (x[r][j].first.first) memory->shared.heads[before[r].first] = (head_t){x[r][j].second, before[r].second};
        before[r] = RUN_AT(r) + j ? $combine(before[r], x[r][j].first) : x[r][j].first;
    }

    const sum_t prefix = tile_prefix($arguments, tile, total, &memory->sweep);
    if (LEAVES_TILE(&memory->sweep)) return;
    const uint heads = total.first - sub_sat(((ulong)tile + 1) * TILE, $size);
    for (uint k = ID; k < min((uint)total.first, heads + 1); k += GROUP) {
        head_t head = memory->shared.heads[k];
        if (k == 0 && memory->starts_with_head) head.second = prefix.second;
        else if (k == 0) head.second = $combine(prefix, (sum_t){.second = head.second}).second;
        if (k < heads) write_head($arguments, (ulong)prefix.first + k, head);
        else write_end($arguments, (ulong)prefix.first + k, head.second);
    }
    if (((ulong)tile + 1) * TILE == $size && ID == 0)
        write_end($arguments, (ulong)prefix.first + heads, $combine(prefix, total).second);
}
)";

inline constexpr library_text group_fold_chunk_text = R"(
RILL_INLINE $sum chunk_total($parameters, ulong i, const ulong end) {
    $sum sum = $in(i).first;
    while (++i < end) sum = $combine(sum, $in(i).first);
    return sum;
}

RILL_INLINE void write_chunk($parameters, ulong i, const ulong end, $sum before) {
    while (i < end) {
        head_t heads[BLOCK];
        const ulong start = before.first;
        for (const ulong stop = min(i + BLOCK, end); i < stop; ++i) {
            const $item x = $in(i);
            heads[before.first - start] = (head_t){x.second, before.second};
            before = $combine(before, x.first);
        }
        for (ulong group = start; group < before.first; ++group) write_head($arguments, group, heads[group - start]);
    }
    if (end == $size) write_end($arguments, before.first, before.second);
}
)";

} // namespace rill::detail
