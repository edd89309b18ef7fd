// The compact engine, which writes the outputs of a view without a size side by side, in order.
#pragma once

#include <rill/engine/operands.hpp>
#include <rill/engine/prefix_sweep.hpp>
#include <rill/engine/reduce.hpp>

namespace rill::detail {

// With at most one output for each position, `$in` gives a pair of whether there is one, and its value. If the
// kernel `$splits`, the values of the other positions go to `$rejected`.

/// Survivors are packed in local memory while the prefix is on its way, so they leave in whole cache lines.
inline constexpr engine_text compact_tile_text = R"(
typedef struct {
    sweep_memory sweep;
    union { sum_t runs[SLOTS]; $value kept[TILE]; } shared;
} tile_memory;

#define EACH_PLACE(k, start, count, room) \
    for (int k = (int)ID - (int)((start) % 32), end = min((ulong)count, sub_sat(room, start)); k < end; k += GROUP) if (k >= 0)

RILL_INLINE void process_tile($parameters, const uint tile, __local tile_memory* memory, const bool totals_only) {
    item_t x[ROWS][RUN];
    load_tile($arguments, tile, x);
    EACH(r, ROWS) {
        uint count = 0;
        EACH(j, RUN) count += x[r][j].first;
        memory->shared.runs[SLOT(RUN_AT(r))] = count;
    }
    const sum_t total = scan_runs($arguments, tile, memory->shared.runs, &memory->sweep, totals_only);
    if (totals_only) return;

    uint rank[ROWS];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, ROWS) rank[r] = RUN_AT(r) ? memory->shared.runs[SLOT(RUN_AT(r))] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, ROWS) EACH(j, RUN) {
        if (x[r][j].first) memory->shared.kept[rank[r]++] = x[r][j].second;
        else if ($splits) memory->shared.kept[total + RUN_AT(r) * RUN + j - rank[r]] = x[r][j].second;
    }
    const ulong start = tile_prefix($arguments, tile, total, &memory->sweep);

    EACH_PLACE(k, start, total, $room) $out(start + k, memory->shared.kept[k]);
    if ($splits) {
        const ulong first = (ulong)tile * TILE, rest = min((ulong)TILE, $size - first) - total;
        EACH_PLACE(k, first - start, rest, $rejected_room) $rejected(first - start + k, memory->shared.kept[total + k]);
    }
    if (IS_LAST_TILE && ID == 0) *$count = start + total;
}
)";

/// A block is evaluated in vector registers, packed without a branch on the data, and copied out.
inline constexpr engine_text compact_chunk_text = R"(
RILL_INLINE $sum chunk_total($parameters, ulong i, const ulong end) {
    $sum count = 0;
    WIDE for (; i < end; ++i) count += $in(i).first;
    return count;
}

RILL_INLINE void write_chunk($parameters, ulong i, const ulong end, ulong at) {
    for (; i < end; i += BLOCK) {
        const ulong size = min((ulong)BLOCK, end - i);
        uchar keeps[BLOCK];
        $value values[BLOCK], kept[BLOCK], others[BLOCK];
        for (ulong j = 0; j < size; ++j) {
            const $item x = $in(i + j);
            keeps[j] = x.first;
            values[j] = x.second;
        }
        ulong count = 0;
        _Pragma("unroll 8") for (ulong j = 0; j < size; ++j) {
            kept[count] = values[j];
            if ($splits) others[j - count] = values[j];
            count += keeps[j];
        }
        const ulong fitting = min(count, sub_sat($room, at));
        for (ulong k = 0; k < fitting; ++k) $out(at + k, kept[k]);
        const ulong rest = $splits ? min(size - count, sub_sat($rejected_room, i - at)) : 0;
        for (ulong k = 0; k < rest; ++k) $rejected(i - at + k, others[k]);
        at += count;
    }
    if (end == $size) *$count = at;
}
)";

// With any number, `$in` counts a position's outputs, and `$write(i, at)` writes them and gives the place after them.

inline constexpr engine_text expand_tile_text = R"(
typedef struct { sweep_memory sweep; sum_t runs[SLOTS]; } tile_memory;

RILL_INLINE void process_tile($parameters, const uint tile, __local tile_memory* memory, const bool totals_only) {
    item_t x[ROWS][RUN];
    load_tile($arguments, tile, x);
    EACH(r, ROWS) {
        sum_t count = 0;
        EACH(j, RUN) count += x[r][j];
        memory->runs[SLOT(RUN_AT(r))] = count;
    }
    const sum_t total = scan_runs($arguments, tile, memory->runs, &memory->sweep, totals_only);
    if (totals_only) return;
    const ulong start = tile_prefix($arguments, tile, total, &memory->sweep);

    for (uint r = 0; r < ROWS; ++r) {
        ulong at = start + (RUN_AT(r) ? memory->runs[SLOT(RUN_AT(r))] : 0);
        const ulong first = (ulong)tile * TILE + RUN_AT(r) * RUN;
        for (ulong i = first; i < min(first + RUN, $size); ++i) at = $write(i, at, $room);
    }
    if (IS_LAST_TILE && ID == 0) *$count = start + total;
}
)";

