// The ways in which a work-group folds entries into a table in local memory. None of them takes a lock.
//
// Each defines `deposit`, which the whole group calls with one entry each, and `close_table`, which moves the table to
// `$tables`. Most keep `$copies` of the table, in which each has a waste cell for the bin `$bins`.
#pragma once

#include <rill/engine/histogram/tables.hpp>

namespace rill::detail {

inline constexpr library_text local_table_text = R"(
typedef $entry entry_t;

typedef struct {
    sum_t cells[$cells];
#if $marks
    uint marks[$marks];
#endif
#if $lanes > 1
    entry_t waiting[GROUP];
#endif
} table_memory;

RILL_INLINE void open_table($parameters, __local table_memory* memory) {
    for (uint k = ID; k < $used_cells; k += GROUP) memory->cells[k] = $identity;
#if $marks
    for (uint k = ID; k < $marks; k += GROUP) memory->marks[k] = 0;
#endif
}

// Copies are interleaved, so that work-items with different ones never meet in a bank. A warp's bins lie side by side.
#define CELL(bin, copy) memory->cells[$lanes > 1 ? (copy) * ($bins + 1) + (bin) : (bin) * $copies + (copy)]
)";

/// Neighbours start at different copies, which keeps them in different banks.
inline constexpr library_text close_copies_text = R"(
RILL_INLINE void close_table($parameters, __local table_memory* memory) {
    for (uint bin = ID; bin < $bins; bin += GROUP) {
        sum_t sum = CELL(bin, bin % $copies);
        for (uint k = 1; k < $copies; ++k) sum = $combine(sum, CELL(bin, (bin + k) % $copies));
        $tables[get_group_id(0) * $table_size + bin] = sum;
    }
}
)";

/// For any operator and few bins: each work-item has a copy to itself.
inline constexpr library_text private_deposit_text = R"(
RILL_INLINE void deposit($parameters, __local table_memory* memory, const entry_t x) {
    CELL(x.first, ID) = $combine(CELL(x.first, ID), x.second);
}
)";

/// For any operator and more bins: a warp shares a copy. Its work-items set their bits in a mark that depends on their
/// bin, and whichever then takes a mark folds all of its entries. They are folded in the order of the bits, so the
/// result does not depend on who that is.
inline constexpr library_text warp_deposit_text = R"(
#define COPY (ID / $lanes)
#define WARP_MARKS ($marks / $copies)

RILL_INLINE void deposit($parameters, __local table_memory* memory, const entry_t x) {
    __local uint* const mark = &memory->marks[COPY * WARP_MARKS + (x.first ^ x.first / WARP_MARKS) % WARP_MARKS];
    if (x.first < $bins) {
        memory->waiting[ID] = x;
        atomic_or(mark, 1u << ID % $lanes);
    }
    WARP_BARRIER;
    for (uint peers = x.first < $bins ? atomic_xchg(mark, 0) : 0; peers;) {
        const uint last = 31 - clz(peers);
        const entry_t next = memory->waiting[COPY * $lanes + last];
        CELL(next.first, COPY) = $combine(CELL(next.first, COPY), next.second);
        peers ^= 1u << last;
    }
    WARP_BARRIER;
}
)";

/// A 64-bit sum is two 32-bit ones with a carry, which needs no extension, and no loop of retries in local memory.
inline constexpr library_text atomic_wide_sum_text = R"(
#define UPDATE(space, cell, x) do { \
    const uint low = (x), high = ((ulong)(x) >> 32) + (atomic_add((space uint*)(cell), low) > ~low); \
    if (high) atomic_add((space uint*)(cell) + 1, high); \
} while (0)
)";

/// The macro `UPDATE(space, cell, x)`, which folds `x` into `*cell` atomically, if there is an instruction for that.
inline std::optional<kernel_text> atomic_update_text(const tally_job& job) {
    if (!job.sum()->is_integer()) return {};
    if (job.sum()->size == 8 && job.kind == fold_kind::sum) return atomic_wide_sum_text;
    if (job.sum()->size != 4) return {};
    switch (job.kind) {
    case fold_kind::sum: return kernel_text("#define UPDATE(space, cell, x) atomic_add(cell, x)");
    case fold_kind::bit_and: return kernel_text("#define UPDATE(space, cell, x) atomic_and(cell, x)");
    case fold_kind::bit_or: return kernel_text("#define UPDATE(space, cell, x) atomic_or(cell, x)");
    case fold_kind::bit_xor: return kernel_text("#define UPDATE(space, cell, x) atomic_xor(cell, x)");
    case fold_kind::minimum: return kernel_text("#define UPDATE(space, cell, x) atomic_min(cell, x)");
    case fold_kind::maximum: return kernel_text("#define UPDATE(space, cell, x) atomic_max(cell, x)");
    default: return {};
    }
}

inline constexpr library_text atomic_deposit_text = R"(
RILL_INLINE void deposit($parameters, __local table_memory* memory, const entry_t x) {
    UPDATE(__local, &CELL(x.first, ID % $copies), x.second);
}
)";

/// For more bins than local memory holds, all groups update one table in global memory. Each local cell goes to the
/// first bin that asks for it. Frequent bins ask early, so the groups do not queue up for them.
inline constexpr library_text cached_deposit_text = R"(
RILL_INLINE void deposit($parameters, __local table_memory* memory, const entry_t x) {
    if (x.first == $bins) return;
    const uint cell = mul_hi(x.first * 0x9e3779b1u, (uint)$cells), mark = x.first + 1;
    const uint owner = atomic_cmpxchg(&memory->marks[cell], 0, mark);
    if (owner == 0 || owner == mark) UPDATE(__local, &memory->cells[cell], x.second);
    else UPDATE(__global, $tables + x.first, x.second);
}

RILL_INLINE void close_table($parameters, __local table_memory* memory) {
    for (uint cell = ID; cell < $cells; cell += GROUP)
        if (memory->marks[cell]) UPDATE(__global, $tables + (memory->marks[cell] - 1), memory->cells[cell]);
}
)";

} // namespace rill::detail
