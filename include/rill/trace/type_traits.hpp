// Makes the standard's tests of a type's kind see through a traced number, so that a generic lambda takes the branch
// that it takes on the host. The standard does not provide for this, but libstdc++ and libc++ both follow it.
#pragma once

#include <type_traits>

namespace rill {

template <class T>
class traced;

} // namespace rill

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Winvalid-specialization"
#endif

#define RILL_DETAIL_TRAIT_OF(qualifier, name)                                                                          \
    template <class T>                                                                                                 \
    struct name<qualifier rill::traced<T>> : name<T> {};                                                               \
    template <class T>                                                                                                 \
    inline constexpr bool name##_v<qualifier rill::traced<T>> = name##_v<T>;
#define RILL_DETAIL_TRAIT(name) RILL_DETAIL_TRAIT_OF(, name) RILL_DETAIL_TRAIT_OF(const, name)
#define RILL_DETAIL_TRANSFORMATION(name)                                                                               \
    template <class T>                                                                                                 \
    struct name<rill::traced<T>> : type_identity<rill::traced<name##_t<T>>> {};                                        \
    template <class T>                                                                                                 \
    struct name<const rill::traced<T>> : type_identity<const rill::traced<name##_t<T>>> {};

namespace std {

RILL_DETAIL_TRAIT(is_integral)
RILL_DETAIL_TRAIT(is_floating_point)
RILL_DETAIL_TRAIT(is_arithmetic)
RILL_DETAIL_TRAIT(is_signed)
RILL_DETAIL_TRAIT(is_unsigned)
RILL_DETAIL_TRAIT(is_enum)
RILL_DETAIL_TRAIT(is_scalar)
RILL_DETAIL_TRAIT(is_fundamental)
RILL_DETAIL_TRAIT(is_class)

RILL_DETAIL_TRANSFORMATION(make_signed)
RILL_DETAIL_TRANSFORMATION(make_unsigned)
RILL_DETAIL_TRANSFORMATION(underlying_type)

} // namespace std

// Before version 21, libc++ finds the result of its global `pow`, `hypot` and their kin with a class that does not
// compile for a traced number. Without a result they drop out of overloading, and leave the call to `rill::math`.
#if defined(_LIBCPP_VERSION) && _LIBCPP_VERSION >= 190000 && _LIBCPP_VERSION < 210000 && _LIBCPP_CLANG_VER != 1700
_LIBCPP_BEGIN_NAMESPACE_STD
template <class...>
class __promote;

template <class... T>
    requires((__is_class(T) && is_arithmetic_v<T>) || ...)
class __promote<T...> {};
_LIBCPP_END_NAMESPACE_STD
#endif

#undef RILL_DETAIL_TRANSFORMATION
#undef RILL_DETAIL_TRAIT
#undef RILL_DETAIL_TRAIT_OF

#ifdef __clang__
#pragma clang diagnostic pop
#endif
