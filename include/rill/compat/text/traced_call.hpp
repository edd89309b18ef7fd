// Lets Rill's engines run Boost.Compute's function objects, which write OpenCL C where Rill's are traced.
#pragma once

#include <rill/compat/text/meta_kernel.hpp>

#include <rill/codegen/invoke.hpp>
#include <rill/codegen/opencl_function.hpp>

#include <unordered_map>

namespace boost::compute {
namespace detail {

/// The type of an expression. A host value stands for itself.
template <class Expression>
struct get_result_type : std::type_identity<Expression> {};
template <class Expression>
    requires requires { typename Expression::result_type; }
struct get_result_type<Expression> : std::type_identity<typename Expression::result_type> {};

template <class Expression>
using type_of_t = typename get_result_type<std::remove_cvref_t<Expression>>::type;

/// The base of the drop-in's function objects. Given expressions, each gives an expression. One that Rill can trace
/// for some arguments also has `traced`, which lets it see a plain `<` or `+` and pick its fastest engine.
struct textual_function {
    using drop_in_function = void;
};

/// What such an object may be called with: an expression or a host value.
template <class T>
concept untraced = !rill::detail::any_traced<T>;

template <class F>
concept own_function = requires { typename F::drop_in_function; };

template <class F>
concept declares_result = requires { typename F::result_type; };

/// A function object in Boost.Compute's style, as opposed to one that Rill traces.
template <class F>
concept writes_text = own_function<F> || ((declares_result<F> || requires { typename F::template result<F(int)>; }) &&
                                          std::same_as<rill::detail::traceable_t<F>, F>);

template <class F, class... Args>
auto result_of_call() {
    if constexpr (!writes_text<F>) return std::type_identity<rill::detail::result_t<F, Args...>>{};
    else if constexpr (declares_result<F>) return std::type_identity<typename F::result_type>{};
    else if constexpr (!own_function<F>) return std::type_identity<typename F::template result<F(Args...)>::type>{};
    else return std::type_identity<type_of_t<std::invoke_result_t<const F&, meta_kernel_variable<Args>...>>>{};
}

} // namespace detail

/// What a function object gives, as in `result_of<F(int, float)>::type`.
template <class Call>
struct result_of;
template <class F, class... Args>
struct result_of<F(Args...)> {
    using type =
        typename decltype(detail::result_of_call<std::remove_cvref_t<F>, std::remove_cvref_t<Args>...>())::type;
};

namespace detail {

/// Records an expression as one call in the function that Rill is tracing.
class traced_call {
public:
    /// The value of `make(variables...)`, where the variables stand for `args`.
    template <class Result, class... Args>
    static traced_t<Result> of(const auto& make, const Args&... args) {
        meta_kernel k("");
        k.is_traced_ = true;
        [[maybe_unused]] const auto variable = [&]<class Arg>(const Arg& arg) {
            const std::string name = concat("_operand", k.operands_.size());
            k.add_operand<host_t<Arg>>(name, arg);
            return meta_kernel_variable<host_t<Arg>>(name);
        };
        k << std::apply(make, std::tuple<meta_kernel_variable<host_t<Args>>...>{variable(args)...});
        const std::string result_name = k.type<Result>();
        return rill::detail::unpack<Result>(record(k, rill::detail::type_of<Result>(), result_name));
    }

private:
    using device_type = rill::detail::device_type;

    /// Rill and the text each have their own struct for an aggregate, with the same bytes.
    static bool is_aggregate(const device_type* type) { return type->kind > device_type::kinds::vector; }

    static std::string handing_over(const std::string& from_type, const std::string& value, const std::string& to_type,
                                    const std::string& holder) {
        return concat("    union { ", from_type, " from; ", to_type, " to; } ", holder, ";\n    ", holder,
                      ".from = ", value, ";\n");
    }

