// The functions under <boost/compute/algorithm/detail/> that do a whole algorithm's job. Each names one way to do that,
// and here all run on the engine that serves the public algorithm.
#pragma once

#include <rill/compat/algorithm/fold.hpp>
#include <rill/compat/algorithm/order.hpp>
#include <rill/compat/random/distributions.hpp>

namespace boost::compute::detail {

#define RILL_DETAIL_ALIAS(r, target, name)                                                                             \
    template <class... Args>                                                                                           \
    auto name(Args&&... args) {                                                                                        \
        return target(std::forward<Args>(args)...);                                                                    \
    }
#define RILL_DETAIL_ALIASES(target, names) BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_ALIAS, target, names)

template <class I, class Compare>
I find_extrema(I first, I last, const Compare& compare, bool finds_least, optional_queue queue = {}) {
    return finds_least ? compute::min_element(first, last, compare, queue)
                       : compute::max_element(first, last, compare, queue);
}

template <class I, class Out, class T, class Operator>
Out scan(I first, I last, Out out, bool is_exclusive, const T& init, const Operator& op, optional_queue queue = {}) {
    return is_exclusive ? compute::exclusive_scan(first, last, out, init, op, queue)
                        : compute::inclusive_scan(first, last, out, op, queue);
}

/// Writes the indices of the elements for which `predicate` holds.
template <class I, class Out, class Predicate>
Out copy_index_if(I first, I last, Out out, const Predicate& predicate, optional_queue queue = {}) {
    namespace views = rill::views;
    const auto passes = [&](const auto&, const auto& x) { return rill::detail::holds(native(predicate), x); };
    const auto indices = views::enumerate(detail::range_of(first, last)) | views::filter(passes) |
                         views::transform(rill::detail::member<0>);
    return restored(rill::copy(indices, detail::native(out), queue));
}

template <class I, class J>
struct is_same_value_type : boost::is_same<std::iter_value_t<I>, std::iter_value_t<J>> {};

/// Gives the number of groups.
template <class I, class J, class KeysOut, class... Rest>
size_t serial_reduce_by_key(I first, I last, J values, KeysOut keys_out, const Rest&... rest) {
    return static_cast<size_t>(compute::reduce_by_key(first, last, values, keys_out, rest...).first - keys_out);
}

template <class I, class Out, class T, class Operator>
void serial_accumulate(I first, I last, Out out, T init, const Operator& op, optional_queue queue = {}) {
    compute::fill_n(out, 1, compute::accumulate(first, last, init, op, queue), queue);
}

/// A left fold from the first element, for any operator.
template <class I, class Out, class Operator>
void serial_reduce(I first, I last, Out out, const Operator& op, optional_queue queue = {}) {
    using T = typename result_of<Operator(std::iter_value_t<I>, std::iter_value_t<I>)>::type;
    if (first != last)
        detail::serial_accumulate(first + 1, last, out, static_cast<T>(read_element(first, queue)), op, queue);
}

/// Leaves the fold in the first element.
template <class I, class Operator>
void inplace_reduce(I first, I last, const Operator& op, optional_queue queue = {}) {
    compute::reduce(first, last, first, op, queue);
}

/// The first element for which `predicate` holds, if it holds for all from there on.
template <class I, class Predicate>
I binary_find(I first, I last, const Predicate& predicate, optional_queue queue = {}) {
    return compute::partition_point(first, last, compute::not1(predicate), queue);
}

/// @name Sorts that also take a flag: whether to ascend, or whether to be stable, which all of Rill's are
/// @{
template <class I>
void radix_sort(I first, I last, bool ascends, const command_queue& queue) {
    if (ascends) compute::sort(first, last, queue);
    else compute::sort(first, last, std::greater<>{}, queue);
}
template <class I>
void radix_sort(I first, I last, const command_queue& queue) {
    compute::sort(first, last, queue);
}
template <class I, class J>
void radix_sort_by_key(I first, I last, J values, bool ascends, const command_queue& queue) {
    if (ascends) compute::sort_by_key(first, last, values, queue);
    else compute::sort_by_key(first, last, values, std::greater<>{}, queue);
}
template <class I, class J>
void radix_sort_by_key(I first, I last, J values, const command_queue& queue) {
    compute::sort_by_key(first, last, values, queue);
}
template <class I, class Compare, std::same_as<bool> Flag>
void merge_sort_on_gpu(I first, I last, const Compare& compare, Flag, const command_queue& queue) {
    compute::sort(first, last, compare, queue);
}
template <class I, class Compare>
void merge_sort_on_gpu(I first, I last, const Compare& compare, const command_queue& queue) {
    compute::sort(first, last, compare, queue);
}
template <class I, class J, class Compare, std::same_as<bool> Flag>
void merge_sort_by_key_on_gpu(I first, I last, J values, const Compare& compare, Flag, const command_queue& queue) {
    compute::sort_by_key(first, last, values, compare, queue);
}
template <class I, class J, class Compare>
void merge_sort_by_key_on_gpu(I first, I last, J values, const Compare& compare, const command_queue& queue) {
    compute::sort_by_key(first, last, values, compare, queue);
}
/// @}

/// OpenCL C that sums the `TPB` elements of the local array `scratch` into its first. `lid` is the local id.
template <class T, bool IsNvidia>
struct ReduceBody {
    static std::string body() {
        return R"(
    for (uint left = TPB; left > 1; left -= left / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < left / 2) scratch[lid] += scratch[left - 1 - lid];
    }
)";
    }
};

