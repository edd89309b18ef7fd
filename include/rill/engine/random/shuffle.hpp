// Gathers elements in the order of a keyed permutation.
#pragma once

#include <rill/engine/map.hpp>
#include <rill/engine/random/permutation.hpp>

namespace rill::detail {

/// A core keeps many more cache misses in flight when no arithmetic stands between them.
inline constexpr engine_text shuffle_chunk_text = R"(
KERNEL gather($parameters) {
    const ulong end = CHUNK_END;
    for (ulong first = CHUNK_BEGIN; first < end; first += BLOCK) {
        const ulong count = min((ulong)BLOCK, end - first);
        ulong origins[BLOCK];
        WIDE for (ulong j = 0; j < count; ++j) origins[j] = $origin(first + j);
        for (ulong j = 0; j < count; ++j) $out(first + j, $in[origins[j]]);
    }
}
)";

/// Sets element `i` of `out` to element `order(i)` of `in`, which is as long and lies elsewhere.
/// `Order` is a parameter so that only the programs that shuffle compile its rounds.
template <class T, view Out, class Order = keyed_permutation>
void run_shuffle(const buffer_view<T>& in, const Out& out, const Order& order, const target& where) {
    engine_kernel kernel(out.size());
    kernel.output("out", out);
    require_columns_apart(kernel.recorded(), out.size());
    if (where.traits().chosen_schedule != schedule::cpu) {
        kernel.traced_input<T>("in", [&](const position& at) { return in.read({order(at.i)}); });
        kernel.type<T>("item");
        return launch_map(kernel, type_of<T>(), where.queue());
    }
    kernel.traced_function<std::size_t, std::size_t>("origin", order).pointer("in", in);
    kernel.aim(where.queue());
    const std::size_t chunks = kernel.use_chunks(engine::random, 1);
    kernel.append(shuffle_chunk_text);
    kernel.launch_groups("gather", chunks);
}

} // namespace rill::detail
