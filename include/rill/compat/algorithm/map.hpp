// Algorithms that call a function once for each element.
#pragma once

#include <rill/compat/algorithm/copy.hpp>
#include <rill/compat/functional/lambda.hpp>

namespace boost::compute {
namespace detail {

/// Whether each element of a view can be read. One that cannot is an error of the device.
template <class View>
struct soundness_view : rill::detail::view_interface<soundness_view<View>> {
    using value_type = bool;
    static constexpr bool writable = false;

    View elements;

    size_t size() const { return elements.size(); }
    rill::traced<bool> read(const rill::detail::position& at) const {
        static_cast<void>(elements.read(at));
        return rill::detail::unpack<bool>(rill::detail::checks_so_far());
    }
};

/// Runs the statement `make(index)` for each of `count` indices into the ranges that start at `firsts`. The statement
/// names the elements themselves, where Rill's engines would pass copies. Such text checks no bounds, so the indices of
/// a `permutation_iterator` are checked by a `soundness_view` first.
void run_statement(size_t count, optional_queue queue, const auto& make, const auto&... firsts) {
    static constexpr size_t unit = 256; // on a prime number of work-items, a driver would make groups of one
    if (count == 0) return;
    meta_kernel k("for_each", meta_kernel::numbers::in_parameters);
    k.add_definition("#pragma OPENCL FP_CONTRACT OFF");
    const auto index = k.var<ulong_>("get_global_id(0)");
    const auto guard = [&]<class View>(const View& elements) {
        if constexpr (rill::detail::may_repeat<View>)
            k << " && " << detail::view_text(soundness_view<View>{{}, elements}, index);
    };
    k << "if (" << index << " < " << k.lit(count);
    (guard(detail::view_from(firsts)), ...);
    k << ") " << make(index) << ';';
    for (const auto& check : k.change_checks()) check(count, queue);
    k.launch(rill::detail::divide_up(count, unit) * unit, 0, queue);
}

/// The length of a range, which is refused if it does not lie within its memory.
template <class I>
size_t checked_size(const I& first, const I& last) {
    return detail::range_of(first, last).size();
}

template <class Out, class F, class... I>
Out transform_with_writes(size_t count, Out out, const F& function, optional_queue queue, const I&... inputs) {
    (detail::checked_size(out, detail::after(out, count)), ...,
     detail::checked_size(inputs, detail::after(inputs, count)));
    const rill::detail::call_scope call("transform");
    const auto statement = [&](const auto& i) {
        return assignment{}(detail::element_text(out, i), function(detail::element_text(inputs, i)...));
    };
    detail::run_statement(count, queue, statement, out, inputs...);
    return detail::after(out, count);
}

} // namespace detail

/// @name Write `function(x)`, or `function(x, y)`, and give the end of the output
/// @{
template <detail::device_iterator I, detail::device_iterator Out, detail::not_queue F>
Out transform(I first, I last, Out out, const F& function, detail::optional_queue queue = {}) {
    if constexpr (detail::writes_arguments<F>)
        return detail::transform_with_writes(detail::checked_size(first, last), out, function, queue, first);
    else return detail::call(rill::transform, first, last, out, function, queue);
}
template <detail::device_iterator I, detail::device_iterator J, detail::device_iterator Out, detail::not_queue F>
Out transform(I first, I last, J second, Out out, const F& function, detail::optional_queue queue = {}) {
    if constexpr (detail::writes_arguments<F>)
        return detail::transform_with_writes(detail::checked_size(first, last), out, function, queue, first, second);
    else return detail::call(rill::transform, first, last, second, out, function, queue);
}
/// @}

/// @name Call `function` on each element, in no order, and give it back
/// @{
template <detail::device_iterator I, class F>
F for_each(I first, I last, F function, detail::optional_queue queue = {}) {
    if constexpr (detail::writes_text<F>) {
        const rill::detail::call_scope call("for_each");
        const auto statement = [&](const auto& i) { return function(detail::element_text(first, i)); };
        detail::run_statement(detail::checked_size(first, last), queue, statement, first);
    } else {
        rill::for_each(detail::range_of(first, last), function, queue);
    }
    return function;
}
template <detail::device_iterator I, std::integral Count, class F>
F for_each_n(I first, Count count, F function, detail::optional_queue queue = {}) {
    return compute::for_each(first, detail::after(first, count), function, queue);
}
/// @}

/// @name Set each element to what `generator` gives on the device
/// @{
template <detail::device_iterator I, class F>
void generate(I first, I last, const F& generator, detail::optional_queue queue = {}) {
    const function_input_iterator<F> values(generator);
    compute::copy_n(values, detail::checked_size(first, last), first, queue);
}
template <detail::device_iterator I, std::integral Count, class F>
void generate_n(I first, Count count, const F& generator, detail::optional_queue queue = {}) {
    compute::generate(first, detail::after(first, count), generator, queue);
}
/// @}

/// `function(args...)`, computed on the device.
template <detail::writes_text F, class... Args>
auto invoke(const F& function, const rill::command_queue& queue, const Args&... args) {
    const auto call = compute::bind(function, args...);
    const auto once = rill::views::transform(rill::views::iota(0, 1), [&](const auto&) {
        return rill::detail::convert<typename result_of<F(Args...)>::type>(call.traced());
    });
    return detail::read_element(once.begin(), queue);
}

} // namespace boost::compute
