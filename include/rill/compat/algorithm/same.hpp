// The algorithms whose parameters are those of Rill's iterator forms. Each ends in an optional queue.
#pragma once

#include <rill/compat/algorithm/forwarding.hpp>

#include <rill/algorithm/compact.hpp>
#include <rill/algorithm/compare.hpp>
#include <rill/algorithm/extremum.hpp>
#include <rill/algorithm/find.hpp>
#include <rill/algorithm/merge.hpp>
#include <rill/algorithm/partition.hpp>
#include <rill/algorithm/permutation.hpp>
#include <rill/algorithm/rearrange.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/algorithm/remove.hpp>
#include <rill/algorithm/replace.hpp>
#include <rill/algorithm/search.hpp>
#include <rill/algorithm/select.hpp>
#include <rill/algorithm/set.hpp>
#include <rill/algorithm/sort.hpp>
#include <rill/algorithm/subsequence.hpp>

#include <boost/preprocessor/seq/for_each.hpp>

namespace boost::compute {

#define RILL_DETAIL_SAME(r, _, name)                                                                                   \
    template <detail::device_iterator I, class... Args>                                                                \
    auto name(const I& first, const I& last, const Args&... args) {                                                    \
        return detail::call(rill::name, first, last, args...);                                                         \
    }
// clang-format off
BOOST_PP_SEQ_FOR_EACH(RILL_DETAIL_SAME, ~,
    (adjacent_difference)(adjacent_find)(all_of)(any_of)(binary_search)(copy_if)(count)(count_if)(equal)(equal_range)
    (find)(find_end)(find_if)(find_if_not)(includes)(inner_product)(inplace_merge)(iota)(is_partitioned)
    (is_permutation)(is_sorted)(lexicographical_compare)(lower_bound)(max_element)(merge)(min_element)(mismatch)
    (next_permutation)(none_of)(nth_element)(partition)(partition_copy)(partition_point)(prev_permutation)
    (remove)(remove_if)(replace)(replace_copy)(reverse)(reverse_copy)(rotate)(rotate_copy)
    (search)(search_n)(set_difference)(set_intersection)(set_symmetric_difference)(set_union)(sort)
    (sort_by_key)(stable_partition)(stable_sort)(stable_sort_by_key)(swap_ranges)(transform_if)(unique)(unique_copy)
    (upper_bound))
// clang-format on
#undef RILL_DETAIL_SAME

} // namespace boost::compute
