// The little that the examples need from their command lines and their output.
#pragma once

#include <charconv>
#include <cstdint>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>

inline std::uint64_t parse_count(std::string_view text) {
    std::uint64_t count = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (failure != std::errc{} || end != text.data() + text.size())
        throw std::invalid_argument("'" + std::string(text) + "' is not a count, such as 100");
    return count;
}

/// Throws unless all that was printed has been written, as on a full disk.
inline void finish_output() {
    if (!std::cout.flush()) throw std::runtime_error("cannot write to the standard output");
}
