// The histogram engine on the GPU schedules. No group waits for another, so both run the same kernels.
#pragma once

#include <rill/device/warp.hpp>
#include <rill/engine/histogram/deposits.hpp>

namespace rill::detail {

/// Where work-items share cells, each `$holds` on to its latest bin, and deposits only when that changes. An input with
/// all of its values in one bin then costs no more than a reduction.
inline constexpr library_text tally_tile_text = R"(
RILL_INLINE void take($parameters, __local table_memory* memory, entry_t* held, entry_t x) {
    if ($holds) {
        if (x.first == held->first) {
            held->second = $combine(held->second, x.second);
            x.first = $bins;
        } else if (x.first < $bins) {
            const entry_t next = x;
            x = *held;
            *held = next;
        }
    }
    if (!$holds || $lanes > 1 || x.first < $bins) deposit($arguments, memory, x);
}

KERNEL tally($parameters) {
    __local table_memory memory;
    open_table($arguments, &memory);
    barrier(CLK_LOCAL_MEM_FENCE);

    entry_t held = $no_entry;
    const ulong group = get_group_id(0), groups = get_num_groups(0), in_tiles = $size / TILE * TILE;
    for (ulong first = group * TILE; first < in_tiles; first += groups * TILE) {
        entry_t x[ROWS][RUN];
        $in_runs(first + ID * RUN, GROUP * RUN, x);
        EACH(r, ROWS) EACH(j, RUN) take($arguments, &memory, &held, x[r][j]);
    }
    for (ulong first = in_tiles + group * GROUP; first < $size; first += groups * GROUP)
        take($arguments, &memory, &held, first + ID < $size ? $in(first + ID) : $no_entry);
    if ($holds) deposit($arguments, &memory, held);

    barrier(CLK_LOCAL_MEM_FENCE);
    close_table($arguments, &memory);
}
)";

/// Traced code cannot reach local memory, so an input that expands adds to tables in global memory. `$visit` gives the
/// entry that it still holds, and `$deposit` adds that.
inline constexpr library_text tally_visits_text = R"(
KERNEL tally($parameters) {
    const ulong table = get_group_id(0) % $table_count * $table_size;
    $entry held = $no_entry;
    for (ulong i = get_global_id(0); i < $size; i += get_global_size(0)) held = $visit(i, table, held);
    $deposit(table, held);
}
)";

/// The tables of one bin are divided among `$shares` work-items.
inline constexpr library_text merge_tables_text = R"(
KERNEL clear_tables($parameters) {
    for (ulong k = get_global_id(0); k < $table_count * $table_size; k += get_global_size(0)) $tables[k] = $identity;
}

KERNEL merge_tables($parameters) {
    __local $sum sums[GROUP];
    const uint width = GROUP / $shares;
    const ulong bin = (ulong)get_group_id(0) * width + ID % width;
    $sum sum = $identity;
    if (bin < $bins)
        _Pragma("unroll 4") for (uint k = ID / width; k < $table_count; k += $shares)
            sum = $combine(sum, $tables[k * $table_size + bin]);
    sums[ID] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ID < width && bin < $bins) {
        for (uint k = ID + width; k < GROUP; k += width) sum = $combine(sum, sums[k]);
        $out(bin, $finish(sum));
    }
}
)";

/// How a group keeps its table in local memory.
struct local_table {
    enum class kinds : std::uint8_t { atomic, cached, private_copies, warp_copies };
    static constexpr std::size_t banks = 32, marks_per_item = 8;

    kinds kind;
    std::size_t group, copies = 1;
    std::size_t used_cells = 0, cells = 0, marks = 0;

    std::size_t lanes() const { return kind == kinds::warp_copies ? group / copies : 1; }
    bool holds() const { return kind == kinds::atomic ? copies < banks : kind != kinds::private_copies; }
};