template <class T>
struct is_radix_sortable : boost::integral_constant<bool, is_fundamental<T>::value && !is_vector_type<T>::value> {};

/// @name Fill with an engine's words, or with reals from `low` up to `high`
/// @{
template <class I, class Engine>
void random_fill(I first, I last, Engine& engine, const command_queue& queue) {
    engine.fill(first, last, queue);
}
template <class I>
void random_fill(I first, I last, std::iter_value_t<I> low, std::iter_value_t<I> high, const command_queue& queue) {
    default_random_engine engine(queue);
    uniform_real_distribution<std::iter_value_t<I>>(low, high).fill(first, last, engine, queue);
}
/// @}

// clang-format off
RILL_DETAIL_ALIASES(compute::copy, (copy_on_device)(copy_to_device)(copy_to_device_map)(copy_to_host)(copy_to_host_map))
RILL_DETAIL_ALIASES(compute::copy_async, (copy_on_device_async)(copy_to_device_async)(copy_to_host_async))
RILL_DETAIL_ALIASES(compute::count_if,
    (count_if_with_ballot)(count_if_with_reduce)(count_if_with_threads)(serial_count_if))
RILL_DETAIL_ALIASES(compute::find_if, (find_if_with_atomics))
RILL_DETAIL_ALIASES(compute::merge, (merge_with_merge_path)(serial_merge))
RILL_DETAIL_ALIASES(compute::reduce, (reduce_on_cpu)(reduce_on_gpu))
RILL_DETAIL_ALIASES(compute::reduce_by_key, (dispatch_reduce_by_key))
RILL_DETAIL_ALIASES(compute::sort, (merge_sort_on_cpu)(serial_insertion_sort))
RILL_DETAIL_ALIASES(compute::sort_by_key, (merge_sort_by_key_on_cpu)(serial_insertion_sort_by_key))
RILL_DETAIL_ALIASES(detail::find_extrema,
    (find_extrema_on_cpu)(find_extrema_with_atomics)(find_extrema_with_reduce)(serial_find_extrema))
RILL_DETAIL_ALIASES(detail::scan, (scan_on_cpu)(scan_on_gpu)(serial_scan))
RILL_DETAIL_ALIASES(detail::serial_reduce_by_key, (reduce_by_key_on_gpu)(reduce_by_key_with_scan))
// clang-format on
#undef RILL_DETAIL_ALIASES
#undef RILL_DETAIL_ALIAS

} // namespace boost::compute::detail
