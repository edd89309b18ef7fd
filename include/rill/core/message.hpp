// The base of all that Rill throws, and how its messages are put together. It needs no OpenCL.
#pragma once

#include <rill/core/body.hpp>

#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>

namespace rill {

/// The base of everything that Rill throws.
class error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

namespace detail {

/// A string or an integer. Its type is erased to save compile time, since every program has hundreds of `concat`s.
struct text_part {
    const void* value;
    void (*append)(std::string& text, const void* value);

    text_part(const char* letters)
        : value(letters), append([](std::string& text, const void* at) { text += static_cast<const char*>(at); }) {}

    template <class T>
        requires(!std::is_array_v<T> && !std::is_pointer_v<T>)
    text_part(const T& part) : value(&part), append(append_as<T>) {}

    template <class T>
    static void append_as(std::string& text, const void* at) {
        if constexpr (std::integral<T> && !std::same_as<T, char>) text += std::to_string(*static_cast<const T*>(at));
        else text += *static_cast<const T*>(at);
    }
};

[[gnu::cold]] std::string joined(std::initializer_list<text_part> parts);

/// @name The shortest digits that give exactly this number, under any locale
/// @{
[[gnu::cold]] std::string spelled(float value);
[[gnu::cold]] std::string spelled(double value);
[[gnu::cold]] std::string spelled(long double value);
/// @}

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse_joined(std::initializer_list<text_part> parts) {
    throw error("rill: " + joined(parts));
}

/// Strings and integers, joined. No locale takes part.
template <class... Parts>
[[gnu::cold]] std::string concat(const Parts&... parts) {
    return joined({parts...});
}

/// Throws a `rill::error` whose message is "rill: " and these parts.
template <class... Parts>
[[noreturn, gnu::cold]] void refuse(const Parts&... parts) {
    refuse_joined({parts...});
}

} // namespace detail
} // namespace rill

#ifndef RILL_COMPILED
#include <rill/core/message.ipp>
#endif
