// How OpenCL's vector types, such as `cl_float4`, are recognised and taken apart.
#pragma once

#include <rill/trace/control.hpp>

#include <bit>

namespace rill::detail {

/// The C API declares these as unions around an array `s`.
template <class V>
concept opencl_vector = std::is_union_v<V> && std::is_array_v<decltype(V::s)> && sizeof(V) == sizeof(V::s) &&
                        std::has_single_bit(std::extent_v<decltype(V::s)>) && std::extent_v<decltype(V::s)> >= 2 &&
                        std::extent_v<decltype(V::s)> <= 16;

template <class V>
inline constexpr std::size_t width_of = std::extent_v<decltype(host_t<V>::s)>;

template <class V>
using component_t = std::remove_cvref_t<decltype(std::declval<host_t<V>&>().s[0])>;

template <class T>
concept any_vector = opencl_vector<host_t<T>>;

template <class First, class... Rest>
auto first_vector() {
    if constexpr (any_vector<First>) return host_t<First>{};
    else return first_vector<Rest...>();
}

/// `function` on each component of the vectors among `args`, with the numbers among them as further components.
template <class Function, class... Args>
auto componentwise(Function function, const Args&... args) {
    using vector = decltype(first_vector<Args...>());
    const auto component = []<class T>(const T& value, std::size_t i) {
        if constexpr (std::same_as<host_t<T>, vector>) return value.s[i];
        else return cast<component_t<vector>>(value);
    };
    std::conditional_t<any_traced<Args...>, traced_t<vector>, vector> result{};
    for (std::size_t i = 0; i < width_of<vector>; ++i) assign_member(result.s[i], function(component(args, i)...));
    return result;
}

} // namespace rill::detail
