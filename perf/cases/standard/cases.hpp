// Cases that are one call of an algorithm that Rill and std:: both have. Each is written once, for any library.
#pragma once

#include "shared_calls.hpp"

#include <algorithm>
#include <numeric>

namespace perf {

// Each case is a lambda that takes a library and then the operands' vectors. Thrust has the "contested" algorithms too.
// clang-format off
#define PERF_CONTESTED_ALGORITHMS(each) \
    each(adjacent_difference) each(all_of) each(any_of) each(copy_n) each(count) each(equal) each(fill_n) each(find) \
    each(find_if) each(find_if_not) each(for_each) each(is_partitioned) each(is_sorted) each(is_sorted_until) \
    each(max_element) each(min_element) each(minmax_element) each(mismatch) each(none_of) each(partition) \
    each(partition_copy) each(remove) each(remove_copy) each(remove_copy_if) each(remove_if) each(replace) \
    each(replace_copy) each(replace_copy_if) each(replace_if) each(reverse) each(set_difference) \
    each(set_intersection) each(set_symmetric_difference) each(set_union) each(stable_partition) each(stable_sort) \
    each(swap_ranges) each(transform) each(unique) each(unique_copy)
#define PERF_ALGORITHMS(each) \
    PERF_CONTESTED_ALGORITHMS(each) \
    each(adjacent_find) each(find_end) each(find_first_of) each(includes) each(inplace_merge) \
    each(lexicographical_compare) each(partial_sort) each(rotate) each(rotate_copy) each(search) each(search_n) \
    each(transform_exclusive_scan) each(transform_inclusive_scan) each(transform_reduce)
// clang-format on

// The library that gives the results which all others must match.
struct sequential {
    static auto partition_point(auto... args) { return std::partition_point(args...); }

#define PERF_CALL(name)                                                                                                \
    static auto name(auto... args) { return std::name(args...); }
    PERF_ALGORITHMS(PERF_CALL)
#undef PERF_CALL
};

template <class Library, class... Operands>
void enter(auto& contenders, std::string_view name, auto call) {
    enter_modelled<sequential, Library, Operands...>(contenders, name, call);
}

template <class L>
void add_searches(auto& c) {
    enter<L, words>(c, "max_element", [](auto l, auto& in) { return l.max_element(PERF_ALL(in)) - in.begin(); });
    enter<L, odd_words>(c, "find", [](auto l, auto& in) { return l.find(PERF_ALL(in), word{0}) - in.begin(); });
    enter<L, early_zero>(c, "find_early", [](auto l, auto& in) { return l.find(PERF_ALL(in), word{0}) - in.begin(); });
    enter<L, positions>(c, "is_sorted_until",
                        [](auto l, auto& in) { return l.is_sorted_until(PERF_ALL(in)) - in.begin(); });
    enter<L, odd_words>(c, "partition_point",
                        [](auto l, auto& in) { return l.partition_point(PERF_ALL(in), odd) - in.begin(); });
    enter<L, words>(c, "min_element", [](auto l, auto& in) { return l.min_element(PERF_ALL(in)) - in.begin(); });
    enter<L, words>(c, "minmax_element", [](auto l, auto& in) {
        const auto [least, greatest] = l.minmax_element(PERF_ALL(in));
        return greatest - least;
    });
    enter<L, odd_words>(c, "find_if", [](auto l, auto& in) { return l.find_if(PERF_ALL(in), even) - in.begin(); });
    enter<L, odd_words>(c, "find_if_not",
                        [](auto l, auto& in) { return l.find_if_not(PERF_ALL(in), odd) - in.begin(); });
    enter<L, odd_words>(c, "all_of", [](auto l, auto& in) { return l.all_of(PERF_ALL(in), odd); });
    enter<L, odd_words>(c, "any_of", [](auto l, auto& in) { return l.any_of(PERF_ALL(in), even); });
    enter<L, odd_words>(c, "none_of", [](auto l, auto& in) { return l.none_of(PERF_ALL(in), even); });
    enter<L, odd_words>(c, "is_partitioned", [](auto l, auto& in) { return l.is_partitioned(PERF_ALL(in), odd); });
    enter<L, odd_words, odd_words_again>(
        c, "mismatch", [](auto l, auto& a, auto& b) { return l.mismatch(PERF_ALL(a), b.begin()).first - a.begin(); });
    enter<L, odd_words, odd_words_again>(c, "equal",
                                         [](auto l, auto& a, auto& b) { return l.equal(PERF_ALL(a), b.begin()); });
    enter<L, positions>(c, "is_sorted", [](auto l, auto& in) { return l.is_sorted(PERF_ALL(in)); });
}

template <class L>
void add_maps(auto& c) {
    using out = output<word>;
    enter<L, words, out>(c, "copy_n",
                         [](auto l, auto& in, auto& to) { return l.copy_n(in.begin(), in.size(), to.begin()); });
    enter<L, out>(c, "fill_n", [](auto l, auto& to) { return l.fill_n(to.begin(), to.size(), word{42}); });
    enter<L, words, out>(c, "adjacent_difference",
                         [](auto l, auto& in, auto& to) { return l.adjacent_difference(PERF_ALL(in), to.begin()); });
    enter<L, in_place<words>>(c, "reverse", [](auto l, auto& data) { l.reverse(PERF_ALL(data)); });
    enter<L, in_place<words>>(c, "for_each", [](auto l, auto& data) { l.for_each(PERF_ALL(data), triple{}); });
    enter<L, words, odd_words, out>(c, "transform_two", [](auto l, auto& a, auto& b, auto& to) {
        return l.transform(PERF_ALL(a), b.begin(), to.begin(), std::plus<>{});
    });
    enter<L, in_place<words>>(c, "replace_if", [](auto l, auto& data) { l.replace_if(PERF_ALL(data), even, word{7}); });
    enter<L, in_place<bits>>(c, "replace", [](auto l, auto& data) { l.replace(PERF_ALL(data), word{0}, word{7}); });
    enter<L, in_place<words>, in_place<bits>>(
        c, "swap_ranges", [](auto l, auto& a, auto& b) { return l.swap_ranges(PERF_ALL(a), b.begin()); });
    enter<L, bits, out>(c, "replace_copy", [](auto l, auto& in, auto& to) {
        return l.replace_copy(PERF_ALL(in), to.begin(), word{0}, word{7});
    });
    enter<L, words, out>(c, "replace_copy_if", [](auto l, auto& in, auto& to) {
        return l.replace_copy_if(PERF_ALL(in), to.begin(), even, word{7});
    });
}

template <class L>
void add_folds_and_compactions(auto& c) {
    using out = output<word>;
    enter<L, bits>(c, "count", [](auto l, auto& in) { return l.count(PERF_ALL(in), word{0}); });
    enter<L, words, bits>(c, "transform_reduce",
                          [](auto l, auto& a, auto& b) { return l.transform_reduce(PERF_ALL(a), b.begin(), word{0}); });
    enter<L, words, out>(c, "transform_inclusive_scan", [](auto l, auto& in, auto& to) {
        return l.transform_inclusive_scan(PERF_ALL(in), to.begin(), std::plus<>{}, tripled);
    });
    enter<L, words, out>(c, "transform_exclusive_scan", [](auto l, auto& in, auto& to) {
        return l.transform_exclusive_scan(PERF_ALL(in), to.begin(), word{7}, std::plus<>{}, tripled);
    });
    enter<L, bits, out>(c, "unique_copy",
                        [](auto l, auto& in, auto& to) { return l.unique_copy(PERF_ALL(in), to.begin()); });
    enter<L, in_place<words>>(c, "stable_partition",
                              [](auto l, auto& data) { l.stable_partition(PERF_ALL(data), even); });
    enter<L, in_place<words>>(c, "remove_if", [](auto l, auto& data) { return l.remove_if(PERF_ALL(data), even); });
    enter<L, in_place<bits>>(c, "remove", [](auto l, auto& data) { return l.remove(PERF_ALL(data), word{0}); });
    enter<L, in_place<bits>>(c, "unique", [](auto l, auto& data) { return l.unique(PERF_ALL(data)); });
    enter<L, bits, out>(c, "remove_copy",
                        [](auto l, auto& in, auto& to) { return l.remove_copy(PERF_ALL(in), to.begin(), word{0}); });
    enter<L, words, out>(c, "remove_copy_if",
                         [](auto l, auto& in, auto& to) { return l.remove_copy_if(PERF_ALL(in), to.begin(), even); });
    enter<L, words, out, output<word, 1>>(c, "partition_copy", [](auto l, auto& in, auto& yes, auto& no) {
        const auto [yes_end, no_end] = l.partition_copy(PERF_ALL(in), yes.begin(), no.begin(), even);
        return no.begin() + std::min(yes_end - yes.begin(), no_end - no.begin());
    });
    // The order within each part is unspecified, so only the boundary is compared.
    enter<L, in_place<words>>(c, "partition",
                              [](auto l, auto& data) { return l.partition(PERF_ALL(data), even) - data.begin(); });
}

template <class L>
void add_orderings(auto& c) {
    using out = output<word>;
#define PERF_SET_OPERATION(name)                                                                                       \
    enter<L, sorted_sets, out>(c, #name, [](auto l, auto& in, auto& to) {                                              \
        return l.name(in.begin(), middle_of(in), middle_of(in), in.end(), to.begin());                                 \
    })
    PERF_SET_OPERATION(set_union);
    PERF_SET_OPERATION(set_intersection);
    PERF_SET_OPERATION(set_difference);
    PERF_SET_OPERATION(set_symmetric_difference);
#undef PERF_SET_OPERATION
    enter<L, in_place<words>>(c, "stable_sort", [](auto l, auto& data) { l.stable_sort(PERF_ALL(data)); });
}

