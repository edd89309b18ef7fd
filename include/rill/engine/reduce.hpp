// The reduce engine. It folds the `$in` of every position with `$combine`, from `$identity`, in an order that depends
// only on the size and the device, and writes `$finish` of that to `$out`.
#pragma once

#include <rill/codegen/fold_analysis.hpp>
#include <rill/engine/sums.hpp>
#include <rill/engine/tile_status.hpp>
#include <rill/range/outputs.hpp>

namespace rill::detail {

inline constexpr engine_text group_total_text = R"(
RILL_INLINE sum_t group_total($parameters, const sum_t own, __local group_memory* memory) {
    sum_t total;
    group_scan($arguments, own, memory, &total);
    return total;
}
)";

inline constexpr engine_text absorb_sums_text = R"(
typedef $sum item_t;
#define ABSORB(sum, x, index) $combine(sum, x)
)";

/// Each work-item meets its elements in ascending order.
inline constexpr engine_text reduce_tile_text = R"(
// The fold of tiles `group`, `group + groups`, and so on.
RILL_INLINE sum_t fold_tiles($parameters, const uint group, __local group_memory* memory) {
    sum_t sum = $identity;
    ulong first = (ulong)group * TILE;
    for (; first + TILE <= $size; first += (ulong)$groups * TILE) {
        item_t x[ROWS][RUN];
        $in_runs(first + ID * RUN, GROUP * RUN, x);
        EACH(r, ROWS) EACH(j, RUN) sum = ABSORB(sum, x[r][j], first + (r * GROUP + ID) * RUN + j);
    }
    for (ulong i = first + ID; i < $size; i += GROUP) sum = ABSORB(sum, $in(i), i);
    return group_total($arguments, sum, memory);
}
)";

/// The group that starts last collects the totals of the others, so one launch is enough.
inline constexpr engine_text reduce_in_one_launch_text = R"(
KERNEL reduce($parameters) {
    __local group_memory memory;
    const uint group = claim_tile($arguments, &memory);
    const sum_t own = fold_tiles($arguments, group, &memory);
    if (group < $groups - 1 && ID == 0) publish($arguments, group, own);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (group < $groups - 1) return;

    sum_t sum = $identity;
    for (uint k = ID; k < group; k += GROUP) sum = $combine(sum, await($arguments, k));
    sum = group_total($arguments, sum, &memory);
    if (ID == 0) $out(0, $finish($combine(sum, own)));
    LAST_BARRIER;
}
)";

inline constexpr engine_text reduce_in_two_launches_text = R"(
KERNEL reduce($parameters) {
    __local group_memory memory;
    const sum_t sum = fold_tiles($arguments, get_group_id(0), &memory);
    if (ID == 0 && $groups > 1) $totals[get_group_id(0)] = sum;
    if (ID == 0 && $groups == 1) $out(0, $finish(sum));
}

KERNEL reduce_totals($parameters) {
    __local group_memory memory;
    sum_t sum = $identity;
    for (uint k = ID; k < $groups; k += GROUP) sum = $combine(sum, $totals[k]);
    sum = group_total($arguments, sum, &memory);
    if (ID == 0) $out(0, $finish(sum));
}
)";

/// A compiler regroups an integer operator by itself. For others, a block of separate sums fills the vector registers.
/// A core fetches more when it reads several places at once, so a lone stream is walked on several `$fronts`.
inline constexpr engine_text reduce_chunk_text = R"(
RILL_INLINE $sum fold_chunk($parameters, ulong i, const ulong end) {
    $sum sum = $identity;
#if $is_integer && $fronts > 1
    const ulong apart = (end - i) / ($fronts * BLOCK) * BLOCK;
    for (const ulong stop = i + apart; i < stop; ++i)
        RILL_UNROLL for (uint k = 0; k < $fronts; ++k) sum = $combine(sum, $in(i + k * apart));
    i += ($fronts - 1) * apart;
#elif !$is_integer
    $sum sums[BLOCK];
    for (uint j = 0; j < BLOCK; ++j) sums[j] = sum;
    for (; i + BLOCK <= end; i += BLOCK)
        WIDE for (ulong j = 0; j < BLOCK; ++j) sums[j] = $combine(sums[j], $in(i + j));
    for (uint j = 0; j < BLOCK; ++j) sum = $combine(sum, sums[j]);
#endif
    WIDE for (; i < end; ++i) sum = $combine(sum, $in(i));
    return sum;
}
)";

inline constexpr engine_text reduce_chunk_kernels_text = R"(
KERNEL reduce($parameters) {
    const $sum sum = fold_chunk($arguments, CHUNK_BEGIN, CHUNK_END);
    if ($groups > 1) $totals[CHUNK] = sum;
    else $out(0, $finish(sum));
}

KERNEL reduce_totals($parameters) {
    $sum sum = $identity;
    for (uint k = 0; k < $groups; ++k) sum = $combine(sum, $totals[k]);
    $out(0, $finish(sum));
}
)";

/// One engine's part of a reduction: texts that define `fold_tiles` and `fold_chunk`.
struct reduce_plan {
    engine which;
    kernel_text tile_text;
    kernel_text chunk_text;
    const device_type* sum;
    std::size_t held_per_element = 1;
};

