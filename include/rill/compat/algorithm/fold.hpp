// Folds and scans, whose parameters differ from Rill's.
#pragma once

#include <rill/compat/algorithm/copy.hpp>
#include <rill/compat/functional/objects.hpp>

#include <rill/algorithm/by_key.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/algorithm/scan.hpp>
#include <rill/engine/segmented_reduce/segmented_reduce.hpp>

namespace boost::compute {
namespace detail {

/// Folds the elements of a view, which has no initial value, into `*out`.
template <class View, class Out, class Operator>
void reduce_view(const View& range, Out out, const Operator& op, optional_queue queue) {
    using element = typename View::value_type;
    using T = typename result_of<Operator(element, element)>::type;
    if (range.size() == 0) return;

    if constexpr (std::is_arithmetic_v<T>) {
        if (const auto kind = rill::detail::kind_of_fold<T, T>(native(op)); kind != rill::detail::fold_kind::unknown) {
            const T init = rill::detail::identity_of<T>(kind);
            if constexpr (device_iterator<Out>) rill::reduce_into(range, detail::native(out), init, native(op), queue);
            else *out = static_cast<std::iter_value_t<Out>>(rill::reduce(range, init, native(op), queue));
            return;
        }
    }
    // This engine needs no identity, and keeps the order of the operands, as Boost.Compute does on a CPU.
    const rill::detail::call_scope call("reduce");
    const auto where = rill::detail::target_of(range, queue);
    const auto fold = rill::detail::scratch_view<T>(where, 1);
    rill::detail::run_even_reduce<T>(range, fold, native(op), where.queue());
    if constexpr (device_iterator<Out>) rill::copy(fold, detail::native(out), where.queue());
    else *out = static_cast<std::iter_value_t<Out>>(detail::read_element(fold.begin(), where.queue()));
}

/// The elements from `first` on, as many as there are from `keys` to `keys_end`, as the type that `Operator` gives.
template <class Operator, class Keys, class I>
auto as_results_of(const Keys& keys, const Keys& keys_end, const I& first) {
    using element = std::iter_value_t<I>;
    using T = typename result_of<Operator(element, element)>::type;
    const auto elements = detail::range_of(first, detail::after(first, detail::range_of(keys, keys_end).size()));
    if constexpr (std::same_as<T, element>) return elements;
    else return rill::views::transform(elements, [](const auto& x) { return rill::detail::convert<T>(x); });
}

/// The type in which a scan into `Out` computes.
template <class I, class Out>
using scanned_t = typename std::conditional_t<std::same_as<Out, discard_iterator>, I, Out>::value_type;

} // namespace detail

/// @name A left fold, which runs in parallel where that gives the same answer
/// @{
template <detail::device_iterator I, class T, detail::not_queue Operator>
T accumulate(I first, I last, T init, const Operator& op, detail::optional_queue queue = {}) {
    constexpr bool picks = std::same_as<Operator, min<T>> || std::same_as<Operator, max<T>>;
    if constexpr (picks && std::same_as<std::iter_value_t<I>, T>)
        return detail::call(rill::reduce, first, last, init, op, queue);
    else return detail::call(rill::accumulate, first, last, init, op, queue);
}
template <detail::device_iterator I, class T>
T accumulate(I first, I last, T init, detail::optional_queue queue = {}) {
    return detail::call(rill::accumulate, first, last, init, queue);
}
/// @}

/// @name Fold the elements into `*out`, on the host or on the device. An empty range writes nothing
/// @{
template <detail::device_iterator I, class Out, detail::not_queue Operator>
void reduce(I first, I last, Out out, const Operator& op, detail::optional_queue queue = {}) {
    detail::reduce_view(detail::range_of(first, last), out, op, queue);
}
template <detail::device_iterator I, class Out>
void reduce(I first, I last, Out out, detail::optional_queue queue = {}) {
    compute::reduce(first, last, out, plus<std::iter_value_t<I>>(), queue);
}
/// @}

/// @name `reduce` of `function(x)`, or of `function(x, y)`
/// @{
template <detail::device_iterator I, class Out, class F, detail::not_queue Operator>
void transform_reduce(I first, I last, Out out, const F& function, const Operator& op,
                      detail::optional_queue queue = {}) {
    detail::reduce_view(rill::views::transform(detail::range_of(first, last), detail::native(function)), out, op,
                        queue);
}
template <detail::device_iterator I, detail::device_iterator J, class Out, class F, detail::not_queue Operator>
void transform_reduce(I first, I last, J second, Out out, const F& function, const Operator& op,
                      detail::optional_queue queue = {}) {
    detail::reduce_view(
        rill::detail::pairwise(detail::range_of(first, last), detail::native(second), detail::native(function)), out,
        op, queue);
}
/// @}

/// @name The first key of each group of equal neighbours, and the fold of its values, in the type that `op` gives
/// @{
template <detail::device_iterator I, detail::device_iterator J, class KeysOut, class Out, detail::not_queue Operator,
          class... EqualAndQueue>
std::pair<KeysOut, Out> reduce_by_key(I first, I last, J values, KeysOut keys_out, Out out, const Operator& op,
                                      const EqualAndQueue&... rest) {
    const auto terms = detail::as_results_of<Operator>(first, last, values);
    return detail::call(rill::reduce_by_key, first, last, terms.begin(), keys_out, out, op, rest...);
}
template <detail::device_iterator I, detail::device_iterator J, class KeysOut, class Out>
std::pair<KeysOut, Out> reduce_by_key(I first, I last, J values, KeysOut keys_out, Out out,
                                      detail::optional_queue queue = {}) {
    return detail::call(rill::reduce_by_key, first, last, values, keys_out, out, std::plus<>{}, std::equal_to<>{},
                        queue);
}
/// @}

/// @name Running folds, computed in the type of the output, which may be the input
/// @{
template <detail::device_iterator I, detail::device_iterator Out, detail::not_queue Operator>
Out inclusive_scan(I first, I last, Out out, const Operator& op, detail::optional_queue queue = {}) {
    using T = detail::scanned_t<I, Out>;
    return detail::restored(rill::detail::run_scan<T>(rill::detail::scan_kind::inclusive, detail::range_of(first, last),
                                                      detail::native(out), nullptr, detail::native(op), queue));
}
template <detail::device_iterator I, detail::device_iterator Out>
Out inclusive_scan(I first, I last, Out out, detail::optional_queue queue = {}) {
    return compute::inclusive_scan(first, last, out, std::plus<>{}, queue);
}
template <detail::device_iterator I, detail::device_iterator Out>
Out partial_sum(I first, I last, Out out, detail::optional_queue queue = {}) {
    return compute::inclusive_scan(first, last, out, queue);
}
template <detail::device_iterator I, detail::device_iterator Out, detail::not_queue T, detail::not_queue Operator>
Out exclusive_scan(I first, I last, Out out, const T& init, const Operator& op, detail::optional_queue queue = {}) {
    return detail::call(rill::exclusive_scan, first, last, out, static_cast<detail::scanned_t<I, Out>>(init), op,
                        queue);
}
template <detail::device_iterator I, detail::device_iterator Out, detail::not_queue T>
Out exclusive_scan(I first, I last, Out out, const T& init, detail::optional_queue queue = {}) {
    return compute::exclusive_scan(first, last, out, init, std::plus<>{}, queue);
}
template <detail::device_iterator I, detail::device_iterator Out>
Out exclusive_scan(I first, I last, Out out, detail::optional_queue queue = {}) {
    return compute::exclusive_scan(first, last, out, detail::scanned_t<I, Out>{}, queue);
}
/// @}

} // namespace boost::compute
