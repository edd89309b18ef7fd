// Algorithms that separate the elements that satisfy a predicate from the rest, in one pass and keeping their order.
#pragma once

#include <rill/algorithm/algorithm.hpp>
#include <rill/engine/compact/compact.hpp>
#include <rill/engine/restore.hpp>
#include <rill/range/reorder.hpp>

namespace rill {
namespace detail {

/// Gives the number of elements that satisfy `predicate`.
template <class Form, view V, class Predicate, view Yes, view No>
typename Form::length split_by(const V& range, const Predicate& predicate, const Yes& yes, const No& no,
                               const target& where) {
    using checked [[maybe_unused]] = result_t<Predicate, value_t<V>>;
    const auto judge = [&](const position& at) {
        const auto x = range.read(at);
        return std::pair(holds(predicate, x), x);
    };
    return run_split<Form, value_t<V>>(length_of(range), judge, yes, no, where.queue());
}

template <class Form = to_caller>
struct partition_copy_function {
    template <indexed_device_range R, device_output_iterator Yes, device_output_iterator No, function_object Predicate>
    std::pair<packed_t<Form, Yes>, packed_t<Form, No>> operator()(R&& range, const Yes& out_true, const No& out_false,
                                                                  const Predicate& predicate,
                                                                  optional_queue queue = {}) const {
        const call_scope call("partition_copy");
        const auto size = usable_in<Form>(size_of(range), queue);
        const auto yes = onward(out_true, most_of(size));
        const auto no = onward(out_false, most_of(size));
        if (is_none(size))
            return {end_after(out_true, typename Form::length{}), end_after(out_false, typename Form::length{})};
        if constexpr (!Form::waits) require_outputs_apart(yes, size, no, size);
        const target where = target_among(queue, view_of(range), yes, no);
        const auto split = [&](const auto& in) { return split_by<Form>(in, predicate, yes, no, where); };
        const auto count = with_input_apart(view_of(range), where, split, yes, no);
        const auto rest =
            Form::waits ? minus(size, count) : shorter(minus(size, count), usable_in<Form>(length_of(no), queue));
        std::pair ends(end_of_written(out_true, count, "the first output"),
                       end_of_written(out_false, rest, "the second output"));
        if constexpr (Form::waits) require_outputs_apart(yes, count, no, rest);
        return ends;
    }
};

template <class Form = to_caller>
struct partition_function {
    template <writable_indexed_range R, function_object Predicate>
    found_t<Form, R> operator()(R&& range, const Predicate& predicate, optional_queue queue = {}) const {
        const call_scope call("partition");
        const auto data = to_rearrange(range, queue);
        if (is_none(length_of(data))) return position_at(range.begin(), result_in<Form, std::size_t>{});
        const target where = target_of(data, queue);
        const auto parted = scratch_view<value_t<R>>(where, length_of(data));
        const auto count = split_by<Form>(data, predicate, parted, views::reverse(parted), where);
        restoring_on_failure(data, parted, where, [&] {
            copy_elements(views::take(parted, count), views::take(data, count), where.queue());
            run_map(views::reverse(parted), views::drop(data, count), where.queue());
        });
        return position_at(range.begin(), count, where.queue());
    }
};

} // namespace detail

/// `partition(range, predicate)` gives the start of those that fail it. It needs scratch memory for one copy.
inline constexpr detail::algorithm<detail::partition_function<>> partition;

/// The same as `partition`, which is stable.
inline constexpr auto stable_partition = partition;

/// `partition_copy(range, out_true, out_false, predicate)` gives both ends. An output that turns out too short is
/// filled, and then the error names the size needed.
inline constexpr detail::algorithm<detail::partition_copy_function<>> partition_copy;

} // namespace rill