/// Completes an aimed kernel that has the holes `sum`, `combine`, `identity`, `finish` and `out`, and gives its number
/// of groups.
inline std::size_t prepare_reduce(engine_kernel& kernel, const reduce_plan& plan) {
    std::size_t groups = 0;
    if (kernel.is_on(schedule::cpu)) {
        groups = kernel.use_chunks(plan.which, plan.sum->size);
        kernel.append(plan.chunk_text).append(reduce_chunk_kernels_text);
        kernel.scratch("totals", plan.sum, groups);
    } else {
        const device_traits& traits = kernel.traits();
        const std::size_t tiles =
            kernel.use_tiles(plan.which, {plan.held_per_element, 0, 0, group_memory_per_item(traits, plan.sum->size)});
        groups = std::clamp<std::size_t>(tiles, 1, traits.compute_units * tuning_of(plan.which, traits).waves);
        use_group_scan(kernel);
        use_tile_status(kernel, groups, plan.sum);
        kernel.append(group_total_text).append(plan.tile_text);
        kernel.append(kernel.is_on(schedule::gpu) ? reduce_in_one_launch_text : reduce_in_two_launches_text);
    }
    kernel.argument("groups", static_cast<std::uint32_t>(groups));
    return groups;
}

inline void launch_reduce(engine_kernel& kernel, std::size_t groups) {
    kernel.launch_groups("reduce", groups);
    if (!kernel.is_on(schedule::gpu) && groups > 1) kernel.launch_groups("reduce_totals", 1);
}

/// Reduces an `$in` that gives sums.
inline void reduce_sums(engine_kernel& kernel, const device_type* sum) {
    if (kernel.is_on(schedule::cpu))
        kernel.constant("is_integer", sum->is_integer())
            .constant("fronts", kernel.recorded().streamed_reads() == 1 ? 4 : 1);
    else kernel.append(absorb_sums_text);
    launch_reduce(kernel, prepare_reduce(kernel, {engine::reduce, reduce_tile_text, reduce_chunk_text, sum}));
}

/// Stands for the host as the place where a result goes.
struct to_caller {};

/// Aims a kernel, gives it its `$out`, calls `launch`, and returns the result if it is for the host.
template <class T, class Out, class Launch>
auto deliver(engine_kernel& kernel, const Out& out, const T& sample, optional_queue queue, const Launch& launch) {
    if constexpr (std::same_as<Out, to_caller>) {
        kernel.aim(queue);
        const mailbox result(kernel.where(), sizeof(T));
        kernel.traced_output<T>("out", buffer_view<T>(memory_window<T>{result.memory(), 0, 1}));
        launch();
        return result.collect(sample);
    } else {
        kernel.traced_output<T>("out", out);
        kernel.aim(queue);
        launch();
    }
}

/// `init` folded with every output of `in` by `step`, which `kind_of_fold` has found to be of this `kind`.
template <scalar T, view In, class Step, class Out>
auto run_known_fold(fold_kind kind, const In& in, T init, const Step& step, const Out& out, optional_queue queue) {
    const auto identity = [&] { return fixed(identity_of<T>(kind)); };
    engine_kernel kernel(source_size(in));
    kernel.traced_input<T>("in", [&](const position& at) { return fold_outputs<T>(in, at, identity(), step); });
    kernel.traced_function<T, T, T>("combine", [&](const auto& a, const auto& b) { return combine(kind, a, b); });
    kernel.traced_function<T, T>("finish", [&](const auto& sum) { return combine(kind, traced<T>(init), sum); });
    kernel.traced_argument<T>("identity", identity);
    kernel.type<T>("sum");
    return deliver(kernel, out, init, queue, [&] { reduce_sums(kernel, type_of<T>()); });
}

/// The same for any associative and commutative `op`.
template <class T, view In, class Operator, class Out>
auto run_any_reduce(const In& in, const T& init, const Operator& op, const Out& out, optional_queue queue) {
    using sum = maybe_sum<T>;
    const auto join = [&](const traced_t<sum>& a, const traced_t<sum>& b) { return join_present<T>(op, a, b); };
    engine_kernel kernel(source_size(in));
    kernel.traced_input<sum>("in", [&](const position& at) {
        return fold_outputs<sum>(in, at, {}, [&](const auto& earlier, const auto& x) {
            return at_most_one_output<In> ? just<T>(x) : join(earlier, just<T>(x));
        });
    });
    kernel.traced_function<sum, sum, sum>("combine", join);
    kernel.traced_function<T, sum>("finish", [&](const auto& all) { return join(just<T>(init), all).second; });
    kernel.traced_argument<sum>("identity", [] { return traced_t<sum>{}; });
    kernel.type<sum>("sum");
    return deliver(kernel, out, init, queue, [&] { reduce_sums(kernel, type_of<sum>()); });
}

/// `init` and the outputs of `in`, as `T`, folded with `op` in any order.
template <class T, view In, class Operator, class Out>
auto run_reduce(const In& in, const T& init, const Operator& op, const Out& out, optional_queue queue) {
    if constexpr (std::is_arithmetic_v<T>) {
        const auto step = [&](const auto& sum, const auto& x) { return detail::invoke(op, sum, convert<T>(x)); };
        const fold_kind kind = kind_of_fold<T, T>(op);
        if (kind != fold_kind::unknown) return run_known_fold(kind, in, init, step, out, queue);
    }
    return run_any_reduce(in, init, op, out, queue);
}

/// The number of outputs of `in`.
template <view In>
std::size_t run_count(const In& in, optional_queue queue) {
    if (source_size(in) == 0) return 0;
    return with_counter(at_most_one_output<In> ? source_size(in) : unbounded, [&]<class Count>(Count zero) {
        const auto step = [](const traced<Count>& count, const auto&) { return count + fixed(Count{1}); };
        return run_known_fold(fold_kind::sum, in, zero, step, to_caller{}, queue);
    });
}

} // namespace rill::detail
