// Each algorithm that waits for the device, without the wait.
#pragma once

#include <rill/algorithm/by_key.hpp>
#include <rill/algorithm/compact.hpp>
#include <rill/algorithm/compare.hpp>
#include <rill/algorithm/copy.hpp>
#include <rill/algorithm/evaluate.hpp>
#include <rill/algorithm/extremum.hpp>
#include <rill/algorithm/find.hpp>
#include <rill/algorithm/partition.hpp>
#include <rill/algorithm/permutation.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/algorithm/remove.hpp>
#include <rill/algorithm/search.hpp>
#include <rill/algorithm/segmented_sort.hpp>
#include <rill/algorithm/select.hpp>
#include <rill/algorithm/set.hpp>
#include <rill/algorithm/shuffle.hpp>
#include <rill/algorithm/subsequence.hpp>

/// These take the arguments of the algorithms of the same names, and only enqueue. Their results stay on the device. An
/// output that turns out too short is filled, and is an error at the next wait.
namespace rill::async {

/// @name Folds, which give a scalar
/// @{
inline constexpr detail::algorithm<detail::accumulate_function<detail::to_scalar>> accumulate;
inline constexpr detail::algorithm<detail::reduce_function<detail::to_scalar>> reduce;
inline constexpr detail::algorithm<detail::transform_reduce_function<detail::to_scalar>> transform_reduce;
inline constexpr detail::algorithm<detail::inner_product_function<detail::to_scalar>> inner_product;
inline constexpr detail::algorithm<detail::count_function<detail::to_scalar>> count;
inline constexpr detail::algorithm<detail::count_if_function<detail::to_scalar>> count_if;
/// @}

/// @name Tests, which give a `scalar<bool>`
/// @{
inline constexpr detail::algorithm<detail::quantifier_function<detail::quantifier::all, detail::to_scalar>> all_of;
inline constexpr detail::algorithm<detail::quantifier_function<detail::quantifier::any, detail::to_scalar>> any_of;
inline constexpr detail::algorithm<detail::quantifier_function<detail::quantifier::none, detail::to_scalar>> none_of;
inline constexpr detail::algorithm<detail::comparing<detail::is_sorted_function<detail::to_scalar>>> is_sorted;
inline constexpr detail::algorithm<detail::is_partitioned_function<detail::to_scalar>> is_partitioned;
inline constexpr detail::elementwise_algorithm<detail::equal_function<detail::to_scalar>> equal;
inline constexpr detail::two_range_algorithm<
    detail::comparing<detail::lexicographical_compare_function<detail::to_scalar>>>
    lexicographical_compare;
inline constexpr detail::search_algorithm<detail::find_any_equal, detail::to_scalar> binary_search;
inline constexpr detail::two_range_algorithm<detail::comparing<detail::includes_function<detail::to_scalar>>> includes;
inline constexpr detail::two_range_algorithm<detail::is_permutation_function<detail::to_scalar>> is_permutation;
inline constexpr detail::algorithm<detail::comparing<detail::step_permutation_function<true, detail::to_scalar>>>
    next_permutation;
inline constexpr detail::algorithm<detail::comparing<detail::step_permutation_function<false, detail::to_scalar>>>
    prev_permutation;
/// @}

/// @name Searches, which give the index of a position as a `scalar<std::size_t>`, or a pair of those. For the end, that
/// is the size
/// @{
inline constexpr detail::algorithm<detail::find_function<detail::to_scalar>> find;
inline constexpr detail::algorithm<detail::find_if_function<true, detail::to_scalar>> find_if;
inline constexpr detail::algorithm<detail::find_if_function<false, detail::to_scalar>> find_if_not;
inline constexpr detail::algorithm<detail::equating<detail::adjacent_find_function<detail::to_scalar>>> adjacent_find;
inline constexpr detail::algorithm<detail::comparing<detail::is_sorted_until_function<detail::to_scalar>>>
    is_sorted_until;
inline constexpr detail::elementwise_algorithm<detail::mismatch_function<detail::to_scalar>> mismatch;
inline constexpr detail::algorithm<detail::comparing<detail::extreme_element_function<false, detail::to_scalar>>>
    min_element;
inline constexpr detail::algorithm<detail::comparing<detail::extreme_element_function<true, detail::to_scalar>>>
    max_element;
inline constexpr detail::algorithm<detail::comparing<detail::minmax_element_function<detail::to_scalar>>>
    minmax_element;
inline constexpr detail::search_algorithm<detail::find_lower_bound, detail::to_scalar> lower_bound;
inline constexpr detail::search_algorithm<detail::find_upper_bound, detail::to_scalar> upper_bound;
inline constexpr detail::search_algorithm<detail::find_equal_range, detail::to_scalar> equal_range;
inline constexpr detail::algorithm<detail::partition_point_function<detail::to_scalar>> partition_point;
inline constexpr detail::two_range_algorithm<detail::equating<detail::occurrence_function<false, detail::to_scalar>>>
    search;
inline constexpr detail::two_range_algorithm<detail::equating<detail::occurrence_function<true, detail::to_scalar>>>
    find_end;
inline constexpr detail::algorithm<detail::equating<detail::search_n_function<detail::to_scalar>>> search_n;
inline constexpr detail::two_range_algorithm<detail::equating<detail::find_first_of_function<detail::to_scalar>>>
    find_first_of;
inline constexpr detail::algorithm<detail::partition_function<detail::to_scalar>> partition;
inline constexpr auto stable_partition = partition;
/// @}

/// @name Algorithms that give the range which they wrote or kept, or a pair of those
/// @{
inline constexpr detail::algorithm<detail::copy_if_function<detail::to_scalar>> copy_if;
inline constexpr detail::algorithm<detail::transform_if_function<detail::to_scalar>> transform_if;
inline constexpr detail::algorithm<detail::expand_function<detail::to_scalar>> expand;
inline constexpr detail::algorithm<detail::remove_function<detail::to_scalar>> remove;
inline constexpr detail::algorithm<detail::remove_if_function<detail::to_scalar>> remove_if;
inline constexpr detail::algorithm<detail::remove_copy_function<detail::to_scalar>> remove_copy;
inline constexpr detail::algorithm<detail::remove_copy_if_function<detail::to_scalar>> remove_copy_if;
inline constexpr detail::algorithm<detail::equating<detail::unique_function<detail::to_scalar>>> unique;
inline constexpr detail::algorithm<detail::equating<detail::unique_copy_function<detail::to_scalar>>> unique_copy;
inline constexpr detail::algorithm<detail::equating<detail::unique_by_key_function<detail::to_scalar>>> unique_by_key;
inline constexpr detail::algorithm<detail::partition_copy_function<detail::to_scalar>> partition_copy;
inline constexpr detail::keyed_algorithm<detail::reduce_by_key_function<detail::to_scalar>, std::plus<>,
                                         std::equal_to<>>
    reduce_by_key;
inline constexpr detail::keyed_algorithm<detail::run_length_encode_function<detail::to_scalar>, std::equal_to<>>
    run_length_encode;
inline constexpr detail::set_algorithm<detail::uniting, detail::to_scalar> set_union;
inline constexpr detail::set_algorithm<detail::intersecting, detail::to_scalar> set_intersection;
inline constexpr detail::set_algorithm<detail::subtracting, detail::to_scalar> set_difference;
inline constexpr detail::set_algorithm<detail::differing, detail::to_scalar> set_symmetric_difference;
inline constexpr detail::set_by_key_algorithm<detail::uniting, detail::to_scalar> set_union_by_key;
inline constexpr detail::set_by_key_algorithm<detail::intersecting, detail::to_scalar> set_intersection_by_key;
inline constexpr detail::set_by_key_algorithm<detail::subtracting, detail::to_scalar> set_difference_by_key;
inline constexpr detail::set_by_key_algorithm<detail::differing, detail::to_scalar> set_symmetric_difference_by_key;
inline constexpr detail::algorithm<detail::comparing<detail::top_k_function<detail::to_scalar>, std::greater<>>> top_k;
inline constexpr detail::comparing<detail::partial_sort_copy_function<detail::to_scalar>> partial_sort_copy;
inline constexpr detail::two_range_algorithm<
    detail::comparing<detail::segmented_top_k_function<detail::to_scalar>, std::greater<>>>
    segmented_top_k;
inline constexpr detail::algorithm<detail::sample_function<detail::to_scalar>> sample;
inline constexpr detail::algorithm<detail::device_copy_function<detail::to_scalar>> copy;
/// @}

/// @name Algorithms that give nothing
/// @{
inline constexpr detail::middle_algorithm<detail::comparing<detail::nth_element_function<detail::to_scalar>>>
    nth_element;
inline constexpr detail::middle_algorithm<detail::comparing<detail::partial_sort_function<detail::to_scalar>>>
    partial_sort;
inline constexpr detail::two_range_algorithm<detail::comparing<detail::segmented_sort_function<detail::to_scalar>>>
    segmented_sort;
inline constexpr detail::two_range_algorithm<
    detail::comparing<detail::segmented_sort_by_key_function<detail::to_scalar>>>
    segmented_sort_by_key;
/// @}

} // namespace rill::async
