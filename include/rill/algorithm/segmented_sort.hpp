// Sorts of the elements between each two neighbouring offsets. They wait to learn the longest segment, by which they
// choose their passes. Those of `rill::async` make all passes.
#pragma once

#include <rill/algorithm/copy.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/algorithm/sort.hpp>
#include <rill/range/flat_map.hpp>
#include <rill/trace/debugging.hpp>

namespace rill {
namespace detail {

/// The part of the range that the segments cover, and the length of the longest segment.
template <any_length Length>
struct offsets_survey {
    Length first, count;
    std::size_t longest;
};

/// Checks that the offsets ascend within `size` elements. If they do not, a call that waits throws; any other notes an
/// error on the device and gives a `count` of zero.
template <class Form, view Offsets, any_length Length>
offsets_survey<typename Form::length> survey_offsets(const Offsets& offsets, const Length& size, optional_queue queue) {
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
    const auto found = reduce_function<Form>{}(
        views::zip(offsets, views::drop(offsets, 1)) | views::transform(facts),
        std::tuple(limits::max(), std::int64_t{0}, std::int64_t{0}, std::int64_t{0}), join, queue);
    if constexpr (Form::waits) {
        const auto [first, last, shortest, longest] = found;
        if (const std::size_t elements = known(size, queue); first < 0 || std::cmp_greater(last, elements)) {
            // An unsigned offset from 2^63 up was surveyed as a negative one.
            using shown = std::conditional_t<std::is_signed_v<value_t<Offsets>>, std::int64_t, std::uint64_t>;
            refuse_call("one of the offsets is ", static_cast<shown>(first < 0 ? first : last), ", but the range has ",
                        elements, " elements");
        }
        if (shortest < 0) refuse_call("the offsets must ascend, and one is ", -shortest, " below the one before it");
        const auto origin = static_cast<std::size_t>(std::min(first, last));
        return {origin, static_cast<std::size_t>(last) - origin, static_cast<std::size_t>(longest)};
    } else {
        const auto judge = [&] {
            const auto [first, last, shortest, longest] = *found;
            const auto origin = cast<std::size_t>(rill::min(first, last)), end = cast<std::size_t>(last);
            const traced<bool> are_sound((first >= 0) & (end <= value_of(size)) & (shortest >= 0));
            expect(are_sound, "the offsets must ascend within the range");
            return std::pair(rill::where(are_sound, origin, std::size_t{0}),
                             rill::where(are_sound, end - origin, std::size_t{0}));
        };
        const auto span = evaluate<Form, std::pair<std::size_t, std::size_t>>(judge, queue);
        return {as_length(size_in<0>(span), most_of(size)), as_length(size_in<1>(span), most_of(size)), most_of(size)};
    }
}

/// Sorts each segment of `data`. If only one has elements, that may be left to `sort_part(first, count)`.
/// `has_alike_ties` says that elements which compare equal are identical, so their order does not matter.
template <class Form, view V, view Offsets, class Compare, class SortPart>
void sort_segments(const V& data, const Offsets& offsets, const Compare& compare, const SortPart& sort_part,
                   bool has_alike_ties, optional_queue queue) {
    if (capacity_of(offsets) < 2) return;
    const target where = target_of(data, queue);
    if constexpr (Form::waits)
        if (try_sort_few_segments(data, compare, offsets, where)) return;
    const auto survey = survey_offsets<Form>(offsets, length_of(data), where.queue());
    if (survey.longest < 2) return;
    if constexpr (Form::waits)
        if (survey.longest == survey.count) return sort_part(survey.first, survey.count);
    const auto from_origin = offsets | views::transform([origin = survey.first](const auto& at) {
                                 return cast<std::size_t>(at) - value_of(origin);
                             });
    run_merge_sort(slice(data, survey.first, survey.count), compare,
                   segments<view_t<decltype(from_origin)>>{from_origin, survey.longest}, queue, has_alike_ties);
}

template <class Form = to_caller>
struct segmented_sort_function {
    template <writable_indexed_range R, offsets_range Offsets, function_object Compare = std::less<>>
    void operator()(R&& range, Offsets&& offsets, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("segmented_sort");
        const auto data = to_rearrange(range, queue);
        const auto sort_part = [&](std::size_t first, std::size_t count) {
            sort_function{}(slice(data, first, count), compare, queue);
        };
        const bool has_alike_ties = std::integral<value_t<R>> && order_of<value_t<R>>(compare) != sort_order::unknown;
        sort_segments<Form>(data, view_of(offsets), compare, sort_part, has_alike_ties, queue);
    }
};

template <class Form = to_caller>
struct segmented_sort_by_key_function {
    template <writable_indexed_range R, offsets_range Offsets, device_output_iterator Values,
              function_object Compare = std::less<>>
    void operator()(R&& range, Offsets&& offsets, const Values& first_value, const Compare& compare = {},
                    optional_queue queue = {}) const {
        const call_scope call("segmented_sort_by_key");
        const auto keys = to_rearrange(range, queue);
        const auto values = to_rearrange(raw_of(counted(first_value, length_of(keys), "the range of values")), queue);
        require_apart(keys, values, "the keys overlap the values");
        const auto sort_part = [&](std::size_t first, std::size_t count) {
            sort_by_key_function{}(slice(keys, first, count), advanced(first_value, first), compare, queue);
        };
        sort_segments<Form>(views::zip(keys, values), view_of(offsets), by_key(compare), sort_part, false, queue);
    }
};

template <class Form = to_caller>
struct segmented_top_k_function {
    template <indexed_device_range R, offsets_range Offsets, std::integral Count, device_output_iterator Out,
              function_object Compare = std::greater<>>
    packed_t<Form, Out> operator()(R&& range, Offsets&& offsets, Count k, const Out& out, const Compare& compare = {},
                                   optional_queue queue = {}) const {
        const call_scope call("segmented_top_k");
        const std::size_t most = checked_count(k, "the k of segmented_top_k");
        const target where = target_among(queue, view_of(range), view_of(offsets));
        const auto sorted = scratch_copy(view_of(range), where);
        const auto ends = scratch_copy(view_of(offsets), where); // the output may overlap them
        segmented_sort_function<Form>{}(sorted, ends, compare, where.queue());

        const auto count = [&](const auto& begin, const auto& end) { // bad offsets may get this far
            const auto first = cast<std::size_t>(begin), last = cast<std::size_t>(end);
            return rill::where((first <= last) & (last <= value_of(length_of(sorted))), rill::min(last - first, most),
                               std::size_t{0});
        };
        const auto best = [sorted](const auto& begin, const auto&, const auto& rank) {
            return sorted.read({begin + rank});
        };
        return device_copy_function<Form>{}(views::flat_map(views::zip(ends, views::drop(ends, 1)), count, best), out,
                                            where.queue());
    }
};

} // namespace detail

/// `segmented_sort(range, offsets, compare = std::less<>{})`. The offsets must ascend.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::segmented_sort_function<>>> segmented_sort;

/// `segmented_sort_by_key(keys, offsets, values, compare = std::less<>{})` also moves each value with its key.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::segmented_sort_by_key_function<>>>
    segmented_sort_by_key;

/// `segmented_top_k(range, offsets, k, out, compare = std::greater<>{})` writes the first `k` of each sorted segment,
/// or all of a shorter one, without gaps. It gives the end of what it wrote.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::segmented_top_k_function<>, std::greater<>>>
    segmented_top_k;

} // namespace rill
