// Running folds. They regroup but never swap operands, so the operator must be associative but need not commute. The
// grouping is the same from run to run on one device. The output may be the input.
#pragma once

#include <rill/algorithm/algorithm.hpp>
#include <rill/engine/scan.hpp>

namespace rill {
namespace detail {

struct inclusive_scan_function {
    template <sized_device_range R, device_output_iterator Out, function_object Operator, plain_value T>
    Out operator()(R&& range, const Out& out, const Operator& op, T init, optional_queue queue = {}) const {
        using checked [[maybe_unused]] = result_t<Operator, T, T>;
        return run_scan(scan_kind::inclusive, view_of(range), out, &init, op, queue);
    }

    template <sized_device_range R, device_output_iterator Out, function_object Operator>
    Out operator()(R&& range, const Out& out, const Operator& op, optional_queue queue = {}) const {
        using checked [[maybe_unused]] = result_t<Operator, value_t<R>, value_t<R>>;
        return run_scan<value_t<R>>(scan_kind::inclusive, view_of(range), out, nullptr, op, queue);
    }

    template <sized_device_range R, device_output_iterator Out>
    Out operator()(R&& range, const Out& out, optional_queue queue = {}) const {
        return (*this)(range, out, std::plus<>{}, queue);
    }
};

struct exclusive_scan_function {
    template <sized_device_range R, device_output_iterator Out, plain_value T, function_object Operator>
    Out operator()(R&& range, const Out& out, T init, const Operator& op, optional_queue queue = {}) const {
        using checked [[maybe_unused]] = result_t<Operator, T, T>;
        return run_scan(scan_kind::exclusive, view_of(range), out, &init, op, queue);
    }

    template <sized_device_range R, device_output_iterator Out, plain_value T>
    Out operator()(R&& range, const Out& out, T init, optional_queue queue = {}) const {
        return (*this)(range, out, init, std::plus<>{}, queue);
    }
};

} // namespace detail

/// `inclusive_scan(range, out, op = std::plus<>{}, init)` gives the end of what it wrote. It computes in the type of
/// `init`, or without one in that of the elements.
inline constexpr detail::algorithm<detail::inclusive_scan_function> inclusive_scan;

/// `exclusive_scan(range, out, init, op = std::plus<>{})` gives the end of what it wrote. It computes in the type of
/// `init`.
inline constexpr detail::algorithm<detail::exclusive_scan_function> exclusive_scan;

} // namespace rill
