// Functions and closures whose bodies are OpenCL C.
#pragma once

#include <rill/compat/functional/plain_body.hpp>
#include <rill/compat/text/traced_call.hpp>

#include <rill/emit/words.hpp>

namespace boost::compute {
namespace detail {

/// The type that a closure's body sees. A program that specialises it also writes a `<<` that passes the value.
template <class T>
struct capture_traits {
    using drop_in_capture = void;

    static std::string type_name() {
        if constexpr (has_storage<T>) return "__global " + meta_kernel("").type<typename T::value_type*>();
        else return meta_kernel("").type<T>();
    }
};

template <class T>
concept own_capture = requires { typename capture_traits<std::remove_cvref_t<T>>::drop_in_capture; };

template <class Captures>
inline constexpr bool are_own_captures = false;
template <class... T>
inline constexpr bool are_own_captures<std::tuple<T...>> = (own_capture<T> && ...);

template <class Result, class... Parameters>
std::string function_source(const std::string& name, const std::vector<std::string>& names, std::string_view body) {
    const std::vector<std::string> types{capture_traits<std::remove_cvref_t<Parameters>>::type_name()...};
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
        auto macros = text_->macros;
        macros[macro] = value;
        set({text_->name, text_->source, macros});
    }

    friend bool operator==(const named_function& a, const named_function& b) {
        return a.name() == b.name() && a.text_->definition == b.text_->definition;
    }

protected:
    named_function(const std::string& name, const std::string& source) { set({name, source}); }

    /// The expression that calls it.
    auto call(auto... args) const {
        return printed<Result>([text = text_, args...](meta_kernel& k) {
            (k.type<std::remove_cvref_t<Parameters>>(), ..., k.type<Result>());
            k.add_definition(text->definition);
            k.insert_call(text->called, args...);
        });
    }

    auto traced_call_of(const auto&... args) const {
        if constexpr (may_be_plain && sizeof...(args) == 2 &&
                      (rill::detail::traced_number<std::remove_cvref_t<decltype(args)>> && ...))
            if (text_->plain.template serves<std::remove_cvref_t<Parameters>...>())
                return text_->plain.template traced<Result>(rill::traced<std::remove_cvref_t<Parameters>>(args)...);
        return traced_call::of<Result>(
            text_->memo.get(), [this](auto... variables) { return this->call(variables...); }, args...);
    }

private:
    static constexpr bool may_be_plain =
        arity == 2 && std::is_arithmetic_v<Result> && (std::is_arithmetic_v<std::remove_cvref_t<Parameters>> && ...);

    struct text {
        std::string name, source;
        std::map<std::string, std::string> macros = {};
        std::string called = {}, definition = {};
        plain_body plain = {};
        std::unique_ptr<call_memo> memo = std::make_unique<call_memo>();
    };

    /// A function that the macros define is renamed with a hash of its text, since two of the same name may meet in one
    /// kernel.
    void set(text made) {
        std::string source = made.source;
        const std::string head = concat("static inline ", type_name<Result>(), ' ', made.name, '(');
        made.called = made.name;
        if constexpr (may_be_plain)
            if (made.macros.empty())
                made.plain = {source, made.name, type_name<Result>(), type_name<std::remove_cvref_t<Parameters>>()...};
        if (source.starts_with(head)) {
            const std::string mark =
                concat('_', rill::detail::stable_hash(meta_kernel::with_macros(source, made.macros)));
            source.insert(head.size() - 1, mark);
            made.called += mark;
        }
        made.definition = meta_kernel::with_macros(source, made.macros);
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
        return this->call(args...);
    }

    using remembering_function = function;
    auto traced_from_memory(const auto&... args) const
        requires(sizeof...(args) == sizeof...(Parameters))
    {
        return this->traced_call_of(args...);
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

    /// With the text of `other`, which it shares.
    closure(const detail::named_function<Signature>& other, const Captures& captures)
        : detail::named_function<Signature>(other), captures_(captures) {}

    /// The expression that calls it.
    template <detail::untraced... Args>
    auto operator()(Args... args) const {
        return std::apply([&](const auto&... each) { return this->call(args..., passed(each)...); }, captures_);
    }

    using remembering_function = std::conditional_t<detail::are_own_captures<Captures>, closure, void>;
    auto traced_from_memory(const auto&... args) const {
        return std::apply([&](const auto&... each) { return this->traced_call_of(args..., passed(each)...); },
                          captures_);
    }

private:
    template <class T>
    static auto passed(const T& captured) {
        if constexpr (!detail::own_capture<T>)
            return detail::printed<void>([&captured](detail::meta_kernel& k) { k << captured; });
        else if constexpr (detail::has_storage<T>)
            return detail::elements_pointer<typename T::value_type>{captured.begin().whole().window()};
        else return captured;
    }

    Captures captures_;
};

namespace detail {

/// Makes the text of a function once for each place in the program, which has a `Site` type of its own.
template <class Signature>
struct function_maker;

template <class Result, class... Parameters>
struct function_maker<Result(Parameters...)> {
    using made = function<Result(Parameters...)>;

    template <class Site, class... Captured>
    static const made& plain(Site, const char* name, const char* parameters, const char* body,
                             const char* variables = "") {
        static const made& kept = *new made([&] { // outlives static destructors
            std::vector<std::string> names = rill::detail::names_in(parameters);
            names.resize(sizeof...(Parameters));
            for (const std::string& each : rill::detail::names_in(variables)) names.push_back(each);
            return make_function_from_source<Result(Parameters...)>(
                name, function_source<Result, Parameters..., Captured...>(name, names, body));
        }());
        return kept;
    }

    template <class Site, class... Captured>
    static closure<Result(Parameters...), std::tuple<Captured&...>>
    capturing(Site site, const char* name, const char* parameters, const char* body, const char* variables,
              std::tuple<Captured&...> captures) {
        return {plain<Site, Captured...>(site, name, parameters, body, variables), captures};
    }
};

} // namespace detail
} // namespace boost::compute

/// Declares `name`, a `function` whose result and parameters have C++ types and whose body is OpenCL C.
#define BOOST_COMPUTE_FUNCTION(result, name, parameters, ...)                                                          \
    ::boost::compute::function<result parameters> name =                                                               \
        ::boost::compute::detail::function_maker<result parameters>::plain([] {}, #name, #parameters, #__VA_ARGS__)

/// The same for a `closure`, which refers to the variables in the parenthesised list `captures`.
#define BOOST_COMPUTE_CLOSURE(result, name, parameters, captures, ...)                                                 \
    auto name = ::boost::compute::detail::function_maker<result parameters>::capturing(                                \
        [] {}, #name, #parameters, #__VA_ARGS__, #captures, ::std::tie captures)
