// Sorts of the elements between each two neighbouring offsets. They wait to learn the longest segment, by which they
// choose their passes.
#pragma once

#include <rill/algorithm/copy.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/algorithm/sort.hpp>
#include <rill/range/flat_map.hpp>

namespace rill {
namespace detail {

struct offsets_survey {
    std::int64_t first, last, longest;
};

/// Refuses two or more offsets unless they ascend within `size` elements.
template <view Offsets>
offsets_survey survey_offsets(const Offsets& offsets, std::size_t size, optional_queue queue) {
    using limits = std::numeric_limits<std::int64_t>;
    const auto facts = [](const auto& ends) {
        const auto begin = cast<std::int64_t>(std::get<0>(ends)), end = cast<std::int64_t>(std::get<1>(ends));
        return std::tuple(rill::min(begin, end), rill::max(begin, end), end - begin, end - begin);
    };
    const auto join = [](const auto& a, const auto& b) {
        using std::get;
        return std::tuple(rill::min(get<0>(a), get<0>(b)), rill::max(get<1>(a), get<1>(b)),
                          rill::min(get<2>(a), get<2>(b)), rill::max(get<3>(a), get<3>(b)));
    };
    const auto [first, last, shortest, longest] =
        rill::reduce(views::zip(offsets, views::drop(offsets, 1)) | views::transform(facts),
                     std::tuple(limits::max(), limits::min(), limits::max(), limits::min()), join, queue);
    if (first < 0 || std::cmp_greater(last, size))
        refuse("the offsets run from ", first, " to ", last, ", but the range has ", size, " elements");
    if (shortest < 0) refuse("the offsets must ascend, and one is ", -shortest, " below the one before it");
    return {first, last, longest};
}

/// Sorts each segment of `data`. If only one has elements, that is left to `sort_part(first, count)`.
template <view V, view Offsets, class Compare, class SortPart>
void sort_segments(const V& data, const Offsets& offsets, const Compare& compare, const SortPart& sort_part,
                   optional_queue queue) {
    if (offsets.size() < 2) return;
    const auto [first, last, longest] = survey_offsets(offsets, data.size(), target_of(data, queue).queue());
    if (longest < 2) return;

    const auto origin = static_cast<std::size_t>(first), count = static_cast<std::size_t>(last - first);
    if (longest == last - first) return sort_part(origin, count);
    const auto from_origin =
        offsets | views::transform([origin](const auto& at) { return cast<std::size_t>(at) - origin; });
    run_merge_sort(slice(data, origin, count), compare,
                   segments<view_t<decltype(from_origin)>>{from_origin, static_cast<std::size_t>(longest)}, queue);
}

template <class R>
concept offsets_range = sized_device_range<R> && std::integral<value_t<R>>;

struct segmented_sort_function {
    template <writable_device_range R, offsets_range Offsets, function_object Compare = std::less<>>
    void operator()(R&& range, Offsets&& offsets, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("segmented_sort");
        const auto data = to_rearrange(range, queue);
        const auto sort_part = [&](std::size_t first, std::size_t count) {
            sort_function{}(slice(data, first, count), compare, queue);
        };
        sort_segments(data, view_of(offsets), sort_order_of(compare), sort_part, queue);
    }
};

struct segmented_sort_by_key_function {
    template <writable_device_range R, offsets_range Offsets, device_output_iterator Values,
              function_object Compare = std::less<>>
    void operator()(R&& range, Offsets&& offsets, const Values& first_value, const Compare& compare = {},
                    optional_queue queue = {}) const {
        const call_scope call("segmented_sort_by_key");
        const auto keys = to_rearrange(range, queue);
        const auto values = to_rearrange(raw_of(counted(first_value, keys.size(), "the range of values")), queue);
        require_apart(keys, values, "the keys overlap the values");
        const auto sort_part = [&](std::size_t first, std::size_t count) {
            sort_by_key_function{}(slice(keys, first, count), advanced(first_value, first), compare, queue);
        };
        const auto order = sort_order_of(compare);
        sort_segments(views::zip(keys, values), view_of(offsets), by_key(order), sort_part, queue);
    }
};

struct segmented_top_k_function {
    template <sized_device_range R, offsets_range Offsets, std::integral Count, device_output_iterator Out,
              function_object Compare = std::greater<>>
    Out operator()(R&& range, Offsets&& offsets, Count k, const Out& out, const Compare& compare = {},
                   optional_queue queue = {}) const {
        const call_scope call("segmented_top_k");
        const std::size_t most = checked_count(k, "the k of segmented_top_k");
        const target where = target_among(queue, view_of(range), view_of(offsets));
        const auto sorted = scratch_copy(view_of(range), where);
        const auto ends = scratch_copy(view_of(offsets), where); // the output may overlap them
        segmented_sort_function{}(sorted, ends, compare, where.queue());

        const auto count = [most](const auto& begin, const auto& end) {
            return rill::min(cast<std::size_t>(end - begin), most);
        };
        const auto best = [sorted](const auto& begin, const auto&, const auto& rank) {
            return sorted.read({begin + rank});
        };
        return copy_function{}(views::flat_map(views::zip(ends, views::drop(ends, 1)), count, best), out,
                               where.queue());
    }
};

} // namespace detail

/// `segmented_sort(range, offsets, compare = std::less<>{})`. The offsets must ascend.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::segmented_sort_function>> segmented_sort;

/// `segmented_sort_by_key(keys, offsets, values, compare = std::less<>{})` also moves each value with its key.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::segmented_sort_by_key_function>>
    segmented_sort_by_key;

/// `segmented_top_k(range, offsets, k, out, compare = std::greater<>{})` writes the first `k` of each sorted segment,
/// or all of a shorter one, without gaps. It gives the end of what it wrote.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::segmented_top_k_function, std::greater<>>>
    segmented_top_k;

} // namespace rill
