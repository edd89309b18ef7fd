// Algorithms that part the elements that satisfy a predicate from the rest, in one pass and keeping their order.
#pragma once

#include <rill/algorithm/algorithm.hpp>
#include <rill/engine/compact/compact.hpp>
#include <rill/engine/restore.hpp>
#include <rill/range/reorder.hpp>

namespace rill {
namespace detail {

/// Gives the number of elements that satisfy `predicate`.
template <view V, class Predicate, view Yes, view No>
std::size_t split_by(const V& range, const Predicate& predicate, const Yes& yes, const No& no, const target& where) {
    using checked [[maybe_unused]] = result_t<Predicate, value_t<V>>;
    const auto judge = [&](const position& at) {
        const auto x = range.read(at);
        return std::pair(holds(predicate, x), x);
    };
    return run_split<value_t<V>>(range.size(), judge, yes, no, where.queue());
}

struct partition_copy_function {
    template <sized_device_range R, device_output_iterator Yes, device_output_iterator No, function_object Predicate>
    std::pair<Yes, No> operator()(R&& range, const Yes& out_true, const No& out_false, const Predicate& predicate,
                                  optional_queue queue = {}) const {
        const call_scope call("partition_copy");
        const std::size_t size = size_of(range);
        const auto yes = onward(out_true, size);
        const auto no = onward(out_false, size);
        if (size == 0) return {out_true, out_false};
        const target where = target_among(queue, view_of(range), yes, no);
        const auto split = [&](const auto& in) { return split_by(in, predicate, yes, no, where); };
        const std::size_t count = with_input_apart(view_of(range), where, split, yes, no);
        std::pair ends(end_of_written(out_true, count, "the first output"),
                       end_of_written(out_false, size - count, "the second output"));
        require_outputs_apart(yes, count, no, size - count);
        return ends;
    }
};

struct partition_function {
    template <writable_device_range R, function_object Predicate>
    iterator_t<R> operator()(R&& range, const Predicate& predicate, optional_queue queue = {}) const {
        const call_scope call("partition");
        const auto data = to_rearrange(range, queue);
        if (data.size() == 0) return range.begin();
        const target where = target_of(data, queue);
        const auto parted = scratch_view<value_t<R>>(where, data.size());
        const std::size_t count = split_by(data, predicate, parted, views::reverse(parted), where);
        restoring_on_failure(data, parted, where, [&] {
            copy_elements(views::take(parted, count), views::take(data, count), where.queue());
            run_map(views::reverse(parted), views::drop(data, count), where.queue());
        });
        return advanced(range.begin(), count);
    }
};

} // namespace detail

/// `partition(range, predicate)` gives the start of those that fail it. It needs scratch memory for one copy.
inline constexpr detail::algorithm<detail::partition_function> partition;

/// The same as `partition`, which is stable.
inline constexpr auto stable_partition = partition;

/// `partition_copy(range, out_true, out_false, predicate)` gives both ends. An output that turns out too short is
/// filled, and then the error names the size needed.
inline constexpr detail::algorithm<detail::partition_copy_function> partition_copy;

} // namespace rill
