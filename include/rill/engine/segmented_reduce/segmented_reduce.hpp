// The segmented reduce engine. It never swaps operands and needs no identity, and its grouping depends only on the
// size, the offsets and the device.
#pragma once

#include <rill/engine/sums.hpp>
#include <rill/engine/tracer.hpp>

namespace rill::detail {

/// The tracer's size is that of the longest path that the offsets may give: a step for each element and each segment.
struct segments_job {
    traced_input in;
    traced_output out;
    traced_function offset, op;
    traced_function sum_of;   ///< makes a pair of whether a segment starts, and an element
    traced_function combine;  ///< folds two such pairs
    traced_function finish;   ///< gives the result for a segment that has elements, from its fold
    traced_value filler;      ///< the result for one that has none
    traced_function_at check; ///< reports what is wrong with a segment's offsets, if anything is
    extent elements, segments;
};

plan plan_segments(tracer& traced, const segments_job& job, const device_profile& device);

/// Folds `in` as `T`, with one segment for each element of `out`.
template <class T, view In, view Out, class Operator, class Offset, class Check, class Finish, class Filler>
void run_segments(const In& in, const Out& out, const Operator& op, const Offset& offset, const Check& check,
                  const Finish& finish, const Filler& filler, optional_queue queue) {
    using sum = std::pair<std::uint32_t, T>;
    const auto elements = finite(length_of(in));
    const auto segments = finite(length_of(out));
    tracer kernel((elements + segments) * shorter(segments, 1));
    const segments_job job{
        .in = kernel.input<T>(in),
        .out = kernel.output<T>(out),
        .offset = kernel.function<std::uint64_t, std::size_t>(offset),
        .op = kernel.function<T, T, T>(
            [&](const auto& a, const auto& b) { return convert<T>(detail::invoke(op, a, b)); }),
        .sum_of = kernel.function<sum, bool, T>([](const auto& starts, const auto& x) { return std::pair(starts, x); }),
        .combine = kernel.function<sum, sum, sum>(restarting<T, std::bit_or<>>(op)),
        .finish = kernel.function<T, T>(finish),
        .filler = kernel.value<T>(filler),
        .check = kernel.function_at<void>(check),
        .elements = elements,
        .segments = segments,
    };
    kernel.run(plan_segments, job, queue);
}

/// Writes `init` folded with each segment of `in` to `out`, which has no more elements than there are segments between
/// the `offsets`. Offsets that do not ascend within `in` are an error of the device.
template <class T, view In, view Offsets, view Out, class Operator>
void run_segmented_reduce(const In& in, const Offsets& offsets, const Out& out, const T& init, const Operator& op,
                          optional_queue queue) {
    const auto offset = [&](const auto& k) { return offsets.read({k}); };
    const auto finish = [&](const auto& x) { return detail::invoke(op, convert<T>(init), x); };
    const auto filler = [&] { return convert<T>(init); };
    const auto check = [&](const auto& k) {
        const node begin = use_as<std::size_t>(offset(k)), end = use_as<std::size_t>(offset(k + fixed(1U)));
        check_segment(begin, end, use_as<std::size_t>(value_of(length_of(in))));
    };
    run_segments<T>(in, out, op, offset, check, finish, filler, queue);
}

/// Cuts `in` into as many equal segments as `out` has elements, and writes their folds. Neither may be empty.
template <class T, view In, view Out, class Operator>
void run_even_reduce(const In& in, const Out& out, const Operator& op, optional_queue queue) {
    const auto offset = [&](const auto& k) { return k * (in.size() / out.size()); };
    const auto filler = [&] { return in.read({}); };
    run_segments<T>(
        in, out, op, offset, [](const auto&) {}, std::identity{}, filler, queue);
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/segmented_reduce/segmented_reduce.ipp>
#endif
