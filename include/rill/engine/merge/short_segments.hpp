// Sorts short segments on the GPU schedules. Each work-item takes one through Batcher's network, in its registers.
#pragma once

#include <rill/device/network.hpp>
#include <rill/engine/merge/order.hpp>

namespace rill::detail {

/// The network has a wire for each of the ROWS elements that a segment may have.
inline constexpr library_text short_segments_text = R"(
#define SLOT(k) ((k) + (k) / 32)

// A network is not stable, so ties go by where the elements came from.
RILL_INLINE void order_wires($parameters, $item* x, uint* origins, const uint low, const uint high, const uint size) {
    const $item a = x[low], b = x[high];
    const uint from_a = origins[low], from_b = origins[high];
    const bool wins_tie = !$has_alike_ties && (from_b < from_a) & !$compare(a, b);
    const bool exchanges = (high < size) & ($compare(b, a) | wins_tie);
    x[low] = exchanges ? b : a, x[high] = exchanges ? a : b;
    origins[low] = exchanges ? from_b : from_a, origins[high] = exchanges ? from_a : from_b;
}
#define ORDER_WIRES(low, high) order_wires($arguments, x, origins, low, high, size)

KERNEL sort_by_network($parameters) {
    __local $item staged[SLOT(TILE)];
    const ulong segment = get_group_id(0) * GROUP, first = $offset(segment);
    const uint begin = $offset(min(segment + ID, $segments)) - first;
    const uint size = $offset(min(segment + ID + 1, $segments)) - first - begin;
    const uint all = $offset(min(segment + GROUP, $segments)) - first;
    $item x[ROWS];
    EACH(r, ROWS) if (r * GROUP + ID < all) x[r] = $data(first + r * GROUP + ID);
    EACH(r, ROWS) if (r * GROUP + ID < all) staged[SLOT(r * GROUP + ID)] = x[r];
    barrier(CLK_LOCAL_MEM_FENCE);

    uint origins[ROWS];
    if (size > 1) {
        EACH(r, ROWS) x[r] = staged[SLOT(begin + min(r, size - 1))], origins[r] = r;
        MERGE_WIRES($depth, 0, $depth, ORDER_WIRES)
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (size > 1) EACH(r, ROWS) if (r < size) staged[SLOT(begin + r)] = x[r];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, ROWS) if (r * GROUP + ID < all) $data_out(first + r * GROUP + ID, staged[SLOT(r * GROUP + ID)]);
}
)";

/// Plans a sort by networks and gives true, if the segments fill enough of a network that fits the registers.
inline bool sort_by_network(plan_builder& kernel, const merge_sort_job& job) {
    const merge_order& order = job.order;
    const device_type* const item = job.sides.data.type;
    if (kernel.is_on(schedule::cpu) || kernel.length().is_on_device() || order.segments.is_on_device()) return false;
    const std::size_t wires = std::bit_ceil(std::max<std::size_t>(order.longest_segment, 8));
    const std::size_t segments = order.segments.most();
    const trace& traced = kernel.recorded();
    const std::size_t compare_length = traced.after(order.compare.block()) - order.compare.block();
    const tile_needs needs{
        .held_per_element = item->size, .local_per_element = item->size + 1, .layout = tile_layout::singles};
    if (segments < 2 || 4 * kernel.size() < wires * segments || is_heavy(traced) ||
        compare_length * wires * wires > 4 * most_unrolled_instructions ||
        kernel.shape_for(tuning_row::short_segments, needs).rows < wires)
        return false;

    kernel.note_rewriting();
    kernel.use_tiles({.group = kernel.shape_for(tuning_row::short_segments, needs).group, .rows = wires}, needs);
    kernel.append(network_text).append(short_segments_text).type("item", item);
    kernel.fill("data", job.sides.data).fill("data_out", job.sides.data_out);
    use_order(kernel, order).constant("has_alike_ties", job.has_alike_ties);
    kernel.constant("depth", static_cast<std::size_t>(std::countr_zero(wires)));
    kernel.count("segments", segments);
    kernel.launch("sort_by_network", divide_up(segments, kernel.group()));
    return true;
}

} // namespace rill::detail
