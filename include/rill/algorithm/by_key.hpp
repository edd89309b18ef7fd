// Folds within each group of equal neighbouring keys, in one pass however long the groups are. Like the scans, they
// regroup but never swap operands, and group the same way from run to run.
#pragma once

#include <rill/algorithm/forms.hpp>
#include <rill/engine/scan.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/range/adjacent.hpp>
#include <rill/range/transform.hpp>
#include <rill/range/zip.hpp>

namespace rill {
namespace detail {

/// Joins two stretches, each a pair of its group heads (a flag or a count) and the fold of its values since the last.
template <class T, class Operator>
auto restarting(const Operator& op) {
    using checked [[maybe_unused]] = result_t<Operator, T, T>;
    return [&op]<class Heads, class Fold>(const std::pair<Heads, Fold>& a, const std::pair<Heads, Fold>& b) {
        const auto fold = select<T>(b.first, b.second, detail::invoke(op, a.second, b.second));
        if constexpr (std::same_as<Heads, traced<bool>>) return std::pair(a.first | b.first, fold);
        else return std::pair(a.first + b.first, fold);
    };
}

/// Scans the values as `T`. With an `init`, the scan is exclusive.
template <class T, view Keys, device_iterator Values, device_output_iterator Out, class Equal, class Operator>
Out scan_by_key(const Keys& keys, const Values& first_value, const Out& out, const T* init, const Equal& equal,
                const Operator& op, optional_queue queue) {
    using item = std::pair<bool, T>;
    const auto values = counted(first_value, keys.size(), "the range of values");
    const auto written = counted(out, keys.size(), "the output");
    if (keys.size() == 0) return out;

    const auto flagged = [](const auto& entry) { return std::pair(std::get<0>(entry).first, std::get<1>(entry)); };
    const auto term = [&](const traced_t<item>& x) {
        if (!init) return x;
        return traced_t<item>(x.first, select<T>(x.first, detail::invoke(op, lift(*init), x.second), x.second));
    };
    const auto outcome = [&](const auto& x, const auto& before, const auto& after) {
        return init ? select<T>(x.first, *init, before.second) : after.second;
    };
    const target where = target_among(queue, keys, values, written);
    const auto scan = [&](const auto& intact_keys) {
        const auto items = make_transform{}(views::zip(with_heads(intact_keys, equal), values), flagged);
        run_item_scan<item, item, T>(engine::keyed_scan, items, written, nullptr, term, restarting<T>(op), outcome,
                                     where.queue());
    };
    with_input_apart(keys, where, scan, written);
    return advanced(out, keys.size());
}

struct inclusive_scan_by_key_function {
    template <sized_device_range R, device_iterator Values, device_output_iterator Out,
              function_object Equal = std::equal_to<>, function_object Operator = std::plus<>>
    Out operator()(R&& keys, const Values& values, const Out& out, const Equal& equal = {}, const Operator& op = {},
                   optional_queue queue = {}) const {
        return scan_by_key<typename Values::value_type>(view_of(keys), values, out, nullptr, equal, op, queue);
    }
};

struct exclusive_scan_by_key_function {
    template <sized_device_range R, device_iterator Values, device_output_iterator Out, plain_value T,
              function_object Equal = std::equal_to<>, function_object Operator = std::plus<>>
    Out operator()(R&& keys, const Values& values, const Out& out, T init, const Equal& equal = {},
                   const Operator& op = {}, optional_queue queue = {}) const {
        return scan_by_key(view_of(keys), values, out, &init, equal, op, queue);
    }

