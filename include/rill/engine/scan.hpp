// The scan engine. It never swaps operands and needs no identity.
//
// Each item of `$in` adds its `$term` to the running fold. What is written for it is the `$outcome` of the item and of
// the folds before and after it.
#pragma once

#include <rill/engine/map.hpp>
#include <rill/engine/prefix_sweep.hpp>

namespace rill::detail {

inline constexpr engine_text scan_tile_text = R"(
typedef struct { sweep_memory sweep; sum_t runs[SLOTS]; } tile_memory;

RILL_INLINE void process_tile($parameters, const uint tile, __local tile_memory* memory, const bool totals_only) {
    item_t x[ROWS][RUN];
    load_tile($arguments, tile, x);
    EACH(r, ROWS) {
        sum_t sum = $term(x[r][0]);
        EACH(j, RUN - 1) sum = $combine(sum, $term(x[r][j + 1]));
        memory->runs[SLOT(RUN_AT(r))] = sum;
    }
    const sum_t total = scan_runs($arguments, tile, memory->runs, &memory->sweep, totals_only);
    if (totals_only) return;

    const sum_t prefix = tile_prefix($arguments, tile, total, &memory->sweep);
    const bool has_prefix = tile || $seeded;
    EACH(r, ROWS) {
        const bool is_first = RUN_AT(r) == 0;
        const sum_t in_tile = memory->runs[SLOT(RUN_AT(r))];
        sum_t before = is_first ? prefix : has_prefix ? $combine(prefix, in_tile) : in_tile;
        $result y[RUN];
        EACH(j, RUN) {
            const sum_t after = j || has_prefix || !is_first ? $combine(before, $term(x[r][j])) : $term(x[r][j]);
            y[j] = $outcome(x[r][j], before, after);
            before = after;
        }
        const ulong first = (ulong)tile * TILE + RUN_AT(r) * RUN;
        if (first + RUN <= $size) $out_run(first, y);
        else EACH(j, RUN) if (first + j < $size) $out(first + j, y[j]);
    }
}
)";

inline constexpr engine_text scan_chunk_text = R"(
RILL_INLINE $sum chunk_total($parameters, ulong i, const ulong end) {
    $sum sum = $term($in(i));
    WIDE while (++i < end) sum = $combine(sum, $term($in(i)));
    return sum;
}

RILL_INLINE void write_chunk($parameters, ulong i, const ulong end, $sum before) {
    if (i == 0 && !$seeded) {
        const $item x = $in(0);
        before = $term(x);
        $out(i++, $outcome(x, before, before));
    }
    _Pragma("unroll 8") for (; i < end; ++i) {
        const $item x = $in(i);
        const $sum after = $combine(before, $term(x));
        $out(i, $outcome(x, before, after));
        before = after;
    }
}
)";

/// Scans the elements of `in`, as `Item`s, into `out`, which is as long. Without a `seed`, there is no fold before the
/// first item, and `outcome` must ignore what it is given for that.
template <class Item, class Sum, class Result, view In, view Out, class Term, class Combine, class Outcome>
void run_item_scan(engine which, const In& in, const Out& out, const Sum* seed, const Term& term,
                   const Combine& combine, const Outcome& outcome, optional_queue queue) {
    const std::size_t size = in.size();
    if (size == 0) return;
    write_in_place_or_apart(out, queue, [&](const auto& to) {
        engine_kernel kernel(size);
        kernel.traced_input<Item>("in", [&](const position& at) { return in.read(at); });
        kernel.traced_output<Result>("out", to);
        if (const overlap hazard = kernel.hazard(); hazard != overlap::none) return hazard;
        kernel.traced_function<Sum, Item>("term", term);
        kernel.traced_function<Sum, Sum, Sum>("combine", combine);
        kernel.traced_function<Result, Item, Sum, Sum>("outcome", outcome);
        kernel.aim(queue);
        // A real element pads the last tile, since the operator may not be able to take any other value.
        if (!kernel.is_on(schedule::cpu)) kernel.traced_function<Item>("padding", [&] { return in.read({size - 1}); });
        kernel.traced_argument<Sum>("seed", [&] { return seed ? convert<Sum>(*seed) : traced_t<Sum>{}; });
        kernel.type<Sum>("sum").template type<Item>("item").template type<Result>("result");
        kernel.constant("seeded", seed != nullptr);
        const tile_layout layout = layout_for(kernel.recorded(), access::uses::write);
        run_sweep(kernel, {which, scan_tile_text, scan_chunk_text, type_of<Sum>(), sizeof(Item), 0, layout});
        return overlap::none;
    });
}

enum class scan_kind : std::uint8_t { inclusive, exclusive };

/// Writes the running folds of `in`, computed as `T`, to `out`. Only an inclusive scan may have no `seed`.
template <class T, view In, device_output_iterator Out, class Operator>
Out run_scan(scan_kind kind, const In& in, const Out& out, const T* seed, const Operator& op, optional_queue queue) {
    const auto combine = [&](const auto& a, const auto& b) { return detail::invoke(op, a, b); };
    const auto outcome = [&](const auto&, const auto& before, const auto& after) {
        return kind == scan_kind::exclusive ? before : after;
    };
    run_item_scan<T, T, T>(engine::scan, in, counted(out, in.size(), "the output"), seed, std::identity{}, combine,
                           outcome, queue);
    return advanced(out, in.size());
}

} // namespace rill::detail
