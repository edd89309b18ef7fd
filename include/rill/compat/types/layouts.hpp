// Teaches Rill's engines the element types that only Boost.Compute has.
#pragma once

#include <rill/compat/types/fundamental.hpp>

#include <rill/trace/adapt_struct.hpp>
#include <rill/trace/complex.hpp>
#include <rill/trace/vector_types.hpp>

#include <boost/tuple/tuple.hpp>

namespace boost::compute::detail {

using rill::detail::host_t;
using rill::detail::traced_t;

/// Calls `use` with the numbers from 0 up to `N`, each as a `std::integral_constant`.
template <std::size_t N>
decltype(auto) with_indices(const auto& use) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) -> decltype(auto) {
        return use(std::integral_constant<std::size_t, I>{}...);
    }(std::make_index_sequence<N>{});
}

/// Stands for a `vector_type`, with arithmetic on each lane and equality of all.
template <class T, std::size_t N>
struct traced_lanes : rill::detail::traced_vector<vector_type<T, N>, T, N> {
    rill::traced<T>& operator[](std::size_t lane) { return this->s[lane]; }
    const rill::traced<T>& operator[](std::size_t lane) const { return this->s[lane]; }

    friend traced_lanes operator+(const traced_lanes& a, const traced_lanes& b) { return a.with(b, std::plus<>{}); }
    friend traced_lanes operator-(const traced_lanes& a, const traced_lanes& b) { return a.with(b, std::minus<>{}); }
    friend traced_lanes operator*(const traced_lanes& a, const traced_lanes& b) {
        return a.with(b, std::multiplies<>{});
    }
    friend rill::traced<bool> operator==(const traced_lanes& a, const traced_lanes& b) {
        return with_indices<N>([&](auto... i) { return rill::traced<bool>(((a[i] == b[i]) & ...)); });
    }

private:
    traced_lanes with(const traced_lanes& other, auto op) const {
        traced_lanes result;
        for (std::size_t i = 0; i < N; ++i) result[i] = op((*this)[i], other[i]);
        return result;
    }
};

template <class T>
inline constexpr bool is_boost_tuple = false;
template <class... T>
inline constexpr bool is_boost_tuple<boost::tuple<T...>> = true;

template <class Tuple>
inline constexpr std::size_t length_of = boost::tuples::length<Tuple>::value;

/// The `std::tuple` of the same members.
template <class Tuple>
auto standard_tuple(const Tuple& tuple) {
    return with_indices<length_of<Tuple>>([&](auto... i) { return std::make_tuple(boost::get<i()>(tuple)...); });
}

template <class Tuple>
using standard_tuple_t = decltype(standard_tuple(std::declval<Tuple>()));

/// Stands for a `boost::tuple`.
template <class Tuple>
struct traced_tuple : traced_t<standard_tuple_t<Tuple>> {
    using rill_host_type = Tuple;
    using members = traced_t<standard_tuple_t<Tuple>>;

    traced_tuple() = default;
    template <class... T>
    traced_tuple(const std::tuple<T...>& other) : members(rill::detail::convert<standard_tuple_t<Tuple>>(other)) {}
};

/// A class that has a name on the device, but whose members only OpenCL C knows.
template <class T>
inline constexpr bool is_opaque = false;

/// Stands for one of those, as the words that it is made of.
template <class T>
struct traced_words {
    using rill_host_type = T;
    using word = std::conditional_t<alignof(T) % 4 == 0, std::uint32_t, std::uint8_t>;

    std::array<rill::traced<word>, sizeof(T) / sizeof(word)> words;
};

} // namespace boost::compute::detail

template <class Tuple>
struct std::tuple_size<boost::compute::detail::traced_tuple<Tuple>>
    : std::tuple_size<boost::compute::detail::standard_tuple_t<Tuple>> {};
template <std::size_t I, class Tuple>
struct std::tuple_element<I, boost::compute::detail::traced_tuple<Tuple>>
    : std::tuple_element<I, typename boost::compute::detail::traced_tuple<Tuple>::members> {};

namespace rill::detail {

template <class T, std::size_t N>
struct layout<boost::compute::vector_type<T, N>> {
    using traced_type = boost::compute::detail::traced_lanes<T, N>;
    static constexpr auto kind = device_type::kinds::vector;

    static void describe(device_type& type) {
        describe_parts<boost::compute::vector_type<T, N>>(type);
        type.alignment = type.size; // the device's, so that a struct with a less aligned one is packed
    }
    static void apply(auto& value, const auto& function) {
        boost::compute::detail::with_indices<N>([&](auto... i) { function(value[i]...); });
    }
};

template <class Tuple>
    requires boost::compute::detail::is_boost_tuple<Tuple>
struct layout<Tuple> {
    using traced_type = boost::compute::detail::traced_tuple<Tuple>;
    static constexpr auto kind = device_type::kinds::record;

    static void describe(device_type& type) {
        type.name = "tuple";
        describe_parts<Tuple>(type);
        for (std::size_t i = 0; i < type.members.size(); ++i) type.members[i].name = concat('v', i);
    }
    template <class Value>
    static void apply(Value& value, const auto& function) {
        boost::compute::detail::with_indices<boost::compute::detail::length_of<Tuple>>([&](auto... i) {
            if constexpr (any_traced<Value>) function(std::get<i()>(value)...);
            else function(boost::get<i()>(value)...);
        });
    }
};

template <class T>
    requires(std::is_class_v<T> && boost::compute::detail::is_opaque<T> && !adapted_struct<T>)
struct layout<T> {
    using traced_type = boost::compute::detail::traced_words<T>;
    using word = typename traced_type::word;
    static constexpr auto kind = device_type::kinds::record;

    static void describe(device_type& type) {
        type.name = "opaque";
        for (std::size_t at = 0; at < sizeof(T); at += sizeof(word)) type.members.push_back({type_of<word>(), at, {}});
    }
    template <class Value>
    static void apply(Value& value, const auto& function) {
        if constexpr (any_traced<Value>) {
            std::apply(function, value.words);
        } else {
            std::array<word, sizeof(T) / sizeof(word)> words{};
            std::memcpy(words.data(), static_cast<const void*>(&value), sizeof(T));
            std::apply(function, std::as_const(words));
        }
    }
};

} // namespace rill::detail