    template <sized_device_range R, device_iterator Values, device_output_iterator Out>
    Out operator()(R&& keys, const Values& values, const Out& out, optional_queue queue = {}) const {
        return (*this)(keys, values, out, typename Values::value_type{}, std::equal_to<>{}, std::plus<>{}, queue);
    }
};

/// An output that hands each `T` and its position to a function.
template <class T, class Write>
struct sink_view : view_base {
    using value_type = T;
    static constexpr bool writable = true;
    Write write;
};

/// Each head writes its key, and the fold of the group before it. Gives the number of groups, also if the outputs are
/// too short for them.
template <class Count, view Keys, view Values, view KeysOut, view ValuesOut, class Operator, class Equal>
std::size_t reduce_groups(const Keys& keys, const Values& values, const KeysOut& keys_out, const ValuesOut& values_out,
                          const Operator& op, const Equal& equal, const target& where) {
    using T = value_t<Values>;
    using item = std::tuple<std::pair<bool, value_t<Keys>>, T>;
    using sum = std::pair<Count, T>;
    using step = std::tuple<item, sum, sum>;
    const mailbox result(where, sizeof(Count));
    const auto room = static_cast<Count>(std::min(keys_out.size(), values_out.size()));

    const auto write_fold = [&](const traced_t<sum>& so_far) {
        const traced<Count> group = so_far.first - fixed(Count{1});
        if_then(group < room, [&] { write_converted(values_out, {group}, so_far.second); });
    };
    const auto write = [&](const position& at, const traced_t<step>& taken) {
        const auto& head = std::get<0>(std::get<0>(taken));
        const auto &before = std::get<1>(taken), &after = std::get<2>(taken);
        if_then(head.first & (before.first < room), [&] { write_converted(keys_out, {before.first}, head.second); });
        if_then(head.first, [&] { write_fold(before); });
        if_then(at.i == keys.size() - 1, [&] {
            write_fold(after);
            memory_window<Count>{result.memory(), 0, 1}.store({}, after.first);
        });
    };
    const auto term = [](const auto& x) { return std::pair(std::get<0>(x).first, std::get<1>(x)); };
    const auto outcome = [](const auto&... parts) { return std::tuple(parts...); };
    const sum none{};
    run_item_scan<item, sum, step>(engine::keyed_scan, views::zip(with_heads(keys, equal), values),
                                   sink_view<step, decltype(write)>{{}, write}, &none, term, restarting<T>(op), outcome,
                                   where.queue());
    return result.collect<Count>();
}

struct reduce_by_key_function {
    template <sized_device_range R, device_iterator Values, device_output_iterator KeysOut,
              device_output_iterator ValuesOut, function_object Operator = std::plus<>,
              function_object Equal = std::equal_to<>>
    std::pair<KeysOut, ValuesOut> operator()(R&& range, const Values& first_value, const KeysOut& keys_out,
                                             const ValuesOut& values_out, const Operator& op = {},
                                             const Equal& equal = {}, optional_queue queue = {}) const {
        const std::size_t size = size_of(range);
        const auto values = counted(first_value, size, "the range of values");
        const auto heads = onward(keys_out, size);
        const auto folds = onward(values_out, size);
        if (size == 0) return {keys_out, values_out};

        const target where = target_among(queue, view_of(range), values, heads, folds);
        const auto with_keys = [&](const auto& keys) {
            const auto with_values = [&](const auto& terms) {
                return with_counter(size, [&]<class Count>(Count) {
                    return reduce_groups<Count>(keys, terms, heads, folds, op, equal, where);
                });
            };
            return with_input_apart(values, where, with_values, heads, folds);
        };
        const std::size_t groups = with_input_apart(view_of(range), where, with_keys, heads, folds);
        return {end_of_written(keys_out, groups, "the output of keys"),
                end_of_written(values_out, groups, "the output of values")};
    }
};

struct run_length_encode_function {
    template <sized_device_range R, device_output_iterator Out, device_output_iterator Lengths,
              function_object Equal = std::equal_to<>>
    std::pair<Out, Lengths> operator()(R&& range, const Out& out, const Lengths& lengths, const Equal& equal = {},
                                       optional_queue queue = {}) const {
        using given = typename Lengths::value_type;
        using length = std::conditional_t<std::integral<given>, given, std::size_t>;
        return reduce_by_key_function{}(range, views::repeat(length{1}).begin(), out, lengths, std::plus<>{}, equal,
                                        queue);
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
inline constexpr detail::keyed_algorithm<detail::reduce_by_key_function, std::plus<>, std::equal_to<>> reduce_by_key;

/// `run_length_encode(range, out, lengths, equal = std::equal_to<>{})` writes the first element of each group and its
/// length, and gives both ends.
inline constexpr detail::keyed_algorithm<detail::run_length_encode_function, std::equal_to<>> run_length_encode;

} // namespace rill
