// Functions and closures whose bodies are OpenCL C.
#pragma once

#include <rill/compat/text/traced_call.hpp>

#include <rill/codegen/source/spelling.hpp>

namespace boost::compute {
namespace detail {

/// The names in a parenthesised list of C++ parameters or of variables.
inline std::vector<std::string> names_in(std::string_view list) {
    std::vector<std::string> names;
    std::string_view last;
    for (int depth = 0; !list.empty();) {
        const std::string_view word = rill::detail::leading_word(list);
        const char mark = list.front();
        if ((mark == ',' || mark == ')') && depth == 1) names.emplace_back(last);
        depth += (mark == '(' || mark == '<') - (mark == ')' || mark == '>');
        if (!word.empty()) last = word;
        list.remove_prefix(std::max<size_t>(word.size(), 1));
    }
    return names;
}

/// A container, which a closure's body sees as a pointer.
template <class T>
concept captured_as_pointer = requires(const T& container) { container.begin().whole().window(); };

template <class T>
std::string parameter_type() {
    if constexpr (captured_as_pointer<T>) return concat("__global ", meta_kernel("").type<typename T::value_type*>());
    else return meta_kernel("").type<T>();
}

template <class Result, class... Parameters>
std::string function_source(const std::string& name, const std::vector<std::string>& names, std::string_view body) {
    const std::vector<std::string> types{parameter_type<std::remove_cvref_t<Parameters>>()...};
    std::string list = types.empty() ? "void" : "";
    for (size_t i = 0; i < types.size(); ++i) list += concat(i ? ", " : "", types[i], ' ', names.at(i));
    return concat("static inline ", type_name<Result>(), ' ', name, '(', list, ") ", body);
}

/// What functions and closures share. Copies are cheap, since iterators hold them.
template <class Signature>
class named_function;

template <class Result, class... Parameters>
class named_function<Result(Parameters...)> : public textual_function {
public:
    using result_type = Result;
    using signature = Result(Parameters...);
    static constexpr size_t arity = sizeof...(Parameters);

    /// @name Its name, and its definition, which a built-in function lacks
    /// @{
    std::string name() const { return text_->name; }
    std::string source() const { return text_->source; }
    void set_source(const std::string& source) { set({text_->name, source, text_->macros}); }
    /// @}

    /// Defines a macro for the body.
    void define(const std::string& macro, const std::string& value = {}) {
        text changed = *text_;
        changed.macros[macro] = value;
        set(std::move(changed));
    }

    friend bool operator==(const named_function& a, const named_function& b) {
        return a.name() == b.name() && a.text_->definition == b.text_->definition;
    }

protected:
    named_function(const std::string& name, const std::string& source) { set({name, source}); }

    void print(meta_kernel& k, const auto&... args) const {
        (k.type<std::remove_cvref_t<Parameters>>(), ..., k.type<Result>());
        k.add_definition(text_->definition);
        k.insert_call(text_->called, args...);
    }

private:
    struct text {
        std::string name, source;
        std::map<std::string, std::string> macros = {};
        std::string called = {}, definition = {};
    };

    /// A function from the macros is called by a name of its own, since two that share a name may meet in one kernel.
    void set(text made) {
        std::string source = made.source;
        const std::string head = concat("static inline ", type_name<Result>(), ' ', made.name, '(');
        made.called = made.name;
        if (source.starts_with(head)) {
            const std::string mark =
                concat('_', rill::detail::stable_hash(meta_kernel::with_macros(source, made.macros)));
            source.insert(head.size() - 1, mark);
            made.called += mark;
        }
        made.definition = source.empty() ? "" : meta_kernel::with_macros(source, made.macros);
        text_ = std::make_shared<const text>(std::move(made));
    }

    std::shared_ptr<const text> text_;
};

} // namespace detail

/// A device function that is known by its name.
template <class Signature>
class function;

template <class Result, class... Parameters>
class function<Result(Parameters...)> : public detail::named_function<Result(Parameters...)> {
    using base = detail::named_function<Result(Parameters...)>;

public:
    /// One of OpenCL's built-in functions, or one whose source is set later.
    function(const std::string& name) : base(name, {}) {}

