// Running folds. The scans regroup but never swap operands, so the operator must be associative but need not commute.
// The grouping is the same from run to run on one device. The output may be the input.
#pragma once

#include <rill/algorithm/forms.hpp>
#include <rill/engine/fold/fold.hpp>
#include <rill/engine/scan/scan.hpp>
#include <rill/range/transform.hpp>
#include <rill/range/zip.hpp>

namespace rill {
namespace detail {

struct inclusive_scan_function {
    template <indexed_device_range R, device_output_iterator Out, function_object Operator, plain_value T>
    mapped_t<Out, R> operator()(R&& range, const Out& out, const Operator& op, T init,
                                optional_queue queue = {}) const {
        const call_scope call("inclusive_scan");
        using checked [[maybe_unused]] = result_t<Operator, T, T>;
        return run_scan(scan_kind::inclusive, view_of(range), out, &init, op, queue);
    }

    template <indexed_device_range R, device_output_iterator Out, function_object Operator>
    mapped_t<Out, R> operator()(R&& range, const Out& out, const Operator& op, optional_queue queue = {}) const {
        const call_scope call("inclusive_scan");
        using checked [[maybe_unused]] = result_t<Operator, value_t<R>, value_t<R>>;
        return run_scan<value_t<R>>(scan_kind::inclusive, view_of(range), out, nullptr, op, queue);
    }

    template <indexed_device_range R, device_output_iterator Out>
    mapped_t<Out, R> operator()(R&& range, const Out& out, optional_queue queue = {}) const {
        return (*this)(range, out, std::plus<>{}, queue);
    }
};

struct exclusive_scan_function {
    template <indexed_device_range R, device_output_iterator Out, plain_value T, function_object Operator>
    mapped_t<Out, R> operator()(R&& range, const Out& out, T init, const Operator& op,
                                optional_queue queue = {}) const {
        const call_scope call("exclusive_scan");
        using checked [[maybe_unused]] = result_t<Operator, T, T>;
        return run_scan(scan_kind::exclusive, view_of(range), out, &init, op, queue);
    }

    template <indexed_device_range R, device_output_iterator Out, plain_value T>
    mapped_t<Out, R> operator()(R&& range, const Out& out, T init, optional_queue queue = {}) const {
        return (*this)(range, out, init, std::plus<>{}, queue);
    }
};

struct transform_inclusive_scan_function {
    template <indexed_device_range R, device_output_iterator Out, function_object Operator, function_object F,
              plain_value T>
    mapped_t<Out, R> operator()(R&& range, const Out& out, const Operator& op, const F& function, T init,
                                optional_queue queue = {}) const {
        const call_scope call("transform_inclusive_scan");
        return inclusive_scan_function{}(make_transform{}(view_of(range), function), out, op, init, queue);
    }

    template <indexed_device_range R, device_output_iterator Out, function_object Operator, function_object F>
    mapped_t<Out, R> operator()(R&& range, const Out& out, const Operator& op, const F& function,
                                optional_queue queue = {}) const {
        const call_scope call("transform_inclusive_scan");
        const auto terms = make_transform{}(view_of(range), function);
        return run_scan<result_t<F, value_t<R>>>(scan_kind::inclusive, terms, out, nullptr, op, queue);
    }
};

struct transform_exclusive_scan_function {
    template <indexed_device_range R, device_output_iterator Out, plain_value T, function_object Operator,
              function_object F>
    mapped_t<Out, R> operator()(R&& range, const Out& out, T init, const Operator& op, const F& function,
                                optional_queue queue = {}) const {
        const call_scope call("transform_exclusive_scan");
        return exclusive_scan_function{}(make_transform{}(view_of(range), function), out, init, op, queue);
    }
};

struct partial_sum_function {
    template <indexed_device_range R, device_output_iterator Out, function_object Operator = std::plus<>>
    mapped_t<Out, R> operator()(R&& range, const Out& out, const Operator& op = {}, optional_queue queue = {}) const {
        const call_scope call("partial_sum");
        using T = value_t<R>;
        using checked [[maybe_unused]] = result_t<Operator, T, T>;
        const auto entries = views::enumerate(range);
        const auto step = [&](const auto& sum, const auto& entry) {
            return in_block<T>({}, [&] {
                if (std::get<0>(entry) == fixed(std::size_t{0})) return std::get<1>(entry);
                return convert<T>(detail::invoke(op, sum, std::get<1>(entry)));
            });
        };
        if constexpr (std::integral<T>) {
            if (const fold_kind kind = kind_of_fold<T, T>(op); kind != fold_kind::unknown) {
                const auto term = [&](const auto& entry) { return step(fixed(identity_of<T>(kind)), entry); };
                const auto join = [&](const auto& a, const auto& b) { return combine(kind, a, b); };
                return run_scan<T>(scan_kind::inclusive, make_transform{}(entries, term), out, nullptr, join, queue);
            }
        }
        const auto written = output_at(out, size_of(range));
        T unused = zeroed<T>();
        if constexpr (std::floating_point<T>) unused = identity_of<T>(fold_kind::sum); // a sum adds the first to it
        run_left_scan(entries, unused, step, adds_reals<T, T>(op), written, queue);
        return end_after(out, size_of(range));
    }
};

} // namespace detail

/// `inclusive_scan(range, out, op = std::plus<>{}, init)` gives the end of what it wrote. It computes in the type of
/// `init`, or without one in that of the elements.
inline constexpr detail::algorithm<detail::inclusive_scan_function> inclusive_scan;

/// `exclusive_scan(range, out, init, op = std::plus<>{})` gives the end of what it wrote. It computes in the type of
/// `init`.
inline constexpr detail::algorithm<detail::exclusive_scan_function> exclusive_scan;

/// `transform_inclusive_scan(range, out, op, function, init)` scans `function(x)`. `init` may be left out.
inline constexpr detail::algorithm<detail::transform_inclusive_scan_function> transform_inclusive_scan;

/// `transform_exclusive_scan(range, out, init, op, function)` scans `function(x)`.
inline constexpr detail::algorithm<detail::transform_exclusive_scan_function> transform_exclusive_scan;

/// `partial_sum(range, out, op = std::plus<>{})` is to `inclusive_scan` what `accumulate` is to `reduce`: it gives
/// `std::partial_sum`'s bits for any `op`, and runs in parallel in the same cases.
inline constexpr detail::algorithm<detail::with_defaults<detail::partial_sum_function, std::plus<>>> partial_sum;

} // namespace rill
