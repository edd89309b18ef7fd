// The builder that every algorithm's kernel comes from, and that programs can use for their own.
#pragma once

#include <rill/codegen/checked_access.hpp>
#include <rill/codegen/element_access.hpp>
#include <rill/codegen/invoke.hpp>
#include <rill/codegen/launch.hpp>

#include <optional>

namespace rill {
namespace detail {
class engine_kernel;
class declared_kernel;
} // namespace detail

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
    explicit meta_kernel(kernel_text text) : checks_names_(true) { append(text); }

    /// More text, after what is there.
    meta_kernel& append(kernel_text text) {
        description_.texts.reserve(16);
        description_.texts.push_back(text);
        prepared_.reset();
        return *this;
    }

    /// `$name(i)` reads element `i` of `range`. An index outside it is an error, as in a span.
    template <sized_device_range R>
    meta_kernel& input(std::string_view name, R&& range) {
        const auto view = detail::view_of(range);
        return traced_input<detail::value_t<R>>(name, [&](const detail::position& at) {
            return detail::read_checked(view, at.i, detail::fault::hole_index);
        });
    }

    /// `$name(i, x)` writes `x` to element `i` of `range`, whose index is checked too.
    template <writable_device_range R>
    meta_kernel& output(std::string_view name, R&& range) {
        const auto view = detail::view_of(range);
        using element = detail::value_t<R>;
        const auto body = [&](const traced<std::size_t>& i, const detail::traced_t<element>& x) {
            detail::if_inside(view, i, detail::fault::hole_index, [&] { view.write({i}, x); });
        };
        return add({std::string(name), kinds::output, record<void, std::size_t, element>({}, body),
                    detail::type_of<element>()});
    }

    /// `$name(a, b, ...)` calls `f` with arguments of the types `Args`. It may write through spans.
    template <class... Args, detail::function_object F>
    meta_kernel& function(std::string_view name, const F& f) {
        return traced_function<detail::result_t<F, Args...>, Args...>(
            name, [&](const auto&... args) { return detail::invoke_with_effects(f, args...); });
    }

    /// `$name` is `value`, passed at run time.
    template <class T>
    meta_kernel& argument(std::string_view name, const T& value) {
        if constexpr (detail::scalar<T>) return plain_argument(name, detail::type_of<T>(), detail::bits_of(value));
        else return traced_argument<T>(name, [&]() -> const T& { return value; });
    }

    /// `$name` is a `__global` pointer to the first element of `range`.
    template <contiguous_device_range R>
    meta_kernel& pointer(std::string_view name, R&& range) {
        return raw_pointer(name, detail::view_of(range).window());
    }

    /// `$name` is the device's name for `T`.
    template <class T>
    meta_kernel& type(std::string_view name) {
        return add({std::string(name), kinds::type, 0, detail::type_of<T>()});
    }

    /// `$name` is `value`, written into the text, so it may size an array or stand in an `#if`. Each new value builds
    /// a new program.
    meta_kernel& constant(std::string_view name, std::integral auto value) {
        if (!std::in_range<std::int64_t>(+value))
            detail::refuse("the constant $", name, " is ", +value,
                           ", which does not fit a long. Pass it as an argument");
        return add({std::string(name), kinds::constant, static_cast<std::int64_t>(value)});
    }

    /// Enqueues the kernel `name` on `work_items` work-items, in groups of the driver's choosing.
    void run(std::string_view name, std::size_t work_items, detail::optional_queue queue = {}) {
        run(name, work_items, 0, queue);
    }

    /// The same in groups of `group_size`, which must divide `work_items`.
    void run(std::string_view name, std::size_t work_items, std::size_t group_size, detail::optional_queue queue = {}) {
        if (group_size != 0 && work_items % group_size != 0)
            detail::refuse("the kernel ", name, " cannot run ", work_items, " work-items in groups of ", group_size);
        const detail::call_scope call("meta_kernel::run");
        aim(target_for(queue));
        launch(name, work_items, group_size);
    }

    /// The program as it would first be built for the queue's device.
    std::string source(detail::optional_queue queue = {}) const {
        const detail::trace& traced = recorder_.recorded();
        std::vector<bool> is_literal;
        is_literal.reserve(traced.numbers.size());
        for (const detail::number& each : traced.numbers) is_literal.push_back(each.may_be_literal);
        const detail::target chosen = target_for(queue);
        const detail::parameter_layout layout(description_, traced, is_literal, chosen.traits());
        return detail::source_writer(description_, traced, layout, chosen.traits()).write();
    }

private:
    friend class detail::engine_kernel;
    friend class detail::declared_kernel;
    using kinds = detail::hole::kinds;
    using permissions = detail::recorder::permissions;

