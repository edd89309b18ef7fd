// The segmented reduce engine. It never swaps operands and needs no identity, and its grouping depends only on the
// size, the offsets and the device.
#pragma once

#include <rill/engine/pairwise.hpp>
#include <rill/engine/segmented/chunks.hpp>
#include <rill/engine/segmented/tiles.hpp>
#include <rill/engine/sums.hpp>
#include <rill/engine/tile_status.hpp>

namespace rill::detail {

/// Runs an aimed kernel whose holes are all filled. Its size is that of the longest path that the offsets may give.
inline void launch_segmented_reduce(engine_kernel& kernel, const device_type* item, const device_type* sum) {
    constexpr engine which = engine::segmented_reduce;
    std::size_t shares = 0;
    if (kernel.is_on(schedule::cpu)) {
        shares = kernel.use_chunks(which, item->size);
        kernel.append(segment_shares_text).append(joined_items_text).append(pairwise_text).append(segment_chunk_text);
        kernel.constant("is_integer", item->is_integer()).constant("rounds", rounds(item));
        kernel.scratch("totals", item, 2 * shares);
    } else {
        const device_traits& traits = kernel.traits();
        const std::size_t per_item = item->size + sizeof(std::uint32_t) + group_memory_per_item(traits, sum->size);
        const std::size_t tiles = kernel.use_tiles(which, {item->size, item->size, 0, per_item});
        shares = std::clamp<std::size_t>(traits.compute_units * tuning_of(which, traits).waves, 1, tiles);
        use_group_scan(kernel);
        use_tile_status(kernel, 2 * shares, sum);
        if (!kernel.is_on(schedule::gpu)) kernel.append(stored_pieces_text);
        kernel.append(segment_shares_text).append(segment_tile_text);
        kernel.constant("in_one_launch", kernel.is_on(schedule::gpu));
    }
    kernel.launch_groups("fold_shares", shares);
    const bool has_pieces = kernel.is_on(schedule::cpu) ? shares > 1 : kernel.is_on(schedule::gpu_portable);
    if (has_pieces) kernel.launch_groups("join_shares", shares);
}

/// Fills the holes for folding `in` as `T`, with one segment for each element of `out`.
template <class T, view In, view Out, class Operator, class Offset>
void describe_segments(engine_kernel& kernel, const In& in, const Out& out, const Operator& op, const Offset& offset) {
    using sum = std::pair<std::uint32_t, T>;
    const auto fold = [&](const auto& a, const auto& b) { return convert<T>(detail::invoke(op, a, b)); };
    kernel.traced_input<T>("in", [&](const position& at) { return in.read(at); });
    kernel.traced_output<T>("out", out);
    kernel.traced_function<std::uint64_t, std::size_t>("offset", offset);
    kernel.traced_function<T, T, T>("op", fold);
    kernel.traced_function<sum, bool, T>("sum_of",
                                         [](const auto& starts, const auto& x) { return std::pair(starts, x); });
    kernel.traced_function<sum, sum, sum>("combine", restarting<T, std::bit_or<>>(op));
    kernel.argument("elements", std::uint64_t{in.size()}).argument("segments", std::uint64_t{out.size()});
    kernel.type<T>("item").template type<sum>("sum");
}

/// A word that no earlier launch has left in memory, which therefore needs no clearing.
inline std::uint64_t fresh_stamp() {
    static std::atomic<std::uint64_t> given = 0;
    return ++given * 0x9e3779b97f4a7c15;
}

/// Writes `init` folded with each segment of `in` to `out`, which is not empty and has one element less than
/// `offsets`. Waits, and gives false if the offsets may be at fault.
template <class T, view In, view Offsets, view Out, class Operator>
bool run_segmented_reduce(const In& in, const Offsets& offsets, const Out& out, const T& init, const Operator& op,
                          optional_queue queue) {
    engine_kernel kernel(finite(in.size()) + finite(out.size()));
    describe_segments<T>(kernel, in, out, op, [&](const auto& k) { return offsets.read({k}); });
    kernel.traced_function<T>("filler", [&] { return convert<T>(init); });
    kernel.traced_function<T, T>("finish", [&](const auto& x) { return detail::invoke(op, convert<T>(init), x); });
    const std::uint64_t stamp = fresh_stamp();
    kernel.argument("stamp", stamp);
    kernel.aim(queue);
    const mailbox fault(kernel.where(), sizeof stamp);
    kernel.bind("fault", type_of<std::uint64_t>(), fault.memory());
    launch_segmented_reduce(kernel, type_of<T>(), type_of<std::pair<std::uint32_t, T>>());
    return fault.collect<std::uint64_t>() != stamp;
}

/// Cuts `in` into as many equal segments as `out` has elements, and writes their folds. Neither may be empty.
template <class T, view In, view Out, class Operator>
void run_even_reduce(const In& in, const Out& out, const Operator& op, optional_queue queue) {
    engine_kernel kernel(in.size() + out.size());
    describe_segments<T>(kernel, in, out, op, [&](const auto& k) { return k * (in.size() / out.size()); });
    kernel.traced_function<T>("filler", [&] { return in.read({}); });
    kernel.traced_function<T, T>("finish", [](const auto& x) { return x; });
    kernel.argument("stamp", std::uint64_t{0});
    kernel.aim(queue);
    kernel.scratch("fault", type_of<std::uint64_t>(), 1);
    launch_segmented_reduce(kernel, type_of<T>(), type_of<std::pair<std::uint32_t, T>>());
}

} // namespace rill::detail
