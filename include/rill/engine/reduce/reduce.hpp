// The reduce engine.
#pragma once

#include <rill/engine/reduce/job.hpp>
#include <rill/engine/results.hpp>
#include <rill/engine/sums.hpp>
#include <rill/range/flat_map.hpp>
#include <rill/trace/folds.hpp>

namespace rill::detail {

struct reduce_job {
    traced_input in; ///< gives sums
    reduction fold;

    void add_to(call_signature& signature) const {
        const auto& [in, fold] = *this;
        signature.add_holes({in}), fold.add_to(signature);
    }
};

plan plan_reduce(tracer& traced, const reduce_job& job, const device_profile& device);

/// A third place for a fold's result, beside those of the two forms: the one element of a view.
template <view V>
struct to_view {
    V out;
};

/// Runs the job that `with_output(out)` gives.
template <class T, class Form, class MakeJob>
auto deliver_fold(tracer& kernel, const MakeJob& with_output, Form, optional_queue queue) {
    delivery<Form, T> result(kernel, queue);
    return result.run(plan_reduce, with_output([&] { return result.output(); }));
}

template <class T, class V, class MakeJob>
void deliver_fold(tracer& kernel, const MakeJob& with_output, const to_view<V>& to, optional_queue queue) {
    kernel.run(plan_reduce, with_output([&] { return kernel.output<T>(to.out); }), queue);
}

/// `init` folded with every output of `in` by `step`, which `kind_of_fold` has found to be of this `kind`.
template <class Result, plain_number T, view In, class Step, class To>
auto run_known_fold(fold_kind kind, const In& in, T init, const Step& step, const To& to, optional_queue queue) {
    const auto identity = [&] { return fixed(identity_of<T>(kind)); };
    const auto finish = [&](const auto& sum) { return combine(kind, traced<T>(init), sum); };
    tracer kernel(source_size(in));
    const auto job = [&](const auto& output) {
        return reduce_job{
            .in = kernel.input_by<T>([&](const position& at) { return fold_outputs<T>(in, at, identity(), step); }),
            .fold = {
                .combine = kernel.function<T, T, T>([&](const auto& a, const auto& b) { return combine(kind, a, b); }),
                .finish = kernel.function<Result, T>(finish),
                .identity = kernel.value<T>(identity),
                .out = output(),
            }};
    };
    return deliver_fold<Result>(kernel, job, to, queue);
}

/// `init` folded with every output of `in` by any associative and commutative `op`.
template <class T, view In, class Operator, class To>
auto run_any_reduce(const In& in, const T& init, const Operator& op, const To& to, optional_queue queue) {
    using sum = maybe_sum<T>;
    const auto join = [&](const traced_t<sum>& a, const traced_t<sum>& b) { return join_present<T>(op, a, b); };
    const auto sum_at = [&](const position& at) {
        return fold_outputs<sum>(in, at, {}, [&](const auto& earlier, const auto& x) {
            return at_most_one_output<In> ? just<T>(x) : join(earlier, just<T>(x));
        });
    };
    tracer kernel(source_size(in));
    const auto job = [&](const auto& output) {
        return reduce_job{
            .in = kernel.input_by<sum>(sum_at),
            .fold = {
                .combine = kernel.function<sum, sum, sum>(join),
                .finish = kernel.function<T, sum>([&](const auto& all) { return join(just<T>(init), all).second; }),
                .identity = kernel.zero<sum>(),
                .out = output(),
            }};
    };
    return deliver_fold<T>(kernel, job, to, queue);
}

/// `init` and the outputs of `in`, as `T`, folded with `op` in any order.
template <class T, view In, class Operator, class To>
auto run_reduce(const In& in, const T& init, const Operator& op, const To& to, optional_queue queue) {
    if constexpr (standard_number<T>) {
        const auto step = [&](const auto& sum, const auto& x) { return detail::invoke(op, sum, convert<T>(x)); };
        const fold_kind kind = kind_of_fold<T, T>(op);
        if (kind != fold_kind::unknown) return run_known_fold<T>(kind, in, init, step, to, queue);
    }
    return run_any_reduce(in, init, op, to, queue);
}

/// The most outputs that `in` may have.
template <view In>
std::size_t most_outputs(const In& in) {
    return at_most_one_output<In> ? most_of(source_size(in)) : unbounded;
}

/// The number of outputs of `in`.
template <class Form = to_caller, view In>
result_in<Form, std::size_t> run_count(const In& in, optional_queue queue) {
    if (is_none(source_size(in))) return 0;
    if constexpr (numbered_outputs<In>) {
        return run_any_reduce(output_counts<In>{{}, in}, std::size_t{0}, add_counts, Form{}, queue);
    } else {
        return with_counter(most_outputs(in), [&]<class Count>(Count zero) {
            const auto step = [](const traced<Count>& count, const auto&) { return count + fixed(Count{1}); };
            return run_known_fold<std::size_t>(fold_kind::sum, in, zero, step, Form{}, queue);
        });
    }
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/reduce/reduce.ipp>
#endif
