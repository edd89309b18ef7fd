// The builder with which programs write kernels of their own.
#pragma once

#include <rill/engine/tracer.hpp>
#include <rill/range/checked_access.hpp>

namespace rill {

/// OpenCL C text whose `$holes` are filled with ranges, C++ functions and values.
///
///     rill::meta_kernel kernel(R"(
///         __kernel void scale($parameters) {
///             const size_t i = get_global_id(0);
///             $out(i, $f($in(i)));
///         })");
///     kernel.input("in", x).output("out", y).function<float>("f", [a](auto v) { return a * v; });
///     kernel.run("scale", x.size());
///
/// A kernel's parameter list is `$parameters` and nothing else. A helper function that uses holes starts its list
/// with `$parameters` too, and is called with `$arguments`. Names that start with `rill_` or `RILL_` are taken.
///
/// Building one is cheap and touches no device. Programs are cached by everything except the data and the values
/// of arguments and captures, so the usual way is to build it anew for each call.
class meta_kernel {
public:
    explicit meta_kernel(kernel_text text);

    /// More text, after what is there.
    meta_kernel& append(kernel_text text) { return description_.append(text), *this; }

    /// `$name(i)` reads element `i` of `range`. An index outside it is an error, as in a span.
    template <sized_device_range R>
    meta_kernel& input(std::string_view name, R&& range) {
        const auto view = detail::view_of(range);
        return fill(name, tracer_.input_by<detail::value_t<R>>([&](const detail::position& at) {
            return detail::read_checked(view, at.i, detail::fault::hole_index);
        }));
    }

    /// `$name(i, x)` writes `x` to element `i` of `range`, whose index is checked too.
    template <writable_device_range R>
    meta_kernel& output(std::string_view name, R&& range) {
        const auto view = detail::view_of(range);
        using element = detail::value_t<R>;
        const auto body = [&](const traced<std::size_t>& i, const detail::traced_t<element>& x) {
            detail::if_inside(view, i, detail::fault::hole_index, [&] { view.write({i}, x); });
        };
        return fill(name, detail::traced_output(tracer_.record<void, std::size_t, element>({}, body),
                                                detail::type_of<element>()));
    }

    /// `$name(a, b, ...)` calls `f` with arguments of the types `Args`. It may write through spans.
    template <class... Args, detail::function_object F>
    meta_kernel& function(std::string_view name, const F& f) {
        return fill(name, tracer_.function<detail::result_t<F, Args...>, Args...>(
                              [&](const auto&... args) { return detail::invoke_with_effects(f, args...); }));
    }

    /// `$name` is `value`, passed at run time.
    template <class T>
    meta_kernel& argument(std::string_view name, const T& value) {
        if constexpr (detail::plain_number<T>) {
            const detail::number passed{detail::bits_of(value), detail::type_of<T>(), false};
            return fill(name, detail::number_argument(tracer_.tape().add_number(passed), passed.type));
        } else {
            return fill(name, tracer_.value<T>([&]() -> const T& { return value; }));
        }
    }

    /// `$name` is a `__global` pointer to the first element of `range`.
    template <contiguous_device_range R>
    meta_kernel& pointer(std::string_view name, R&& range) {
        const detail::access used = detail::view_of(range).window().anywhere(detail::access::uses::unchecked);
        return fill(name, detail::pointer_argument(tracer_.tape().add_access(used), used.type));
    }

    /// `$name` is the device's name for `T`.
    template <class T>
    meta_kernel& type(std::string_view name) {
        return fill(name, {kinds::type, 0, detail::type_of<T>()});
    }

    /// `$name` is `value`, written into the text, so it may size an array or stand in an `#if`. Each new value builds
    /// a new program.
    meta_kernel& constant(std::string_view name, std::integral auto value) {
        if (!std::in_range<std::int64_t>(+value))
            detail::refuse("the constant $", name, " is ", +value,
                           ", which does not fit a long. Pass it as an argument");
        return fill(name, {kinds::constant, static_cast<std::int64_t>(value)});
    }

    /// @name Folds across a work-group
    /// All `group_size` work-items of a group must make each call, with the address of one `__local $name_memory`.
    /// The values are folded in the order of `get_local_id(0)`, so `op` must be associative but need not commute. The
    /// kernels then run in groups of that size.
    /// @{

    /// `$name(x, &memory)` gives each work-item the fold of the `x` of all.
    template <class T, detail::function_object Operator = std::plus<>>
    meta_kernel& group_reduce(std::string_view name, std::size_t group_size, const Operator& op = {}) {
        return add_fold(name, group_size, trace_operator<T>(op), false);
    }

    /// `$name(x, init, &memory)` gives each work-item `init` folded with the `x` of those before it.
    template <class T, detail::function_object Operator = std::plus<>>
    meta_kernel& group_scan(std::string_view name, std::size_t group_size, const Operator& op = {}) {
        return add_fold(name, group_size, trace_operator<T>(op), true);
    }
    /// @}

    /// Enqueues the kernel `name` on `work_items` work-items, in groups of the driver's choosing.
    void run(std::string_view name, std::size_t work_items, detail::optional_queue queue = {}) {
        run(name, work_items, 0, queue);
    }

    /// The same in groups of `group_size`, which must divide `work_items`.
    void run(std::string_view name, std::size_t work_items, std::size_t group_size, detail::optional_queue queue = {});

    /// The program as it would first be built for the queue's device.
    std::string source(detail::optional_queue queue = {}) const;

private:
    using kinds = detail::filling::kinds;

    struct group_fold {
        std::string name, opening;
        detail::traced_function op;
        bool scans;
    };

    template <class T, class Operator>
    detail::traced_function trace_operator(const Operator& op) {
        return tracer_.function<T, T, T>([&](const auto& a, const auto& b) { return detail::invoke(op, a, b); });
    }

    meta_kernel& fill(std::string_view name, const detail::filling& with);
    meta_kernel& add_fold(std::string_view name, std::size_t group_size, const detail::traced_function& op, bool scans);
    detail::plan plan_for(const detail::device_traits& traits) const;

    detail::tracer tracer_{0};
    detail::kernel_description description_;
    std::vector<group_fold> folds_;
    std::size_t fold_group_size_ = 0;
};

} // namespace rill

#ifndef RILL_COMPILED
#include <rill/engine/meta_kernel.ipp>
#endif
