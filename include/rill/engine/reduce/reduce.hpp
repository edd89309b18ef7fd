// The reduce engine.
#pragma once

#include <rill/engine/reduce/job.hpp>
#include <rill/engine/sums.hpp>
#include <rill/engine/tracer.hpp>
#include <rill/range/flat_map.hpp>
#include <rill/trace/folds.hpp>

namespace rill::detail {

struct reduce_job {
    traced_input in; ///< gives sums
    reduction fold;
};

plan plan_reduce(tracer& traced, const reduce_job& job, const device_profile& device);

// These three write their result to `out`. If that is `to_caller`, they wait and give it.

/// `init` folded with every output of `in` by `step`, which `kind_of_fold` has found to be of this `kind`.
template <plain_number T, view In, class Step, class Out>
T run_known_fold(fold_kind kind, const In& in, T init, const Step& step, const Out& out, optional_queue queue) {
    const auto identity = [&] { return fixed(identity_of<T>(kind)); };
    tracer kernel(source_size(in));
    const reduce_job job{
        .in = kernel.input_by<T>([&](const position& at) { return fold_outputs<T>(in, at, identity(), step); }),
        .fold = {
            .combine = kernel.function<T, T, T>([&](const auto& a, const auto& b) { return combine(kind, a, b); }),
            .finish = kernel.function<T, T>([&](const auto& sum) { return combine(kind, traced<T>(init), sum); }),
            .identity = kernel.value<T>(identity),
            .out = kernel.output<T>(out),
        }};
    kernel.run(plan_reduce, job, queue, &init);
    return init;
}

/// The same for any associative and commutative `op`.
template <class T, view In, class Operator, class Out>
T run_any_reduce(const In& in, T init, const Operator& op, const Out& out, optional_queue queue) {
    using sum = maybe_sum<T>;
    const auto join = [&](const traced_t<sum>& a, const traced_t<sum>& b) { return join_present<T>(op, a, b); };
    const auto sum_at = [&](const position& at) {
        return fold_outputs<sum>(in, at, {}, [&](const auto& earlier, const auto& x) {
            return at_most_one_output<In> ? just<T>(x) : join(earlier, just<T>(x));
        });
    };
    tracer kernel(source_size(in));
    const reduce_job job{
        .in = kernel.input_by<sum>(sum_at),
        .fold = {
            .combine = kernel.function<sum, sum, sum>(join),
            .finish = kernel.function<T, sum>([&](const auto& all) { return join(just<T>(init), all).second; }),
            .identity = kernel.zero<sum>(),
            .out = kernel.output<T>(out),
        }};
    kernel.run(plan_reduce, job, queue, &init);
    return init;
}

/// `init` and the outputs of `in`, as `T`, folded with `op` in any order.
template <class T, view In, class Operator, class Out>
T run_reduce(const In& in, const T& init, const Operator& op, const Out& out, optional_queue queue) {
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
    if constexpr (numbered_outputs<In>) {
        return run_any_reduce(output_counts<In>{{}, in}, std::uint64_t{0}, add_counts, to_caller{}, queue);
    } else {
        return with_counter(at_most_one_output<In> ? source_size(in) : unbounded, [&]<class Count>(Count zero) {
            const auto step = [](const traced<Count>& count, const auto&) { return count + fixed(Count{1}); };
            return run_known_fold(fold_kind::sum, in, zero, step, to_caller{}, queue);
        });
    }
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/reduce/reduce.ipp>
#endif
