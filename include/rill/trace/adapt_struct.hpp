// RILL_ADAPT_STRUCT, which makes a struct usable on the device.
#pragma once

#include <rill/trace/arrays.hpp>

#include <boost/preprocessor/seq/enum.hpp>
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/tuple/rem.hpp>
#include <boost/preprocessor/tuple/to_seq.hpp>

/// Global, so that argument-dependent lookup finds an adaptation both there and in the struct's own namespace.
template <class T>
struct rill_detail_adapted {};

namespace rill::detail {

template <class T>
concept adapted_struct = std::is_class_v<T> && requires { rill_detail_adaptation(rill_detail_adapted<T>{}); };

/// Stands for a struct that has constructors or default member initialisers. Those are host code and cannot be traced.
/// So it can only be default-constructed, which copies the host's defaults, or, if it is an aggregate, be given all of
/// its members.
template <class T, class Members, std::size_t Count>
struct constructed_struct : Members {
    constructed_struct() : Members() {
        if constexpr (std::default_initializable<T>)
            if (this_thread().structs_take_defaults) {
                const T defaults{};
                layout<T>::apply(defaults, [&](const auto&... parts) { assign(parts...); });
            }
    }

    template <class... Parts>
        requires(std::is_aggregate_v<T> && sizeof...(Parts) == Count && (!std::same_as<host_t<Parts>, T> && ...))
    constructed_struct(const Parts&... parts) : Members() {
        assign(parts...);
    }

    RILL_DETAIL_FORBID(class First, explicit constructed_struct(const First&, const auto&...),
                       "this struct's constructors and initialisers cannot be traced. Give every member its value, "
                       "as in rill::make<type>(x, y)");

private:
    void assign(const auto&... parts) {
        layout<T>::apply(static_cast<Members&>(*this), [&](auto&... members) { (assign_member(members, parts), ...); });
    }
};

/// Without namespaces and template arguments.
constexpr std::string_view plain_name(std::string_view spelled) {
    spelled = spelled.substr(0, spelled.find('<'));
    return spelled.substr(spelled.find_last_of(": ") + 1);
}

template <adapted_struct T>
struct layout<T> {
    using adaptation = decltype(rill_detail_adaptation(rill_detail_adapted<T>{}));
    using members = typename adaptation::traced_struct;
    using traced_type = std::conditional_t<std::is_aggregate_v<T> && std::is_trivially_default_constructible_v<T>,
                                           members, constructed_struct<T, members, adaptation::offsets().size()>>;
    static constexpr auto kind = device_type::kinds::record;

    static void apply(auto& value, const auto& function) { adaptation::applier()(value, function); }

    /// Sets the members of a host struct. It copies bytes, since no reference can bind to a member of a packed struct.
    static void assign(T& value, const auto&... parts) {
        apply(std::as_const(value), [&]<class... Members>(const Members&...) {
            static_assert(sizeof...(Members) == sizeof...(parts), "rill: make needs one value for each member");
            std::size_t index = 0;
            (store<Members>(value, adaptation::offsets()[index++], parts), ...);
        });
    }

    static void describe(device_type& type) {
        type.name = plain_name(adaptation::name());
        type.members = adaptation::member_list();
        type.is_adapted = true;
    }

private:
    template <class Member>
    static void store(T& value, std::size_t offset, const auto& part) {
        auto converted = zeroed<std::array<Member, 1>>();
        assign_member(converted[0], part);
        std::memcpy(reinterpret_cast<char*>(&value) + offset, &converted, sizeof converted);
    }
};

template <class Offsets = std::initializer_list<std::size_t>>
constexpr bool ascending(const Offsets& offsets) {
    return std::is_sorted(offsets.begin(), offsets.end());
}

} // namespace rill::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define RILL_DETAIL_MEMBERS(macro, members) BOOST_PP_SEQ_FOR_EACH(macro, ~, BOOST_PP_TUPLE_TO_SEQ(members))
#define RILL_DETAIL_DECLARE(r, _, member)                                                                              \
    ::rill::detail::traced_t<std::remove_cv_t<decltype(rill_host::member)>> member;
#define RILL_DETAIL_OFFSET(r, _, member) offsetof(rill_host, member),
#define RILL_DETAIL_EMPTY_BRACES(r, _, member) {},
#define RILL_DETAIL_ACCESS(r, _, member) (rill_value.member)
#define RILL_DETAIL_DESCRIBE(r, _, member)                                                                             \
    {::rill::detail::type_of<std::remove_cv_t<decltype(rill_host::member)>>(), offsetof(rill_host, member),            \
     BOOST_PP_STRINGIZE(member)},

/// Lets lambdas use `type` and its members on the device. `members` is a parenthesised list of all of them, in the
/// order of their declaration; any other list does not compile. Write it after the struct, in the struct's namespace
/// or in the global one, and after the adaptations of the structs that it holds.
#define RILL_ADAPT_STRUCT(type, members)                                                                               \
    [[maybe_unused]] inline auto rill_detail_adaptation(::rill_detail_adapted<type>) {                                 \
        using rill_host = type;                                                                                        \
        static_assert(::rill::detail::ascending({RILL_DETAIL_MEMBERS(RILL_DETAIL_OFFSET, members)}),                   \
                      "rill: RILL_ADAPT_STRUCT must list the members in the order of their declaration");              \
        constexpr auto rill_has_more = []<class T>(T*) {                                                               \
            return std::is_aggregate_v<T> &&                                                                           \
                   requires { T{RILL_DETAIL_MEMBERS(RILL_DETAIL_EMPTY_BRACES, members){}}; };                          \
        };                                                                                                             \
        static_assert(!rill_has_more(static_cast<rill_host*>(nullptr)),                                                \
                      "rill: RILL_ADAPT_STRUCT must list every member");                                               \
        [[maybe_unused]] const auto rill_every_member_is_listed = [](const rill_host& rill_value) {                    \
            [[maybe_unused]] const auto& [BOOST_PP_TUPLE_REM_CTOR(members)] = rill_value;                              \
        };                                                                                                             \
        struct rill_adaptation {                                                                                       \
            struct traced_struct {                                                                                     \
                using rill_host_type [[maybe_unused]] = rill_host;                                                     \
                RILL_DETAIL_MEMBERS(RILL_DETAIL_DECLARE, members)                                                      \
            };                                                                                                         \
            static const char* name() { return #type; }                                                                \
            static constexpr auto offsets() { return std::array{RILL_DETAIL_MEMBERS(RILL_DETAIL_OFFSET, members)}; }   \
            static std::vector<::rill::detail::device_type::member> member_list() {                                    \
                return {RILL_DETAIL_MEMBERS(RILL_DETAIL_DESCRIBE, members)};                                           \
            }                                                                                                          \
            static auto applier() {                                                                                    \
                return [](auto& rill_value, const auto& rill_function) {                                               \
                    rill_function(BOOST_PP_SEQ_ENUM(RILL_DETAIL_MEMBERS(RILL_DETAIL_ACCESS, members)));                \
                };                                                                                                     \
            }                                                                                                          \
        };                                                                                                             \
        return rill_adaptation{};                                                                                      \
    }
// NOLINTEND(bugprone-macro-parentheses)