/// The fastest table that fits a group of up to `group` work-items, if any does.
inline std::optional<local_table> fit_local_table(const tally_job& job, std::size_t group, std::size_t local_memory) {
    using kinds = local_table::kinds;
    constexpr std::size_t most_bytes = 48 << 10, slack = 256, cache_bytes = 16 << 10;
    constexpr std::size_t granule = 12 << 10; // tables of nearly the same size share a program
    const std::size_t room = std::min(local_memory, most_bytes) - slack, cell = job.sum()->size;

    const auto fitted = [&](kinds kind, std::size_t items, std::size_t copies) -> std::optional<local_table> {
        const std::size_t used = (job.bins + 1) * copies;
        const std::size_t marks = kind == kinds::warp_copies ? items * local_table::marks_per_item : 0;
        const std::size_t extra = marks ? 4 * marks + items * job.entry()->size : 0, bytes = used * cell + extra;
        if (bytes > room) return {};
        const std::size_t cells = (std::min(room, divide_up(bytes, granule) * granule) - extra) / cell;
        return local_table{kind, items, copies, used, cells, marks};
    };

    if (atomic_update_text(job)) {
        for (std::size_t copies = std::min(group, local_table::banks); copies > 0; copies /= 2)
            if (auto table = fitted(kinds::atomic, group, copies)) return table;
        const std::size_t cells = std::min(room, cache_bytes) / (cell + 4);
        return local_table{kinds::cached, group, 1, cells, cells, cells};
    }
    const std::size_t warp = std::min<std::size_t>(group, 32);
    for (std::size_t items = group; items >= std::min(group, 2 * warp); items /= 2)
        if (auto table = fitted(kinds::private_copies, items, items)) return table;
    for (std::size_t items = group; items >= warp; items /= 2)
        if (auto table = fitted(kinds::warp_copies, items, items / warp)) return table;
    return {};
}

inline void use_local_table(plan_builder& kernel, const tally_job& job, const local_table& table) {
    using kinds = local_table::kinds;
    kernel.constant("cells", table.cells).constant("marks", table.marks).constant("copies", table.copies);
    kernel.constant("lanes", table.lanes()).constant("holds", table.holds());
    kernel.argument("used_cells", static_cast<std::uint32_t>(table.used_cells));
    kernel.append(local_table_text);

    if (const auto update = atomic_update_text(job)) {
        kernel.append(*update).append(table.kind == kinds::cached ? cached_deposit_text : atomic_deposit_text);
    } else if (table.kind == kinds::warp_copies) {
        use_warps(kernel, kernel.traits());
        kernel.append(warp_deposit_text);
    } else {
        kernel.append(private_deposit_text);
    }
    if (table.kind != kinds::cached) kernel.append(close_copies_text);
}

/// Runs `tally` in `groups` groups, and merges its `tables`. If groups share those, they are cleared first.
inline void launch_tally(plan_builder& kernel, const tally_job& job, std::size_t groups, std::size_t tables,
                         bool are_shared) {
    const std::size_t shares = std::min<std::size_t>({std::bit_floor(tables), kernel.group(), 32});
    use_tables(kernel, job, tables, job.bins);
    kernel.append(merge_tables_text);
    kernel.argument("shares", static_cast<std::uint32_t>(shares));
    if (are_shared) kernel.launch("clear_tables", divide_up(tables * job.bins, 4 * kernel.group()));
    kernel.launch("tally", groups);
    kernel.launch("merge_tables", divide_up(job.bins, kernel.group() / shares));
}

/// False, with no launch added, if the operator has no atomic instruction and local memory cannot serve either.
inline bool tally_tiles(plan_builder& kernel, const tally_job& job) {
    const device_traits& traits = kernel.traits();
    const tile_tuning& tuning = kernel.device().tile(tuning_row::histogram);
    const std::size_t group = std::bit_floor(std::min(tuning.group, traits.max_group_size));
    const auto groups_for = [&](std::size_t least_share) {
        const std::size_t most = traits.compute_units * tuning.waves * group / kernel.group();
        return std::clamp<std::size_t>(kernel.size() / std::max(least_share, kernel.group()), 1, most);
    };

    if (!job.in) {
        constexpr std::size_t most_cells = std::size_t{1} << 20; // they should stay in the cache
        if (!job.visits || job.kind != fold_kind::sum || !atomic_update_text(job)) return false;
        kernel.use_tiles(tuning_row::histogram, {.held_per_element = 1, .largest_group = group});
        kernel.append(tally_visits_text);
        const std::size_t groups = groups_for(1);
        launch_tally(kernel, job, groups, std::clamp<std::size_t>(most_cells / job.bins, 1, groups), true);
        return true;
    }

    const std::optional<local_table> table = fit_local_table(job, group, traits.local_memory);
    if (!table) return false;
    kernel.use_tiles(tuning_row::histogram,
                     {.held_per_element = divide_up(job.sum()->size, 4), .largest_group = table->group});
    use_local_table(kernel, job, *table);
    kernel.note_local_memory(traits.local_memory);
    kernel.append(tally_tile_text);
    const bool is_cached = table->kind == local_table::kinds::cached;
    const std::size_t groups = groups_for(is_cached ? table->cells : job.bins);
    launch_tally(kernel, job, groups, is_cached ? 1 : groups, is_cached);
    return true;
}

} // namespace rill::detail
