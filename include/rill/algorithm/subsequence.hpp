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
traced<bool> holds_for_all(std::size_t first, std::size_t last, const Test& test) {
    const auto goes_on = [&](const auto& k) { return k < last && test(k); };
    return while_loop(fixed(first), goes_on, [](const auto& k) { return k + 1; }) == last;
}

/// Each work-item tries one start, and reads on only if the first elements agree.
template <bool Last>
struct occurrence_function {
    template <sized_device_range R, sized_device_range Pattern, function_object Equal = std::equal_to<>>
    [[nodiscard]] iterator_t<R> operator()(R&& range, Pattern&& wanted, const Equal& equal = {},
                                           optional_queue queue = {}) const {
        const call_scope call(Last ? "find_end" : "search");
        const auto text = view_of(range);
        const auto pattern = view_of(wanted);
        const std::size_t size = size_of(text), length = size_of(pattern);
        if (length == 0 || length > size) return advanced(range.begin(), length == 0 && !Last ? 0 : size);

        const auto matches = [&](const auto& start, const auto& x) {
            const auto agrees = [&](const auto& k) { return holds(equal, text.read({start + k}), pattern.read({k})); };
            return holds(equal, x, pattern.read({})) && holds_for_all(1, length, agrees);
        };
        const auto may_match = [&](const auto& first, const auto& last) {
            return holds(equal, first, pattern.read({})) & holds(equal, last, pattern.read({length - 1}));
        };
        const std::size_t starts = size - length + 1;
        const auto in_turn = [](const auto& tried) {
            if constexpr (Last) return views::reverse(tried);
            else return tried;
        };
        const auto firsts = views::take(text, starts), lasts = views::drop(text, length - 1);
        const std::size_t tried =
            run_find(in_turn(views::enumerate(firsts)) | views::filter(on_both(matches)),
                     in_turn(views::zip(firsts, lasts)) | views::filter(on_both(may_match)), queue);
        return advanced(range.begin(), tried == starts ? size : Last ? starts - 1 - tried : tried);
    }
};

struct search_n_function {
    template <sized_device_range R, std::integral Count, plain_value T = value_t<R>,
              function_object Equal = std::equal_to<>>
    [[nodiscard]] iterator_t<R> operator()(R&& range, Count count, const T& value, const Equal& equal = {},
                                           optional_queue queue = {}) const {
        const call_scope call("search_n");
        const std::size_t size = size_of(range), length = count_or_none(count);
        if (length <= longest_tried || length > size)
            return occurrence_function<false>{}(range, views::repeat(fetched(value), std::min(length, size + 1)), equal,
                                                queue);

        const auto matches = [&equal, wanted = fetched(value)](const auto& x) { return holds(equal, x, lift(wanted)); };
        const target where = target_of(view_of(range), queue);
        for (std::size_t part = std::max(4 * length, least_scanned);; part *= 8) {
            const auto front = views::take(range, part);
            const std::size_t last = end_of_first_run(make_transform{}(front, matches), length, where);
            if (last < front.size()) return advanced(range.begin(), last + 1 - length);
            if (part >= size) return advanced(range.begin(), size);
        }
    }

private:
    /// Trying every start may cost the length for each element, so longer runs are measured by a scan.
    static constexpr std::size_t longest_tried = 32, least_scanned = std::size_t{1} << 20;

    /// The index of the first flag that ends `length` true ones, or else the size.
    template <view Flags>
    static std::size_t end_of_first_run(const Flags& flags, std::size_t length, const target& where) {
        using index = std::size_t;
        const auto next_start = [](const auto& entry) {
            return rill::where(std::get<1>(entry), index{0}, std::get<0>(entry) + 1);
        };
        const auto is_long = [&](const auto& entry, const auto&, const auto& start) {
            return std::get<0>(entry) + 1 - start >= length;
        };
        const auto ends = scratch_view<bool>(where, flags.size());
        run_item_scan<std::tuple<index, bool>, index, bool>(tuning_row::scan, views::enumerate(flags), ends, nullptr,
                                                            next_start, rill::max(_1, _2), is_long, where.queue());
        return index_where(ends, std::identity{}, where.queue());
    }
};

struct find_first_of_function {
    template <sized_device_range R, sized_device_range Needles, function_object Equal = std::equal_to<>>
    [[nodiscard]] iterator_t<R> operator()(R&& range, Needles&& needles, const Equal& equal = {},
                                           optional_queue queue = {}) const {
        const call_scope call("find_first_of");
        // Needles are tried in batches, so that a few need no loop and a CPU can vectorise.
        constexpr std::size_t batch = 8;
        const std::size_t count = size_of(needles);
        if (count == 0) return advanced(range.begin(), size_of(range));
        const auto is_needle = [&](const auto& x) {
            const auto lacks = [&](const traced<std::size_t>& number) {
                traced<bool> found;
                for (std::size_t k = 0; k < batch; ++k)
                    found =
                        found | holds(equal, x,
                                      view_of(needles).read({rill::min(number * fixed(batch) + fixed(k), count - 1)}));
                return !found;
            };
            return !(count <= batch ? lacks({}) : holds_for_all(0, divide_up(count, batch), lacks));
        };
        return find_if_function<true>{}(range, is_needle, queue);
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
inline constexpr detail::algorithm<detail::equating<detail::search_n_function>> search_n;

/// `find_first_of(range, needles, equal = std::equal_to<>{})` tries every needle on each element.
inline constexpr detail::two_range_algorithm<detail::equating<detail::find_first_of_function>> find_first_of;

} // namespace rill
