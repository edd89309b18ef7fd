// The types that may lie in a device's memory.
#pragma once

#include <concepts>
#include <type_traits>

namespace rill::detail {

/// A type whose bytes are its value. The standard's tuples and pairs are, though they do not say so.
template <class T>
concept storable = std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T> &&
                   std::same_as<T, std::remove_cv_t<T>>;

/// The element of a view, which is const if the view is read-only.
template <class T>
concept viewable = storable<std::remove_const_t<T>>;

} // namespace rill::detail
