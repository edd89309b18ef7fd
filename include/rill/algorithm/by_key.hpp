// Folds within each group of equal neighbouring keys, in one pass however long the groups are. Like the scans, they
// regroup but never swap operands, and group the same way from run to run.
#pragma once

#include <rill/algorithm/forms.hpp>
#include <rill/engine/group_fold/group_fold.hpp>
#include <rill/engine/scan/scan.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/range/adjacent.hpp>
#include <rill/range/counts.hpp>
#include <rill/range/transform.hpp>
#include <rill/range/zip.hpp>

namespace rill {
namespace detail {

/// Scans the values as `T`, starting anew wherever `starts` holds. With an `init`, the scan is exclusive.
template <class T, view Starts, view Values, view Out, class Operator>
void scan_groups(const Starts& starts, const Values& values, const Out& out, const T* init, const Operator& op,
                 const target& where) {
    using item = std::pair<std::uint32_t, T>; // the padding after a bool would take it out of NVIDIA's registers
    const auto term = [&](const traced_t<item>& x) {
        if (!init) return x;
        const auto started = [&] { return x.first ? convert<T>(detail::invoke(op, lift(*init), x.second)) : x.second; };
        return traced_t<item>(x.first, in_block<T>({}, started));
    };
    const auto outcome = [&](const auto& x, const auto& before, const auto& after) {
        return init ? select<T>(x.first, *init, before.second) : after.second;
    };
    run_item_scan<item, item, T>(tuning_row::keyed_scan, views::zip(starts, values), out, nullptr, term,
                                 restarting<T, std::bit_or<>>(op), outcome, where.queue());
}

template <class T, view Keys, device_iterator Values, device_output_iterator Out, class Equal, class Operator>
mapped_t<Out, Keys> scan_by_key(const Keys& keys, const Values& first_value, const Out& out, const T* init,
                                const Equal& equal, const Operator& op, optional_queue queue) {
    const auto values = counted(first_value, length_of(keys), "the range of values");
    const auto written = output_at(out, length_of(views::zip(keys, values)));
    if (is_none(length_of(keys))) return end_after(out, length_of(keys));

    const target where = target_among(queue, keys, values, written);
    const auto scan = [&](const auto& intact_keys) {
        scan_groups(make_transform{}(with_heads(intact_keys, equal), member<0>), values, written, init, op, where);
    };
    with_input_apart(keys, where, scan, written);
    return end_after(out, length_of(keys));
}

struct inclusive_scan_by_key_function {
    template <indexed_device_range R, device_iterator Values, device_output_iterator Out,
              function_object Equal = std::equal_to<>, function_object Operator = std::plus<>>
    mapped_t<Out, R> operator()(R&& keys, const Values& values, const Out& out, const Equal& equal = {},
                                const Operator& op = {}, optional_queue queue = {}) const {
        const call_scope call("inclusive_scan_by_key");
        return scan_by_key<typename Values::value_type>(view_of(keys), values, out, nullptr, equal, op, queue);
    }
};

struct exclusive_scan_by_key_function {
    template <indexed_device_range R, device_iterator Values, device_output_iterator Out, plain_value T,
              function_object Equal = std::equal_to<>, function_object Operator = std::plus<>>
    mapped_t<Out, R> operator()(R&& keys, const Values& values, const Out& out, T init, const Equal& equal = {},
                                const Operator& op = {}, optional_queue queue = {}) const {
        const call_scope call("exclusive_scan_by_key");
        return scan_by_key(view_of(keys), values, out, &init, equal, op, queue);
    }

