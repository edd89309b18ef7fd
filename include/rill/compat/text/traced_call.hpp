// Lets Rill's engines run Boost.Compute's function objects, which write OpenCL C where Rill's are traced.
#pragma once

#include <rill/compat/text/meta_kernel.hpp>

#include <rill/trace/hand_written.hpp>
#include <rill/trace/invoke.hpp>

#include <unordered_map>

namespace boost::compute {
namespace detail {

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

/// Remembers the OpenCL function that a function object has become for each list of operand types, so that a later call
/// need not write its text again.
class call_memo {
public:
    const rill::detail::opencl_function* find(const void* types) const {
        const std::lock_guard lock(mutex_);
        const auto found = functions_.find(types);
        return found == functions_.end() ? nullptr : found->second;
    }
    void keep(const void* types, const rill::detail::opencl_function* function) {
        const std::lock_guard lock(mutex_);
        functions_.emplace(types, function);
    }

private:
    mutable std::mutex mutex_;
    std::map<const void*, const rill::detail::opencl_function*> functions_;
};

/// The elements of a container, for text that sees them as a pointer.
template <class T>
struct elements_pointer {
    using result_type = T*;
    rill::detail::memory_window<T> window;

    friend meta_kernel& operator<<(meta_kernel& k, const elements_pointer& first) {
        return k << k.pointer_to<T>(first.window.memory) << " + " << k.constant(first.window.offset);
    }
};

/// Records an expression as one call in the function that Rill is tracing.
class traced_call {
public:
    /// The value of `make(variables...)`, where the variables stand for `args`. A `memo` may be given if the text
    /// depends on nothing but their types.
    template <class Result, class... Args>
    static traced_t<Result> of(call_memo* memo, const auto& make, const Args&... args) {
        std::array<operand, sizeof...(Args)> given{operand_for(args)...};
        rill::detail::operand_list operands;
        for (const operand& each : given) operands.add(each.value);

        const void* types = &rill::detail::history_of<Result(Args...)>;
        const rill::detail::opencl_function* function = memo ? memo->find(types) : nullptr;
        if (!function) {
            meta_kernel k("");
            k.is_traced_ = true;
            k.operands_.assign(given.begin(), given.end());
            k << [&]<size_t... I>(std::index_sequence<I...>) {
                return make(variable_for(k, I, args)...);
            }(std::index_sequence_for<Args...>{});
            function = interned(k, rill::detail::type_of<Result>(), k.type<Result>());
            for (size_t i = given.size(); i < k.operands_.size(); ++i) operands.add(k.operands_[i].value);
            if (memo && k.operands_.size() == given.size()) memo->keep(types, function);
        }
        return rill::detail::unpack<Result>(operands.finish(rill::detail::op::call, function->result, function));
    }

private:
    using device_type = rill::detail::device_type;

    template <class Arg>
    static operand operand_for(const Arg& arg) {
        return {rill::detail::pack<host_t<Arg>>(arg), rill::detail::type_of<host_t<Arg>>()};
    }
    template <class T>
    static operand operand_for(const elements_pointer<T>& first) {
        return pointer_operand(first.window.memory, first.window.offset * sizeof(T));
    }

    static std::string named(meta_kernel& k, size_t index, std::string type_name) {
        k.operands_[index].type_name = std::move(type_name);
        return k.operands_[index].name = concat("_operand", index);
    }
    template <class Arg>
    static meta_kernel_variable<host_t<Arg>> variable_for(meta_kernel& k, size_t index, const Arg&) {
        return named(k, index, k.type<host_t<Arg>>());
    }
    template <class T>
    static meta_kernel_variable<T*> variable_for(meta_kernel& k, size_t index, const elements_pointer<T>&) {
        return named(k, index, k.type<T>());
    }

    static bool is_aggregate(const device_type* type) { return type->kind > device_type::kinds::vector; }

    /// A function that gives the expression, and the macro that passes it addresses for its pointers.
    static std::string wrapper(const meta_kernel& k, const device_type* result, const std::string& result_name) {
        std::string parameters, names, arguments, body;
        for (size_t i = 0; i < k.operands_.size(); ++i) {
            const operand& each = k.operands_[i];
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
        else body += concat("    return ", result->is_number() ? "" : "convert_" + result_name, '(', k.body_, ");\n");
        return concat("RILL_INLINE $_result $_body(", parameters.empty() ? "void" : parameters, ") {\n", body,
                      "}\n#define $(", names, ") $_body(", arguments, ")\n\n");
    }

    /// Rill knows a function by its address, so equal ones must share theirs.
    static const rill::detail::opencl_function* interned(const meta_kernel& k, const device_type* result,
                                                         const std::string& result_name) {
        if (k.has_arguments())
            refuse("a function object or iterator that an algorithm runs may add only buffers and values that it sets "
                   "at once, but this one added (",
                   k.parameter_list_, ')');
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
        for (const auto& each : k.operands_)
            key += concat(' ', address(each.type), each.type_name, each.is_pointer ? '*' : ' ', each.name);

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

/// Whether `F` keeps a `call_memo`. A class that a program derives from it may write other text, and so does not.
template <class F>
concept remembers_calls = std::same_as<typename F::remembering_function, F>;

/// One of the drop-in's function objects that has no state always writes the same text.
template <class F>
call_memo* memo_of() {
    static call_memo* const memo = own_function<F> && std::is_empty_v<F> ? new call_memo : nullptr;
    return memo;
}

/// `function(args...)` on traced values, for a function object of either style.
template <class F, class... Args>
auto trace(const F& function, const Args&... args) {
    if constexpr (!writes_text<F>) return rill::detail::invoke(function, rill::lift(args)...);
    else if constexpr (requires { function.traced(args...); }) return function.traced(args...);
    else if constexpr (remembers_calls<F>) return function.traced_from_memory(args...);
    else return traced_call::of<typename result_of<F(host_t<Args>...)>::type>(memo_of<F>(), function, args...);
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
