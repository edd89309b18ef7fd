// Sorted ranges as multisets. The nth of several equal elements is the partner of the nth in the other range, as in
// `std::`. These calls wait, give the end of what they wrote, and need a byte of scratch memory for each element.
#pragma once

#include <rill/algorithm/find.hpp>
#include <rill/algorithm/merge.hpp>
#include <rill/algorithm/search.hpp>
#include <rill/engine/compact/compact.hpp>

namespace rill {
namespace detail {

/// The walk through two sorted ranges that steps past the lesser element, or past both if they are partners.
template <view A, view B, class Compare>
class partner_walk {
public:
    using flags = buffer_view<std::uint8_t>;

    partner_walk(const A& a, const B& b, const Compare& compare) : a_(a), b_(b), compare_(compare) {}

    /// Flags the elements of `a` that have a partner, and if asked those of `b`. Work-items walk equal pieces.
    std::pair<flags, flags> run(bool flags_b, const target& where) const {
        const auto cleared = [&](std::size_t size) {
            auto made = scratch_view<std::uint8_t>(where, size);
            if (size > 0) where.zero(*made.window().memory, 0, size);
            return made;
        };
        std::pair made(cleared(finite(a_.size())), cleared(flags_b ? finite(b_.size()) : 0));
        if (a_.size() == 0 || b_.size() == 0) return made;

        const std::size_t steps = a_.size() + b_.size(), piece = set_piece_size(steps, where.traits());
        const std::size_t tasks = divide_up(steps, 2 * piece);
        const auto starts = scratch_view<std::pair<std::size_t, std::size_t>>(where, 2 * tasks + 1);
        run_tasks(
            starts.size(), [&](const index& k) { starts.write({k}, place_after(rill::min(k * piece, steps))); },
            where.queue());

        const auto step = [&](const place& at) {
            const auto x = a_.read({at.first});
            const auto y = b_.read({at.second});
            const traced<bool> keeps_a = holds(compare_, y, x), keeps_b = holds(compare_, x, y);
            const auto are_partners = !(keeps_a | keeps_b);
            made.first.write({at.first}, are_partners);
            if (flags_b) made.second.write({at.second}, are_partners);
            return place(at.first + ((!keeps_a) | keeps_b), at.second + !keeps_b);
        };
        // The second bound holds anyway, unless the ranges are not sorted.
        const auto within = [&](const place& from, const place& to) {
            const place end(rill::min(to.first, from.first + 2 * piece), rill::min(to.second, from.second + 2 * piece));
            return [end](const place& at) { return traced<bool>((at.first < end.first) & (at.second < end.second)); };
        };
        // Each step waits for the one before, so two pieces are walked side by side.
        const auto walk_two = [&](const index& k) {
            const place low = starts.read({k + k}), middle = starts.read({k + k + 1});
            const auto in_low = within(low, middle), in_high = within(middle, starts.read({k + k + 2}));
            const auto rest = while_loop(
                std::pair(low, middle), [&](const auto& at) { return in_low(at.first) & in_high(at.second); },
                [&](const auto& at) {
                    return std::pair{step(at.first), step(at.second)};
                });
            while_loop(rest.first, in_low, step);
            while_loop(rest.second, in_high, step);
        };
        run_tasks(tasks, walk_two, where.queue());
        return made;
    }

private:
    using index = traced<std::size_t>;
    using place = std::pair<index, index>;

    /// Where the walk stands after `count` elements, or after one less if that would part two partners.
    place place_after(const index& count) const {
        const index least = count - rill::min(count, b_.size()), most = rill::min(count, a_.size());
        const auto is_merged = [&](const index& k) {
            return !holds(compare_, b_.read({count - 1 - least - k}), a_.read({least + k}));
        };
        const index i = least + partition_index(views::iota(std::size_t{0}), most - least, is_merged), j = count - i;
        return in_block<std::pair<std::size_t, std::size_t>>({}, [&] {
            if (j == b_.size()) return place(i, j);
            const auto is_from_b =
                in_block<bool>({}, [&] { return i == a_.size() || holds(compare_, b_.read({j}), a_.read({i})); });
            // If the next element has partners, this one and that at `j` are such a pair.
            const index near = i - is_from_b;
            if (near >= a_.size()) return place(i, j);
            const auto x = a_.read({near});
            const auto y = b_.read({j});
            if (holds(compare_, x, y) | holds(compare_, y, x)) return place(i, j);
            return place_among_equals(find_equal_range{}(a_, y, compare_), find_equal_range{}(b_, x, compare_), count);
        });
    }

