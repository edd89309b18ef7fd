// The 128-bit integers in which the host computes bounds.
#pragma once

#ifndef __SIZEOF_INT128__
#include <__msvc_int128.hpp>
#endif

namespace rill::detail {

#ifdef __SIZEOF_INT128__
using int128 = __int128_t;
using uint128 = __uint128_t;
#else
using int128 = std::_Signed128;
using uint128 = std::_Unsigned128;
#endif

} // namespace rill::detail