// Adds the cases that Thrust can run too.
template <class Library>
void add_contested_cases(auto& c) {
    add_searches<Library>(c);
    add_maps<Library>(c);
    add_orderings<Library>(c);
    add_folds_and_compactions<Library>(c);
}

template <class L>
void add_all_cases(auto& c) {
    using out = output<word>;
    add_contested_cases<L>(c);
    enter<L, odd_words>(c, "search_n",
                        [](auto l, auto& in) { return l.search_n(PERF_ALL(in), 4, word{0}) - in.begin(); });
    enter<L, odd_words, absent_words>(c, "search", [](auto l, auto& in, auto& pattern) {
        return l.search(PERF_ALL(in), PERF_ALL(pattern)) - in.begin();
    });
    enter<L, odd_words, absent_words>(c, "find_end", [](auto l, auto& in, auto& pattern) {
        return l.find_end(PERF_ALL(in), PERF_ALL(pattern)) - in.begin();
    });
    enter<L, odd_words, absent_words>(c, "find_first_of", [](auto l, auto& in, auto& needles) {
        return l.find_first_of(PERF_ALL(in), PERF_ALL(needles)) - in.begin();
    });
    enter<L, odd_words, odd_words_again>(c, "lexicographical_compare", [](auto l, auto& a, auto& b) {
        return l.lexicographical_compare(PERF_ALL(a), PERF_ALL(b));
    });
    enter<L, positions>(c, "adjacent_find",
                        [](auto l, auto& in) { return l.adjacent_find(PERF_ALL(in)) - in.begin(); });
    enter<L, words, out>(c, "rotate_copy", [](auto l, auto& in, auto& to) {
        return l.rotate_copy(in.begin(), third_of(in), in.end(), to.begin());
    });
    enter<L, in_place<words>>(c, "rotate",
                              [](auto l, auto& data) { l.rotate(data.begin(), third_of(data), data.end()); });
    enter<L, positions, doubled_words>(c, "includes", [](auto l, auto& whole, auto& part) {
        return l.includes(PERF_ALL(whole), part.begin(), middle_of(part));
    });
    enter<L, in_place<sorted_sets>>(
        c, "inplace_merge", [](auto l, auto& data) { l.inplace_merge(data.begin(), middle_of(data), data.end()); });
    enter<L, in_place<words>>(c, "partial_sort", [](auto l, auto& data) {
        auto end = data.begin() + static_cast<std::ptrdiff_t>(data.size() / 100);
        l.partial_sort(data.begin(), end, data.end());
        return end;
    });
}

} // namespace perf
