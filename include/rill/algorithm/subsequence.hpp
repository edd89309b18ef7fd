// Searches for several elements at once. They stop soon after the first hit, and give the end if there is none.
#pragma once

#include <rill/algorithm/find.hpp>
#include <rill/engine/scan/scan.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/range/reorder.hpp>
#include <rill/range/zip.hpp>

namespace rill {
namespace detail {

/// Whether `test(k)` holds for every `k` from `first` up to `last`.
template <class Test>
traced<bool> holds_for_all(std::size_t first, const auto& last, const Test& test) {
    const auto goes_on = [&](const auto& k) { return k < last && test(k); };
    return while_loop(fixed(first), goes_on, [](const auto& k) { return k + 1; }) == last;
}

/// Each work-item tries one start, and reads on only if the first elements agree.
template <bool Last, class Form = to_caller>
struct occurrence_function {
    template <indexed_device_range R, indexed_device_range Pattern, function_object Equal = std::equal_to<>>
    [[nodiscard]] found_t<Form, R> operator()(R&& range, Pattern&& wanted, const Equal& equal = {},
                                              optional_queue queue = {}) const {
        const call_scope call(Last ? "find_end" : "search");
        const auto text = view_of(range);
        const auto pattern = view_of(wanted);
        const auto size = usable_in<Form>(size_of(text), queue);
        const auto length = usable_in<Form>(size_of(pattern), queue);

        const auto matches = [&](const auto& start, const auto& x) {
            const auto agrees = [&](const auto& k) { return holds(equal, text.read({start + k}), pattern.read({k})); };
            return holds(equal, x, pattern.read({})) && holds_for_all(1, value_of(length), agrees);
        };
        const auto may_match = [&](const auto& first, const auto& last) {
            return holds(equal, first, pattern.read({})) &
                   holds(equal, last, pattern.read({value_of(minus(length, 1))}));
        };
        // An empty pattern has no start to try.
        const auto starts = minus(size + 1, length) * shorter(length, 1);
        const auto in_turn = [](const auto& tried) {
            if constexpr (Last) return views::reverse(tried);
            else return tried;
        };
        const auto firsts = views::take(text, starts);
        const auto lasts = views::drop(text, minus(length, 1));
        const auto start_at = [&](const auto& tried, const auto& all) {
            const auto if_none = value_of(size * (Last ? 1 : shorter(length, 1)));
            return rill::where(tried == all, if_none, Last ? all - 1 - tried : tried);
        };
        return position_at(range.begin(), run_find<Form, std::size_t>(
                                              in_turn(views::enumerate(firsts)) | views::filter(on_both(matches)),
                                              in_turn(views::zip(firsts, lasts)) | views::filter(on_both(may_match)),
                                              start_at, queue));
    }
};

template <class Form = to_caller>
struct search_n_function {
    template <indexed_device_range R, std::integral Count, plain_value T = value_t<R>,
              function_object Equal = std::equal_to<>>
    [[nodiscard]] found_t<Form, R> operator()(R&& range, Count count, const T& value, const Equal& equal = {},
                                              optional_queue queue = {}) const {
        const call_scope call("search_n");
        const std::size_t size = most_of(size_of(range)), length = count_or_none(count);
        if (length <= longest_tried || length > size)
            return occurrence_function<false, Form>{}(range, views::repeat(fetched(value), std::min(length, size + 1)),
                                                      equal, queue);

        const auto matches = [&equal, wanted = fetched(value)](const auto& x) { return holds(equal, x, lift(wanted)); };
        const target where = target_of(view_of(range), queue);
        for (std::size_t part = Form::waits ? std::max(4 * length, least_scanned) : size;; part *= 8) {
            const auto first = start_of_first_run(make_transform{}(views::take(range, part), matches), length, where);
            if constexpr (Form::waits)
                if (first == part && part < size) continue;
            return position_at(range.begin(), first);
        }
    }

private:
    /// Trying every start may cost the length for each element, so longer runs are measured by a scan.
    static constexpr std::size_t longest_tried = 32, least_scanned = std::size_t{1} << 20;

    /// The index of the first of `length` true flags in a row, or else the size.
    template <view Flags>
    static result_in<Form, std::size_t> start_of_first_run(const Flags& flags, std::size_t length,
                                                           const target& where) {
        using index = std::size_t;
        const auto next_start = [](const auto& entry) {
            return rill::where(std::get<1>(entry), index{0}, std::get<0>(entry) + 1);
        };
        const auto is_long = [&](const auto& entry, const auto&, const auto& start) {
            return std::get<0>(entry) + 1 - start >= length;
        };
        const auto ends = scratch_view<bool>(where, length_of(flags));
        run_item_scan<std::tuple<index, bool>, index, bool>(tuning_row::scan, views::enumerate(flags), ends, nullptr,
                                                            next_start, rill::max(_1, _2), is_long, where.queue());
        const auto start = [&](const auto& last, const auto& size) {
            return rill::where(last < size, last + 1 - length, size);
        };
        return find_where<Form, index>(ends, std::identity{}, start, where.queue());
    }
};

template <class Form = to_caller>
struct find_first_of_function {
    template <indexed_device_range R, indexed_device_range Needles, function_object Equal = std::equal_to<>>
    [[nodiscard]] found_t<Form, R> operator()(R&& range, Needles&& needles, const Equal& equal = {},
                                              optional_queue queue = {}) const {
        const call_scope call("find_first_of");
        // Needles are tried in batches, so that a few need no loop and a CPU can vectorise.
        constexpr std::size_t batch = 8;
        const auto count = size_of(needles);
        const auto is_needle = [&](const auto& x) {
            const auto lacks = [&](const traced<std::size_t>& number) {
                traced<bool> found;
                for (std::size_t k = 0; k < batch; ++k)
                    found = found | holds(equal, x,
                                          view_of(needles).read({rill::min(number * fixed(batch) + fixed(k),
                                                                           value_of(minus(count, 1)))}));
                return !found;
            };
            const bool is_one_batch = extent(count).least() > 0 && most_of(count) <= batch;
            return !(is_one_batch ? lacks({}) : holds_for_all(0, value_of(divide_up(count, batch)), lacks));
        };
        return find_if_function<true, Form>{}(range, is_needle, queue);
    }
};

} // namespace detail

/// `search(range, pattern, equal = std::equal_to<>{})`: where the pattern first starts. As in `std::`, the worst case
/// costs the product of the sizes.
inline constexpr detail::two_range_algorithm<detail::equating<detail::occurrence_function<false>>> search;

/// `find_end(range, pattern, equal = std::equal_to<>{})`: where the pattern last starts. It searches from the end.
inline constexpr detail::two_range_algorithm<detail::equating<detail::occurrence_function<true>>> find_end;

/// `search_n(range, count, value, equal = std::equal_to<>{})`: where `count` such elements first stand in a row. For a
/// count above 32 it needs a byte of scratch memory for each element that it looks at.
inline constexpr detail::algorithm<detail::equating<detail::search_n_function<>>> search_n;

/// `find_first_of(range, needles, equal = std::equal_to<>{})` tries every needle on each element.
inline constexpr detail::two_range_algorithm<detail::equating<detail::find_first_of_function<>>> find_first_of;

} // namespace rill