    template <indexed_device_range R, device_iterator Values, device_output_iterator Out>
    mapped_t<Out, R> operator()(R&& keys, const Values& values, const Out& out, optional_queue queue = {}) const {
        return (*this)(keys, values, out, typename Values::value_type{}, std::equal_to<>{}, std::plus<>{}, queue);
    }
};

/// Gives the number of groups, also if the outputs are too short for them.
template <class Form, view Keys, view Values, view Heads, view Folds, class Operator, class Equal>
typename Form::length fold_by_key(const Keys& keys, const Values& values, const Heads& heads, const Folds& folds,
                                  const Operator& op, const Equal& equal, optional_queue queue) {
    if (is_none(length_of(keys))) return 0;
    require_room_apart<Form>(heads, folds, capacity_of(keys));
    const target where = target_among(queue, keys, values, heads, folds);
    const auto with_keys = [&](const auto& intact_keys) {
        const auto with_values = [&](const auto& terms) {
            return run_group_fold<Form>(with_heads(intact_keys, equal), terms, heads, folds, op, where);
        };
        return with_input_apart(values, where, with_values, heads, folds);
    };
    return with_input_apart(keys, where, with_keys, heads, folds);
}

template <class F>
inline constexpr bool is_equality = false;
template <class T>
inline constexpr bool is_equality<std::equal_to<T>> = true;

template <class Form = to_caller>
struct reduce_by_key_function {
    template <indexed_device_range R, device_iterator Values, device_output_iterator KeysOut,
              device_output_iterator ValuesOut, function_object Operator = std::plus<>,
              function_object Equal = std::equal_to<>>
    std::pair<packed_t<Form, KeysOut>, packed_t<Form, ValuesOut>>
    operator()(R&& range, const Values& first_value, const KeysOut& keys_out, const ValuesOut& values_out,
               const Operator& op = {}, const Equal& equal = {}, optional_queue queue = {}) const {
        static_assert(!is_equality<Operator> || std::same_as<typename Values::value_type, bool>,
                      "rill: reduce_by_key takes the operator for the values first, and then the equality of keys");
        const call_scope call("reduce_by_key");
        const auto size = size_of(range);
        const auto values = counted(first_value, size, "the range of values");
        const auto groups = fold_by_key<Form>(view_of(range), values, onward(keys_out, most_of(size)),
                                              onward(values_out, most_of(size)), op, equal, queue);
        return ends_of_columns(keys_out, values_out, groups);
    }
};

template <class Form = to_caller>
struct run_length_encode_function {
    template <indexed_device_range R, device_output_iterator Out, device_output_iterator Lengths,
              function_object Equal = std::equal_to<>>
    std::pair<packed_t<Form, Out>, packed_t<Form, Lengths>> operator()(R&& range, const Out& out,
                                                                       const Lengths& lengths, const Equal& equal = {},
                                                                       optional_queue queue = {}) const {
        const call_scope call("run_length_encode");
        using given = typename Lengths::value_type;
        using length = std::conditional_t<std::integral<given>, given, std::size_t>;
        const std::size_t most = most_of(size_of(range));
        const auto encode = [&](auto one, const auto& to) {
            const auto groups = fold_by_key<Form>(view_of(range), views::repeat(one, most), onward(out, most), to,
                                                  std::plus<>{}, equal, queue);
            return ends_of_columns(out, lengths, groups);
        };
        const auto room = onward(lengths, most);
        if constexpr (most_count<given>() < unbounded)
            if (most > most_count<given>())
                return encode(std::size_t{1}, counts_view<std::size_t, view_t<decltype(room)>>(room, most));
        return encode(length{1}, room);
    }
};

template <class Function, class... Defaults>
using keyed_algorithm = algorithm<with_defaults<Function, Defaults...>>;

} // namespace detail

/// `inclusive_scan_by_key(keys, values, out, equal = std::equal_to<>{}, op = std::plus<>{})` computes in the type of
/// the values, and gives the end of what it wrote. The output may be the values or the keys.
inline constexpr detail::keyed_algorithm<detail::inclusive_scan_by_key_function, std::equal_to<>, std::plus<>>
    inclusive_scan_by_key;

/// `exclusive_scan_by_key(keys, values, out, init = {}, equal = std::equal_to<>{}, op = std::plus<>{})` starts each
/// group from `init`, and computes in its type.
inline constexpr detail::keyed_algorithm<detail::exclusive_scan_by_key_function, std::equal_to<>, std::plus<>>
    exclusive_scan_by_key;

/// `reduce_by_key(keys, values, keys_out, values_out, op = std::plus<>{}, equal = std::equal_to<>{})` writes the first
/// key of each group and the fold of its values, computed in their type, and gives both ends. Outputs that turn out too
/// short are filled, and then the error names the size needed.
inline constexpr detail::keyed_algorithm<detail::reduce_by_key_function<>, std::plus<>, std::equal_to<>> reduce_by_key;

/// `run_length_encode(range, out, lengths, equal = std::equal_to<>{})` writes the first element of each group and its
/// length, and gives both ends.
inline constexpr detail::keyed_algorithm<detail::run_length_encode_function<>, std::equal_to<>> run_length_encode;

} // namespace rill