    meta_kernel() = default;

    void require_new_name(const std::string& name) const {
        if (!detail::is_identifier(name) || name == "parameters" || name == "arguments")
            detail::refuse('\'', name,
                           "' cannot name a hole: it must be an identifier other than parameters and arguments");
        for (const detail::hole& other : description_.holes)
            if (other.name == name) detail::refuse("the hole $", name, " is filled twice");
    }

    meta_kernel& add(detail::hole&& made) {
        if (checks_names_) require_new_name(made.name);
        description_.holes.reserve(32);
        description_.holes.push_back(std::move(made));
        prepared_.reset();
        return *this;
    }

    template <class T>
    detail::traced_t<T> parameter(std::size_t index) {
        return detail::unpack<T>(
            recorder_.emit({.code = detail::op::parameter, .type = detail::type_of<T>(), .detail = index}));
    }

    template <class Result, class... Args, class Body>
    detail::node record(permissions permitted, const Body& body) {
        return recorder_.block(detail::type_of<Result>(), permitted, [&] {
            const auto args = [&]<std::size_t... I>(std::index_sequence<I...>) {
                return std::tuple<detail::traced_t<Args>...>{parameter<Args>(I)...};
            }(std::index_sequence_for<Args...>{});
            if constexpr (std::is_void_v<Result>) return static_cast<void>(std::apply(body, args)), detail::no_node;
            else return detail::pack<Result>(std::apply(body, args));
        });
    }

    template <class Result, class... Args, class Body>
    meta_kernel& traced_function(std::string_view name, const Body& body) {
        return add({std::string(name), kinds::function, record<Result, Args...>({}, body)});
    }

    template <class T, class Body>
    meta_kernel& traced_argument(std::string_view name, const Body& body) {
        return add({std::string(name), kinds::argument, record<T>({}, body)});
    }

    meta_kernel& plain_argument(std::string_view name, const detail::device_type* type, std::uint64_t bits) {
        const std::size_t index = recorder_.add_number({bits, type, false});
        return add({std::string(name), kinds::number, static_cast<std::int64_t>(index), type});
    }

    /// An input whose element is what `read(position)` gives, as a `T`.
    template <class T, class Read>
    meta_kernel& traced_input(std::string_view name, const Read& read) {
        const auto body = [&](const traced<std::size_t>& i) {
            if (input_size_) recorder_.bound_index(detail::use_as<std::size_t>(i), input_size_);
            return read(detail::position{i, detail::position::walks::streamed});
        };
        return add({std::string(name), kinds::input, record<T, std::size_t>({}, body), detail::type_of<T>()});
    }

    /// An input whose indices the text keeps in range.
    template <class View>
    meta_kernel& unchecked_input(std::string_view name, const View& view) {
        return traced_input<detail::value_t<View>>(name, [&](const detail::position& at) { return view.read(at); });
    }

    /// An output that takes a `T` and converts it for `view`.
    template <class T, class View>
    meta_kernel& traced_output(std::string_view name, const View& view) {
        const auto body = [&](const traced<std::size_t>& i, const detail::traced_t<T>& x) {
            detail::write_converted(view, {i, detail::position::walks::streamed}, x);
        };
        return add({std::string(name), kinds::output, record<void, std::size_t, T>({.stream_stores = true}, body),
                    detail::type_of<T>()});
    }

    template <class T>
    meta_kernel& raw_pointer(std::string_view name, const detail::memory_window<T>& window) {
        const std::size_t index = recorder_.add_access(window.anywhere(detail::access::uses::unchecked));
        return add({std::string(name), kinds::pointer, static_cast<std::int64_t>(index)});
    }

    detail::target target_for(detail::optional_queue queue) const {
        return {queue, recorder_.recorded().first_memory()};
    }

    void aim(const detail::target& where) {
        prepared_.reset();
        target_.emplace(where);
    }

    void launch(std::string_view name, std::size_t work_items, std::size_t group_size,
                const detail::launch_extras& extras = {}) {
        const detail::target& where = target_.value(); // NOLINT(bugprone-unchecked-optional-access): throws if empty
        if (!prepared_) prepared_.emplace(description_, recorder_.recorded(), where);
        prepared_->launch(name, work_items, group_size, where, extras);
    }

    // Scratch memory goes back to the target's pool, so the target is declared first and destroyed last.
    std::optional<detail::target> target_;
    detail::recorder recorder_;
    detail::kernel_description description_;
    std::optional<detail::prepared_kernel> prepared_;
    std::size_t input_size_ = 0; ///< if it is not zero, the text reads no input from there on
    bool checks_names_ = false;  ///< for Rill's own holes, that would be a fifth of the host's time in a call
};

} // namespace rill
