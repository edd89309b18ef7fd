// The names of OpenCL's numbers and vectors on the host, and the traits that tell them apart.
#pragma once

#include <rill/compat/core/config.hpp>

#include <boost/type_traits/common_type.hpp>
#include <boost/type_traits/integral_constant.hpp>

#include <complex>
#include <cstdint>
#include <cstring>

namespace boost::compute {

template <class T>
const char* type_name();

namespace detail {

template <class T, std::size_t N>
struct lanes;
template <class T>
struct lanes<T, 2> {
    T x, y;
};
template <class T>
struct lanes<T, 4> {
    T x, y, z, w;
};
template <class T>
struct lanes<T, 8> {
    T s0, s1, s2, s3, s4, s5, s6, s7;
};
template <class T>
struct lanes<T, 16> {
    T s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sa, sb, sc, sd, se, sf;
};

/// One of the C API's vectors, such as `cl_float4`.
template <class T>
concept c_api_vector = std::is_union_v<T> && requires(T vector) { vector.s[1]; };

} // namespace detail

/// An OpenCL vector of `N` numbers. On the host it is aligned only as one of them is, and has no arithmetic.
template <class Scalar, std::size_t N>
class vector_type : public detail::lanes<Scalar, N> {
public:
    using scalar_type = Scalar;

    vector_type() = default;

    /// The same number in every lane.
    explicit vector_type(Scalar each) {
        for (std::size_t i = 0; i < N; ++i) (*this)[i] = each;
    }

    /// One number for each lane.
    template <std::convertible_to<Scalar>... Numbers>
        requires(sizeof...(Numbers) == N)
    vector_type(const Numbers&... numbers) : detail::lanes<Scalar, N>{static_cast<Scalar>(numbers)...} {}

    /// @name The lanes
    /// @{
    static constexpr std::size_t size() { return N; }
    Scalar& operator[](std::size_t lane) { return reinterpret_cast<Scalar*>(this)[lane]; }
    const Scalar& operator[](std::size_t lane) const { return reinterpret_cast<const Scalar*>(this)[lane]; }
    /// @}

    /// Compares bytes.
    friend bool operator==(const vector_type& a, const vector_type& b) {
        return std::memcmp(&a, &b, sizeof a) == 0; // NOLINT(bugprone-suspicious-memory-comparison)
    }

    /// As in `int2(1, 2)`.
    friend std::ostream& operator<<(std::ostream& stream, const vector_type& value) {
        stream << type_name<vector_type>();
        for (std::size_t i = 0; i < N; ++i) stream << (i ? ", " : "(") << +value[i];
        return stream << ')';
    }
};

#define RILL_DETAIL_NUMBER(name, type)                                                                                 \
    using name##_ = type;                                                                                              \
    using name##2_ = vector_type<type, 2>;                                                                             \
    using name##4_ = vector_type<type, 4>;                                                                             \
    using name##8_ = vector_type<type, 8>;                                                                             \
    using name##16_ = vector_type<type, 16>;
RILL_DETAIL_NUMBER(char, std::int8_t)
RILL_DETAIL_NUMBER(uchar, std::uint8_t)
RILL_DETAIL_NUMBER(short, std::int16_t)
RILL_DETAIL_NUMBER(ushort, std::uint16_t)
RILL_DETAIL_NUMBER(int, std::int32_t)
RILL_DETAIL_NUMBER(uint, std::uint32_t)
RILL_DETAIL_NUMBER(long, std::int64_t)
RILL_DETAIL_NUMBER(ulong, std::uint64_t)
RILL_DETAIL_NUMBER(float, float)
RILL_DETAIL_NUMBER(double, double)
#undef RILL_DETAIL_NUMBER

/// @name The host's types for OpenCL's names, such as `float4_` for `float` and 4
/// @{
#define BOOST_COMPUTE_MAKE_SCALAR_TYPE(scalar) scalar##_
#define BOOST_COMPUTE_MAKE_VECTOR_TYPE(scalar, size) scalar##size##_
/// @}

/// The number of lanes, which is 1 for all but vectors.
template <class T>
struct vector_size : boost::integral_constant<std::size_t, 1> {};
template <class T, std::size_t N>
struct vector_size<vector_type<T, N>> : boost::integral_constant<std::size_t, N> {};

/// The type of a vector's lanes or of a complex number's parts, else `T`.
template <class T>
struct scalar_type : std::type_identity<T> {};
template <class T, std::size_t N>
struct scalar_type<vector_type<T, N>> : std::type_identity<T> {};
template <class T>
struct scalar_type<std::complex<T>> : std::type_identity<T> {};

/// The vector of `N` lanes, or the number itself for one.
template <class Scalar, std::size_t N>
struct make_vector_type : std::conditional<N == 1, Scalar, vector_type<Scalar, N>> {};

/// Whether `T` is a `vector_type`.
template <class T>
struct is_vector_type : boost::integral_constant<bool, (vector_size<T>::value > 1)> {};

/// Whether OpenCL C has `T` built in. That holds for the C API's vectors too.
template <class T>
struct is_fundamental : boost::integral_constant<bool, (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) ||
                                                           is_vector_type<T>::value || detail::c_api_vector<T>> {};

} // namespace boost::compute

template <class T, std::size_t N>
struct boost::common_type<boost::compute::vector_type<T, N>, T> : std::type_identity<compute::vector_type<T, N>> {};
template <class T, std::size_t N>
struct boost::common_type<T, boost::compute::vector_type<T, N>> : std::type_identity<compute::vector_type<T, N>> {};
