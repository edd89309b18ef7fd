// Which C++ types a device can hold, and how each is described and traced.
#pragma once

#include <rill/core/half.hpp>
#include <rill/ir/device_type.hpp>
#include <rill/trace/type_traits.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

namespace rill {

namespace detail {

template <class T>
concept plain_number =
    is_short_real<std::remove_cv_t<T>> ||
    ((std::is_arithmetic_v<T> || std::is_enum_v<T>)&&!std::same_as<T, long double> && !__is_class(T) && sizeof(T) <= 8);

template <class T>
concept integer_128 = std::same_as<T, int128> || std::same_as<T, uint128>;

/// Some libraries and dialects count the 128-bit integers as arithmetic, and others do not.
template <class T>
concept standard_number = std::is_arithmetic_v<T> && !integer_128<T>;

template <class T>
concept real_number = std::floating_point<T> || is_short_real<T>;

template <class T>
inline constexpr bool never = false;

/// A `T` whose bytes are all zero, for a type whose bytes are its value. It needs no default constructor.
template <class T>
T zeroed() {
    alignas(T) std::byte bytes[sizeof(T)]{};
    return *std::launder(reinterpret_cast<T*>(bytes));
}

/// Specialised for each family of device types. For an aggregate it gives
///  - `traced_type`, the stand-in that lambdas receive;
///  - `kind`, and `describe(type)`, which fills in the name and the members;
///  - unless it is an array, `apply(value, function)`, which passes on the members of a host or a traced value.
template <class T>
struct layout {
    static_assert(
        never<T>,
        "rill: the device does not know this type. If it is a struct, name its members with "
        "RILL_ADAPT_STRUCT(type, (member, ...)) or RILL_ADAPT_TEMPLATE; pointers and long double have no device form");
};

template <class T>
using representation_t =
    typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::type_identity<T>>::type;

template <plain_number T>
struct layout<T> {
    using traced_type = traced<T>;
    using number = representation_t<T>;
    static constexpr auto kind = std::same_as<number, bool>    ? device_type::kinds::boolean
                                 : std::floating_point<number> ? device_type::kinds::floating
                                 : std::same_as<T, half>       ? device_type::kinds::half
                                 : std::same_as<T, bfloat16>   ? device_type::kinds::bfloat16
                                 : std::is_signed_v<number>    ? device_type::kinds::signed_integer
                                                               : device_type::kinds::unsigned_integer;
    static void describe(device_type&) {}
};

/// What stands for a `T` while a function is traced.
template <class T>
using traced_t = typename layout<T>::traced_type;

template <class T>
[[gnu::cold]] const device_type* describe() {
    auto* type = new device_type{layout<T>::kind, sizeof(T), alignof(T), {}, {}};
    layout<T>::describe(*type);
    return type;
}

template <class T>
const device_type* type_of() {
    if constexpr (std::is_void_v<T>) {
        return nullptr;
    } else {
        static const device_type* const type = describe<T>();
        return type;
    }
}

template <class T>
concept array_like = layout<T>::kind == device_type::kinds::array || layout<T>::kind == device_type::kinds::c_array;

/// Visits the members of `value`, a `T` or a traced `T`, in order.
template <class T>
void for_each_part(auto& value, const auto& visit) {
    if constexpr (array_like<T>) {
        for (auto& part : value) visit(part);
    } else {
        layout<T>::apply(value, [&](auto&... parts) { (visit(parts), ...); });
    }
}

/// Lists the members of `T` at the offsets where the host really keeps them.
template <class T>
void describe_parts(device_type& type) {
    union unconstructed {
        unconstructed() {}  // NOLINT(modernize-use-equals-default): T need not be default-constructible
        ~unconstructed() {} // NOLINT(modernize-use-equals-default)
        T value;
    } const sample;
    for_each_part<T>(sample.value, [&]<class Part>(const Part& part) {
        const auto offset = reinterpret_cast<const char*>(&part) - reinterpret_cast<const char*>(&sample.value);
        type.members.push_back({type_of<Part>(), static_cast<std::size_t>(offset), {}});
    });
}

} // namespace detail
} // namespace rill
