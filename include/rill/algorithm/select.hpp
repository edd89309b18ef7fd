// Selection: parts of the order that `sort` would give, for a few passes over the data.
//
// A sorted sample yields two pivots that almost surely enclose the rank wanted, and only what lies between them is
// sorted. Ties go by position, so equal elements are no harder than distinct ones. These calls wait for the device.
#pragma once

#include <rill/algorithm/sort.hpp>
#include <rill/codegen/math.hpp>
#include <rill/engine/compact.hpp>

namespace rill {
namespace detail {

/// Below this size, sorting everything takes less time than the launches of a selection.
inline constexpr std::size_t least_selected_size = std::size_t{1} << 16;

template <view V, class Compare>
class sorted_sample {
public:
    using T = value_t<V>;

    sorted_sample(const V& range, const Compare& compare, const target& where)
        : range_(range), compare_(compare), size_(std::min(range.size() / 16, std::size_t{1} << 16)),
          values_(scratch_view<T>(where, size_)), positions_(scratch_view<std::size_t>(where, size_)) {
        const auto draw = [&, stride = range.size() / size_](const auto& k) {
            const auto at = k * stride + math::mul_hi(k * std::size_t{0x9e3779b97f4a7c15}, stride);
            return std::tuple(range.read({at}), at);
        };
        run_map(views::iota(std::size_t{0}, size_) | views::transform(draw), views::zip(values_, positions_),
                where.queue());
        sort_by_key_function{}(values_, positions_.begin(), compare, where.queue());
    }

    /// The ranks in the sample between which the element of `rank` in the range lies, but for four standard deviations.
    std::pair<std::size_t, std::size_t> ranks_around(std::size_t rank) const {
        const double share = static_cast<double>(rank) / static_cast<double>(range_.size());
        const double expected = share * static_cast<double>(size_), margin = 4 * std::sqrt(expected * (1 - share)) + 8;
        return {static_cast<std::size_t>(std::max(expected - margin, 0.0)),
                static_cast<std::size_t>(expected + margin)};
    }

    /// The elements of the range, in their order, that are in band 0 (before the first `low` of the sample have
    /// passed), 2 (after the first `high` have), or else 1.
    auto band(int wanted, std::size_t low, std::size_t high) const {
        const auto is_past = [this, before = sort_order_of<T>(compare_)](const auto& entry, std::size_t count) {
            const traced<std::size_t> rank(std::clamp<std::size_t>(count, 1, size_) - 1);
            const auto pivot = values_.read({rank});
            const auto &i = std::get<0>(entry), &x = std::get<1>(entry);
            const auto later = where(before(x, pivot), 0, before(pivot, x) | (positions_.read({rank}) < i));
            return where(traced<bool>(count == 0), 1, where(traced<bool>(count > size_), 0, later));
        };
        const auto is_wanted = [=](const auto& entry) { return is_past(entry, low) + is_past(entry, high) == wanted; };
        return views::enumerate(range_) | views::filter(is_wanted) |
               views::transform([](const auto& entry) { return std::get<1>(entry); });
    }

private:
    V range_;
    const Compare& compare_;
    std::size_t size_;
    buffer_view<T> values_;
    buffer_view<std::size_t> positions_;
};

struct nth_element_function {
    template <writable_device_range V, function_object Compare = std::less<>>
    void operator()(const V& range, std::size_t nth, const Compare& compare = {}, optional_queue queue = {}) const {
        if (nth == range.size()) return;
        if (range.size() < least_selected_size) return sort_function{}(range, compare, queue);

        const target where = target_of(range, queue);
        const auto copy = scratch_copy(range, where);
        const sorted_sample sample(copy, compare, where);
        const auto [low, high] = sample.ranks_around(nth);
        const auto wanted = advanced(range.begin(), nth);
        auto first = range.begin();
        for (int band = 0; band < 3; ++band) {
            const auto last = run_compact(sample.band(band, low, high), first, queue);
            if (first <= wanted && wanted < last) sort_function{}(between(first, last), compare, queue);
            first = last;
        }
    }
};

struct partial_sort_function {
    template <writable_device_range V, function_object Compare = std::less<>>
    void operator()(const V& range, std::size_t middle, const Compare& compare = {}, optional_queue queue = {}) const {
        if (middle == 0) return;
        const bool selects = range.size() >= least_selected_size && middle < range.size() / 2;
        if (selects) nth_element_function{}(range, middle, compare, queue);
        sort_function{}(slice(range, 0, selects ? middle : range.size()), compare, queue);
    }
};

struct top_k_function {
    template <sized_device_range R, std::integral Count, device_output_iterator Out,
              function_object Compare = std::greater<>>
    Out operator()(R&& range, Count k, const Out& out, const Compare& compare = {}, optional_queue queue = {}) const {
        const auto in = view_of(range);
        const std::size_t count = std::min(finite(in.size()), checked_count(k, "the k of top_k"));
        const auto written = counted(out, count, "the output");
        if (count == 0) return out;

        const target where = target_of(views::zip(in, written), queue);
        const auto kept = candidates(in, count, compare, where);
        sort_function{}(kept, compare, where.queue());
        copy_elements(slice(kept, 0, count), written, where.queue());
        return advanced(out, count);
    }

private:
    /// A copy of some of `in`, in order, that has the first `count` of its sorted elements among them.
    template <view V, class Compare>
    static buffer_view<value_t<V>> candidates(const V& in, std::size_t count, const Compare& compare,
                                              const target& where) {
        if (in.size() >= least_selected_size && count < in.size() / 2) {
            const sorted_sample sample(in, compare, where);
            const auto leading = sample.band(1, 0, sample.ranks_around(count).second);
            if (const std::size_t size = run_count(leading, where.queue()); size >= count) {
                const auto kept = scratch_view<value_t<V>>(where, size);
                run_compact(leading, kept.begin(), where.queue());
                return kept;
            }
        }
        return scratch_copy(in, where);
    }
};

struct partial_sort_copy_function {
    template <sized_device_range R, writable_device_range Out, function_object Compare = std::less<>>
    auto operator()(R&& range, Out&& out, const Compare& compare = {}, optional_queue queue = {}) const {
        return top_k_function{}(range, view_of(out).size(), view_of(out).begin(), compare, queue);
    }

    template <device_iterator I, device_output_iterator Out, function_object Compare = std::less<>>
    Out operator()(const I& first, const I& last, const Out& out, const Out& out_last, const Compare& compare = {},
                   optional_queue queue = {}) const {
        return top_k_function{}(between(first, last), between(out, out_last).size(), out, compare, queue);
    }
};

} // namespace detail

/// `nth_element(range, nth, compare = std::less<>{})` needs scratch memory for one copy of the range.
inline constexpr detail::middle_algorithm<detail::comparing<detail::nth_element_function>> nth_element;

/// `partial_sort(range, middle, compare = std::less<>{})`.
inline constexpr detail::middle_algorithm<detail::comparing<detail::partial_sort_function>> partial_sort;

/// `partial_sort_copy(range, out_range, compare = std::less<>{})` gives the end of what it wrote.
inline constexpr detail::comparing<detail::partial_sort_copy_function> partial_sort_copy;

/// `top_k(range, k, out, compare = std::greater<>{})` writes the first `k` elements of the sorted range, or all if
/// there are fewer, and gives the end. By default those are the largest. Ties go by position.
inline constexpr detail::algorithm<detail::comparing<detail::top_k_function, std::greater<>>> top_k;

} // namespace rill
