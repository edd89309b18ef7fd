// Folds each group of a range, and writes the groups side by side: a compaction of their first elements, the heads,
// in which each head carries the fold of the group before it.
//
// An item is a pair of a sum and a key. A sum is a pair of a number of heads and the fold of the values since the last
// one.
#pragma once

#include <rill/engine/prefix_sweep.hpp>
#include <rill/engine/sums.hpp>

namespace rill::detail {

inline constexpr engine_text write_group_text = R"(
typedef struct { $key key; $value earlier; } head_t;

RILL_INLINE void write_head($parameters, const ulong group, const head_t head) {
    if (group < $room) $keys(group, head.key);
    if (group - 1 < $room) $folds(group - 1, head.earlier);
}

RILL_INLINE void write_end($parameters, const ulong groups, const $value last) {
    if (groups - 1 < $room) $folds(groups - 1, last);
    *$count = groups;
}
)";

/// The last tile is padded with heads, the first of which ends the last group.
inline constexpr engine_text group_fold_tile_text = R"(
typedef struct {
    sweep_memory sweep;
    union { sum_t runs[SLOTS]; head_t heads[TILE]; } shared;
    bool starts_with_head;
} tile_memory;

RILL_INLINE void process_tile($parameters, const uint tile, __local tile_memory* memory, const bool totals_only) {
    item_t x[ROWS][RUN];
    load_tile($arguments, tile, x);
    EACH(r, ROWS) {
        sum_t sum = x[r][0].first;
        EACH(j, RUN - 1) sum = $combine(sum, x[r][j + 1].first);
        memory->shared.runs[SLOT(RUN_AT(r))] = sum;
    }
    const sum_t total = scan_runs($arguments, tile, memory->shared.runs, &memory->sweep, totals_only);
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
    const uint heads = total.first - sub_sat(((ulong)tile + 1) * TILE, $size);
    for (uint k = ID; k < min((uint)total.first, heads + 1); k += GROUP) {
        head_t head = memory->shared.heads[k];
        if (k == 0) head.earlier = memory->starts_with_head ? prefix.second : $combine(prefix, (sum_t){.second = head.earlier}).second;
        if (k < heads) write_head($arguments, (ulong)prefix.first + k, head);
        else write_end($arguments, (ulong)prefix.first + k, head.earlier);
    }
    if (((ulong)tile + 1) * TILE == $size && ID == 0) write_end($arguments, (ulong)prefix.first + heads, $combine(prefix, total).second);
}
)";

inline constexpr engine_text group_fold_chunk_text = R"(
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

template <class Count, view Heads, view Values, view Keys, view Folds, class Operator>
std::size_t fold_groups(const Heads& heads, const Values& values, const Keys& keys, const Folds& folds,
                        const Operator& op, const target& where) {
    using key = typename value_t<Heads>::second_type;
    using value = value_t<Values>;
    using sum = std::pair<Count, value>;
    using item = std::pair<sum, key>;
    engine_kernel kernel(heads.size());
    kernel.traced_input<item>("in", [&](const position& at) {
        const auto head = heads.read(at);
        return std::pair(std::pair(head.first, values.read(at)), head.second);
    });
    // Real values pad the last tile and seed the first, since the operator may not be able to take any others.
    const auto stand_in = [&](Count count) { return std::pair(fixed(count), values.read({})); };
    kernel.traced_function<item>("padding", [&] { return std::pair(stand_in(1), traced_t<key>{}); });
    kernel.traced_argument<sum>("seed", [&] { return stand_in(0); });
    kernel.traced_output<key>("keys", keys);
    kernel.traced_output<value>("folds", folds);
    kernel.traced_function<sum, sum, sum>("combine", restarting<value, std::plus<>>(op));
    kernel.type<sum>("sum").template type<item>("item").template type<key>("key").template type<value>("value");
    kernel.constant("seeded", true).argument("room", std::min(keys.size(), folds.size()));
    kernel.aim(where.queue());

    const mailbox result(kernel.where(), sizeof(std::uint64_t));
    kernel.bind("count", type_of<std::uint64_t>(), result.memory());
    kernel.append(write_group_text);
    constexpr std::size_t staged = sizeof(std::pair<key, value>);
    run_sweep(kernel,
              {engine::group_fold, group_fold_tile_text, group_fold_chunk_text, type_of<sum>(), staged, staged});
    return result.collect<std::uint64_t>();
}

/// `heads` has pairs of whether a group starts and its key. Gives the number of groups, also if the outputs are too
/// short for them.
template <view Heads, view Values, view Keys, view Folds, class Operator>
std::size_t run_group_fold(const Heads& heads, const Values& values, const Keys& keys, const Folds& folds,
                           const Operator& op, const target& where) {
    if (heads.size() == 0) return 0;
    return with_counter(heads.size(),
                        [&]<class Count>(Count) { return fold_groups<Count>(heads, values, keys, folds, op, where); });
}

} // namespace rill::detail
