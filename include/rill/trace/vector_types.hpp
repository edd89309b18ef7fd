// OpenCL's vector types, such as `cl_float4`, on the device.
#pragma once

#include <rill/trace/math.hpp>

namespace rill {

/// Component-wise `+ - * /` on two vectors, or on a vector and a number. Traced vectors find them by themselves; the
/// C API's types have no operators, so a lambda that also runs on the host needs a using-directive for these.
namespace vector_operators {

struct found_by_argument {};

#define RILL_DETAIL_COMPONENTWISE(symbol)                                                                              \
    template <class A, class B>                                                                                        \
        requires(detail::any_vector<A> || detail::any_vector<B>) && (!detail::any_expression<A, B>)                    \
    auto operator symbol(const A& a, const B& b) {                                                                     \
        return detail::componentwise([](const auto& x, const auto& y) { return x symbol y; }, a, b);                   \
    }                                                                                                                  \
    template <detail::any_vector A, class B>                                                                           \
    A& operator symbol##=(A& a, const B& b) {                                                                          \
        return a = a symbol b;                                                                                         \
    }

RILL_DETAIL_COMPONENTWISE(+)
RILL_DETAIL_COMPONENTWISE(-)
RILL_DETAIL_COMPONENTWISE(*)
RILL_DETAIL_COMPONENTWISE(/)
#undef RILL_DETAIL_COMPONENTWISE

template <detail::any_vector V>
auto operator-(const V& v) {
    return detail::componentwise([](const auto& x) { return -x; }, v);
}

} // namespace vector_operators

namespace detail {

/// The names `x`, `y`, `z` and `w`, for as many of them as the vector has.
template <class T, std::size_t Width>
struct named_components : named_components<T, 2> {
    explicit named_components(traced<T>* s) : named_components<T, 2>(s), z(s[2]), w(s[3]) {}
    traced<T>&z, &w;
};

template <class T>
struct named_components<T, 2> {
    explicit named_components(traced<T>* s) : x(s[0]), y(s[1]) {}
    traced<T>&x, &y;
};

template <class T, std::size_t Width>
struct components {
    traced_t<T[Width]> s{};
};

template <class V, class T = component_t<V>, std::size_t Width = width_of<V>>
struct traced_vector : components<T, Width>,
                       named_components<T, Width>,
                       math::found_by_argument,
                       vector_operators::found_by_argument {
    using rill_host_type = V;

    traced_vector() : named_components<T, Width>(this->s.data()) {}
    traced_vector(const V& host) : traced_vector() { assign_member(this->s, host.s); }
    traced_vector(const traced_vector& other) : traced_vector() { *this = other; }
    ~traced_vector() = default;

    traced_vector& operator=(const traced_vector& other) { // NOLINT(bugprone-unhandled-self-assignment)
        this->s = other.s;
        return *this;
    }
};

template <opencl_vector V>
struct layout<V> {
    using traced_type = traced_vector<V>;
    static constexpr auto kind = device_type::kinds::vector;

    static void describe(device_type& type) { describe_parts<V>(type); }

    static void apply(auto& value, const auto& function) {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            function(value.s[I]...);
        }(std::make_index_sequence<width_of<V>>{});
    }
};

} // namespace detail

namespace math {

/// Over all components. The C API makes `cl_float3` the same type as `cl_float4`, so keep its last one zero.
template <detail::any_vector A, detail::any_vector B>
auto dot(const A& a, const B& b) {
    const auto products = vector_operators::operator*(a, b);
    auto sum = products.s[0];
    for (std::size_t i = 1; i < detail::width_of<A>; ++i) detail::assign_member(sum, sum + products.s[i]);
    return sum;
}

template <detail::any_vector V>
auto length(const V& v) {
    return sqrt(dot(v, v));
}

template <detail::any_vector A, detail::any_vector B>
auto distance(const A& a, const B& b) {
    return length(vector_operators::operator-(a, b));
}

/// The zero vector stays as it is.
template <detail::any_vector V>
auto normalize(const V& v) {
    const auto size = length(v);
    return vector_operators::operator/(v, where(size == 0, 1, size));
}

/// Of the first three components; the fourth is zero.
template <detail::any_vector A, detail::any_vector B>
    requires(detail::width_of<A> == 4 && detail::width_of<B> == 4)
auto cross(const A& a, const B& b) {
    return make<detail::host_t<A>>(a.s[1] * b.s[2] - a.s[2] * b.s[1], a.s[2] * b.s[0] - a.s[0] * b.s[2],
                                   a.s[0] * b.s[1] - a.s[1] * b.s[0], 0);
}

} // namespace math
} // namespace rill