    /// A function that gives the expression, and the macro that passes it addresses for its pointers.
    static std::string wrapper(const meta_kernel& k, const device_type* result, const std::string& result_name) {
        std::string parameters, names, arguments, body;
        for (size_t i = 0; i < k.operands_.size(); ++i) {
            const meta_kernel::operand& each = k.operands_[i];
            const char* comma = i ? ", " : "";
            const std::string given = concat("_given", i), given_type = concat("$_", i), holder = concat("_held", i);
            parameters += concat(comma, each.is_pointer ? "__global uchar*" : given_type, ' ', given);
            names += concat(comma, given);
            arguments += concat(comma, each.is_pointer ? "&" : "", given);
            if (each.is_pointer) {
                const std::string pointer = concat("__global ", each.type_name, '*');
                body += concat("    ", pointer, ' ', each.name, " = (", pointer, ')', given, ";\n");
                continue;
            }
            if (is_aggregate(each.type)) body += handing_over(given_type, given, each.type_name, holder);
            body += concat("    ", each.type_name, ' ', each.name, " = ",
                           is_aggregate(each.type) ? holder + ".to" : given, ";\n");
        }
        if (is_aggregate(result))
            body += handing_over(result_name, k.body_, "$_result", "_held") + "    return _held.to;\n";
        else body += concat("    return ", result->is_scalar() ? "" : "convert_" + result_name, '(', k.body_, ");\n");
        return concat("RILL_INLINE $_result $_body(", parameters.empty() ? "void" : parameters, ") {\n", body,
                      "}\n#define $(", names, ") $_body(", arguments, ")\n\n");
    }

    static rill::detail::node record(const meta_kernel& k, const device_type* result, const std::string& result_name) {
        if (k.has_arguments())
            refuse("a function object or iterator that an algorithm runs may add only buffers and values that it sets "
                   "at once, but this one added the parameter ",
                   k.parameters_.front());
        rill::detail::operand_list operands;
        for (const auto& each : k.operands_) operands.add(each.value);
        return operands.finish(rill::detail::op::call, result, interned(k, result, result_name));
    }

    /// Rill knows a function by its address, so equal ones must share theirs.
    static const rill::detail::opencl_function* interned(const meta_kernel& k, const device_type* result,
                                                         const std::string& result_name) {
        struct entry {
            std::string body;
            rill::detail::opencl_function function;
        };
        struct registry {
            std::mutex mutex;
            std::unordered_map<std::string, entry> entries;
        };
        static auto& known = *new registry; // never destroyed, since traces point into it

        const auto address = [](const device_type* type) { return reinterpret_cast<std::uintptr_t>(type); };
        std::string key = concat(k.definitions(), k.body_, '\n', address(result));
        for (const auto& each : k.operands_) key += concat(' ', address(each.type), each.type_name, ' ', each.name);

        const std::lock_guard lock(known.mutex);
        entry& found = known.entries[key];
        if (found.body.empty()) {
            found.body = wrapper(k, result, result_name);
            found.function = {"text", {}, found.body, {}, nullptr, result, {}, k.definitions_};
            for (const auto& each : k.operands_) found.function.parameter_types.push_back(each.type);
        }
        return &found.function;
    }
};

/// `function(args...)` on traced values, for a function object of either style.
template <class F, class... Args>
auto trace(const F& function, const Args&... args) {
    if constexpr (!writes_text<F>) return rill::detail::invoke(function, rill::lift(args)...);
    else if constexpr (requires { function.traced(args...); }) return function.traced(args...);
    else return traced_call::of<typename result_of<F(host_t<Args>...)>::type>(function, args...);
}

/// Makes a program's own function object one of the drop-in's.
template <class F>
struct adopted_function : textual_function {
    F function;

    auto traced(const auto&... args) const { return trace(function, args...); }
};

} // namespace detail
} // namespace boost::compute

template <boost::compute::detail::own_function F>
struct rill::detail::traceable_form<F> {
    const F& function;

    auto operator()(const auto&... args) const { return boost::compute::detail::trace(function, args...); }
    static traceable_form of(const F& function) { return {function}; }
};