    /// A merge takes equal elements from `a` first, and the walk takes them from both in step.
    static place place_among_equals(const place& in_a, const place& in_b, const index& count) {
        const index taken = count - in_a.first - in_b.first;
        const index pairs = rill::min(rill::min(in_a.second - in_a.first, in_b.second - in_b.first), taken / 2);
        const index most = where(pairs < taken / 2, taken - pairs, pairs);
        return {rill::min(in_a.first + most, in_a.second), rill::min(in_b.first + most, in_b.second)};
    }

    const A& a_;
    const B& b_;
    const Compare& compare_;
};

/// The elements of `range` whose flag is `wanted`.
template <view V, view Flags>
auto flagged(bool wanted, const V& range, const Flags& flags) {
    const auto is_wanted = [wanted](const auto& entry) { return std::get<1>(entry) == wanted; };
    return views::zip(range, flags) | views::filter(is_wanted) | views::transform(member<0>);
}

enum class set_operation : std::uint8_t { either, both, first_only, one_only };

inline constexpr std::array set_operation_names{"set_union", "set_intersection", "set_difference",
                                                "set_symmetric_difference"};

template <set_operation Operation>
struct set_function {
    template <sized_device_range A, sized_device_range B, device_output_iterator Out,
              function_object Compare = std::less<>>
    Out operator()(A&& first, B&& second, const Out& out, const Compare& compare = {},
                   optional_queue queue = {}) const {
        const call_scope call(set_operation_names[static_cast<std::size_t>(Operation)]);
        const auto a = view_of(first);
        const auto b = view_of(second);
        const auto before = sort_order_of(compare);
        const target where = target_among(queue, a, b, onward(out));
        const auto unpartnered = [&](const auto& range, const auto& flags) {
            const auto room = scratch_view<value_t<decltype(range)>>(where, range.size());
            return between(room.begin(), run_compact(flagged(false, range, flags), room.begin(), where.queue()));
        };
        if constexpr (Operation == set_operation::either) {
            const auto in_b = partner_walk(b, a, before).run(false, where).first;
            return merge_function{}(a, unpartnered(b, in_b), out, compare, where.queue());
        } else if constexpr (Operation == set_operation::one_only) {
            const auto [in_a, in_b] = partner_walk(a, b, before).run(true, where);
            const auto only_in_a = unpartnered(a, in_a);
            return merge_function{}(only_in_a, unpartnered(b, in_b), out, compare, where.queue());
        } else {
            const auto in_a = partner_walk(a, b, before).run(false, where).first;
            const auto kept = flagged(Operation == set_operation::both, a, in_a);
            if (share_memory(b, onward(out, a.size()))) require_apart(b, onward(out, run_count(kept, where.queue())));
            return run_compact(kept, out, where.queue());
        }
    }
};

template <set_operation Operation>
using set_algorithm = two_range_algorithm<comparing<set_function<Operation>>>;

struct includes_function {
    template <sized_device_range A, sized_device_range B, function_object Compare = std::less<>>
    [[nodiscard]] bool operator()(A&& whole, B&& part, const Compare& compare = {}, optional_queue queue = {}) const {
        const call_scope call("includes");
        const auto a = view_of(part);
        const auto b = view_of(whole);
        if (size_of(a) > size_of(b)) return false;
        const auto before = sort_order_of(compare);
        const target where = target_among(queue, a, b);
        return rill::all_of(partner_walk(a, b, before).run(false, where).first, std::identity{}, where.queue());
    }
};

} // namespace detail

/// `includes(whole, part, compare = std::less<>{})`: whether every element of `part` has a partner.
inline constexpr detail::two_range_algorithm<detail::comparing<detail::includes_function>> includes;

/// `set_union(first, second, out, compare = std::less<>{})`. It also needs scratch memory for a copy of `second`.
inline constexpr detail::set_algorithm<detail::set_operation::either> set_union;

/// `set_intersection(first, second, out, compare = std::less<>{})`.
inline constexpr detail::set_algorithm<detail::set_operation::both> set_intersection;

/// `set_difference(first, second, out, compare = std::less<>{})`.
inline constexpr detail::set_algorithm<detail::set_operation::first_only> set_difference;

/// `set_symmetric_difference(first, second, out, compare = std::less<>{})`. It also needs scratch memory for a copy of
/// both.
inline constexpr detail::set_algorithm<detail::set_operation::one_only> set_symmetric_difference;

} // namespace rill
