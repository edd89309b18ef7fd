// Algorithms whose number of outputs depends on the data. They keep the order, and give the end of what they wrote.
// An output that turns out too short is filled, and then the error names the size needed. Into `rill::discard` they
// only count. The output must not overlap the input.
#pragma once

#include <rill/algorithm/algorithm.hpp>
#include <rill/engine/compact/compact.hpp>
#include <rill/range/transform.hpp>

namespace rill {
namespace detail {

template <class Form = to_caller>
struct copy_if_function {
    template <device_range R, device_output_iterator Out, function_object Predicate>
    packed_t<Form, Out> operator()(R&& range, const Out& out, const Predicate& predicate,
                                   optional_queue queue = {}) const {
        const call_scope call("copy_if");
        return run_compact<Form>(make_filter{}(view_of(range), predicate), out, queue);
    }
};

template <class Form = to_caller>
struct transform_if_function {
    template <device_range R, device_output_iterator Out, function_object F, function_object Predicate>
    packed_t<Form, Out> operator()(R&& range, const Out& out, const F& function, const Predicate& predicate,
                                   optional_queue queue = {}) const {
        const call_scope call("transform_if");
        return run_compact<Form>(make_transform{}(make_filter{}(view_of(range), predicate), function), out, queue);
    }
};

template <class Form = to_caller>
struct expand_function {
    template <device_range R, device_output_iterator Out, function_object F>
    packed_t<Form, Out> operator()(R&& range, const Out& out, const F& function, optional_queue queue = {}) const {
        const call_scope call("expand");
        return run_compact<Form>(make_expand<typename Out::value_type>{}(view_of(range), function), out, queue);
    }
};

} // namespace detail

/// `copy_if(range, out, predicate)`.
inline constexpr detail::algorithm<detail::copy_if_function<>> copy_if;

/// `transform_if(range, out, function, predicate)` writes `function(x)` for each `x` that satisfies `predicate`, side
/// by side. `function` runs only on those.
inline constexpr detail::algorithm<detail::transform_if_function<>> transform_if;

/// `expand(range, out, [](auto x, auto push) { ... })` writes what each element pushes, converted to the output's type.
inline constexpr detail::algorithm<detail::expand_function<>> expand;

} // namespace rill
