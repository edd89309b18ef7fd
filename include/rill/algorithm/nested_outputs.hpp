// The algorithms that write an inner range, in the function of a `for_each`. Each gives the index after what it wrote.
// An output that is too short is an error, and nothing is written to it.
#pragma once

#include <rill/algorithm/copy.hpp>
#include <rill/algorithm/nested.hpp>
#include <rill/algorithm/scan.hpp>

namespace rill::detail {

template <inner_range Out>
void store_at(const Out& out, const traced<std::size_t>& index, const auto& value) {
    static_assert(Out::writable,
                  "rill: this row or span is read-only: its range is const, computed, a gather or a slide");
    if constexpr (Out::writable) out.store(index, value);
}

template <inner_range R, inner_range Out>
traced<std::size_t> run_nested(copy_function, const R& range, const Out& out) {
    traced<std::size_t> count = length_within(range, out);
    nested_each(count, [&](const auto& i) { store_at(out, i, value_at(range, i)); });
    return count;
}

template <inner_range R, class T>
void run_nested(fill_function, const R& range, const T& value) {
    const auto filler = convert<typename R::value_type>(value);
    nested_each(length_of(range), [&](const auto& i) { store_at(range, i, filler); });
}

template <inner_range R, class T>
void run_nested(iota_function, const R& range, const T& first) {
    run_nested(copy_function{}, inner_iota<host_t<T>>(convert<host_t<T>>(first), length_of(range)), range);
}

template <inner_range R, inner_range Out, class F>
traced<std::size_t> run_nested(transform_function, const R& range, const Out& out, const F& function) {
    return run_nested(copy_function{}, inner_transform(range, function), out);
}

template <inner_range R, inner_range Second, inner_range Out, class F>
traced<std::size_t> run_nested(transform_function, const R& range, const Second& second, const Out& out,
                               const F& function) {
    return run_nested(copy_function{}, inner_pairwise(range, second, function), out);
}

/// The function may have effects, and change an element that is a reference.
template <inner_range R, class F>
void run_nested(for_each_function, const R& range, const F& function) {
    const recorder::permissions permitted = recorder::active().permitted();
    nested_each(length_of(range), [&](const auto& i) {
        auto&& element = range.element(i);
        using checked [[maybe_unused]] = typename checked_call<F, decltype((element))>::type;
        in_function<void, F>({.writes = permitted.writes}, [&] { detail::call(function, element); });
    });
}

/// Scans as `T`. If there is an `init`, that is folded into the first element.
template <class T, inner_range R, inner_range Out, class Operator>
traced<std::size_t> scan_inner_range(scan_kind kind, const R& range, const Out& out, const Operator& op,
                                     const traced_t<T>* init, bool is_in_order = false) {
    const auto join = joining<T>(op);
    const auto is_first = [](const auto& i) { return i == fixed(std::size_t{0}); };
    const auto term = [&](const auto& i) {
        const auto x = convert<T>(value_at(range, i));
        return init && is_first(i) ? join(*init, x) : x;
    };
    const auto store = [&](const auto& i, const auto& before, const auto& through) {
        store_at(out, i, kind == scan_kind::inclusive ? through : select<T>(is_first(i), *init, before));
    };
    traced<std::size_t> count = length_within(range, out);
    nested_scan<T>(count, term, join, store, is_in_order);
    return count;
}

template <inner_range R, inner_range Out, class Operator = std::plus<>>
traced<std::size_t> run_nested(inclusive_scan_function, const R& range, const Out& out, const Operator& op = {}) {
    return scan_inner_range<typename R::value_type>(scan_kind::inclusive, range, out, op, nullptr);
}

template <inner_range R, inner_range Out, class Operator, class T>
traced<std::size_t> run_nested(inclusive_scan_function, const R& range, const Out& out, const Operator& op,
                               const T& init) {
    const auto start = convert<host_t<T>>(init);
    return scan_inner_range<host_t<T>>(scan_kind::inclusive, range, out, op, &start);
}

template <inner_range R, inner_range Out, class T, class Operator = std::plus<>>
traced<std::size_t> run_nested(exclusive_scan_function, const R& range, const Out& out, const T& init,
                               const Operator& op = {}) {
    const auto start = convert<host_t<T>>(init);
    return scan_inner_range<host_t<T>>(scan_kind::exclusive, range, out, op, &start);
}

template <inner_range R, inner_range Out, class Operator, class F, class... Init>
traced<std::size_t> run_nested(transform_inclusive_scan_function, const R& range, const Out& out, const Operator& op,
                               const F& function, const Init&... init) {
    return run_nested(inclusive_scan_function{}, inner_transform(range, function), out, op, init...);
}

template <inner_range R, inner_range Out, class T, class Operator, class F>
traced<std::size_t> run_nested(transform_exclusive_scan_function, const R& range, const Out& out, const T& init,
                               const Operator& op, const F& function) {
    return run_nested(exclusive_scan_function{}, inner_transform(range, function), out, init, op);
}

template <inner_range R, inner_range Out, class Operator = std::plus<>>
traced<std::size_t> run_nested(partial_sum_function, const R& range, const Out& out, const Operator& op = {}) {
    return scan_inner_range<typename R::value_type>(scan_kind::inclusive, range, out, op, nullptr, true);
}

} // namespace rill::detail
