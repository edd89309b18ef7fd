// RILL_ADAPT_TEMPLATE, which has a class template traced as itself, over traced numbers.
#pragma once

#include <rill/trace/adapt_struct.hpp>

namespace rill::detail {

/// @name A type that stands for a template, of each kind that can be adapted
/// @{
template <template <class...> class>
struct template_of_types {};

template <template <class, auto, auto...> class>
struct template_with_numbers {};

template <template <class...> class Template>
template_of_types<Template> tag_of();

template <template <class, auto, auto...> class Template>
template_with_numbers<Template> tag_of();
/// @}

/// Has the `tag` of the template that `T` is an instance of, and gives the instance `with` other types.
template <class T>
struct instance {};

template <template <class...> class Template, class... T>
struct instance<Template<T...>> {
    using tag = template_of_types<Template>;

    template <template <class> class Other>
    using with = Template<typename Other<T>::type...>;
};

template <template <class, auto, auto...> class Template, class T, auto First, auto... Rest>
struct instance<Template<T, First, Rest...>> {
    using tag = template_with_numbers<Template>;

    template <template <class> class Other>
    using with = Template<typename Other<T>::type, First, Rest...>;
};

template <class T>
concept adapted_template = requires { rill_detail_adaptation(rill_detail_adapted<typename instance<T>::tag>{}); };

/// A parameter that holds no data, such as the tag of a unit, stays as it is.
template <class T>
struct traced_parameter : std::type_identity<T> {};

template <class T>
    requires requires { sizeof(T); } && (!std::is_empty_v<T>)
struct traced_parameter<T> : std::type_identity<traced_t<T>> {};

template <adapted_template T>
struct host_of<T> {
    using type = typename instance<T>::template with<host_of>;
};

template <class T>
inline constexpr bool is_wholly_traced = any_traced<T>;

template <class... T> // NOLINTNEXTLINE(misc-redundant-expression): the types may repeat
inline constexpr bool is_wholly_traced<std::tuple<T...>> = (is_wholly_traced<T> && ...);

template <class A, class B>
inline constexpr bool is_wholly_traced<std::pair<A, B>> = is_wholly_traced<std::tuple<A, B>>;

struct type_lister {
    template <class... T>
    std::tuple<T...>* operator()(const T&...) const {
        return nullptr;
    }
};

template <adapted_template T>
struct layout<T> {
    using adaptation = decltype(rill_detail_adaptation(rill_detail_adapted<typename instance<T>::tag>{}));
    using traced_type = typename instance<T>::template with<traced_parameter>;
    static constexpr auto kind = device_type::kinds::record;

    static void apply(auto& value, const auto& function) { adaptation::applier()(value, function); }

    static void describe(device_type& type) {
        type.name = plain_name(adaptation::name());
        describe_parts<T>(type);
        for (std::size_t i = 0; i < type.members.size(); ++i) type.members[i].name = adaptation::member_names()[i];
    }

private:
    template <class Value>
    using members_t = std::remove_pointer_t<decltype(adaptation::applier()(std::declval<Value&>(), type_lister{}))>;

    static_assert(
        std::same_as<host_t<members_t<traced_type>>, members_t<T>> && is_wholly_traced<members_t<traced_type>>,
        "rill: a member of this adapted template does not become traced. Give it a parameter's type, or adapt "
        "the one instance with RILL_ADAPT_STRUCT");
    static_assert(ascending(adaptation::offsets()(static_cast<T*>(nullptr))),
                  "rill: RILL_ADAPT_TEMPLATE must list the members in the order of their declaration");
    static_assert(std::default_initializable<traced_type>, "rill: an adapted template needs a default constructor");
};

} // namespace rill::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define RILL_DETAIL_NAME(r, _, member) BOOST_PP_STRINGIZE(member),

/// Lets lambdas use all instances of a class template, with their member functions and operators: a `point<float>` is
/// traced as a `point<rill::traced<float>>`. The template's parameters are types, or one type and then numbers.
/// `members` and the macro's place are as for `RILL_ADAPT_STRUCT`.
#define RILL_ADAPT_TEMPLATE(template_name, members)                                                                    \
    [[maybe_unused]] inline auto rill_detail_adaptation(                                                               \
        ::rill_detail_adapted<decltype(::rill::detail::tag_of<template_name>())>) {                                    \
        struct rill_adaptation {                                                                                       \
            static const char* name() { return #template_name; }                                                       \
            static auto member_names() { return std::array{RILL_DETAIL_MEMBERS(RILL_DETAIL_NAME, members)}; }          \
            static constexpr auto offsets() {                                                                          \
                return []<class rill_host>(rill_host*) {                                                               \
                    return std::array{RILL_DETAIL_MEMBERS(RILL_DETAIL_OFFSET, members)};                               \
                };                                                                                                     \
            }                                                                                                          \
            static auto applier() {                                                                                    \
                return [](auto& rill_value, const auto& rill_function) {                                               \
                    [[maybe_unused]] auto& [BOOST_PP_TUPLE_REM_CTOR(members)] = rill_value; /* all must be listed */   \
                    return rill_function(BOOST_PP_SEQ_ENUM(RILL_DETAIL_MEMBERS(RILL_DETAIL_ACCESS, members)));         \
                };                                                                                                     \
            }                                                                                                          \
        };                                                                                                             \
        return rill_adaptation{};                                                                                      \
    }
// NOLINTEND(bugprone-macro-parentheses)