    /// From a lambda expression or another function object. Its numbers become part of the source.
    template <detail::own_function F>
        requires(!std::derived_from<F, function>)
    function(const F& other) : base("lambda", {}) {
        detail::meta_kernel k("");
        std::vector<std::string> names;
        [[maybe_unused]] const auto parameter = [&] {
            return names.emplace_back(detail::concat("_parameter", names.size()));
        };
        const std::tuple<detail::meta_kernel_variable<std::remove_cvref_t<Parameters>>...> variables{
            k.var<std::remove_cvref_t<Parameters>>(parameter())...};
        const std::string body = detail::concat("{ return ", k.text_of(std::apply(other, variables)), "; }");
        if (k.has_arguments()) detail::refuse("a function cannot hold a container or a struct. Use a closure");
        const std::string name = detail::concat("lambda_", rill::detail::stable_hash(detail::concat(
                                                               type_name<Parameters>()..., type_name<Result>(), body)));
        base::operator=(function(name));
        this->set_source(k.definitions() + detail::function_source<Result, Parameters...>(name, names, body));
    }

    /// The expression that calls it.
    template <detail::untraced... Args>
        requires(sizeof...(Args) == sizeof...(Parameters))
    auto operator()(Args... args) const {
        return detail::printed<Result>([*this, args...](detail::meta_kernel& k) { this->print(k, args...); });
    }
};

/// The function `name`, which `source` defines.
template <class Signature>
function<Signature> make_function_from_source(const std::string& name, const std::string& source) {
    function<Signature> made(name);
    made.set_source(source);
    return made;
}

/// A function that also sees variables of the host, as they are when an algorithm is called.
template <class Signature, class Captures>
class closure : public detail::named_function<Signature> {
public:
    closure(const std::string& name, const Captures& captures, const std::string& source)
        : detail::named_function<Signature>(name, source), captures_(captures) {}

    /// The expression that calls it.
    template <detail::untraced... Args>
    auto operator()(Args... args) const {
        return detail::printed<typename closure::result_type>([*this, args...](detail::meta_kernel& k) {
            std::apply([&](const auto&... each) { this->print(k, args..., passed(each)...); }, captures_);
        });
    }

private:
    template <class T>
    static auto passed(const T& captured) {
        if constexpr (detail::captured_as_pointer<T>)
            return detail::printed<void>([window = captured.begin().whole().window()](detail::meta_kernel& k) {
                k << k.pointer_to<typename T::value_type>(window.memory) << " + " << k.constant(window.offset);
            });
        else return detail::meta_kernel::make_lit(captured);
    }

    Captures captures_;
};

namespace detail {

template <class Signature>
struct function_maker;

template <class Result, class... Parameters>
struct function_maker<Result(Parameters...)> {
    static auto plain(const char* name, const char* parameters, const char* body) {
        return make_function_from_source<Result(Parameters...)>(
            name, function_source<Result, Parameters...>(name, names_in(parameters), body));
    }

    template <class... Captured>
    static auto capturing(const char* name, const char* parameters, const char* variables,
                          std::tuple<Captured&...> captures, const char* body) {
        std::vector<std::string> names = names_in(parameters);
        names.resize(sizeof...(Parameters));
        for (const std::string& each : names_in(variables)) names.push_back(each);
        return closure<Result(Parameters...), std::tuple<Captured&...>>(
            name, captures, function_source<Result, Parameters..., Captured...>(name, names, body));
    }
};

} // namespace detail
} // namespace boost::compute

/// Declares `name`, a `function` whose result and parameters have C++ types and whose body is OpenCL C.
#define BOOST_COMPUTE_FUNCTION(result, name, parameters, ...)                                                          \
    ::boost::compute::function<result parameters> name =                                                               \
        ::boost::compute::detail::function_maker<result parameters>::plain(#name, #parameters, #__VA_ARGS__)

/// The same for a `closure`, which refers to the variables in the parenthesised list `captures`.
#define BOOST_COMPUTE_CLOSURE(result, name, parameters, captures, ...)                                                 \
    auto name = ::boost::compute::detail::function_maker<result parameters>::capturing(                                \
        #name, #parameters, #captures, ::std::tie captures, #__VA_ARGS__)
