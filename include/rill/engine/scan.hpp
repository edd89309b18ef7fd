// The scan engine. It never swaps operands and needs no identity.
#pragma once

#include <rill/engine/prefix_sweep.hpp>
#include <rill/range/slice.hpp>

namespace rill::detail {

inline constexpr kernel_text scan_tile_text = R"(
typedef struct { sweep_memory sweep; sum_t runs[SLOTS]; } tile_memory;

RILL_INLINE void process_tile($parameters, const uint tile, __local tile_memory* memory, const bool totals_only) {
    sum_t x[ROWS][RUN];
    load_tile($arguments, tile, x);
    EACH(r, ROWS) {
        EACH(j, RUN - 1) x[r][j + 1] = $combine(x[r][j], x[r][j + 1]);
        memory->runs[SLOT(RUN_AT(r))] = x[r][RUN - 1];
    }
    const sum_t total = scan_runs($arguments, tile, memory->runs, &memory->sweep, totals_only);
    if (totals_only) return;
    const sum_t prefix = tile_prefix($arguments, tile, total, &memory->sweep);

    const bool has_prefix = tile || $seeded;
    EACH(r, ROWS) {
        const bool is_first = RUN_AT(r) == 0;
        const sum_t in_tile = memory->runs[SLOT(RUN_AT(r))];
        const sum_t before = is_first ? prefix : has_prefix ? $combine(prefix, in_tile) : in_tile;
        sum_t y[RUN];
        EACH(j, RUN) {
            if ($exclusive) y[j] = j ? $combine(before, x[r][j - 1]) : before;
            else y[j] = has_prefix || !is_first ? $combine(before, x[r][j]) : x[r][j];
        }
        const ulong first = (ulong)tile * TILE + RUN_AT(r) * RUN;
        if (first + RUN <= $size) $out_run(first, y);
        else EACH(j, RUN) if (first + j < $size) $out(first + j, y[j]);
    }
}
)";

inline constexpr kernel_text scan_chunk_text = R"(
RILL_INLINE $sum chunk_total($parameters, ulong i, const ulong end) {
    $sum sum = $in(i);
    WIDE while (++i < end) sum = $combine(sum, $in(i));
    return sum;
}

RILL_INLINE void write_chunk($parameters, ulong i, const ulong end, $sum sum) {
    if (i == 0 && !$seeded) $out(i++, sum = $in(0));
    _Pragma("unroll 8") for (; i < end; ++i) {
        const $sum next = $combine(sum, $in(i));
        $out(i, $exclusive ? sum : next);
        sum = next;
    }
}
)";

enum class scan_kind : std::uint8_t { inclusive, exclusive };

/// Writes the running folds of `in`, computed as `T`, to `out`. Only an inclusive scan may have no `seed`.
template <class T, view In, device_output_iterator Out, class Operator>
Out run_scan(scan_kind kind, const In& in, const Out& out, const T* seed, const Operator& combine,
             optional_queue queue) {
    const std::size_t size = in.size();
    const auto written = counted(out, size, "the output");
    if (size == 0) return out;

    engine_kernel kernel(size);
    kernel.traced_input<T>("in", {}, [&](const position& at) { return in.read(at); });
    kernel.traced_output<T>("out", written);
    require_in_place_or_apart(kernel.recorded(), size);
    kernel.traced_function<T, T, T>("combine", {},
                                    [&](const auto& a, const auto& b) { return detail::invoke(combine, a, b); });
    kernel.aim(queue);

    // A real element pads the last tile, since the operator may not be able to take any other value.
    if (!kernel.is_on(schedule::cpu)) kernel.traced_function<T>("padding", {}, [&] { return in.read({size - 1}); });
    kernel.traced_argument<T>("seed", [&] { return seed ? convert<T>(*seed) : traced_t<T>{}; });
    kernel.type<T>("sum").template type<T>("item");
    kernel.constant("seeded", seed != nullptr).constant("exclusive", kind == scan_kind::exclusive);
    run_sweep(kernel, {engine::scan, scan_tile_text, scan_chunk_text, type_of<T>(), sizeof(T)});
    return advanced(out, size);
}

} // namespace rill::detail