inline constexpr engine_text expand_chunk_text = R"(
RILL_INLINE ulong chunk_total($parameters, ulong i, const ulong end) {
    ulong count = 0;
    for (; i < end; ++i) count += $in(i);
    return count;
}

RILL_INLINE void write_chunk($parameters, ulong i, const ulong end, ulong at) {
    for (; i < end; ++i) at = $write(i, at, $room);
    if (end == $size) *$count = at;
}
)";

/// Runs a kernel that has its input and output, and gives the number of outputs. It writes no more than `room`.
template <class Count>
std::size_t run_counted_sweep(engine_kernel& kernel, sweep_plan plan, std::size_t room, optional_queue queue) {
    const std::size_t safe_room = room_before_overlap(kernel.recorded(), kernel.size(), room);
    kernel.traced_function<Count, Count, Count>("combine", std::plus<>{});
    kernel.traced_argument<Count>("seed", [] { return traced<Count>(); });
    kernel.type<Count>("sum").constant("seeded", true).argument("room", std::uint64_t{safe_room});
    kernel.aim(queue);
    const mailbox result(kernel.where(), sizeof(std::uint64_t));
    kernel.bind("count", type_of<std::uint64_t>(), result.memory());
    plan.sum = type_of<Count>();
    run_sweep(kernel, plan);

    const auto count = result.collect<std::uint64_t>();
    if (std::min(count, room) > safe_room)
        refuse("the output overlaps the input after ", safe_room, " of its ", count, " elements");
    return count;
}

/// `judge(position)` gives a pair of whether to keep a `Value`, and that value. Gives the number kept, also if an
/// output is too short.
template <class Value, class Judge, view Kept, view Rejected>
std::size_t run_split(std::size_t size, const Judge& judge, const Kept& kept, const Rejected& rejected,
                      optional_queue queue) {
    using item = std::pair<bool, Value>;
    if (size == 0) return 0;
    engine_kernel kernel(size);
    kernel.traced_input<item>("in", judge);
    kernel.traced_output<Value>("out", kept);
    kernel.traced_output<Value>("rejected", rejected);
    kernel.traced_function<item>("padding", [] { return traced_t<item>{}; });
    kernel.type<item>("item").template type<Value>("value");
    kernel.constant("splits", !std::same_as<value_t<Rejected>, anything>).argument("rejected_room", rejected.size());
    return with_counter(size, [&]<class Count>(Count) {
        const sweep_plan plan{engine::compact, compact_tile_text, compact_chunk_text, {}, sizeof(Value), sizeof(Value)};
        return run_counted_sweep<Count>(kernel, plan, kept.size(), queue);
    });
}

/// Gives the number of outputs, also if `out` is too short for them.
template <view In, view Out>
std::size_t compact(const In& in, const Out& out, optional_queue queue) {
    const auto judge = [&](const position& at) {
        const auto keep = [](const auto&, const auto& x) { return std::pair(fixed(true), x); };
        return fold_outputs<std::pair<bool, value_t<Out>>>(in, at, {}, keep);
    };
    return run_split<value_t<Out>>(source_size(in), judge, out, discard_view{}, queue);
}

template <view In, view Out>
std::size_t expand_into(const In& in, const Out& out, optional_queue queue) {
    using count = std::uint64_t;
    engine_kernel kernel(source_size(in));
    kernel.traced_input<count>("in", [&](const position& at) { return count_outputs<count>(in, at); });
    kernel.traced_function<count, count, count, count>(
        "write", [&](const auto& i, const auto& start, const auto& room) {
            return fold_outputs<count>(in, {i, position::walks::in_order}, start, [&](const auto& at, const auto& x) {
                if_then(at < room, [&] { write_converted(out, {at, position::walks::in_order}, x); });
                return at + fixed(count{1});
            });
        });
    kernel.traced_function<count>("padding", [] { return traced<count>(); });
    kernel.type<count>("item");
    return run_counted_sweep<count>(kernel, {engine::expand, expand_tile_text, expand_chunk_text, {}, sizeof(count)},
                                    out.size(), queue);
}

/// `compact` or `expand_into`, whichever serves `in`.
template <view In, view Out>
std::size_t pack_outputs(const In& in, const Out& out, optional_queue queue) {
    if constexpr (at_most_one_output<In>) return compact(in, out, queue);
    else return expand_into(in, out, queue);
}

/// Writes the outputs of `in` from `out` on, and gives their end. If they do not fit, those that do are written
/// before the error.
template <view In, device_output_iterator Out>
Out run_compact(const In& in, const Out& out, optional_queue queue) {
    const auto room = onward(out);
    if (source_size(in) == 0) return out;
    std::size_t count = 0;
    if constexpr (std::same_as<typename Out::value_type, anything>) count = run_count(in, queue);
    else count = pack_outputs(in, room, queue);
    Out end = end_of_written(out, count);
    require_columns_apart(room, count);
    return end;
}

} // namespace rill::detail
