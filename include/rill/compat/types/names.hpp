// How types and numbers are written in the OpenCL C that programs see.
#pragma once

#include <rill/compat/types/layouts.hpp>
#include <rill/emit/words.hpp>

namespace boost::compute {

template <class T>
std::string type_definition();

namespace detail {

using rill::detail::concat;

template <class T>
inline constexpr bool is_pair = false;
template <class A, class B>
inline constexpr bool is_pair<std::pair<A, B>> = true;

template <class T>
inline constexpr bool is_complex = false;
template <class T>
inline constexpr bool is_complex<std::complex<T>> = true;

template <class... T>
std::string joined_names(const char* prefix, std::type_identity<std::tuple<T...>>) {
    return concat(prefix, concat(type_name<T>(), '_')..., 't');
}

template <class T>
std::string make_type_name() {
    if constexpr (std::is_void_v<T>) return "void";
    else if constexpr (std::is_enum_v<T>) return type_name<std::underlying_type_t<T>>();
    else if constexpr (std::same_as<T, bool>) return "bool";
    else if constexpr (std::same_as<T, char>) return "char";
    else if constexpr (std::floating_point<T>) return sizeof(T) == 4 ? "float" : "double";
    else if constexpr (std::integral<T>) return rill::detail::integer_name(sizeof(T), std::is_signed_v<T>);
    else if constexpr (is_vector_type<T>::value) return concat(type_name<typename T::scalar_type>(), T::size());
    else if constexpr (rill::detail::opencl_vector<T>)
        return concat(type_name<rill::detail::component_t<T>>(), rill::detail::width_of<T>);
    else if constexpr (is_complex<T>) return concat(type_name<typename T::value_type>(), 2);
    else if constexpr (is_pair<T>)
        return joined_names("_pair_",
                            std::type_identity<std::tuple<typename T::first_type, typename T::second_type>>{});
    else if constexpr (is_boost_tuple<T>)
        return joined_names("boost_tuple_", std::type_identity<standard_tuple_t<T>>{});
    else if constexpr (rill::detail::is_tuple<T>) return joined_names("std_tuple_", std::type_identity<T>{});
    else return rill::detail::type_of<T>()->name;
}

/// Programs may specialise this in the place of `type_name`.
template <class T>
struct type_name_trait {
    static const char* value() {
        static const auto& name = *new std::string(make_type_name<T>()); // outlives static destructors
        return name.c_str();
    }
};

/// `text`, which then may stand in one source any number of times.
inline std::string guarded(std::string_view name, std::string_view text) {
    return concat("#ifndef RILL_HAS_", name, "\n#define RILL_HAS_", name, '\n', text, "\n#endif\n");
}

/// A member's declaration. OpenCL does not say how large a `bool` is.
template <class T>
std::string member_declaration(const std::string& name) {
    if constexpr (std::is_array_v<T>)
        return member_declaration<std::remove_extent_t<T>>(concat(name, '[', std::extent_v<T>, ']'));
    else return concat(std::same_as<T, bool> ? "uchar" : type_name<T>(), ' ', name);
}

/// A struct with the host's offsets, after the structs that it holds. Alignments make its gaps, since a member for a
/// gap would shift the values of a braced list.
template <class T>
std::string record_definition() {
    auto members = rill::detail::type_of<T>()->members;
    std::string inner;
    std::size_t index = 0;
    rill::detail::for_each_part<T>(std::as_const(*std::make_unique<traced_t<T>>()), [&]<class Part>(const Part&) {
        inner += type_definition<std::remove_all_extents_t<host_t<Part>>>();
        members[index].name = member_declaration<host_t<Part>>(members[index].name);
        ++index;
    });
    std::sort(members.begin(), members.end(), [](const auto& a, const auto& b) { return a.offset < b.offset; });

    std::string text = concat("typedef struct __attribute__((packed, aligned(", alignof(T), "))) {\n");
    std::size_t end = 0;
    for (const auto& each : members) {
        const std::size_t alignment = std::bit_ceil(each.offset - end + 1);
        text += concat("    ", each.name, end < each.offset ? concat(" __attribute__((aligned(", alignment, ")))") : "",
                       ";\n");
        end = each.offset + each.type->size;
    }
    return inner + guarded(type_name<T>(), concat(text, "} ", type_name<T>(), ';'));
}

/// Programs may specialise this in the place of `type_definition`.
template <class T>
struct type_definition_trait {
    static std::string value() {
        if constexpr (rill::detail::is_tuple<T> || is_boost_tuple<T> || rill::detail::adapted_struct<T>) {
            static const auto& text = *new std::string(record_definition<T>()); // outlives static destructors
            return text;
        } else {
            return {};
        }
    }
};

/// OpenCL C for exactly this number, under any locale.
template <class T>
    requires std::is_arithmetic_v<T>
std::string make_literal(T value) {
    if constexpr (std::floating_point<T>) {
        if (!std::isfinite(value)) return std::isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY";
        return rill::detail::real_literal(value);
    } else {
        return std::to_string(+value);
    }
}

} // namespace detail

/// The name of `T` in OpenCL C.
template <class T>
const char* type_name() {
    return detail::type_name_trait<T>::value();
}

/// The OpenCL C that defines `T` and the types in it, or nothing if it is built in.
template <class T>
std::string type_definition() {
    return detail::type_definition_trait<T>::value();
}

} // namespace boost::compute

/// Says that the device knows `type` as `name`. It stands in the global namespace.
#define BOOST_COMPUTE_TYPE_NAME(type, name)                                                                            \
    template <>                                                                                                        \
    inline constexpr bool boost::compute::detail::is_opaque<type> = true;                                              \
    template <>                                                                                                        \
    inline const char* boost::compute::type_name<type>() {                                                             \
        return #name;                                                                                                  \
    }

/// `RILL_ADAPT_STRUCT(type, members)`, under the name `name` on the device. It stands in the global namespace.
#define BOOST_COMPUTE_ADAPT_STRUCT(type, name, members)                                                                \
    RILL_ADAPT_STRUCT(type, members)                                                                                   \
    BOOST_COMPUTE_TYPE_NAME(type, name)
